package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
)

// A SealResult is what sealing did, and the state of the log afterwards.
type SealResult struct {
	Receipts  int64 `json:"sealed"`
	Snapshots int   `json:"snapshots"`
	Epoch     int   `json:"epoch"`
	TreeSize  int64 `json:"tree_size"`
	Unsealed  int64 `json:"unsealed"`
	// Provisional is set while the remote does not have the newest epoch.
	Provisional bool `json:"provisional"`
}

// Seal makes an epoch of the waiting receipts, issues the snapshots that are then due, and commits.
// It seals nothing unless at least minReceipts are waiting, and it seals no more than maxReceipts
// unless that is 0.
func Seal(ctx context.Context, w *workspace.Workspace, minReceipts, maxReceipts int64) (*SealResult, error) {
	if err := CheckRollback(ctx, w); err != nil {
		return nil, err
	}
	return sealWaiting(ctx, w, minReceipts, maxReceipts)
}

// sealWaiting is [Seal] for a caller that has run [CheckRollback].
func sealWaiting(ctx context.Context, w *workspace.Workspace, minReceipts, maxReceipts int64) (*SealResult, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	if err := AnnulLateOutcomes(w); err != nil {
		return nil, err
	}
	count := countToSeal(w.Ledger.Unsealed(), minReceipts, maxReceipts)

	// The receipts get a commit of their own, which stays if the seal is dropped.
	if err := w.CommitLeftovers(ctx); err != nil {
		return nil, err
	}

	// A failure from here on leaves epochs and snapshots that are valid but not committed. The next
	// run commits them as they are, and signs only what is still missing.
	epochsBefore := len(w.Ledger.Epochs)
	sizeBefore := w.Ledger.SealedSize()
	if err := WriteEpochs(w, w.Key, count); err != nil {
		return nil, err
	}
	issued, err := IssueSnapshots(w, w.Key)
	if err != nil {
		return nil, err
	}
	if len(w.Ledger.Epochs) > epochsBefore {
		err = w.CommitWritten(ctx, fmt.Sprintf("Seal epoch %d", len(w.Ledger.Epochs)))
	} else if issued > 0 {
		err = w.CommitWritten(ctx, "Issue snapshots")
	}
	if err != nil {
		return nil, err
	}

	var heads int64
	for _, epoch := range w.Ledger.Epochs[epochsBefore:] {
		if epoch.HeadEntry != nil {
			heads++
		}
	}
	return &SealResult{
		Receipts:    w.Ledger.SealedSize() - sizeBefore - heads,
		Snapshots:   issued,
		Epoch:       len(w.Ledger.Epochs),
		TreeSize:    w.Ledger.SealedSize(),
		Unsealed:    w.Ledger.Unsealed(),
		Provisional: len(ProvisionalEpochs(ctx, w.Repo, w.Ledger)) > 0,
	}, nil
}

// countToSeal returns how many of the waiting receipts to seal.
func countToSeal(waiting, minReceipts, maxReceipts int64) int64 {
	if waiting < minReceipts {
		return 0
	}
	if maxReceipts > 0 {
		return min(waiting, maxReceipts)
	}
	return waiting
}

// WriteEpochs signs and writes the epochs that hold the next count receipts, and adds them to the
// ledger. Each epoch is one file with its head, so a failure leaves whole epochs and some receipts still
// waiting. A log of format 1 is upgraded first, even if nothing waits, since its passports can be stripped
// until then.
func WriteEpochs(w *workspace.Workspace, key *privatekey.Key, count int64) error {
	sealsAll := count == w.Ledger.Unsealed()
	if (count > 0 || sealsAll) && mayUpgrade(w.Ledger) {
		if err := upgrade(w, key); err != nil {
			return err
		}
		count++
	}

	log := w.Ledger
	for ; count > 0; count -= store.MaxEpochReceipts {
		name := store.EpochPath(len(log.Epochs) + 1)
		epoch, err := log.SealNext(min(count, store.MaxEpochReceipts), name, key, w.Timestamp())
		if err != nil {
			return err
		}
		if err := w.Writer.Epoch(epoch.Number, log.SealOf(epoch)); err != nil {
			return err
		}
	}
	return nil
}

// ProvisionalEpochs returns the epochs that could still lose to another clone's, oldest first.
// They are those that the remote is not known to have. Without a remote, or with a nil repo, there
// are none.
func ProvisionalEpochs(ctx context.Context, repo *git.Repo, log *ledger.Ledger) []*ledger.Epoch {
	if repo == nil || !repo.HasRemote(ctx) {
		return nil
	}
	branches := repo.Published(ctx, creationFile(log))
	for i, epoch := range slices.Backward(log.Epochs) {
		if repo.AnyRefHas(ctx, branches, epoch.Name) {
			return log.Epochs[i+1:]
		}
	}
	return log.Epochs
}

// creationFile returns the file of a log's first receipt. A commit that has this file holds this
// registry. Any other holds no registry, or another one, such as the sample.
func creationFile(log *ledger.Ledger) string {
	return log.Creation().Name
}
