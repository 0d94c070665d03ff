package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// errMissingEpochs refuses to seal. Its hint has the git commands that bring back some missing
// epochs, and the evidence that went with them. Those commands only write files, which the next
// passport command that writes will commit.
func errMissingEpochs(ctx context.Context, w *workspace.Workspace, missing []pastEpoch, tips []string) error {
	bySize := func(a, b pastEpoch) int { return cmp.Compare(a.Size, b.Size) }
	oldest := slices.MinFunc(missing, bySize)
	newest := slices.MaxFunc(missing, bySize)

	var commands []string
	hasProvisional := len(ProvisionalEpochs(ctx, w.Repo, w.Ledger)) > 0
	if hasProvisional && w.Exists(oldest.name) {
		// This clone's unpushed seal is in the way. Its receipts stay in the work tree.
		snapshots := store.Dir + "/subjects/*/snapshots/*"
		commands = append(commands,
			w.GitCommand("reset", "--quiet", w.Repo.MergeBase(ctx, "HEAD", tips[0])),
			w.GitCommand("clean", "--quiet", "--force", "-x", "--", store.LogDir, snapshots),
		)
	}

	candidates, err := commitsWithLaterEvidence(ctx, w, oldest, newest, tips)
	if err != nil {
		return err
	}
	sources, err := neededSources(ctx, w, candidates, newest)
	if err != nil {
		return err
	}
	for _, source := range sources {
		commands = append(commands, w.RestoreCommand(source, store.Dir))
	}
	commands = append(commands, w.RestoreCommand(newest.commit, store.Dir, store.JWKSFile))

	return errRolledBack("commit "+receipt.Short(newest.commit), newest.Checkpoint).
		Hintf("%s", restoreHint(commands...))
}

// commitsWithLaterEvidence returns the commits that may have anchors and receipts from after the
// newest missing seal. They are the last commit before each removal of evidence, and the tip of a
// history that was abandoned.
func commitsWithLaterEvidence(
	ctx context.Context, w *workspace.Workspace, oldest, newest pastEpoch, tips []string,
) ([]string, error) {
	rewrites, err := w.Repo.Rewrites(ctx, oldest.commit, store.Dir)
	if err != nil {
		return nil, err
	}
	var commits []string
	seen := map[string]bool{}
	for _, rewrite := range rewrites {
		if rewrite.Kind == git.Removed && !seen[rewrite.Commit] {
			seen[rewrite.Commit] = true
			commits = append(commits, w.Repo.Parents(ctx, rewrite.Commit)...)
		}
	}

	if w.Repo.IsAncestor(ctx, newest.commit, "HEAD") {
		return commits, nil
	}
	for _, tip := range tips {
		if w.Repo.IsAncestor(ctx, newest.commit, tip) {
			return append(commits, tip), nil
		}
	}
	return commits, nil
}

// neededSources returns the candidates that have some evidence which is not in the work tree, in the
// commit of the newest missing epoch, or in an earlier candidate.
func neededSources(ctx context.Context, w *workspace.Workspace, candidates []string, newest pastEpoch) ([]string, error) {
	restored, err := w.Repo.Files(ctx, newest.commit, store.Dir)
	if err != nil {
		return nil, err
	}
	stillMissing := func(name string) bool {
		return restored[name] == "" && store.Permanent(name, w.Ledger.Withdrawn) && !w.Exists(name)
	}

	var sources []string
	for _, commit := range candidates {
		files, err := w.Repo.Files(ctx, commit, store.Dir)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(files)), stillMissing) {
			sources = append(sources, commit)
			maps.Copy(restored, files)
		}
	}
	return sources, nil
}
