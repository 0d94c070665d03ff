package snapshot

import (
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A State is what one subject's receipts have added up to so far. Snapshots at rising tree sizes
// can be taken from one State, so a long history is read once. Taking one does not change the State.
type State struct {
	Mark Mark
	// Events are the outcomes that count, oldest first.
	Events []Event

	keyRevoked func(id string) bool
	annulled   func(id string) bool

	tally *reputation.Tally
	// counted has the replay key of each outcome in Events.
	counted map[string]bool
	// required has the receipts that the passport in brief rests on.
	required *required.Set
	// changedAt is the claimed time of the last receipt that changed anything.
	changedAt string
}

// A Mark differs between two states of a subject if, and only if, a snapshot of one would not do
// for the other.
type Mark struct {
	// Changes counts the receipts that changed anything.
	Changes int
	// Void counts the receipts that a revoked key signed.
	Void int
}

// An Event is an outcome that counts, with the index of its leaf and how far it moved the scores.
type Event struct {
	*receipt.Receipt
	Index int64
	reputation.Delta
}

// NewState begins with no receipts. It must be told beforehand which issuer keys are revoked, and
// which of the receipts to come are annulled.
func NewState(policies reputation.Policies, keyRevoked, annulled func(id string) bool) *State {
	return &State{
		keyRevoked: keyRevoked,
		annulled:   annulled,
		tally:      reputation.NewTally(policies),
		counted:    map[string]bool{},
		required:   required.NewSet(keyRevoked),
	}
}

// Add takes the subject's next receipt, which is the leaf at index.
func (s *State) Add(r *receipt.Receipt, index int64) {
	if s.keyRevoked(r.KeyID) {
		s.Mark.Void++
	}
	if s.apply(r, index) {
		s.Mark.Changes++
		s.changedAt = r.ObservedAt
	}
}

// apply adds a receipt to the tally or to the required set, and reports whether that is a change.
func (s *State) apply(r *receipt.Receipt, index int64) (changed bool) {
	if r.Reported() != nil {
		return s.applyOutcome(r, index)
	}
	if r.Observed() != nil && (!r.Observed().IsCurrent() || s.repeatsLastObservation(r)) {
		return false
	}
	s.required.Add(r, index)
	if r.StatusOfRelease() != nil {
		return s.required.Status != nil && s.required.Status.Receipt == r
	}
	return true
}

// applyOutcome counts an outcome, unless it is annulled, a revoked key recorded it, or another
// writer recorded it first.
func (s *State) applyOutcome(r *receipt.Receipt, index int64) (changed bool) {
	if s.annulled(r.ID) {
		// It was a change before it was annulled and it stays one, so that the mark only ever rises.
		return true
	}
	outcome := r.Reported()
	replayKey := outcome.Outcome.ReplayKey()
	if s.keyRevoked(r.KeyID) || s.counted[replayKey] {
		return false
	}
	s.counted[replayKey] = true
	delta := s.tally.Add(EventOf(outcome))
	s.Events = append(s.Events, Event{Receipt: r, Index: index, Delta: delta})
	return true
}

// repeatsLastObservation reports whether an observation saw what the last one did, at the same
// target. It is still news if only one of the two is under a revoked key.
func (s *State) repeatsLastObservation(r *receipt.Receipt) bool {
	previous := s.required.Observation
	if previous == nil || previous.KeyRevoked != s.keyRevoked(r.KeyID) {
		return false
	}
	last := previous.Observed()
	next := r.Observed()
	// Version 2 can record a move or a release, or store an inventory that was bounded, under the same
	// fingerprint.
	if next.Version >= 2 && (next.MovedFrom != nil || next.Package != nil || next.InventoryHash != last.InventoryHash) {
		return false
	}
	return last.Fingerprint.Value == next.Fingerprint.Value && last.IsOf(next.Target)
}

// Ready reports whether there is a passport to take a snapshot of. A withdrawn subject has none.
func (s *State) Ready() bool {
	return s.required.Tombstone == nil && len(s.required.Items()) > 0
}
