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

// Uncommitted lists how the work tree differs from HEAD within some paths. It includes ignored
// files, since someone's global rules may ignore keys/ or log/.
func (r *Repo) Uncommitted(ctx context.Context, paths ...string) ([]Change, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--"}
	out, err := r.run(ctx, "", append(args, paths...)...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, entry := range fields(out) {
		// An entry is a status of two letters, a space and the path.
		status := entry[:2]
		name := entry[3:]
		switch {
		case status == "AD":
			// The file was staged and then deleted, so neither HEAD nor the work tree has it.
		case strings.ContainsAny(status, "?!A"):
			changes = append(changes, Change{Path: name, Kind: Added})
		case strings.Contains(status, "D"):
			changes = append(changes, Change{Path: name, Kind: Removed})
		default:
			changes = append(changes, Change{Path: name, Kind: Changed})
		}
	}
	return changes, nil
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
	made := commitErr == nil || head != j.Before
	damage, err := r.checkAndRepair(ctx, j, head, made)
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
	// The paths are named only if the index holds other work. Naming them costs git a second index,
	// and time that grows with the square of their number.
	args := []string{"commit", "--quiet", "--message", message}
	if len(j.Staged) > 0 || r.InProgress(ctx) != "" {
		args = append(args, "--only", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	committer := r.withIdentity(ctx).with("GIT_REFLOG_ACTION=" + j.reflogAction())
	committer.config = []string{
		// The reflog is how the next command finds this commit, if this one is killed.
		"core.logAllRefUpdates=true",
		// A hook that pushes would publish the commit before it is checked, so pushes lead nowhere.
		"url./passport-has-not-checked-this-commit/.pushInsteadOf=",
	}
	_, err := committer.run(ctx, names.String(), args...)
	return err
}

// withIdentity returns a Repo that supplies a name for commits if the user has set none.
func (r *Repo) withIdentity(ctx context.Context) *Repo {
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
