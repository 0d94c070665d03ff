package git

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// journalFile is in the git folder from before a commit is staged until it has been checked.
const journalFile = "passport.committing"

// A journal says what a commit is meant to hold, and how things stood before it.
// With it, the next command can check the commit of one that was killed.
type journal struct {
	Branch  string
	Before  string   // HEAD, or "" before the first commit
	Base    string   // Before, or the empty tree
	Guarded []string // the paths whose files must be committed as they are
	// Hooks are those that the commit may run. Nothing else can change the work tree.
	Hooks []string
	// Intended has the blob of each guarded file that is to be committed.
	Intended map[string]string
	// Uncommitted has the blob of each other guarded file that differs from Base.
	// It is filled only if there are hooks.
	Uncommitted map[string]string
	// Staged has the mode and blob of each file that the user has staged.
	Staged map[string]string

	gitDir string
}

func (j *journal) guards(name string) bool {
	return slices.ContainsFunc(j.Guarded, func(path string) bool {
		return name == path || strings.HasPrefix(name, path+"/")
	})
}

// reflogAction marks the commit in the reflog, and any that its hooks make.
func (j *journal) reflogAction() string { return "passport on " + j.Base }

func (j *journal) remove() error { return os.Remove(filepath.Join(j.gitDir, journalFile)) }

func (r *Repo) beginJournal(ctx context.Context, changes []Change, guarded []string) (j *journal, err error) {
	j = &journal{Branch: r.Branch(ctx), Before: r.Head(ctx), Guarded: guarded, Staged: map[string]string{}}
	if j.gitDir, err = r.gitDir(ctx); err != nil {
		return nil, err
	}
	j.Base = j.Before
	if j.Before == "" {
		if j.Base, err = r.line(ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, err
		}
	}
	if j.Hooks, err = r.hooks(ctx); err != nil {
		return nil, err
	}

	ours := map[string]bool{}
	var intended []string
	for _, c := range changes {
		ours[c.Path] = true
		if j.guards(c.Path) {
			intended = append(intended, c.Path)
		}
	}
	if j.Intended, err = r.saveFiles(ctx, intended); err != nil {
		return nil, err
	}
	if len(j.Hooks) > 0 {
		uncommitted, err := r.Uncommitted(ctx, guarded...)
		if err != nil {
			return nil, err
		}
		others := Select(uncommitted, func(c Change) bool { return !ours[c.Path] })
		if j.Uncommitted, err = r.saveFiles(ctx, pathsOf(others)); err != nil {
			return nil, err
		}
	}
	staged, err := r.staged(ctx, j.Base)
	if err != nil {
		return nil, err
	}
	for _, d := range staged {
		if !ours[d.Path] {
			j.Staged[d.Path] = d.mode + " " + d.blob
		}
	}

	data, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	return j, os.WriteFile(filepath.Join(j.gitDir, journalFile), data, 0o644)
}

// staged lists how the index differs from a commit.
func (r *Repo) staged(ctx context.Context, commit string) ([]delta, error) {
	out, err := r.run(ctx, "", "diff-index", "--cached", "-z", "--raw", "--no-renames", "--no-abbrev", commit)
	return parseDeltas(out), err
}

func pathsOf(changes []Change) []string {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	return paths
}

// CheckInterruptedCommit does the check of [Repo.Commit] for a command that was killed
// before it could. It returns the damage that it has repaired, if there was any.
func (r *Repo) CheckInterruptedCommit(ctx context.Context) (*Damage, error) {
	dir, err := r.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	j := &journal{gitDir: dir}
	if json.Unmarshal(data, j) != nil {
		// A journal that is not whole is from a command that had staged nothing yet.
		return nil, j.remove()
	}

	head := r.Head(ctx)
	made := r.ask(ctx, "rev-list", "--walk-reflogs", "--max-count=1", "--fixed-strings", "--grep-reflog="+j.reflogAction(), "HEAD")
	unmoved := head == j.Before || made != "" && head == made
	if unmoved && r.Branch(ctx) == j.Branch && r.InProgress(ctx) == "" {
		return r.settle(ctx, j, head, head != j.Before)
	}

	// The user has worked in git since, and that work is not ours to undo.
	if made == "" || !r.IsAncestor(ctx, made, "HEAD") && !r.IsAncestor(ctx, made, "refs/heads/"+j.Branch) {
		return nil, j.remove()
	}
	files, err := r.damagedBy(ctx, j, made)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, j.remove()
	}
	damage := &Damage{Files: files, Causes: r.causes(ctx, j.Hooks, files[0].Path)}
	return nil, problem.Usagef("commit %.12s is damaged, and later work is built on it: %s", made, damage.describe()).
		Hintf("these commands leave that work staged; then run this command again:\n%s\ngit reset --soft %s", text.ShellWords("git", "switch", j.Branch), made)
}
