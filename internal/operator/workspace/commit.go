package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// checkWorkTree refuses to build on evidence that differs from what was
// committed. Without its newest files a log still verifies, and sealing it
// again would sign a fork.
func (w *Workspace) checkWorkTree(ctx context.Context, changes []git.Change) error {
	w.tidy = len(changes) == 0 && len(w.Ledger.Leftovers) == 0
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, w.Ledger.Withdrawn) {
			if damage := w.Repo.Converted(ctx, c.Path); damage != nil {
				return damageError(damage)
			}
			return problem.Invalidf("%s was %s since it was committed", text.Visible(c.Path), c.Kind).
				Hintf(`evidence is never edited: "git checkout HEAD -- %s" puts it back`, store.Dir)
		}
	}
	return nil
}

// Commit verifies the log as it now is, and commits whatever of it git lacks,
// including what an interrupted command left. Other files are committed only
// if they are within the paths given.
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
	changes = git.Select(changes, func(c git.Change) bool {
		switch {
		case strings.HasPrefix(path.Base(c.Path), disk.TempPrefix):
			return false
		case !store.Within(c.Path, store.Dir), slices.Contains(paths, store.Dir):
			return true
		case c.Kind == git.Removed:
			return !store.Permanent(c.Path, w.Ledger.Withdrawn)
		}
		return c.Kind == git.Added && w.isEvidence(c.Path, objects)
	})
	return w.commitChanges(ctx, message, changes)
}

func (w *Workspace) commitChanges(ctx context.Context, message string, changes []git.Change) error {
	repaired, err := w.Repo.Commit(ctx, message, changes, evidencePaths)
	if errors.As(err, new(*git.Damage)) {
		return damageError(fmt.Errorf("the files are written but not committed: %w", err))
	}
	if err != nil {
		return problem.Unknownf("the files are written but not committed: %w", err).
			Hintf("mend that and run the command again; nothing is lost")
	}
	w.warnRepaired(repaired)
	w.tidy = true
	w.Writer.Written = nil
	return nil
}

// evidencePaths are the paths whose files git must commit exactly as they were written.
var evidencePaths = []string{store.Dir, store.JWKSFile, store.RootFile}

func damageError(err error) error {
	return problem.Usagef("%w", err).
		Hintf("make git leave %s/ and %s/ alone, and run the command again; nothing is lost", store.Dir, store.KeysDir)
}

func (w *Workspace) warnRepaired(damage *git.Damage) {
	if damage != nil {
		w.Warnf("%v", damage)
	}
}

// CommitWritten is commit for the commands that run every day, and only add evidence. Where
// nothing else awaits a commit it reads nothing again, so the ledger lacks any new receipt.
func (w *Workspace) CommitWritten(ctx context.Context, message string) error {
	if !w.tidy {
		return w.Commit(ctx, message)
	}
	var changes []git.Change
	for _, name := range w.Writer.Written {
		changes = append(changes, git.Change{Path: name, Kind: git.Added})
	}
	return w.commitChanges(ctx, message, changes)
}

const LeftoversMessage = "Commit evidence left by an interrupted command"

// CommitLeftovers commits what an interrupted command left.
func (w *Workspace) CommitLeftovers(ctx context.Context) error {
	return w.CommitWritten(ctx, LeftoversMessage)
}

// isEvidence reports whether the log accounts for a file under receipts/. It has verified,
// so that is every JSON file but an object that nothing needs, or a request for nothing.
func (w *Workspace) isEvidence(name string, objects []string) bool {
	if store.Within(name, store.ObjectsDir) {
		i, needed := slices.BinarySearch(objects, strings.TrimSuffix(path.Base(name), ".json"))
		return needed && name == store.ObjectPath(objects[i])
	}
	return store.Permanent(name, w.Ledger.Withdrawn) && (!store.IsRequest(name) || w.Exists(store.Requested(name)))
}

func (w *Workspace) WriteJWKS(keys *keyring.Ring) error {
	want, err := keys.JWKS(merkle.Origin(w.Config.Issuer))
	if err != nil {
		return err
	}
	if have, err := text.ReadFS(w.Root.FS(), store.JWKSFile, keyring.MaxJWKSSize); err == nil && bytes.Equal(have, want) {
		return nil
	}
	return w.WriteFile(store.JWKSFile, want)
}

func (w *Workspace) WriteFile(name string, data []byte) error {
	return disk.Write(w.Root, name, data, 0o644)
}

// NameSubjects names a few slugs for a commit's subject line.
func NameSubjects(slugs []string) string {
	if len(slugs) > 3 {
		return text.Count(len(slugs), "subject")
	}
	return strings.Join(slugs, ", ")
}

func (w *Workspace) WarnUncommitted(ctx context.Context, paths ...string) {
	changes, _ := w.Repo.Uncommitted(ctx, paths...) // only a warning depends on it
	changes = git.Select(changes, func(c git.Change) bool { return !store.Within(c.Path, store.Dir) && filepath.Base(c.Path)[0] != '.' })
	const most = 5
	for _, c := range changes[:min(most, len(changes))] {
		w.Warnf("%s has uncommitted changes, which other clones will not see", text.Visible(c.Path))
	}
	if len(changes) > most {
		w.Warnf("so do %d more files", len(changes)-most)
	}
}
