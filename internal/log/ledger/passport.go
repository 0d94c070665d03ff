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

// Passport returns a subject's passport as of the newest checkpoint. Every
// anchor in the ledger must have been checked.
func (l *Ledger) Passport(slug string) (*passport.Passport, error) {
	history := l.History(slug)
	in := passport.Inputs{
		History:    Receipts(history),
		KeyEvents:  Receipts(l.KeyEvents()),
		KeyRevoked: l.KeyRevoked,
		Checkpoint: string(l.Checkpoint()),
		Object:     l.Object,
		Proofs: func(r *receipt.Receipt) passport.Proofs {
			return l.proofs(history[slices.IndexFunc(history, func(e *Entry) bool { return e.Receipt == r })])
		},
	}
	return passport.Compose(in)
}

func (l *Ledger) proofs(e *Entry) (p passport.Proofs) {
	if e.Sealed {
		p.Inclusion = &passport.Inclusion{Index: e.Index, Hashes: l.Tree.Prove(e.Index, l.SealedSize())}
		if final := l.Keys.Find(e.KeyID).FinalTree; final != nil {
			p.Inclusion.FinalTreeHashes = l.Tree.Prove(e.Index, final.Size)
		}
	}
	if e.Anchor != nil {
		p.TransparencyAnchor = e.Anchor.Shown()
	} else if ep := l.DatingEpoch(e); ep != nil {
		p.CheckpointAnchor = ep.anchorWith(l.Tree.Prove(e.Index, ep.Size))
	}
	return p
}

func (ep *Epoch) anchorWith(proof []merkle.Hash) *anchor.CheckpointProof {
	return &anchor.CheckpointProof{Checkpoint: string(ep.Body()), KeyID: ep.Key.ID, Hashes: proof, Anchor: *ep.Anchor.Shown()}
}

// Shown returns a checked anchor as documents have it, or nil for none.
func (a *Anchor) Shown() *anchor.Proof {
	if a == nil {
		return nil
	}
	return &anchor.Proof{Facts: *a.Facts, Bundle: a.Bundle}
}
