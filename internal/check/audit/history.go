package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkHistory reports what git remembers of evidence being changed. An issuer can rewrite git
// too, so a clean history proves less than a remembered checkpoint does. The log may have faults,
// and repo is nil for a folder that is not a clone.
func (a *auditor) checkHistory(ctx context.Context, repo *git.Repo, l *ledger.Ledger) error {
	if repo == nil {
		a.skip(CheckHistory, "this copy is not a git clone")
		return nil
	}
	// Without its first receipt the log has a fault already, and its history has no known start.
	if l.Creation() == nil {
		return nil
	}

	uncommitted, err := repo.Uncommitted(ctx, store.Dir)
	if err != nil {
		return err
	}
	for _, change := range uncommitted {
		if change.Kind != git.Added && store.Permanent(change.Path, l.Withdrawn) {
			a.faults.Addf(CheckHistory, "%s: %s since the last commit", change.Path, change.Kind)
		}
	}

	shallow, err := repo.Shallow(ctx)
	if err != nil {
		return err
	}
	if shallow {
		a.skip(CheckHistory, `this clone is shallow; "git fetch --unshallow" gets the rest`)
		return nil
	}
	return a.checkCommits(ctx, repo, l, uncommitted)
}

// checkCommits looks for commits that changed or removed evidence since the registry was created.
func (a *auditor) checkCommits(ctx context.Context, repo *git.Repo, l *ledger.Ledger, uncommitted []git.Change) error {
	firstCommit := repo.FirstCommitWith(ctx, l.Creation().Name)
	if firstCommit == "" {
		a.skip(CheckHistory, "the registry has not been committed")
		return nil
	}
	rewrites, err := repo.Rewrites(ctx, firstCommit, store.Dir)
	if err != nil {
		return err
	}
	rewrites = slices.DeleteFunc(rewrites, func(r git.FileRevision) bool { return !rewritesEvidence(r, l) })
	if len(rewrites) == 0 {
		a.pass(CheckHistory, "no commit since %s changed or removed evidence", receipt.Short(firstCommit))
		return nil
	}

	// A file that is back exactly as it was removed hides nothing. A file that was changed stays a
	// fault even if it was changed back, since the other version may have been published.
	blobs, err := currentBlobs(ctx, repo, uncommitted)
	if err != nil {
		return err
	}
	for _, rewrite := range rewrites {
		isRestored := rewrite.Kind == git.Removed && blobs[rewrite.Path] == rewrite.OldBlob
		if !isRestored {
			a.faults.Addf(CheckHistory, "%s: %s by commit %s", rewrite.Path, rewrite.Kind, receipt.Short(rewrite.Commit))
		}
	}
	const format = "no commit since %s changed evidence; commit %s removed some, and all that was removed is back unchanged"
	a.pass(CheckHistory, format, receipt.Short(firstCommit), receipt.Short(rewrites[0].Commit))
	return nil
}

// rewritesEvidence reports whether a commit touched a file that must stay as it is. A withdrawal
// may remove an object, but nothing may change one.
func rewritesEvidence(rewrite git.FileRevision, l *ledger.Ledger) bool {
	changesObject := rewrite.Kind == git.Changed && store.Within(rewrite.Path, store.ObjectsDir)
	return changesObject || store.Permanent(rewrite.Path, l.Withdrawn)
}

// currentBlobs returns the blob id of each file of evidence, whether or not it is committed yet.
func currentBlobs(ctx context.Context, repo *git.Repo, uncommitted []git.Change) (map[string]string, error) {
	blobs, err := repo.Files(ctx, "HEAD", store.Dir)
	if err != nil {
		return nil, err
	}
	var added []string
	for _, change := range uncommitted {
		if change.Kind == git.Added {
			added = append(added, change.Path)
		}
	}
	addedBlobs, err := repo.HashFiles(ctx, added)
	if err != nil {
		return nil, err
	}
	maps.Copy(blobs, addedBlobs)
	return blobs, nil
}
