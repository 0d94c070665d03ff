package audit

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/verify"
)

func (a *auditor) clone(ctx context.Context, dir string, fsys fs.FS) error {
	l, faults, err := store.Check(fsys, a.root)
	if err != nil {
		return err
	}
	if a.Faults = faults; len(faults) == 0 {
		a.accept(l)
	}
	if _, unchecked := l.Anchors(); len(a.Faults) == 0 && len(unchecked) > 0 && a.TrustedRoot == nil {
		if err := a.ownRoot(fsys); err != nil {
			return err
		}
	}
	// History names the commit behind a fault, so it is read even after one.
	return a.history(ctx, git.Open(dir), l)
}

// ownRoot checks anchors in a private log against the root in the clone. That
// can expose a false anchor, but never prove a true one: the issuer chose it.
func (a *auditor) ownRoot(fsys fs.FS) error {
	root, err := store.TrustedRoot(fsys)
	if err != nil {
		return err
	}
	l, faults, err := store.Check(fsys, root)
	if err != nil {
		return err
	}
	total, unchecked := l.Anchors()
	for _, message := range unchecked {
		faults.Addf(ledger.CheckAnchors, "%s, and neither does %s", message, store.RootFile)
	}
	a.Faults, a.undecided = faults, false
	a.say(ledger.CheckAnchors, verify.NotChecked, "all %d agree with the registry's own %s; give a root that you trust with --trusted-root", total, store.RootFile)
	return nil
}

// history reports what git remembers of evidence being changed. An issuer can
// rewrite git too, so a clean history proves less than a remembered checkpoint.
func (a *auditor) history(ctx context.Context, repo *git.Repo, l *ledger.Ledger) error {
	if repo == nil {
		a.say(CheckHistory, verify.NotChecked, "this copy is not a git clone")
		return nil
	}
	if len(l.Entries) == 0 || l.Entries[0].Type != receipt.TypeCreation {
		return nil
	}
	changes, err := repo.Uncommitted(ctx, store.Dir)
	if err != nil {
		return err
	}
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, l.Withdrawn) {
			a.Faults.Addf(CheckHistory, "%s: %s since the last commit", c.Path, c.Kind)
		}
	}
	if shallow, err := repo.Shallow(ctx); err != nil || shallow {
		a.say(CheckHistory, verify.NotChecked, `this clone is shallow; "git fetch --unshallow" gets the rest`)
		return err
	}
	first := repo.FirstCommitWith(ctx, l.Entries[0].Name)
	if first == "" {
		a.say(CheckHistory, verify.NotChecked, "the registry has not been committed")
		return nil
	}
	rewrites, err := repo.Rewrites(ctx, first, store.Dir)
	if err != nil {
		return err
	}
	rewrites = slices.DeleteFunc(rewrites, func(r git.Rewrite) bool {
		changedObject := r.Kind == git.Changed && store.Within(r.Path, store.ObjectsDir)
		return !changedObject && !store.Permanent(r.Path, l.Withdrawn)
	})
	if len(rewrites) == 0 {
		a.say(CheckHistory, verify.Passed, "no commit since %s changed or removed evidence", receipt.Short(first))
		return nil
	}
	blobs, err := currentBlobs(ctx, repo, changes)
	if err != nil {
		return err
	}
	// A file that is back exactly as it was removed hides nothing. One that was
	// changed stays a fault, since the other version may have been published.
	for _, r := range rewrites {
		if r.Kind != git.Removed || blobs[r.Path] != r.OldBlob {
			a.Faults.Addf(CheckHistory, "%s: %s by commit %s", r.Path, r.Kind, receipt.Short(r.Commit))
		}
	}
	a.say(CheckHistory, verify.Passed, "no commit since %s changed evidence; commit %s removed some, and all that was removed is back unchanged",
		receipt.Short(first), receipt.Short(rewrites[0].Commit))
	return nil
}

// currentBlobs returns the blob of each file of evidence, whether it is committed or awaits a commit.
func currentBlobs(ctx context.Context, repo *git.Repo, uncommitted []git.Change) (map[string]string, error) {
	blobs, err := repo.Files(ctx, "HEAD", store.Dir)
	if err != nil {
		return nil, err
	}
	var added []string
	for _, c := range uncommitted {
		if c.Kind == git.Added {
			added = append(added, c.Path)
		}
	}
	addedBlobs, err := repo.HashFiles(ctx, added)
	maps.Copy(blobs, addedBlobs)
	return blobs, err
}
