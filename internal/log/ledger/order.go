package ledger

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// arrange puts the receipts in the log's order: first the sealed ones, each at its leaf, and then
// the unsealed ones.
func (ld *loader) arrange() {
	withdrawn := map[subjectHash]bool{}
	for _, file := range ld.files {
		if file.Type == receipt.TypeTombstone {
			withdrawn[merkle.SubjectHash(file.Subject)] = true
		}
	}
	ld.matchLeaves(withdrawn)

	var unsealed []*Entry
	for _, file := range ld.files {
		switch {
		case file.Type != receipt.TypeTombstone && withdrawn[merkle.SubjectHash(file.Subject)]:
			ld.Leftovers = append(ld.Leftovers, &file.Entry)
		case file.Sealed:
			ld.Entries = append(ld.Entries, &file.Entry)
		default:
			unsealed = append(unsealed, &file.Entry)
		}
	}
	slices.SortFunc(ld.Entries, byIndex)

	for _, entry := range sealingOrder(unsealed) {
		entry.Index = ld.Tree.Size()
		ld.Tree.Append(entry.Leaf())
		ld.Entries = append(ld.Entries, entry)
	}
}

// matchLeaves marks each receipt that has a leaf as sealed, and gives it the leaf's index. A leaf
// may lack its receipt only if its subject is among the withdrawn.
func (ld *loader) matchLeaves(withdrawn map[subjectHash]bool) {
	pastTombstone := map[subjectHash]bool{}
	for _, epoch := range ld.Epochs {
		for i, leaf := range ld.Tree.Leaves(epoch.Start, epoch.Size) {
			index := epoch.Start + int64(i)
			id := leaf.ID()
			file, found := ld.files[id]
			switch {
			case found && file.Sealed:
				ld.faultf(CheckLog, "%s: leaf %d repeats leaf %d", epoch.Name, index, file.Index)
			case found && file.Leaf() != leaf:
				ld.faultf(CheckLog, "%s: leaf %d files %s under another subject", epoch.Name, index, file.Name)
			case found && file.Type == receipt.TypeTombstone:
				pastTombstone[leaf.Subject] = true
				file.sealAt(index)
			case pastTombstone[leaf.Subject]:
				ld.faultf(CheckLog, "%s: leaf %d is about a subject that was already withdrawn", epoch.Name, index)
			case found:
				file.sealAt(index)
			case ld.covers(leaf.Subject) && !withdrawn[leaf.Subject] && !ld.broken[shortID(id)]:
				ld.faultf(CheckLog, "%s: receipt %s, leaf %d, is missing and its subject has no tombstone",
					epoch.Name, shortID(id), index)
			}
		}
	}
}

func (e *Entry) sealAt(index int64) {
	e.Index = index
	e.Sealed = true
}

// sealingOrder orders unsealed receipts the same way on every machine: by claimed time and then by
// id, but never before their previous or their base, whatever the clocks said.
//
// A round is dated no earlier than the receipts that it lists, and comes after them in a tie. A writer
// chooses a base that is dated no later than the round, so moving a base forward keeps that order.
func sealingOrder(entries []*Entry) []*Entry {
	slices.SortFunc(entries, func(a, b *Entry) int {
		return cmp.Or(
			cmp.Compare(sealingRank(a.Type), sealingRank(b.Type)),
			cmp.Compare(a.ObservedAt, b.ObservedAt),
			cmp.Compare(tieRank(a.Type), tieRank(b.Type)),
			cmp.Compare(a.ID, b.ID),
		)
	})

	waiting := make(map[string]*Entry, len(entries))
	for _, entry := range entries {
		waiting[entry.ID] = entry
	}
	ordered := make([]*Entry, 0, len(entries))
	for _, entry := range entries {
		// Take the entry and those of its ancestors that still wait, and turn them oldest first.
		start := len(ordered)
		for next := waiting[entry.ID]; next != nil; next = waiting[parentOf(next)] {
			delete(waiting, next.ID)
			ordered = append(ordered, next)
		}
		slices.Reverse(ordered[start:])
	}
	return ordered
}

// parentOf returns the id of the receipt that an entry must follow, or "".
func parentOf(entry *Entry) string {
	round := entry.Round()
	if round != nil {
		return string(round.Base)
	}
	return string(entry.Previous)
}

// sealingRank puts the registry's creation first, and then an upgrade, so that the first epoch with a
// head includes the event that requires it. It puts a succession last, since all the other unsealed
// receipts were signed by the key that it retires.
func sealingRank(t receipt.Type) int {
	switch t {
	case receipt.TypeCreation:
		return -2
	case receipt.TypeUpgrade:
		return -1
	case receipt.TypeRotation, receipt.TypeRecovery:
		return 1
	default:
		return 0
	}
}

func tieRank(t receipt.Type) int {
	if t == receipt.TypeRound {
		return 1
	}
	return 0
}
