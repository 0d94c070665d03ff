package ledger

import (
	"slices"
	"sync"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A headState follows the log from one head to the next. An audit and a seal move it on in the same
// way, so what a seal signs is what an audit derives.
type headState struct {
	// table has the entries of the newest head so far.
	table  required.Table
	prover func() *merkle.Prover

	// sets has, by subject, what the entries before position require. Those keys were revoked by then.
	sets     map[string]*required.Set
	position int
	revoked  map[string]bool
}

// apply moves the table on by the entries that a head changes.
func (h *headState) apply(changed []required.Entry) {
	table := h.table.With(changed)
	h.table = table
	h.prover = sync.OnceValue(func() *merkle.Prover { return table.Tree().Prover() })
}

// prove returns the proof of an entry under the newest head, if that head has the entry.
func (h *headState) prove(entry required.Entry) (proof merkle.Proof, found bool) {
	if !h.table.Has(entry) {
		return merkle.Proof{}, false
	}
	index, _ := h.table.Index(entry)
	return h.prover().Prove(index), true
}

// changedEntries returns, ascending, the entries in which a head at some index differs from the last
// head. The indexes of successive calls must rise.
func (l *Ledger) changedEntries(headIndex int64) []required.Entry {
	h := &l.heads
	// A revocation changes what earlier receipts count for, so after one the log is read again from
	// its start.
	revoked := l.keysRevokedBefore(headIndex)
	if h.sets == nil || len(revoked) != len(h.revoked) {
		h.sets = map[string]*required.Set{}
		h.position = 0
		h.revoked = revoked
	}

	end, _ := l.position(headIndex)
	touched := map[string]bool{}
	for _, entry := range l.Entries[h.position:end] {
		if entry.Subject != noSubject {
			h.setOf(entry.Subject).Add(entry.Receipt, entry.Index)
			touched[entry.Subject] = true
		}
	}
	h.position = end

	var changed []required.Entry
	for slug := range touched {
		receipts := h.sets[slug].Receipts()
		entry := required.EntryOf(slug, receipts)
		if len(receipts) > 0 && !h.table.Has(entry) {
			changed = append(changed, entry)
		}
	}
	slices.SortFunc(changed, required.CompareEntries)
	return changed
}

func (h *headState) setOf(slug string) *required.Set {
	if h.sets[slug] == nil {
		revoked := h.revoked
		h.sets[slug] = required.NewSet(func(id string) bool { return revoked[id] })
	}
	return h.sets[slug]
}

// keysRevokedBefore returns the ids of the keys whose revocations are among the first few leaves.
func (l *Ledger) keysRevokedBefore(size int64) map[string]bool {
	revoked := map[string]bool{}
	for _, entry := range l.keyEvents {
		revocation, ok := entry.Body.(*receipt.KeyRevocation)
		if ok && entry.Index < size {
			revoked[revocation.Revokes] = true
		}
	}
	return revoked
}
