// Package required chooses the receipts that a subject's passport must carry, and commits to them.
//
// The choice is frozen. Heads and snapshots sign what follows from it, and every audit derives that
// anew from the log, so any change here would make an honest log fail. A new rule needs a new version
// of the head and of the snapshot, or must apply only to a new type or version of receipt.
//
// # The rule
//
// Go through a subject's receipts in the log's order, knowing which of the issuer's keys are revoked.
//
//  1. If the subject has a tombstone, the first one is required, and nothing else.
//  2. An agent requires its newest registration, and every revocation of one of its keys.
//  3. A service requires its newest observation, its newest with an inventory_hash, its newest
//     conclusive one with a changes_hash, and its newest with a moved_from. It also requires its
//     newest bounded one, unless one with an inventory_hash follows that. A move ends the
//     requirement of all before it. An observation of version 2 ends the
//     requirement of any of another target, and one under a good key ends that of any under a
//     revoked key. The observation of a release that is not the current one counts for none of
//     this. A package also requires the newest release_status that follows its newest observation,
//     is of the same release, and is under a good key.
//  4. An engine requires its newest receipt that records a manifest, its newest verification on each
//     benchmark, and the first revocation that follows each of those verifications. A verification
//     also displaces one of its market that had no benchmark. One under a good key displaces all
//     under a revoked key.
//
// # Entries
//
// A subject's entry is 64 bytes: the SHA-256 of its slug, and then the SHA-256 of the ids of its
// required receipts, of 32 bytes each and in the log's order. A subject that requires no receipt has
// no entry. A head signs the RFC 6962 tree of all the entries, in ascending order.
package required

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/signed/receipt"
)

// A Set is the receipts that one subject requires so far. A field is nil if there is no such receipt.
type Set struct {
	Tombstone *Item

	Registration   *Item
	KeyRevocations []*Item

	Observation *Item
	Inventory   *Item
	Bounded     *Item
	Change      *Item
	Move        *Item
	Status      *Item

	Manifest *Item
	Exams    []*Exam // in the log's order

	keyRevoked func(id string) bool
}

// An Item is a receipt, and a number that rises with its place in the log.
type Item struct {
	*receipt.Receipt
	Index int64
	// KeyRevoked means that a revoked key signed the receipt, so that anyone may have.
	KeyRevoked bool
}

// An Exam is an engine's newest verification on one benchmark.
type Exam struct {
	*receipt.Verification
	Item *Item
	// Revocation is the first that followed the verification, or nil.
	Revocation *Item
}

// NewSet begins with no receipts. The function keyRevoked says which of the issuer's keys are revoked.
func NewSet(keyRevoked func(id string) bool) *Set {
	return &Set{keyRevoked: keyRevoked}
}

// Add takes the subject's next receipt.
func (s *Set) Add(r *receipt.Receipt, index int64) {
	if s.Tombstone != nil {
		return
	}
	next := &Item{Receipt: r, Index: index, KeyRevoked: s.keyRevoked(r.KeyID)}
	switch body := r.Body.(type) {
	case *receipt.Tombstone:
		*s = Set{Tombstone: next, keyRevoked: s.keyRevoked}
	case *receipt.Registration:
		s.Registration = next
	case *receipt.AgentKeyRevocation:
		s.KeyRevocations = append(s.KeyRevocations, next)
	case *receipt.Observation:
		s.addObservation(next, body)
	case *receipt.ReleaseStatus:
		s.addStatus(next, body)
	case *receipt.ManifestChange:
		s.Manifest = next
	case *receipt.Verification:
		s.Manifest = next
		s.addExam(&Exam{Verification: body, Item: next})
	case *receipt.Revocation:
		s.revokeExams(next)
	}
}

// addObservation applies rule 3.
func (s *Set) addObservation(next *Item, observation *receipt.Observation) {
	if !observation.IsCurrent() {
		return
	}
	s.Observation = next
	s.Status = nil
	if !next.KeyRevoked {
		s.Inventory = unlessKeyRevoked(s.Inventory)
		s.Bounded = unlessKeyRevoked(s.Bounded)
		s.Change = unlessKeyRevoked(s.Change)
		s.Move = unlessKeyRevoked(s.Move)
	}
	// A clone that has not seen a move signs the old target again, and names no move back.
	if observation.Version >= 2 {
		s.Inventory = ifSameTarget(s.Inventory, observation)
		s.Bounded = ifSameTarget(s.Bounded, observation)
		s.Change = ifSameTarget(s.Change, observation)
		s.Move = ifSameTarget(s.Move, observation)
	}
	if observation.MovedFrom != nil {
		s.Move = next
		s.Inventory = nil
		s.Bounded = nil
		s.Change = nil
	}
	if observation.InventoryHash != "" {
		s.Inventory = next
		s.Bounded = nil
	}
	if observation.Bounded != nil {
		s.Bounded = next
	}
	if observation.ChangesHash != "" && observation.Conclusive {
		s.Change = next
	}
}

// addStatus applies rule 3 to a release_status.
func (s *Set) addStatus(next *Item, status *receipt.ReleaseStatus) {
	if s.Observation == nil || next.KeyRevoked {
		return
	}
	observed := s.Observation.Observed().Package
	if observed != nil && observed.PURL == status.PURL {
		s.Status = next
	}
}

func ifSameTarget(item *Item, observation *receipt.Observation) *Item {
	if item == nil || !item.Observed().IsOf(observation.Target) {
		return nil
	}
	return item
}

func unlessKeyRevoked(item *Item) *Item {
	if item == nil || item.KeyRevoked {
		return nil
	}
	return item
}

// addExam applies rule 4 to a verification.
func (s *Set) addExam(next *Exam) {
	s.Exams = slices.DeleteFunc(s.Exams, func(earlier *Exam) bool {
		if earlier.Item.KeyRevoked && !next.Item.KeyRevoked {
			return true
		}
		return earlier.Market == next.Market && (earlier.BenchmarkID == next.BenchmarkID || earlier.BenchmarkID == "")
	})
	s.Exams = append(s.Exams, next)
}

// revokeExams applies rule 4 to a revocation.
func (s *Set) revokeExams(revocation *Item) {
	for _, exam := range s.Exams {
		if exam.Revocation == nil {
			exam.Revocation = revocation
		}
	}
}

// Items returns the required receipts, in the log's order.
func (s *Set) Items() []*Item {
	items := []*Item{s.Tombstone, s.Registration, s.Observation, s.Inventory, s.Bounded, s.Change, s.Move, s.Status, s.Manifest}
	if s.Registration != nil {
		items = append(items, s.KeyRevocations...)
	}
	for _, exam := range s.Exams {
		items = append(items, exam.Item, exam.Revocation)
	}
	items = slices.DeleteFunc(items, func(item *Item) bool { return item == nil })
	slices.SortFunc(items, func(a, b *Item) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Compact(items)
}

// Receipts is [Set.Items] without the places.
func (s *Set) Receipts() []*receipt.Receipt {
	var receipts []*receipt.Receipt
	for _, item := range s.Items() {
		receipts = append(receipts, item.Receipt)
	}
	return receipts
}

// OfOwnItems returns the set that the required receipts give by themselves, which is all that the
// reader of a passport can derive. It requires the same receipts. It differs only where a good key's
// observation has displaced a revoked key's inventory, and an older item then takes that place.
func (s *Set) OfOwnItems() *Set {
	again := NewSet(s.keyRevoked)
	for _, item := range s.Items() {
		again.Add(item.Receipt, item.Index)
	}
	return again
}
