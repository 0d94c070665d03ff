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
	Dir    string
	env    []string
	config []string // as -c takes it; hooks inherit it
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
	if r := Open(dir); r != nil {
		return r, nil
	}
	r := &Repo{Dir: dir}
	_, err := r.run(ctx, "", "init", "--quiet", "--initial-branch=main")
	return r, err
}

// withheld is kept from git: the signing key from its hooks, and the variables
// that would point it at another repository if we were run from a hook.
var withheld = []string{"PASSPORT_SIGNING_KEY", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}

func (r *Repo) with(env ...string) *Repo {
	return &Repo{Dir: r.Dir, env: slices.Concat(r.env, env), config: r.config}
}

// run runs git and returns what it printed.
func (r *Repo) run(ctx context.Context, stdin string, args ...string) (string, error) {
	global := []string{"--literal-pathspecs", "--no-replace-objects", "--no-optional-locks", "-c", "core.fsmonitor=false"}
	for _, setting := range r.config {
		global = append(global, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it removes its lock files
	cmd.Dir, cmd.Stdin = r.Dir, strings.NewReader(stdin)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(withheld, name)
	}), r.env...)
	if _, limited := ctx.Deadline(); limited {
		cmd.WaitDelay = 5 * time.Second // git's helper for a remote outlives it, and holds its output open
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", problem.Usagef("git is not installed, or not on PATH")
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("git %s: the remote did not finish in %.0f minutes", args[0], networkTimeout.Minutes())
	default:
		var said strings.Builder
		for line := range strings.Lines(stderr.String()) {
			said.WriteString("\n  " + text.Visible(strings.TrimSpace(line)))
		}
		return "", fmt.Errorf("git %s: %w%s", args[0], err, &said)
	}
}

// line runs git for one line of output.
func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSpace(out), err
}

// ask is line for questions to which git says "there is none" by failing.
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

// fields splits output made with -z.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// ReadFile returns a file as a commit has it.
func (r *Repo) ReadFile(ctx context.Context, commit, name string) ([]byte, error) {
	out, err := r.run(ctx, "", "cat-file", "blob", commit+":"+name)
	return []byte(out), err
}
