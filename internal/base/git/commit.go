package git

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// A Kind is what happened to a file.
type Kind string

// The kinds of change, in words that a message can use.
const (
	Added   Kind = "added"
	Changed Kind = "changed"
	Removed Kind = "removed"
)

// A Change is a file that differs between two states.
type Change struct {
	Path string
	Kind Kind
}

// Uncommitted lists how the work tree differs from HEAD within some paths. It
// includes ignored files, since someone's global rules may ignore keys/ or log/.
func (r *Repo) Uncommitted(ctx context.Context, paths ...string) ([]Change, error) {
	out, err := r.run(ctx, "", append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--"}, paths...)...)
	var changes []Change
	for _, f := range fields(out) {
		switch code, name := f[:2], f[3:]; {
		case code == "AD": // staged and then deleted: neither side has it
		case strings.ContainsAny(code, "?!A"):
			changes = append(changes, Change{name, Added})
		case strings.Contains(code, "D"):
			changes = append(changes, Change{name, Removed})
		default:
			changes = append(changes, Change{name, Changed})
		}
	}
	return changes, err
}

// Commit commits these changes and no others. Whatever else the user has staged
// stays staged.
//
// The files within the guarded paths must reach the commit as they are. If a hook or
// an attribute changes, drops or adds one, Commit undoes the commit, puts the files
// back and returns a [*Damage]. If the commit is right and only the work tree was
// changed, the commit stays, and the first result says what was put back.
func (r *Repo) Commit(ctx context.Context, message string, changes []Change, guarded []string) (*Damage, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	j, err := r.beginJournal(ctx, changes, guarded)
	if err != nil {
		return nil, err
	}
	commitErr := r.commit(ctx, message, changes, j)

	// An interrupted commit is checked too, since its hook may have run.
	ctx = context.WithoutCancel(ctx)
	head := r.Head(ctx)
	damage, err := r.settle(ctx, j, head, commitErr == nil || head != j.Before)
	switch {
	case err != nil:
		return nil, errors.Join(commitErr, err)
	case damage != nil && (damage.Undone || commitErr != nil):
		return nil, errors.Join(damage, commitErr)
	}
	return damage, commitErr
}

func (r *Repo) commit(ctx context.Context, message string, changes []Change, j *journal) error {
	var names strings.Builder
	for _, c := range changes {
		names.WriteString(c.Path + "\x00")
	}
	if _, err := r.run(ctx, names.String(), "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return err
	}
	// Naming the paths costs git a second index, and time by the square of their number.
	args := []string{"commit", "--quiet", "--message", message}
	if len(j.Staged) > 0 || r.InProgress(ctx) != "" {
		args = append(args, "--only", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	committer := r.identified(ctx).with("GIT_REFLOG_ACTION=" + j.reflogAction())
	committer.config = []string{
		// The reflog is how the next command finds this commit, if this one is killed.
		"core.logAllRefUpdates=true",
		// A hook that pushes would publish the commit before it is checked, so pushes lead nowhere.
		"url./passport-has-not-checked-this-commit/.pushInsteadOf=",
	}
	_, err := committer.run(ctx, names.String(), args...)
	return err
}

// identified supplies a name for commits where the user has set none.
func (r *Repo) identified(ctx context.Context) *Repo {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if r.ask(ctx, "var", "GIT_"+role+"_IDENT") == "" {
			r = r.with("GIT_"+role+"_NAME=passport", "GIT_"+role+"_EMAIL=passport@localhost")
		}
	}
	return r
}

// Select returns the changes for which keep is true.
func Select(changes []Change, keep func(Change) bool) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !keep(c) })
}
