package registry

import (
	"context"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
)

const undoPull = `undo the pull with "git reset --keep ORIG_HEAD", or find the commit before it in "git reflog"; "passport publish" then catches up by itself`

// blamePull gives a better next step for evidence that git's own merge has broken.
func (r *Registry) blamePull(ctx context.Context, err error) error {
	if r.repo == nil || problem.KindOf(err) != problem.Invalid {
		return err
	}
	if what := r.repo.Unfinished(ctx); what != "" {
		return problem.Usagef("a git %s is in progress, and it cannot join two logs", what).
			Hintf(`run "git %s --abort"; "passport publish" then catches up by itself`, what)
	}
	if r.repo.JustPulled(ctx) {
		return problem.Invalidf("%w", err).Hintf("if this clone had unpushed evidence, %s", undoPull)
	}
	return err
}

// checkPulled refuses to push what a pull can bring into history behind a tree
// that verifies: a checkpoint that lost, or the files that a purge removed.
func (r *Registry) checkPulled(ctx context.Context, tip string) error {
	creation := r.Ledger.Entries[0].Name
	if tip == "" || !r.repo.Has(ctx, tip, creation) {
		return nil
	}
	changes, err := r.repo.Diff(ctx, tip, "HEAD")
	if err != nil {
		return err
	}
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, r.Ledger.Withdrawn) {
			return problem.Invalidf("this clone has %s %s, which is published", c.Kind, text.Visible(c.Path)).Hintf("if a merge did that, %s", undoPull)
		}
	}
	additions, err := r.repo.Additions(ctx, tip, content.SubjectsDir, store.Dir)
	if err != nil {
		return err
	}
	var forked error // a purge brings back old seals too, and is the better explanation
	for _, a := range additions {
		tombstone := r.Ledger.Tombstone(store.SubjectOf(a.Path) + content.SubjectOf(a.Path))
		lostSeal := false
		if store.IsSeal(a.Path) {
			published := r.repo.Blob(ctx, tip, a.Path)
			lostSeal = published != "" && published != a.Blob // the same bytes are a seal that was restored
		}
		purged := tombstone != nil && r.repo.Has(ctx, tip, tombstone.Name)
		switch {
		case !lostSeal && !purged, !r.repo.Has(ctx, a.Commit, creation): // a fork may merge its upstream's sample
		case purged:
			return problem.Invalidf("commit %s would put %s, which was withdrawn, back into the remote's history", receipt.Short(a.Commit), tombstone.Subject).
				Hintf("clone the registry afresh")
		default:
			forked = problem.Invalidf("commit %s has its own %s, and pushing that would publish a fork of the log", receipt.Short(a.Commit), a.Path).Hintf(undoPull)
		}
	}
	return forked
}
