package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
)

// LeftoversMessage is the message of a commit that has nothing of the present command's.
const LeftoversMessage = "Commit evidence left by an interrupted command"

// evidencePaths are the paths whose files git must commit exactly as they were written.
var evidencePaths = []string{store.Dir, store.JWKSFile, store.RootFile}

// checkUnedited refuses to build on evidence that differs from what was committed. A log that has
// lost its newest files still verifies, and sealing it again would sign a fork.
func (w *Workspace) checkUnedited(ctx context.Context, changes []git.Change) error {
	suspects := git.Select(changes, func(change git.Change) bool {
		return change.Kind != git.Added && store.Permanent(change.Path, w.Ledger.Withdrawn)
	})
	if len(suspects) == 0 {
		return nil
	}
	damage := w.Repo.AttributeDamage(ctx, suspects[0].Path)
	if damage != nil {
		return errDamaged(damage)
	}

	edits, err := w.Repo.WithoutLineEndChanges(ctx, suspects)
	if err != nil || len(edits) == 0 {
		return err
	}
	return problem.Invalidf("%s was %s since it was committed", text.Visible(edits[0].Path), edits[0].Kind).
		Hintf(`evidence is never edited: "git checkout HEAD -- %s" puts it back`, store.Dir)
}

// Commit verifies the log as it is on disk, and commits whatever evidence git lacks, including any
// that an interrupted command left. It commits other files only if they are within paths.
//
// If Commit fails, the files stay in the work tree. The next command that writes verifies the
// evidence among them with the rest of the log, and commits it.
func (w *Workspace) Commit(ctx context.Context, message string, paths ...string) error {
	if err := w.Reload(); err != nil {
		return err
	}
	if err := w.removeWithdrawn(); err != nil {
		return err
	}
	if err := w.WriteJWKS(w.Ledger.Keys); err != nil {
		return err
	}

	changes, err := w.Repo.Uncommitted(ctx, append([]string{store.Dir, store.JWKSFile}, paths...)...)
	if err != nil {
		return err
	}
	objects := w.Ledger.Objects()
	// Replacing the sample registry names the whole folder of evidence, and removes what it had.
	wholeLog := slices.Contains(paths, store.Dir)
	changes = git.Select(changes, func(change git.Change) bool {
		switch {
		case strings.HasPrefix(path.Base(change.Path), disk.TempPrefix):
			return false
		case wholeLog || !store.Within(change.Path, store.Dir):
			return true
		case change.Kind == git.Removed:
			return !store.Permanent(change.Path, w.Ledger.Withdrawn)
		default:
			return change.Kind == git.Added && w.isEvidence(change.Path, objects)
		}
	})
	return w.commitChanges(ctx, message, changes)
}

// CommitWritten is a quicker [Workspace.Commit] for the commands that run every day and only add
// evidence. If nothing else awaits a commit it does not read the log again, so Ledger may still
// lack the new receipts afterwards.
func (w *Workspace) CommitWritten(ctx context.Context, message string) error {
	if !w.clean {
		return w.Commit(ctx, message)
	}
	var changes []git.Change
	for _, name := range w.Writer.Written {
		changes = append(changes, git.Change{Path: name, Kind: git.Added})
	}
	return w.commitChanges(ctx, message, changes)
}

// CommitLeftovers commits the evidence that an interrupted command left, if there is any.
func (w *Workspace) CommitLeftovers(ctx context.Context) error {
	return w.CommitWritten(ctx, LeftoversMessage)
}

func (w *Workspace) commitChanges(ctx context.Context, message string, changes []git.Change) error {
	repaired, err := w.Repo.Commit(ctx, message, changes, evidencePaths)
	if errors.As(err, new(*git.Damage)) {
		return errDamaged(fmt.Errorf("the files are written but not committed: %w", err))
	}
	if err != nil {
		return problem.Unknownf("the files are written but not committed: %w", err).
			Hintf("mend that and run the command again; nothing is lost")
	}

	w.warnRepaired(repaired)
	w.clean = true
	w.Writer.Written = nil
	return nil
}

// isEvidence reports whether the log accounts for a file under receipts/. The log has verified, so
// it accounts for every JSON file there, except an object that no receipt names and an anchor
// request whose receipt or epoch is gone. The hashes in objects are sorted.
func (w *Workspace) isEvidence(name string, objects []string) bool {
	if store.Within(name, store.ObjectsDir) {
		hash := strings.TrimSuffix(path.Base(name), ".json")
		_, needed := slices.BinarySearch(objects, hash)
		return needed && name == store.ObjectPath(hash)
	}
	if !store.Permanent(name, w.Ledger.Withdrawn) {
		return false
	}
	return !store.IsRequest(name) || w.Exists(store.Requested(name))
}

// errDamaged is the error for evidence that one of git's hooks or attributes changes.
func errDamaged(cause error) error {
	return problem.Usagef("%w", cause).
		Hintf("make git leave %s/ and %s/ alone, and run the command again; nothing is lost", store.Dir, store.KeysDir)
}

func (w *Workspace) warnRepaired(damage *git.Damage) {
	if damage != nil {
		w.Warnf("%v", damage)
	}
}

// WarnUncommitted warns of edits within some paths that are in use here but not committed.
func (w *Workspace) WarnUncommitted(ctx context.Context, paths ...string) {
	const maxWarnings = 5

	changes, err := w.Repo.Uncommitted(ctx, paths...)
	if err != nil {
		return // Only a warning is lost.
	}
	changes = git.Select(changes, func(change git.Change) bool {
		hidden := strings.HasPrefix(path.Base(change.Path), ".")
		return !hidden && !store.Within(change.Path, store.Dir)
	})

	for _, change := range changes[:min(maxWarnings, len(changes))] {
		w.Warnf("%s has uncommitted changes, which other clones will not see", text.Visible(change.Path))
	}
	if len(changes) > maxWarnings {
		w.Warnf("so do %d more files", len(changes)-maxWarnings)
	}
}

// NameSubjects names a few subjects, or counts many, for the first line of a commit's message.
func NameSubjects(slugs []string) string {
	if len(slugs) > 3 {
		return text.Count(len(slugs), "subject")
	}
	return strings.Join(slugs, ", ")
}
