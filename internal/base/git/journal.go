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

// beginJournal writes the journal of a commit that is about to be staged.
func (r *Repo) beginJournal(ctx context.Context, changes []Change, guarded []string) (*journal, error) {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	j := &journal{Branch: r.Branch(ctx), Before: r.Head(ctx), Guarded: guarded, gitDir: gitDir}
	j.Base, err = r.commitOrEmptyTree(ctx, j.Before)
	if err != nil {
		return nil, err
	}
	j.Hooks, err = r.hooks(ctx)
	if err != nil {
		return nil, err
	}

	intended := Select(changes, func(c Change) bool { return j.guards(c.Path) })
	j.Intended, err = r.saveFiles(ctx, pathsOf(intended))
	if err != nil {
		return nil, err
	}

	ours := map[string]bool{}
	for _, change := range changes {
		ours[change.Path] = true
	}
	if len(j.Hooks) > 0 {
		j.Uncommitted, err = r.saveOtherUncommitted(ctx, guarded, ours)
		if err != nil {
			return nil, err
		}
	}
	j.Staged, err = r.otherStaged(ctx, j.Base, ours)
	if err != nil {
		return nil, err
	}

	data, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	return j, os.WriteFile(filepath.Join(gitDir, journalFile), data, 0o644)
}

// commitOrEmptyTree returns a commit, or in place of "" the id of the tree that has no files.
func (r *Repo) commitOrEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// saveOtherUncommitted stores the uncommitted files within some paths that are not ours to commit,
// and returns the blob of each.
func (r *Repo) saveOtherUncommitted(ctx context.Context, paths []string, ours map[string]bool) (map[string]string, error) {
	uncommitted, err := r.Uncommitted(ctx, paths...)
	if err != nil {
		return nil, err
	}
	others := Select(uncommitted, func(c Change) bool { return !ours[c.Path] })
	return r.saveFiles(ctx, pathsOf(others))
}

// otherStaged returns the mode and blob of each staged file that is not ours to commit.
func (r *Repo) otherStaged(ctx context.Context, base string, ours map[string]bool) (map[string]string, error) {
	staged, err := r.staged(ctx, base)
	if err != nil {
		return nil, err
	}
	entries := map[string]string{}
	for _, d := range staged {
		if !ours[d.Path] {
			entries[d.Path] = d.mode + " " + d.blob
		}
	}
	return entries, nil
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
	if err := json.Unmarshal(data, j); err != nil {
		// A journal that is not whole is from a command that had staged nothing yet.
		return nil, j.remove()
	}

	head := r.Head(ctx)
	made := r.ask(ctx, "rev-list", "--walk-reflogs", "--max-count=1",
		"--fixed-strings", "--grep-reflog="+j.reflogAction(), "HEAD")
	headIsAsLeft := head == j.Before || made != "" && head == made
	if headIsAsLeft && r.Branch(ctx) == j.Branch && r.InProgress(ctx) == "" {
		return r.checkAndRepair(ctx, j, head, head != j.Before)
	}
	// The user has worked in git since, and that work is not ours to undo.
	return nil, r.checkWithoutRepair(ctx, j, made)
}

// checkWithoutRepair checks the commit that was made for a journal, which is "" if there was none.
// If that commit is damaged and still in use, the journal stays, and the error says what to do.
func (r *Repo) checkWithoutRepair(ctx context.Context, j *journal, made string) error {
	if made == "" {
		return j.remove()
	}
	inUse := r.IsAncestor(ctx, made, "HEAD") || r.IsAncestor(ctx, made, "refs/heads/"+j.Branch)
	if !inUse {
		return j.remove()
	}
	files, err := r.damagedBy(ctx, j, made)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return j.remove()
	}
	damage := &Damage{Files: files, Causes: r.causes(ctx, j.Hooks, files[0].Path)}
	return problem.Usagef("commit %.12s is damaged, and later work is built on it: %s", made, damage.describe()).
		Hintf("these commands leave that work staged; then run this command again:\n%s\ngit reset --soft %s",
			text.ShellWords("git", "switch", j.Branch), made)
}
