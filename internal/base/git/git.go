// Package git runs the user's own git program, so that their credentials, hooks
// and commit signing apply. No proof depends on anything that git says.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A Repo is the top of a work tree.
type Repo struct {
	Dir string
	// env has variables for git besides the process's own, each as NAME=VALUE.
	env []string
	// config has settings as "git -c" takes them. Hooks inherit them.
	config []string
}

// Open returns the repository whose top is dir, or nil if dir is not one.
func Open(dir string) *Repo {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return nil
	}
	return &Repo{Dir: dir}
}

// Init makes dir a repository, unless it is one.
func Init(ctx context.Context, dir string) (*Repo, error) {
	existing := Open(dir)
	if existing != nil {
		return existing, nil
	}
	r := &Repo{Dir: dir}
	_, err := r.run(ctx, "", "init", "--quiet", "--initial-branch=main")
	return r, err
}

// withheld names the variables that git does not get. The first holds the signing key, which no hook
// may see. The others would point git at another repository if we were run from a hook.
var withheld = []string{"PASSPORT_SIGNING_KEY", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}

// with returns a Repo that runs git with further variables.
func (r *Repo) with(env ...string) *Repo {
	return &Repo{Dir: r.Dir, env: slices.Concat(r.env, env), config: r.config}
}

// run runs git and returns what it printed. After an error, it returns no output.
func (r *Repo) run(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr

	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", problem.Usagef("git is not installed, or not on PATH")
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("git %s: the remote did not finish in %.0f minutes", args[0], networkTimeout.Minutes())
	}
	return "", fmt.Errorf("git %s: %w%s", args[0], err, quoteLines(stderr.String()))
}

// command prepares one run of git.
func (r *Repo) command(ctx context.Context, args []string) *exec.Cmd {
	options := []string{"--literal-pathspecs", "--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false"}
	for _, setting := range r.config {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isWithheld), r.env...)

	// A git that is interrupted removes its lock files, and one that is killed does not.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if _, ok := ctx.Deadline(); ok {
		// The helper that git starts for a remote can outlive it, and hold its output open.
		cmd.WaitDelay = 5 * time.Second
	}
	return cmd
}

func isWithheld(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains(withheld, name)
}

// quoteLines indents what git said, to go below the first line of an error.
func quoteLines(said string) string {
	var quoted strings.Builder
	for line := range strings.Lines(said) {
		quoted.WriteString("\n  " + text.Visible(strings.TrimSpace(line)))
	}
	return quoted.String()
}

// line runs git without input, and trims the white space around its output.
func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSpace(out), err
}

// ask is [Repo.line] for a question that git answers with "there is none" by failing. It returns "" then.
func (r *Repo) ask(ctx context.Context, args ...string) string {
	out, _ := r.line(ctx, args...)
	return out
}

// resolve returns the commit that a name stands for, or "".
func (r *Repo) resolve(ctx context.Context, name string) string {
	return r.ask(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
}

// Head returns the commit that is checked out, or "".
func (r *Repo) Head(ctx context.Context) string { return r.resolve(ctx, "HEAD") }

// fields splits the output of a command that was given -z, and so ends each field with a NUL.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// ReadFile returns a file as a commit has it.
func (r *Repo) ReadFile(ctx context.Context, commit, name string) ([]byte, error) {
	out, err := r.run(ctx, "", "cat-file", "blob", commit+":"+name)
	return []byte(out), err
}
