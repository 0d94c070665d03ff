package ledger

import (
	"slices"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Standing sums up a subject's history.
func (l *Ledger) Standing(slug string) *standing.Standing {
	return standing.Of(Receipts(l.History(slug)), l.KeyRevoked)
}

// Passport returns a subject's passport as of the newest checkpoint. Every anchor in the ledger
// must have been checked.
func (l *Ledger) Passport(slug string) (*passport.Passport, error) {
	history := l.History(slug)
	proofsOf := func(r *receipt.Receipt) passport.Proofs {
		i := slices.IndexFunc(history, func(entry *Entry) bool { return entry.Receipt == r })
		return l.proofs(history[i])
	}
	return passport.Compose(passport.Inputs{
		History:    Receipts(history),
		KeyEvents:  Receipts(l.KeyEvents()),
		KeyRevoked: l.KeyRevoked,
		Checkpoint: string(l.Checkpoint()),
		Object:     l.Object,
		Proofs:     proofsOf,
	})
}

// proofs returns what shows that an entry is in the log, and when it was.
func (l *Ledger) proofs(entry *Entry) passport.Proofs {
	var proofs passport.Proofs
	if entry.Sealed {
		proofs.Inclusion = l.inclusion(entry)
	}
	if entry.Anchor != nil {
		proofs.TransparencyAnchor = entry.Anchor.Shown()
		return proofs
	}
	dating := l.DatingEpoch(entry)
	if dating != nil {
		proofs.CheckpointAnchor = dating.anchorWith(l.Tree.Prove(entry.Index, dating.Size))
	}
	return proofs
}

// inclusion proves that a sealed entry is under the newest checkpoint. A retired key vouches only
// for its final tree, so an entry that such a key signed is proved against that tree too.
func (l *Ledger) inclusion(entry *Entry) *passport.Inclusion {
	inclusion := &passport.Inclusion{Index: entry.Index, Hashes: l.Tree.Prove(entry.Index, l.SealedSize())}
	finalTree := l.Keys.Find(entry.KeyID).FinalTree
	if finalTree != nil {
		inclusion.FinalTreeHashes = l.Tree.Prove(entry.Index, finalTree.Size)
	}
	return inclusion
}

// anchorWith returns the epoch's anchor, with a proof that leads to the epoch's checkpoint.
func (e *Epoch) anchorWith(proof []merkle.Hash) *anchor.CheckpointProof {
	return &anchor.CheckpointProof{
		Checkpoint: string(e.Body()),
		KeyID:      e.Key.ID,
		Hashes:     proof,
		Anchor:     *e.Anchor.Shown(),
	}
}

// Shown returns a checked anchor in the form that documents give it, or nil for a nil anchor.
func (a *Anchor) Shown() *anchor.Proof {
	if a == nil {
		return nil
	}
	return &anchor.Proof{Facts: *a.Facts, Bundle: a.Bundle}
}
