package registry

import (
	"context"
	"fmt"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/secret"
)

// Sealed is the outcome of sealing.
type Sealed struct {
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
func (r *Registry) Seal(ctx context.Context, fewest, most int64) (*Sealed, error) {
	if err := r.checkRollback(ctx); err != nil {
		return nil, err
	}
	return r.sealWaiting(ctx, fewest, most)
}

// sealWaiting is Seal for a caller that has run checkRollback.
func (r *Registry) sealWaiting(ctx context.Context, fewest, most int64) (*Sealed, error) {
	if err := r.needKey(); err != nil {
		return nil, err
	}
	if err := r.annul(); err != nil {
		return nil, err
	}
	before, count := r.Ledger.SealedSize(), r.Ledger.Unsealed()
	if count < fewest {
		count = 0
	} else if most > 0 {
		count = min(count, most)
	}
	// The receipts get a commit of their own, which stays if the seal is dropped.
	if err := r.pickUp(ctx); err != nil {
		return nil, err
	}
	message := "Issue snapshots"
	if count > 0 {
		if err := r.seal(r.key, count); err != nil {
			return nil, err
		}
		message = fmt.Sprintf("Seal epoch %d", len(r.Ledger.Epochs))
	}
	issued, err := r.issue(r.key)
	if err == nil && count+int64(issued) > 0 {
		err = r.commitWritten(ctx, message)
	}
	if err != nil {
		return nil, err
	}
	l := r.Ledger
	return &Sealed{l.SealedSize() - before, issued, len(l.Epochs), l.SealedSize(), l.Unsealed(), len(r.provisional(ctx)) > 0}, nil
}

// seal writes the epochs that hold the next count receipts.
func (r *Registry) seal(key *secret.Key, count int64) error {
	l := r.Ledger
	number, end := len(l.Epochs), l.SealedSize()+count
	for start := l.SealedSize(); start < end; start += store.MaxEpochLeaves {
		size := min(end, start+store.MaxEpochLeaves)
		checkpoint, err := key.SignCheckpoint(l.Origin(), l.Tree.Head(size))
		if err != nil {
			return err
		}
		number++
		if err := r.writer.Epoch(number, ledger.Seal{Checkpoint: checkpoint.Note, Leaves: l.Tree.Leaves(start, size)}); err != nil {
			return err
		}
		l.Seal(checkpoint, store.EpochPath(number))
	}
	return nil
}

// provisional returns the epochs that could still lose to another clone's: with
// a remote, those that it is not known to have.
func (r *Registry) provisional(ctx context.Context) []*ledger.Epoch {
	epochs := r.Ledger.Epochs
	if r.repo == nil || !r.repo.HasRemote(ctx) {
		return nil
	}
	published := r.repo.Published(ctx, r.Ledger.Entries[0].Name)
	for i := len(epochs); i > 0; i-- {
		if r.repo.OnAny(ctx, published, epochs[i-1].Name) {
			return epochs[i:]
		}
	}
	return epochs
}
