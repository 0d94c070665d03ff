package publish

import (
	"context"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkPulled refuses to push what a pull can bring into history behind a tree
// that verifies: a checkpoint that lost, or the files that a purge removed.
func checkPulled(ctx context.Context, w *workspace.Workspace, tip string) error {
	creation := w.Ledger.Entries[0].Name
	if tip == "" || !w.Repo.Has(ctx, tip, creation) {
		return nil
	}
	changes, err := w.Repo.Diff(ctx, tip, "HEAD")
	if err != nil {
		return err
	}
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, w.Ledger.Withdrawn) {
			return problem.Invalidf("this clone has %s %s, which is published", c.Kind, text.Visible(c.Path)).Hintf("if a merge did that, %s", workspace.UndoPullHint)
		}
	}
	additions, err := w.Repo.Additions(ctx, tip, content.SubjectsDir, store.Dir)
	if err != nil {
		return err
	}
	var forked error // a purge brings back old seals too, and is the better explanation
	for _, a := range additions {
		tombstone := w.Ledger.Tombstone(store.SubjectOf(a.Path) + content.SubjectOf(a.Path))
		lostSeal := false
		if store.IsSeal(a.Path) {
			published := w.Repo.Blob(ctx, tip, a.Path)
			lostSeal = published != "" && published != a.Blob // the same bytes are a seal that was restored
		}
		purged := tombstone != nil && w.Repo.Has(ctx, tip, tombstone.Name)
		switch {
		case !lostSeal && !purged, !w.Repo.Has(ctx, a.Commit, creation): // a fork may merge its upstream's sample
		case purged:
			return problem.Invalidf("commit %s would put %s, which was withdrawn, back into the remote's history", receipt.Short(a.Commit), tombstone.Subject).
				Hintf("clone the registry afresh")
		default:
			forked = problem.Invalidf("commit %s has its own %s, and pushing that would publish a fork of the log", receipt.Short(a.Commit), a.Path).Hintf(workspace.UndoPullHint)
		}
	}
	return forked
}
