package ledger

import (
	"slices"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// StateFile returns the file of one state, as of the newest checkpoint. It carries some observations of
// that state, and those of some rounds that confirm them. It leaves out any anchor that was not checked.
func (l *Ledger) StateFile(observations, rounds []*Entry) (*passport.State, error) {
	observations = slices.Compact(slices.SortedFunc(slices.Values(observations), byIndex))
	head, err := l.proveHead("", nil, false)
	if err != nil {
		return nil, err
	}
	entries := slices.Concat(observations, rounds)
	isLeftOut := func(round *Entry) bool { return !slices.Contains(rounds, round) }

	return passport.ComposeState(passport.Inputs{
		History:    Receipts(observations),
		KeyEvents:  Receipts(l.KeyEvents()),
		Checkpoint: string(l.Checkpoint()),
		Head:       head,
		Rounds: func(observation *receipt.Receipt) []*receipt.Receipt {
			confirming := slices.Clone(entryAmong(entries, observation).ConfirmedBy)
			return Receipts(slices.DeleteFunc(confirming, isLeftOut))
		},
		ListInclusion: func(round, observation *receipt.Receipt) merkle.Proof {
			return entryAmong(entries, round).list.prove(observation)
		},
		Proofs:    func(r *receipt.Receipt) passport.Proofs { return l.checkedProofs(entryAmong(entries, r)) },
		Inventory: l.Inventory,
	})
}

// checkedProofs is [Ledger.proofs] for a ledger whose trusted root may not list an anchor's log.
func (l *Ledger) checkedProofs(entry *Entry) passport.Proofs {
	dating := l.DatedBy(entry)
	if dating == nil || dating.Facts != nil {
		return l.proofs(entry)
	}
	if !entry.Sealed {
		return passport.Proofs{}
	}
	return passport.Proofs{Inclusion: l.inclusion(entry)}
}
