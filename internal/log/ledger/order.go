package ledger

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

const idPrefixLength = 16

// arrange matches receipts with leaves, accounts for every leaf that has no
// receipt, and gives the unsealed receipts their places after the sealed.
func (ld *loader) arrange() error {
	withdrawn := map[[32]byte]bool{}
	for _, f := range ld.files {
		if f.Type == receipt.TypeTombstone {
			withdrawn[merkle.SubjectHash(f.Subject)] = true
		}
	}
	buried := map[[32]byte]bool{} // subjects whose tombstone's leaf has gone by
	for _, ep := range ld.Epochs {
		for i, leaf := range ld.Tree.Leaves(ep.Start, ep.Size) {
			index := ep.Start + int64(i)
			if ld.folded[index] {
				continue // its run's last is a file, and so is held to the rules for all of it
			}
			id := leaf.ID()
			switch f := ld.files[id]; {
			case f != nil && f.Sealed:
				ld.faultf(CheckLog, "%s: leaf %d repeats leaf %d", ep.Name, index, f.Index)
			case f != nil && f.Leaf() != leaf:
				ld.faultf(CheckLog, "%s: leaf %d files %s under another subject", ep.Name, index, f.Name)
			case f != nil && f.Type == receipt.TypeTombstone:
				buried[leaf.Subject] = true
				f.Index, f.Sealed = index, true
			case buried[leaf.Subject]:
				ld.faultf(CheckLog, "%s: leaf %d is about a subject that was already withdrawn", ep.Name, index)
			case f != nil:
				f.Index, f.Sealed = index, true
			case !withdrawn[leaf.Subject] && !ld.broken[id[:idPrefixLength]]:
				ld.faultf(CheckLog, "%s: receipt %s, leaf %d, is missing and its subject has no tombstone", ep.Name, id[:idPrefixLength], index)
			}
		}
	}

	var unsealed []*Entry
	for _, f := range ld.files {
		switch {
		case f.Type != receipt.TypeTombstone && withdrawn[merkle.SubjectHash(f.Subject)]:
			ld.Leftovers = append(ld.Leftovers, &f.Entry)
		case !f.Sealed && ld.isFolded(f.ID):
			ld.faultf(CheckReceipts, "%s: the same receipt is there twice", f.Name)
		case f.Sealed:
			ld.Entries = append(ld.Entries, &f.Entry)
		default:
			unsealed = append(unsealed, &f.Entry)
		}
	}
	slices.SortFunc(ld.Entries, byIndex)
	for _, e := range sealingOrder(unsealed) {
		e.Index = ld.Tree.Size()
		ld.Tree.Append(e.Leaf())
		ld.Entries = append(ld.Entries, e)
	}
	return nil
}

func (ld *loader) isFolded(id string) bool {
	index, sealed := ld.leafOf(id)
	return sealed && ld.folded[index] && ld.Tree.Leaves(index, index+1)[0].ID() == id
}

// sealingOrder orders unsealed receipts the same way on every machine: by
// claimed time, but never before their previous, whatever the clocks said. A
// succession goes last, since all else was signed by the key that it retires.
func sealingOrder(entries []*Entry) []*Entry {
	rank := map[receipt.Type]int{receipt.TypeCreation: -1, receipt.TypeRotation: 1, receipt.TypeRecovery: 1}
	slices.SortFunc(entries, func(a, b *Entry) int {
		return cmp.Or(rank[a.Type]-rank[b.Type], cmp.Compare(a.ObservedAt, b.ObservedAt), cmp.Compare(a.ID, b.ID))
	})
	waiting := make(map[string]*Entry, len(entries))
	for _, e := range entries {
		waiting[e.ID] = e
	}
	ordered := make([]*Entry, 0, len(entries))
	for _, e := range entries {
		start := len(ordered)
		for e = waiting[e.ID]; e != nil; e = waiting[string(e.Previous)] {
			delete(waiting, e.ID)
			ordered = append(ordered, e)
		}
		slices.Reverse(ordered[start:])
	}
	return ordered
}
