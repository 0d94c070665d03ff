package ledger

import (
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
	"github.com/passport/passport/internal/signed/standing"
)

// Standing sums up a subject's history.
func (l *Ledger) Standing(slug string) *standing.Standing {
	history := l.History(slug)
	s := standing.Of(Receipts(history), l.KeyRevoked)
	s.Confirm(func(observation *receipt.Receipt) []*receipt.Receipt {
		return Receipts(entryAmong(history, observation).ConfirmedBy)
	})
	return s
}

// entryAmong returns the entry of a receipt, or nil. It looks at the newest first.
func entryAmong(entries []*Entry, r *receipt.Receipt) *Entry {
	for _, entry := range slices.Backward(entries) {
		if entry.Receipt == r {
			return entry
		}
	}
	return nil
}

// Passport returns a subject's passport as of the newest checkpoint. Every anchor in the ledger
// must have been checked.
func (l *Ledger) Passport(slug string) (*passport.Passport, error) {
	entryOf := func(r *receipt.Receipt) *Entry {
		if r.Round() != nil {
			return entryAmong(l.rounds, r)
		}
		return entryAmong(l.History(slug), r)
	}
	carried := l.Standing(slug).Receipts
	isSealed := len(carried) > 0 && entryOf(carried[len(carried)-1]).Sealed
	head, err := l.proveHead(slug, carried, isSealed)
	if err != nil {
		return nil, err
	}

	return passport.Compose(passport.Inputs{
		History:    carried,
		KeyEvents:  Receipts(l.KeyEvents()),
		KeyRevoked: l.KeyRevoked,
		Checkpoint: string(l.Checkpoint()),
		Head:       head,
		Rounds: func(observation *receipt.Receipt) []*receipt.Receipt {
			return Receipts(entryOf(observation).ConfirmedBy)
		},
		ListInclusion: func(round, observation *receipt.Receipt) merkle.Proof {
			return entryOf(round).list.prove(observation)
		},
		Proofs:    func(r *receipt.Receipt) passport.Proofs { return l.proofs(entryOf(r)) },
		Manifest:  l.Object,
		Inventory: l.Inventory,
	})
}

// proveHead returns the newest head for a passport that carries some receipts, or nil if the newest
// checkpoint has none. It proves their entry if they are all sealed.
func (l *Ledger) proveHead(slug string, carried []*receipt.Receipt, allSealed bool) (*passport.Head, error) {
	latest := l.Latest()
	if latest == nil || latest.HeadEntry == nil {
		return nil, nil
	}
	entry := latest.HeadEntry
	head := &passport.Head{
		ReceiptID: entry.ID,
		Receipt:   entry.Envelope,
		Inclusion: merkle.Proof{Index: entry.Index, Hashes: l.Tree.Prove(entry.Index, latest.Size)},
	}
	if !allSealed {
		return head, nil
	}

	proof, found := l.heads.prove(required.EntryOf(slug, carried))
	if !found {
		// Nothing else changes which sealed receipts a passport carries.
		return nil, problem.Usagef("the revocation of a key is not sealed, and it changes the passport of %s", slug).
			Hintf(`run "passport seal"`)
	}
	head.Entry = &proof
	return head, nil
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
