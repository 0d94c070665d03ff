package git

import (
	"context"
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
func (r *Repo) Commit(ctx context.Context, message string, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	var all strings.Builder
	for _, c := range changes {
		all.WriteString(c.Path + "\x00")
	}
	if _, err := r.run(ctx, all.String(), "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return err
	}
	// Naming the paths costs git a second index, and time by the square of their number.
	args := []string{"commit", "--quiet", "--message", message}
	staged, err := r.run(ctx, "", "diff-index", "--cached", "--name-only", "--no-renames", "-z", "HEAD")
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(fields(staged))), slices.Sorted(slices.Values(fields(all.String())))) || r.Unfinished(ctx) != "" {
		args = append(args, "--only", "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	_, err = r.identified(ctx).run(ctx, all.String(), args...)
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
