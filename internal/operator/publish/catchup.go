package publish

import (
	"context"
	"fmt"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
)

// catchUp moves this clone's unpushed commits onto the remote's tip, and returns that tip. The tip
// is empty if the remote does not have the branch yet.
//
// Git's own rebase cannot do this. Where both clones have sealed, our seals must be left out of the
// new commits altogether, or the history would hold a fork. A [race] decides what is kept.
//
// The new commits are made aside, and the branch moves only once they are complete. So a failure
// leaves either the old history or the new one, and the next run starts from whichever it finds.
func catchUp(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream, successorID string) (string, error) {
	if err := w.CommitLeftovers(ctx); err != nil {
		return "", err
	}
	tip, err := fetchTip(ctx, w, upstream)
	if err != nil {
		return "", err
	}
	if tip == "" {
		return "", nil
	}

	base, err := upstream.Base(ctx)
	if err != nil {
		return "", explainForcedPush(ctx, w, upstream, tip, err)
	}
	void, err := sealsAreVoid(ctx, w, base, tip)
	if err != nil {
		return "", err
	}
	if base == tip && !void {
		return tip, nil
	}

	r := newRace(w, upstream, base, tip)
	r.successorID = successorID
	r.lost = void
	if err := r.decide(ctx); err != nil {
		return "", err
	}
	if err := r.replay(ctx); err != nil {
		return "", err
	}
	// This verifies the joined log, and removes whatever the other clone has withdrawn.
	return tip, w.Commit(ctx, "Catch up with the remote")
}

// fetchTip fetches the remote's branch. It refuses a branch other than the one that the registry is
// published on, since two branches would each have their own epochs.
func fetchTip(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream) (string, error) {
	tip, defaultBranch, err := upstream.Fetch(ctx)
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", upstream, err)
	}
	if defaultBranch != nil && holdsRegistry(ctx, w, defaultBranch.LastKnownTip(ctx)) {
		return "", problem.Usagef("this registry is published on %s; sealing it on %s too would fork its log",
			defaultBranch, upstream).
			Hintf("merge this branch into %s, and publish from there", defaultBranch.Branch)
	}
	return tip, nil
}

// holdsRegistry reports whether a commit has this registry's log.
func holdsRegistry(ctx context.Context, w *workspace.Workspace, commit string) bool {
	return w.Repo.Has(ctx, commit, creationFile(w.Ledger))
}

// sealsAreVoid reports whether our unpushed seals must go, even if the remote's files do not differ
// from those of base. That is so if the remote sealed and then took the seal back, or if this clone
// did. Pushing either history would publish two epochs with one number.
func sealsAreVoid(ctx context.Context, w *workspace.Workspace, base, tip string) (bool, error) {
	if !holdsRegistry(ctx, w, base) {
		return false, nil
	}
	theirSeals, err := w.Repo.Versions(ctx, store.LogDir, tip, "^"+base)
	if err != nil {
		return false, err
	}
	if len(theirSeals) > 0 {
		return true, nil
	}

	takenBack, err := missingEpochs(ctx, w, "HEAD", "^"+tip)
	if err != nil {
		return false, err
	}
	for _, epoch := range takenBack {
		// If the remote has an epoch with this number, ours came in by a merge. That is for
		// checkPulled to refuse.
		if !w.Repo.Has(ctx, tip, epoch.name) {
			return true, nil
		}
	}
	return false, nil
}

// explainForcedPush gives a better next step than cause has, if a rewrite of the remote's history
// has taken epochs from it. A fresh clone would know nothing of those epochs, and would fork the log.
func explainForcedPush(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream, tip string, cause error) error {
	provisional := ProvisionalEpochs(ctx, w.Repo, w.Ledger)
	if len(provisional) == 0 || !holdsRegistry(ctx, w, tip) {
		return cause
	}
	epoch := provisional[0]
	if w.Repo.Has(ctx, tip, epoch.Name) {
		return cause
	}
	wasPushed := w.Repo.AnyRefHas(ctx, pushedTips(ctx, w), epoch.Name)
	if !wasPushed {
		return cause
	}

	pull := text.ShellWords("git", "pull", "--no-rebase", "--no-edit", upstream.Remote, upstream.Branch)
	push := text.ShellWords("git", "push", upstream.Remote, "HEAD:refs/heads/"+upstream.Branch)
	return problem.Invalidf("the history of %s was rewritten, and has lost epoch %d, which was pushed; "+
		"sealing on it would fork the log", upstream, epoch.Number).
		Hintf("%s", restoreHint(pull, push))
}
