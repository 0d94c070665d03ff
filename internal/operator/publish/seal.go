package publish

import (
	"context"
	"fmt"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
)

// SealResult is the outcome of sealing.
type SealResult struct {
	Receipts  int64 `json:"sealed"`
	Snapshots int   `json:"snapshots"`
	Epoch     int   `json:"epoch"`
	TreeSize  int64 `json:"tree_size"`
	Unsealed  int64 `json:"unsealed"`
	// Provisional is set while the remote does not have the newest epoch.
	Provisional bool `json:"provisional"`
}

// Seal makes an epoch of up to most receipts, if at least fewest await one, issues the
// snapshots that are then due, and commits. With most at 0 it seals them all.
func Seal(ctx context.Context, w *workspace.Workspace, fewest, most int64) (*SealResult, error) {
	if err := CheckRollback(ctx, w); err != nil {
		return nil, err
	}
	return sealWaiting(ctx, w, fewest, most)
}

// sealWaiting is Seal for a caller that has run checkRollback.
func sealWaiting(ctx context.Context, w *workspace.Workspace, fewest, most int64) (*SealResult, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	if err := AnnulLateOutcomes(w); err != nil {
		return nil, err
	}
	before, count := w.Ledger.SealedSize(), w.Ledger.Unsealed()
	if count < fewest {
		count = 0
	} else if most > 0 {
		count = min(count, most)
	}
	// The receipts get a commit of their own, which stays if the seal is dropped.
	if err := w.CommitLeftovers(ctx); err != nil {
		return nil, err
	}
	message := "Issue snapshots"
	if count > 0 {
		if err := WriteEpochs(w, w.Key, count); err != nil {
			return nil, err
		}
		message = fmt.Sprintf("Seal epoch %d", len(w.Ledger.Epochs))
	}
	issued, err := IssueSnapshots(w, w.Key)
	if err == nil && count+int64(issued) > 0 {
		err = w.CommitWritten(ctx, message)
	}
	if err != nil {
		return nil, err
	}
	l := w.Ledger
	return &SealResult{l.SealedSize() - before, issued, len(l.Epochs), l.SealedSize(), l.Unsealed(), len(ProvisionalEpochs(ctx, w.Repo, w.Ledger)) > 0}, nil
}

// seal writes the epochs that hold the next count receipts.
func WriteEpochs(w *workspace.Workspace, key *privatekey.Key, count int64) error {
	l := w.Ledger
	number, end := len(l.Epochs), l.SealedSize()+count
	for start := l.SealedSize(); start < end; start += store.MaxEpochLeaves {
		size := min(end, start+store.MaxEpochLeaves)
		checkpoint, err := key.SignCheckpoint(l.Origin(), l.Tree.Head(size))
		if err != nil {
			return err
		}
		number++
		if err := w.Writer.Epoch(number, ledger.Seal{Checkpoint: checkpoint.Note, Leaves: l.Tree.Leaves(start, size)}); err != nil {
			return err
		}
		l.Seal(checkpoint, store.EpochPath(number))
	}
	return nil
}

// provisional returns the epochs that could still lose to another clone's: with
// a remote, those that it is not known to have.
func ProvisionalEpochs(ctx context.Context, repo *git.Repo, log *ledger.Ledger) []*ledger.Epoch {
	epochs := log.Epochs
	if repo == nil || !repo.HasRemote(ctx) {
		return nil
	}
	published := repo.Published(ctx, log.Entries[0].Name)
	for i := len(epochs); i > 0; i-- {
		if repo.OnAny(ctx, published, epochs[i-1].Name) {
			return epochs[i:]
		}
	}
	return epochs
}
