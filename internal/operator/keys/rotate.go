// Package keys changes whom a registry trusts. It rotates the signing key, revokes a retired one,
// and pins the root that anchors are checked against. Package privatekey holds the keys themselves.
//
// A rotation or a revocation is a receipt in the log, called a key event. It is sealed at once, and
// keys/jwks.json repeats the result.
package keys

import (
	"context"
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Rotation is what rotating the key did.
type Rotation struct {
	Retired     string         `json:"retired_kid"`
	KeyID       string         `json:"kid"`
	KeyFile     string         `json:"key_file"`
	RetiredFile canon.Optional `json:"retired_key_file"`
	Lost        bool           `json:"lost"`
	// NewWitnessKey is set if the registry has witnesses, and they do not know the successor's witness key.
	NewWitnessKey bool `json:"new_witness_key,omitzero"`
}

// RotateOptions says what a rotation goes without.
type RotateOptions struct {
	// Lost means that the active key is not needed. Nothing then vouches for the new one, so readers must pin it.
	Lost bool
	// NewWitnessKey keeps the successor from inheriting the witness key.
	NewWitnessKey bool
}

// Rotate retires the active key in favour of a new one.
//
// Running Rotate again after a failure finishes the same rotation, with the same new key.
func Rotate(ctx context.Context, w *workspace.Workspace, opts RotateOptions) (*Rotation, error) {
	location, err := w.KeyLocation()
	if err != nil {
		return nil, err
	}
	upstream, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	// If a rotation was rolled back, the operator's key is not the log's, and this check says why.
	if err := publish.CheckHistory(ctx, w); err != nil {
		return nil, err
	}

	// The new key is saved as FILE.next before anything names it, so no failure can leave a log whose
	// active key is gone. A failure after this leaves that file, and the next rotation takes it up.
	successor, err := prepareSuccessor(w, location, opts)
	if err != nil {
		return nil, err
	}

	// A failure here may leave the succession recorded but not pushed. Other commands then refuse to
	// sign, and ask for the rotation to be finished.
	step := func() error { return handOver(ctx, w, successor, opts.Lost) }
	if err := publish.ApplyAndPush(ctx, w, upstream, successor.ID, step); err != nil {
		return nil, err
	}

	// The new key takes the old one's place only now. Until the push, another clone's seal could
	// win, and the old key would have to sign the succession again.
	all := w.Ledger.Keys.Keys
	retired := all[len(all)-2]
	retiredFile, err := location.Promote(retired.ID)
	if err != nil {
		return nil, err
	}
	return &Rotation{
		Retired:       retired.ID,
		KeyID:         successor.ID,
		KeyFile:       location.File,
		RetiredFile:   canon.Optional(retiredFile),
		Lost:          retired.Lost,
		NewWitnessKey: w.Exists(store.WitnessPolicyFile) && !successor.InheritsWitnessKey(),
	}, nil
}

// prepareSuccessor returns the new key of an interrupted rotation, or else makes and saves one. It
// leaves the old key in w.Key, if that key can be read.
func prepareSuccessor(w *workspace.Workspace, location privatekey.Location, opts RotateOptions) (*privatekey.Key, error) {
	if location.File == "" {
		return nil, problem.Usagef("there is no config folder to keep the new key in").
			Hintf("save the old key to a file, and name it with --key-file")
	}
	// LoadKey would refuse an interrupted rotation. If the old key is needed and cannot be read,
	// checkLoss says what is wrong.
	w.Key, _ = location.Load()

	successor, err := location.Next().Load()
	if errors.Is(err, fs.ErrNotExist) {
		return newSuccessor(w, location.Next(), opts)
	}
	if err != nil {
		return nil, err
	}

	if successor.ID == w.Ledger.Keys.Active().ID {
		return successor, nil
	}
	if w.Ledger.Keys.Find(successor.ID) != nil {
		return nil, problem.Usagef("%s holds a key that has already retired", location.Next()).
			Hintf("move that file away")
	}
	if err := checkLoss(w, opts.Lost); err != nil {
		return nil, err
	}
	// The interrupted rotation may have had other options, or lacked the old key.
	if err := chooseWitnessKey(w, successor, opts); err != nil {
		return nil, err
	}
	return successor, location.Next().Update(successor)
}

// chooseWitnessKey passes on the witness key of w.Key, because public witnesses never take a new key for
// a log that they know. After a loss, any earlier key of this registry can supply it.
func chooseWitnessKey(w *workspace.Workspace, successor *privatekey.Key, opts RotateOptions) error {
	hasEarlierKey := w.Key != nil && w.Ledger.Keys.Find(w.Key.ID) != nil
	if opts.NewWitnessKey || !hasEarlierKey {
		return successor.UseOwnWitnessKey()
	}
	successor.InheritWitnessKey(w.Key)
	return nil
}

func newSuccessor(w *workspace.Workspace, location privatekey.Location, opts RotateOptions) (*privatekey.Key, error) {
	if err := checkLoss(w, opts.Lost); err != nil {
		return nil, err
	}
	successor, err := privatekey.Generate()
	if err != nil {
		return nil, err
	}
	if err := chooseWitnessKey(w, successor, opts); err != nil {
		return nil, err
	}
	if err := location.Save(successor); err != nil {
		return nil, err
	}
	return successor, nil
}

// checkLoss checks that the active key is lost if, and only if, the operator says that it is.
func checkLoss(w *workspace.Workspace, lost bool) error {
	err := w.RequireKey()
	if !lost {
		if errors.Is(err, fs.ErrNotExist) {
			return problem.Usagef("%w", err).
				Hintf(`give it with --key-file; if it is gone for good, "passport keys rotate --lost" goes on without it`)
		}
		return err
	}

	if err == nil {
		return problem.Usagef("the key is not lost").Hintf("leave out --lost, and readers keep their pins")
	}
	if w.Ledger.Sample {
		return workspace.ErrSample()
	}
	return nil
}

// handOver does whatever is still undone of a rotation in the log, and commits it.
func handOver(ctx context.Context, w *workspace.Workspace, successor *privatekey.Key, lost bool) error {
	if w.Ledger.Keys.Active().ID != successor.ID {
		if err := recordSuccession(w, successor, lost); err != nil {
			return err
		}
	}
	hasOldKey := w.Key != nil && w.Key.ID != successor.ID
	if hasOldKey {
		if err := publish.SaveAnchorRequests(w, w.Key); err != nil {
			return err
		}
	}
	return sealKeyEvent(ctx, w, successor, "Rotate the signing key")
}

// recordSuccession writes the receipt that makes successor the active key. It is a rotation, which
// the old key signs, or else a recovery, which the new key must sign for itself.
func recordSuccession(w *workspace.Workspace, successor *privatekey.Key, lost bool) error {
	if err := checkLoss(w, lost); err != nil {
		return err
	}

	signer := w.Key
	receiptType := receipt.TypeRotation
	if lost {
		signer = successor
		receiptType = receipt.TypeRecovery
		if err := checkRecoveryFits(w.Ledger); err != nil {
			return err
		}
	} else if err := sealWithOldKey(w); err != nil {
		return err
	}

	tree := &w.Ledger.Tree
	succession := &receipt.Succession{
		Header:    receipt.Header{ObservedAt: retirementTime(w)},
		Key:       successor.Public,
		Retires:   w.Ledger.Keys.Active().ID,
		FinalTree: tree.Head(tree.Size()),
	}
	if _, err := w.Record(signer, receiptType, "", succession); err != nil {
		return err
	}
	return w.Reload()
}

// checkRecoveryFits requires the waiting receipts and a recovery to fit in one epoch. The new key
// cannot sign an epoch that ends before its own receipt.
func checkRecoveryFits(log *ledger.Ledger) error {
	if log.Unsealed() >= store.MaxEpochReceipts {
		return problem.Usagef("a recovery must seal all that waits in one epoch, which holds %d receipts", store.MaxEpochReceipts).
			Hintf("drop the newest unpushed commits, and record what they held again afterwards")
	}
	return nil
}

// sealWithOldKey has the retiring key seal every receipt that waits.
func sealWithOldKey(w *workspace.Workspace) error {
	if err := publish.AnnulLateOutcomes(w); err != nil {
		return err
	}
	return publish.WriteEpochs(w, w.Key, w.Ledger.Unsealed())
}

// retirementTime returns the present time, or a later one if another machine's clock has dated the
// key or a snapshot after it. A key must not seem to have retired before it signed.
func retirementTime(w *workspace.Workspace) string {
	latest := max(w.Timestamp(), w.Ledger.Keys.Active().CreatedAt)
	for _, issued := range w.Ledger.AllSnapshots() {
		latest = max(latest, issued.IssuedAt)
	}
	return latest
}

// sealKeyEvent seals a key event that has been recorded, and commits.
//
// The key set may lag behind an event only while that event is unsealed, so it is written first. A
// failure at any step then leaves a log that verifies, and running the command again seals it.
func sealKeyEvent(ctx context.Context, w *workspace.Workspace, key *privatekey.Key, message string) error {
	if err := w.WriteJWKS(w.Ledger.Keys); err != nil {
		return err
	}
	if err := publish.WriteEpochs(w, key, w.Ledger.Unsealed()); err != nil {
		return err
	}
	if _, err := publish.IssueSnapshots(w, key); err != nil {
		return err
	}
	return w.Commit(ctx, message)
}
