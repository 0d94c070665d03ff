package registry

import (
	"bytes"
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
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// checkWorkTree refuses to build on evidence that differs from what was
// committed. Without its newest files a log still verifies, and sealing it
// again would sign a fork.
func (r *Registry) checkWorkTree(ctx context.Context, changes []git.Change) error {
	r.tidy = len(changes) == 0 && len(r.Ledger.Leftovers) == 0
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, r.Ledger.Withdrawn) {
			if damage := r.repo.Converted(ctx, c.Path); damage != nil {
				return damageError(damage)
			}
			return problem.Invalidf("%s was %s since it was committed", text.Visible(c.Path), c.Kind).
				Hintf(`evidence is never edited: "git checkout HEAD -- %s" puts it back`, store.Dir)
		}
	}
	return nil
}

// commit verifies the log as it now is, and commits whatever of it git lacks,
// including what an interrupted command left. Other files are committed only
// if they are within the paths given.
func (r *Registry) commit(ctx context.Context, message string, paths ...string) error {
	if err := r.load(); err != nil {
		return err
	}
	if err := r.removeWithdrawn(); err != nil {
		return err
	}
	if err := r.writeJWKS(r.Ledger.Keys); err != nil {
		return err
	}
	changes, err := r.repo.Uncommitted(ctx, append([]string{store.Dir, store.JWKSFile}, paths...)...)
	if err != nil {
		return err
	}
	objects := r.Ledger.Objects()
	changes = git.Select(changes, func(c git.Change) bool {
		switch {
		case strings.HasPrefix(path.Base(c.Path), disk.TempPrefix):
			return false
		case !store.Within(c.Path, store.Dir), slices.Contains(paths, store.Dir):
			return true
		case c.Kind == git.Removed:
			return !store.Permanent(c.Path, r.Ledger.Withdrawn)
		}
		return c.Kind == git.Added && r.isEvidence(c.Path, objects)
	})
	return r.commitChanges(ctx, message, changes)
}

func (r *Registry) commitChanges(ctx context.Context, message string, changes []git.Change) error {
	repaired, err := r.repo.Commit(ctx, message, changes, evidencePaths)
	if errors.As(err, new(*git.Damage)) {
		return damageError(fmt.Errorf("the files are written but not committed: %w", err))
	}
	if err != nil {
		return problem.Unknownf("the files are written but not committed: %w", err).
			Hintf("mend that and run the command again; nothing is lost")
	}
	r.warnRepaired(repaired)
	r.tidy = true
	r.writer.Written = nil
	return nil
}

// evidencePaths are the paths whose files git must commit exactly as they were written.
var evidencePaths = []string{store.Dir, store.JWKSFile, store.RootFile}

func damageError(err error) error {
	return problem.Usagef("%w", err).
		Hintf("make git leave %s/ and %s/ alone, and run the command again; nothing is lost", store.Dir, store.KeysDir)
}

func (r *Registry) warnRepaired(damage *git.Damage) {
	if damage != nil {
		r.Warnf("%v", damage)
	}
}

// commitWritten is commit for the commands that run every day, and only add evidence. Where
// nothing else awaits a commit it reads nothing again, so the ledger lacks any new receipt.
func (r *Registry) commitWritten(ctx context.Context, message string) error {
	if !r.tidy {
		return r.commit(ctx, message)
	}
	var changes []git.Change
	for _, name := range r.writer.Written {
		changes = append(changes, git.Change{Path: name, Kind: git.Added})
	}
	return r.commitChanges(ctx, message, changes)
}

const pickUpMessage = "Commit evidence left by an interrupted command"

// pickUp commits what an interrupted command left.
func (r *Registry) pickUp(ctx context.Context) error { return r.commitWritten(ctx, pickUpMessage) }

// isEvidence reports whether the log accounts for a file under receipts/. It has verified,
// so that is every JSON file but an object that nothing needs, or a request for nothing.
func (r *Registry) isEvidence(name string, objects []string) bool {
	if store.Within(name, store.ObjectsDir) {
		i, needed := slices.BinarySearch(objects, strings.TrimSuffix(path.Base(name), ".json"))
		return needed && name == store.ObjectPath(objects[i])
	}
	return store.Permanent(name, r.Ledger.Withdrawn) && (!store.IsRequest(name) || r.exists(store.Requested(name)))
}

func (r *Registry) writeJWKS(keys *keyring.Ring) error {
	want, err := keys.JWKS(merkle.Origin(r.Config.Issuer))
	if err != nil {
		return err
	}
	if have, err := text.ReadFS(r.root.FS(), store.JWKSFile, keyring.MaxJWKSSize); err == nil && bytes.Equal(have, want) {
		return nil
	}
	return r.write(store.JWKSFile, want)
}

func (r *Registry) write(name string, data []byte) error {
	return disk.Write(r.root, name, data, 0o644)
}

// listing names a few slugs for a commit's subject line.
func listing(slugs []string) string {
	if len(slugs) > 3 {
		return text.Count(len(slugs), "subject")
	}
	return strings.Join(slugs, ", ")
}
