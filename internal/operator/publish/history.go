package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
)

// A pastEpoch is an epoch's file as a commit wrote it.
type pastEpoch struct {
	*merkle.Checkpoint
	name, commit string
}

// missingEpochs returns the epochs of this registry that the log does not extend, among
// all that were written by the commits that some revisions reach. It reads only the
// files that HEAD does not have, which in a sound history are none.
func missingEpochs(ctx context.Context, w *workspace.Workspace, revisions ...string) ([]pastEpoch, error) {
	versions, err := w.Repo.Versions(ctx, store.LogDir, revisions...)
	if err != nil || len(versions) == 0 {
		return nil, err
	}
	current := map[string]string{}
	if w.Repo.Head(ctx) != "" {
		if current, err = w.Repo.Files(ctx, "HEAD", store.LogDir); err != nil {
			return nil, err
		}
	}
	versions = slices.DeleteFunc(versions, func(v git.Rewrite) bool {
		return current[v.Path] == v.Blob || store.IsAnchor(v.Path) || store.IsRequest(v.Path)
	})
	var blobs []string
	for _, v := range versions {
		blobs = append(blobs, v.Blob, v.Commit+":"+store.JWKSFile)
	}
	contents, err := w.Repo.Contents(ctx, blobs...)
	if err != nil {
		return nil, err
	}
	var missing []pastEpoch
	for i, v := range versions {
		c := checkpointIn(contents[2*i])
		jwks := []byte(contents[2*i+1])
		if c != nil && !site.Extends(w.Ledger, c) && site.IsOwnCheckpoint(w.Ledger, c, jwks) {
			missing = append(missing, pastEpoch{Checkpoint: c, name: v.Path, commit: v.Commit})
		}
	}
	return missing, nil
}

// checkpointIn returns the checkpoint in an epoch's file, or nil if it has none.
func checkpointIn(file string) *merkle.Checkpoint {
	var seal struct {
		Checkpoint string `json:"checkpoint"`
	}
	if canon.Extract([]byte(file), &seal) != nil {
		return nil
	}
	c, _ := merkle.ParseCheckpoint(seal.Checkpoint) // nil if it is none
	return c
}

// sealedBy reports whether the history of some commits has a checkpoint that the log lacks.
func sealedBy(ctx context.Context, w *workspace.Workspace, c *merkle.Checkpoint, tips ...string) (bool, error) {
	epochs, err := missingEpochs(ctx, w, tips...)
	return slices.ContainsFunc(epochs, func(ep pastEpoch) bool { return ep.Head == c.Head }), err
}

// pushedTips returns the commits at which the registry's branch of the remote is
// or has been seen, newest first. A forced push takes none of them away.
func pushedTips(ctx context.Context, w *workspace.Workspace) []string {
	var tips []string
	for _, ref := range w.Repo.Published(ctx, w.Ledger.Entries[0].Name) {
		tips = append(tips, w.Repo.Reflog(ctx, ref)...)
	}
	return tips
}

// checkHistory refuses a log that does not extend every checkpoint that git remembers.
func CheckHistory(ctx context.Context, w *workspace.Workspace) error {
	var tips []string
	if w.Repo.HasRemote(ctx) {
		if err := completeHistory(ctx, w); err != nil {
			return err
		}
		tips = pushedTips(ctx, w)
		if len(tips) == 0 && w.Repo.Head(ctx) != "" {
			tips = []string{"HEAD"} // the first push will publish all of it
		}
	} else {
		tips = w.Repo.Reflog(ctx, "HEAD")
	}
	missing, err := missingEpochs(ctx, w, tips...)
	if err != nil || len(missing) == 0 {
		return err
	}

	commits, err := w.Repo.Commits(ctx, "HEAD")
	if err != nil {
		return err
	}
	inHead := map[string]bool{}
	for _, commit := range commits {
		inHead[commit] = true
	}
	// An epoch that the remote still has, and HEAD never had, comes with catching up.
	var onRemote map[string]string
	if w.Repo.HasRemote(ctx) {
		if onRemote, err = w.Repo.Files(ctx, tips[0], store.LogDir); err != nil {
			return err
		}
	}
	firm := w.Ledger.Epochs[:len(w.Ledger.Epochs)-len(ProvisionalEpochs(ctx, w.Repo, w.Ledger))]
	replaced := func(ep pastEpoch) bool { return ep.name <= store.EpochPath(len(firm)) }
	missing = slices.DeleteFunc(missing, func(ep pastEpoch) bool {
		// A fork that only the reflog remembers can be neither prevented nor mended.
		return !inHead[ep.commit] && (onRemote[ep.name] != "" || replaced(ep))
	})
	if len(missing) == 0 {
		return nil
	}
	if i := slices.IndexFunc(missing, replaced); i >= 0 {
		return errRolledBack("commit "+receipt.Short(missing[i].commit), missing[i].Checkpoint).Hintf("%s", forkedHint)
	}
	return errMissing(ctx, w, missing, tips)
}

// completeHistory fetches the rest of a shallow clone, where a reverted seal may lie.
func completeHistory(ctx context.Context, w *workspace.Workspace) error {
	shallow, err := w.Repo.Shallow(ctx)
	if err != nil || !shallow {
		return err
	}
	w.Notef("fetching the history that this shallow clone lacks")
	if err := w.Repo.Unshallow(ctx); err != nil {
		return problem.Unknownf("cannot tell whether this shallow clone's log was rolled back: %w", err).
			Hintf(`run the command again once "git fetch --unshallow" succeeds`)
	}
	return nil
}

// errMissing refuses to seal, with the commands that bring back some missing epochs
// and the evidence that went with them. The commands only write files, and the next
// command that writes commits them.
func errMissing(ctx context.Context, w *workspace.Workspace, missing []pastEpoch, tips []string) error {
	bySize := func(a, b pastEpoch) int { return cmp.Compare(a.Size, b.Size) }
	oldest := slices.MinFunc(missing, bySize)
	newest := slices.MaxFunc(missing, bySize)

	var commands []string
	if epochs := ProvisionalEpochs(ctx, w.Repo, w.Ledger); len(epochs) > 0 && w.Exists(oldest.name) {
		// This clone's unpushed seal is in the way. Its receipts stay in the work tree.
		commands = append(commands,
			"git reset --quiet "+w.Repo.MergeBase(ctx, "HEAD", tips[0]),
			text.ShellWords("git", "clean", "--quiet", "--force", "-x", "--", store.LogDir, store.Dir+"/subjects/*/snapshots/*"),
		)
	}

	// Anchors and receipts that came after the newest seal are in later commits: in the
	// last one before each removal, or at the tip of a history that was abandoned.
	removals, err := w.Repo.Rewrites(ctx, oldest.commit, store.Dir)
	if err != nil {
		return err
	}
	var sources []string
	for i, removal := range removals {
		if removal.Kind == git.Removed && (i == 0 || removal.Commit != removals[i-1].Commit || removals[i-1].Kind != git.Removed) {
			sources = append(sources, w.Repo.Parents(ctx, removal.Commit)...)
		}
	}
	if !w.Repo.IsAncestor(ctx, newest.commit, "HEAD") {
		i := slices.IndexFunc(tips, func(tip string) bool { return w.Repo.IsAncestor(ctx, newest.commit, tip) })
		if i >= 0 {
			sources = append(sources, tips[i])
		}
	}
	restored, err := w.Repo.Files(ctx, newest.commit, store.Dir)
	if err != nil {
		return err
	}
	lacking := func(name string) bool {
		return restored[name] == "" && store.Permanent(name, w.Ledger.Withdrawn) && !w.Exists(name)
	}
	for _, source := range sources {
		files, err := w.Repo.Files(ctx, source, store.Dir)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(files)), lacking) {
			commands = append(commands, restoreFrom(source, store.Dir))
			maps.Copy(restored, files)
		}
	}
	commands = append(commands, restoreFrom(newest.commit, store.Dir, store.JWKSFile))
	return errRolledBack("commit "+receipt.Short(newest.commit), newest.Checkpoint).Hintf("%s", restoreHint(commands...))
}

// restoreFrom returns the command that writes a commit's files to the work tree, and removes none.
func restoreFrom(commit string, paths ...string) string {
	return text.ShellWords(append([]string{"git", "restore", "--overlay", "--source=" + commit, "--"}, paths...)...)
}
