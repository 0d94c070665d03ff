package snapshot

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/signed/receipt"
)

// A summary is the receipts that a subject's passport in brief rests on.
//
// Package standing sums up receipts in nearly the same way, and the likeness is deliberate. Do not
// merge the two. A standing is derived for display, so its rules may be improved in any release.
// A summary decides bytes that issuers have signed and that every reader derives anew from the log,
// so a change here would make those signatures fail. New rules need a new snapshot [Version], with
// a summary of its own.
type summary struct {
	keyRevoked func(id string) bool

	// withdrawn means that the subject has a tombstone, and so has no passport.
	withdrawn bool

	// An agent has its newest registration, and every revocation of one of its keys.
	registration   *entry
	keyRevocations []*entry

	// A service has its newest observation, its newest with an inventory, and its newest that
	// conclusively saw a change. The last two may be nil.
	observation *entry
	inventory   *entry
	change      *entry

	// An engine has its newest receipt that records a manifest, and the exams that stand.
	manifest *entry
	exams    []*exam
}

// An entry is a receipt and the index of its leaf.
type entry struct {
	*receipt.Receipt
	index int64
}

// An exam is an engine's newest verification on one benchmark.
type exam struct {
	*receipt.Verification
	entry      *entry
	keyRevoked bool
	// revocation is the first that followed the verification, or nil.
	revocation *entry
}

// add takes the subject's next receipt, in the log's order.
func (s *summary) add(next *entry) {
	switch body := next.Body.(type) {
	case *receipt.Tombstone:
		s.withdrawn = true
	case *receipt.Registration:
		s.registration = next
	case *receipt.AgentKeyRevocation:
		s.keyRevocations = append(s.keyRevocations, next)
	case *receipt.Observation:
		s.addObservation(next, body)
	case *receipt.ManifestChange:
		s.manifest = next
	case *receipt.Verification:
		s.manifest = next
		s.addExam(&exam{Verification: body, entry: next, keyRevoked: s.isVoid(next)})
	case *receipt.Revocation:
		for _, result := range s.exams {
			if result.revocation == nil {
				result.revocation = next
			}
		}
	}
}

// isVoid reports whether there is an entry, and a revoked key signed it.
func (s *summary) isVoid(e *entry) bool {
	return e != nil && s.keyRevoked(e.KeyID)
}

// addObservation lets an observation under a good key displace those under a revoked key.
func (s *summary) addObservation(next *entry, observation *receipt.Observation) {
	s.observation = next
	if !s.isVoid(next) {
		if s.isVoid(s.inventory) {
			s.inventory = nil
		}
		if s.isVoid(s.change) {
			s.change = nil
		}
	}
	// A receipt has an inventory_hash if, and only if, the service answered.
	if observation.InventoryHash != "" {
		s.inventory = next
	}
	if observation.ChangesHash != "" && observation.Conclusive {
		s.change = next
	}
}

// addExam lets an exam displace the one on the same benchmark, and the one that stood in for its
// market when that had no benchmark. Under a good key, it also displaces all under a revoked key.
func (s *summary) addExam(next *exam) {
	s.exams = slices.DeleteFunc(s.exams, func(earlier *exam) bool {
		if earlier.keyRevoked && !next.keyRevoked {
			return true
		}
		return earlier.Market == next.Market && (earlier.BenchmarkID == next.BenchmarkID || earlier.BenchmarkID == "")
	})
	s.exams = append(s.exams, next)
}

// entries returns the receipts that the summary rests on, in the log's order.
func (s *summary) entries() []*entry {
	if s.withdrawn {
		return nil
	}
	entries := []*entry{s.registration, s.observation, s.inventory, s.change, s.manifest}
	if s.registration != nil {
		entries = append(entries, s.keyRevocations...)
	}
	for _, result := range s.exams {
		entries = append(entries, result.entry, result.revocation)
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e == nil })
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.index, b.index) })
	return slices.Compact(entries)
}

// ofOwnEntries sums up the summary's entries alone. A snapshot states this second summary, so that
// its passport follows from the receipts that it names. The two differ only where a good key's
// observation has displaced a revoked key's, and an older entry then takes that place.
func (s *summary) ofOwnEntries() *summary {
	again := &summary{keyRevoked: s.keyRevoked}
	for _, e := range s.entries() {
		again.add(e)
	}
	return again
}
