package ledger

import (
	"fmt"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/round"
)

// maxConfirmations bounds the total length of the rounds' lists. A list is stored as a difference, so a
// small log could otherwise ask for any amount of memory. It is 1,500 subjects hourly for seven years.
const maxConfirmations = 100_000_000

// A roundList is the ids that a round confirms.
type roundList struct {
	ids round.List
	// prover is made on first use, since passports need the proofs of only a few rounds.
	prover func() *merkle.Prover
}

func newRoundList(ids round.List) *roundList {
	return &roundList{ids: ids, prover: sync.OnceValue(func() *merkle.Prover { return ids.Tree().Prover() })}
}

// prove returns the proof that the list has an observation, which it must.
func (l *roundList) prove(observation *receipt.Receipt) merkle.Proof {
	index, _ := l.ids.Index(round.IDOf(observation))
	return l.prover().Prove(index)
}

// Rounds returns the entries that are rounds, in the log's order.
func (l *Ledger) Rounds() []*Entry { return l.rounds }

// List returns the ids that a round lists.
func (e *Entry) List() round.List { return e.list.ids }

// CheckRoomToConfirm returns an error if readers would refuse the log with some more confirmations.
func (l *Ledger) CheckRoomToConfirm(count int) error {
	if l.confirmations+count > maxConfirmations {
		return problem.Unknownf("a log's rounds may confirm at most %d observations", maxConfirmations).
			Hintf("go on in a second registry")
	}
	return nil
}

// A listable is a leaf that a round may list.
type listable struct {
	index int64
	entry *Entry // nil if the receipt is gone, as that of a withdrawn subject is
}

// readRounds puts each round's list together, checks it, and tells each observation which rounds
// confirm it.
func (ld *loader) readRounds() error {
	if len(ld.rounds) == 0 {
		return nil
	}
	leaves := ld.listables()
	for _, entry := range ld.rounds {
		if err := ld.readList(entry); err != nil {
			return err
		}
		if entry.list == nil {
			continue
		}
		if err := ld.CheckRoomToConfirm(len(entry.list.ids)); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
		ld.confirmations += len(entry.list.ids)
		if err := ld.confirm(entry, leaves); err != nil {
			ld.faultf(CheckRounds, "%s: %v", entry.Name, err)
		}
	}

	startEach(&ld.workers, ld.rounds, func(_ int, entry *Entry) error {
		if entry.list == nil || !ld.needsFullCheck(entry) {
			return nil
		}
		if entry.list.ids.Tree().Head() != entry.Round().Confirmed {
			ld.faultf(CheckRounds, "%s: its list does not have the size and the root that it signs", entry.Name)
		}
		return nil
	})
	return ld.workers.Wait()
}

// listables returns every leaf by its receipt's id.
func (l *Ledger) listables() map[round.ID]listable {
	leaves := make(map[round.ID]listable, l.Tree.Size())
	for index, leaf := range l.Tree.Leaves(0, l.Tree.Size()) {
		leaves[leaf.Receipt] = listable{index: int64(index)}
	}
	for _, entry := range l.Entries {
		leaves[l.leafAt(entry.Index).Receipt] = listable{index: entry.Index, entry: entry}
	}
	return leaves
}

// readList sets a round's list, or leaves it nil after a fault. An error is a failure to read.
func (ld *loader) readList(entry *Entry) error {
	base, ok := ld.baseListOf(entry)
	if !ok {
		return nil
	}
	object, err := ld.Object(entry.Round().ListHash)
	if err != nil {
		return ld.absorb(CheckObjects, err)
	}

	var difference round.Difference
	if err := canon.Unmarshal(object, &difference); err != nil {
		ld.faultf(CheckRounds, "%s: its list: %v", entry.Name, err)
		return nil
	}
	ids, err := difference.Apply(base)
	if err != nil {
		ld.faultf(CheckRounds, "%s: its list: %v", entry.Name, err)
		return nil
	}
	entry.list = newRoundList(ids)
	return nil
}

// baseListOf returns the list that a round's own differs from, unless there is a fault.
func (ld *loader) baseListOf(entry *Entry) (list round.List, ok bool) {
	id := string(entry.Round().Base)
	if id == "" {
		return nil, true
	}
	base, found := ld.files[id]
	switch {
	case ld.broken[shortID(id)]:
		return nil, false // The file of its base has a fault of its own.
	case !found || base.Round() == nil || base.Index >= entry.Index:
		ld.faultf(CheckRounds, "%s: its base, %s, is not an earlier round", entry.Name, shortID(id))
		return nil, false
	case base.list == nil:
		return nil, false // So has the list of its base.
	}
	return base.list.ids, true
}

// confirm checks what a round lists, and adds the round to each of those observations.
func (ld *loader) confirm(entry *Entry, leaves map[round.ID]listable) error {
	firstTime := entry.Round().FirstObservedAt
	counts := !ld.KeyRevoked(entry.KeyID)
	for _, id := range entry.list.ids {
		leaf, found := leaves[id]
		if !found {
			continue // The receipt lost a race with its subject's withdrawal, so it confirms nothing.
		}
		listed := leaf.entry
		switch {
		case leaf.index >= entry.Index:
			return fmt.Errorf("it lists leaf %d, which comes after it in the log", leaf.index)
		case listed == nil:
			continue
		case listed.Observed() == nil:
			return fmt.Errorf("it lists %s, which is not an observation", listed.Name)
		case listed.ObservedAt > firstTime:
			return fmt.Errorf("it is backdated: it began at %s, before %s, which it lists", firstTime, listed.Name)
		}
		if counts {
			listed.ConfirmedBy = append(listed.ConfirmedBy, entry)
		}
	}
	return nil
}
