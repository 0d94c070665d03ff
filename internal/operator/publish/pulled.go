package publish

import (
	"cmp"
	"context"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkPulled refuses to push what "git pull" can bring into the history behind a work tree that
// verifies: a checkpoint that lost its race, or the files that a purge removed. The tip is the
// remote's.
func checkPulled(ctx context.Context, w *workspace.Workspace, tip string) error {
	if tip == "" || !holdsRegistry(ctx, w, tip) {
		return nil
	}
	if err := checkPublishedIsKept(ctx, w, tip); err != nil {
		return err
	}

	additions, err := w.Repo.Additions(ctx, tip, content.SubjectsDir, store.Dir)
	if err != nil {
		return err
	}
	// Undoing a purge brings back old seals too. It is the better explanation, so a fork is reported
	// only if no commit undoes one.
	var forked error
	for _, addition := range additions {
		subject := cmp.Or(store.SubjectOf(addition.Path), content.SubjectOf(addition.Path))
		tombstone := w.Ledger.Tombstone(subject)
		withdrawn := tombstone != nil && w.Repo.Has(ctx, tip, tombstone.Name)
		if !withdrawn && !isRivalSeal(ctx, w, tip, addition) {
			continue
		}
		// A fork of this project may merge its upstream's sample registry, whose files are not ours.
		if !holdsRegistry(ctx, w, addition.Commit) {
			continue
		}

		commit := receipt.Short(addition.Commit)
		if withdrawn {
			return problem.Invalidf("commit %s would put %s, which was withdrawn, back into the remote's history",
				commit, tombstone.Subject).
				Hintf("clone the registry afresh")
		}
		forked = problem.Invalidf("commit %s has its own %s, and pushing that would publish a fork of the log",
			commit, addition.Path).
			Hintf(workspace.UndoPullHint)
	}
	return forked
}

// checkPublishedIsKept refuses a HEAD that has changed or removed any of the evidence at tip.
func checkPublishedIsKept(ctx context.Context, w *workspace.Workspace, tip string) error {
	changes, err := w.Repo.Diff(ctx, tip, "HEAD")
	if err != nil {
		return err
	}
	for _, change := range changes {
		if change.Kind != git.Added && store.Permanent(change.Path, w.Ledger.Withdrawn) {
			return problem.Invalidf("this clone has %s %s, which is published", change.Kind, text.Visible(change.Path)).
				Hintf("if a merge did that, %s", workspace.UndoPullHint)
		}
	}
	return nil
}

// isRivalSeal reports whether a commit added a seal's file that tip has with other content. One with
// the same content is a seal that was restored.
func isRivalSeal(ctx context.Context, w *workspace.Workspace, tip string, addition git.FileRevision) bool {
	if !store.IsSeal(addition.Path) {
		return false
	}
	published := w.Repo.Blob(ctx, tip, addition.Path)
	return published != "" && published != addition.Blob
}
