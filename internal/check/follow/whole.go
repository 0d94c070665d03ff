package follow

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/merkle"
)

// readWhole checks the whole log of the subjects that are followed, with every key event.
func (f *follower) readWhole(ctx context.Context) (*update, error) {
	log, err := f.registry.Log(ctx, f.Subjects...)
	if err != nil {
		return nil, err
	}
	for _, warning := range log.Warnings {
		f.Warnf("%s", warning)
	}
	l := log.Ledger
	if !f.state.isNew && l.Issuer != f.state.Issuer {
		return nil, f.errOtherRegistry(l.Issuer)
	}

	update := &update{issuer: l.Issuer, keys: l.Keys, object: l.Object}
	var cosigned *merkle.Checkpoint
	if l.Latest() != nil {
		update.checkpoint = l.Latest().Checkpoint
		cosigned = l.Latest().Cosigned()
	}
	if err := f.checkLedger(l, update.checkpoint); err != nil {
		return nil, err
	}
	if err := f.checkWitnesses(cosigned); err != nil {
		return nil, err
	}
	// A misspelt slug would otherwise look like a service that never changes.
	for _, subject := range f.Subjects {
		if err := log.CheckHas(subject); err != nil {
			return nil, err
		}
	}

	for _, logged := range history.All(l) {
		// A revoked key vouches only for what it took back (keyring rule 3).
		isVoid := l.KeyRevoked(logged.KeyID) && !logged.Type.TakesBack()
		if logged.Sealed && !isVoid && f.follows(logged.Subject) {
			update.entries = append(update.entries, entry{Receipt: logged.Receipt, index: logged.Index})
		}
	}
	return update, nil
}

// checkLedger requires that a log extends the remembered one, and that its keys follow from the pin.
func (f *follower) checkLedger(l *ledger.Ledger, served *merkle.Checkpoint) error {
	pinErr := l.CheckPin(f.Keys)

	// A log that was cut back to before a rotation fails the pin too, but the conflict says more.
	isOfKnownKey := served != nil && f.state.keys != nil && f.state.keys.Signer(served) != nil
	if f.state.checkpoint != nil && (pinErr == nil || isOfKnownKey) {
		if err := f.checkGrowth(served, l.Keys, ledgerTree{tree: &l.Tree}); err != nil {
			return err
		}
	}
	if pinErr != nil {
		return problem.Invalidf("--jwks: %w", pinErr)
	}
	return nil
}

// A ledgerTree is a [servedTree] that is all in memory.
type ledgerTree struct {
	tree *merkle.Tree
}

func (t ledgerTree) rootAt(size int64) (merkle.Hash, error) {
	return t.tree.Head(size).Root, nil
}

func (t ledgerTree) proveGrowth(older, newer int64) ([]merkle.Hash, error) {
	return t.tree.ProveGrowth(older, newer), nil
}
