package publish

import (
	"context"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
)

// A pastEpoch is an epoch's file as some commit wrote it.
type pastEpoch struct {
	*merkle.Checkpoint
	name   string
	commit string
}

// CheckHistory refuses a log that does not extend every checkpoint that git remembers. It is the
// half of [CheckRollback] that looks at git.
func CheckHistory(ctx context.Context, w *workspace.Workspace) error {
	tips, err := bindingTips(ctx, w)
	if err != nil {
		return err
	}
	missing, err := missingEpochs(ctx, w, tips...)
	if err != nil {
		return err
	}
	if len(missing) == 0 {
		return nil
	}

	inHead, err := commitsOfHead(ctx, w)
	if err != nil {
		return err
	}
	var onRemote map[string]string
	if w.Repo.HasRemote(ctx) {
		onRemote, err = w.Repo.Files(ctx, tips[0], store.LogDir)
		if err != nil {
			return err
		}
	}
	finalEpochs := len(w.Ledger.Epochs) - len(ProvisionalEpochs(ctx, w.Repo, w.Ledger))

	var restorable []pastEpoch
	for _, epoch := range missing {
		// The names of epochs sort by number, so this says that a final epoch has the same number.
		replaced := epoch.name <= store.EpochPath(finalEpochs)
		switch {
		case replaced && inHead[epoch.commit]:
			return errRolledBack("commit "+receipt.Short(epoch.commit), epoch.Checkpoint).Hintf("%s", forkedHint)
		case replaced:
			// A fork that only the reflog remembers can be neither prevented nor mended.
		case onRemote[epoch.name] != "" && !inHead[epoch.commit]:
			// The remote still has this epoch, and HEAD never had it. Catching up will bring it.
		default:
			restorable = append(restorable, epoch)
		}
	}
	if len(restorable) == 0 {
		return nil
	}
	return errMissingEpochs(ctx, w, restorable, tips)
}

// bindingTips returns the commits whose checkpoints, with those of their ancestors, the log must
// extend. With a remote they are the commits that were pushed. Without one they are all that HEAD
// has ever been.
func bindingTips(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	if !w.Repo.HasRemote(ctx) {
		return w.Repo.Reflog(ctx, "HEAD"), nil
	}
	if err := fetchWholeHistory(ctx, w); err != nil {
		return nil, err
	}
	tips := pushedTips(ctx, w)
	if len(tips) == 0 && w.Repo.Head(ctx) != "" {
		return []string{"HEAD"}, nil // The first push will publish all of HEAD's history.
	}
	return tips, nil
}

// pushedTips returns the commits at which the registry's branch of the remote is or has been seen,
// newest first. A forced push takes none of them away.
func pushedTips(ctx context.Context, w *workspace.Workspace) []string {
	var tips []string
	for _, branch := range w.Repo.Published(ctx, creationFile(w.Ledger)) {
		tips = append(tips, w.Repo.Reflog(ctx, branch)...)
	}
	return tips
}

// fetchWholeHistory fetches the rest of a shallow clone, where a reverted seal may lie.
func fetchWholeHistory(ctx context.Context, w *workspace.Workspace) error {
	shallow, err := w.Repo.Shallow(ctx)
	if err != nil {
		return err
	}
	if !shallow {
		return nil
	}
	w.Notef("fetching the history that this shallow clone lacks")
	if err := w.Repo.Unshallow(ctx); err != nil {
		return problem.Unknownf("cannot tell whether this shallow clone's log was rolled back: %w", err).
			Hintf(`run the command again once "git fetch --unshallow" succeeds`)
	}
	return nil
}

func commitsOfHead(ctx context.Context, w *workspace.Workspace) (map[string]bool, error) {
	commits, err := w.Repo.Commits(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	set := map[string]bool{}
	for _, commit := range commits {
		set[commit] = true
	}
	return set, nil
}

// historyHas reports whether the history of some commits has a checkpoint that the log lacks.
func historyHas(ctx context.Context, w *workspace.Workspace, checkpoint *merkle.Checkpoint, tips []string) (bool, error) {
	missing, err := missingEpochs(ctx, w, tips...)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(missing, func(epoch pastEpoch) bool { return epoch.Head == checkpoint.Head }), nil
}

// missingEpochs returns this registry's epochs that the log does not extend, among all that were
// written by the commits that some revisions reach. It reads only the files that HEAD does not
// have, and in a healthy history there are none.
func missingEpochs(ctx context.Context, w *workspace.Workspace, revisions ...string) ([]pastEpoch, error) {
	versions, err := epochFilesNotInHead(ctx, w, revisions)
	if err != nil {
		return nil, err
	}
	if len(versions) == 0 {
		return nil, nil
	}

	// Each file is read with its commit's key set, since the log may have lost the key too.
	var blobs []string
	for _, file := range versions {
		blobs = append(blobs, file.Blob, file.Commit+":"+store.JWKSFile)
	}
	contents, err := w.Repo.Contents(ctx, blobs...)
	if err != nil {
		return nil, err
	}

	var missing []pastEpoch
	for i, file := range versions {
		checkpoint := checkpointIn(contents[2*i])
		jwks := []byte(contents[2*i+1])
		if checkpoint == nil || site.Extends(w.Ledger, checkpoint) {
			continue
		}
		if site.IsOwnCheckpoint(w.Ledger, checkpoint, jwks) {
			missing = append(missing, pastEpoch{Checkpoint: checkpoint, name: file.Path, commit: file.Commit})
		}
	}
	return missing, nil
}

// epochFilesNotInHead returns each version of an epoch's file that some revisions reach, unless HEAD
// has that very version.
func epochFilesNotInHead(ctx context.Context, w *workspace.Workspace, revisions []string) ([]git.FileRevision, error) {
	versions, err := w.Repo.Versions(ctx, store.LogDir, revisions...)
	if err != nil {
		return nil, err
	}
	if len(versions) == 0 {
		return nil, nil
	}

	var blobsInHead map[string]string
	if w.Repo.Head(ctx) != "" {
		blobsInHead, err = w.Repo.Files(ctx, "HEAD", store.LogDir)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(versions, func(file git.FileRevision) bool {
		isBesideEpoch := store.IsAnchor(file.Path) || store.IsRequest(file.Path) || store.IsCosignatures(file.Path)
		return isBesideEpoch || blobsInHead[file.Path] == file.Blob
	}), nil
}

// checkpointIn returns the checkpoint in an epoch's file, or nil if it has none.
func checkpointIn(file string) *merkle.Checkpoint {
	var seal struct {
		Checkpoint string `json:"checkpoint"`
	}
	if err := canon.Extract([]byte(file), &seal); err != nil {
		return nil
	}
	checkpoint, err := merkle.ParseCheckpoint(seal.Checkpoint)
	if err != nil {
		return nil
	}
	return checkpoint
}
