package standing

import (
	"slices"

	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A ServiceState is what a service's observations add up to.
type ServiceState struct {
	// Latest is the newest observation that has a receipt of its own.
	Latest *receipt.Receipt
	// Answered is the newest observation of the present target that has an inventory, or nil.
	Answered *receipt.Receipt
	// Unstored is the newest bounded observation since Answered, or nil.
	Unstored *receipt.Receipt
	// Changed is the newest observation that conclusively saw the present target change, or nil.
	Changed *receipt.Receipt
	// Moved is the first observation of the present target, or nil if the service never moved.
	Moved *receipt.Receipt
	// Status is the newest word since Latest on the status of a package's current release, or nil.
	Status *receipt.Receipt
	// KeyRevoked means that Latest does not count: anyone may have signed it.
	KeyRevoked bool

	// LatestRound and AnsweredRound are the newest rounds that confirm Latest and Answered, or nil.
	LatestRound   *receipt.Receipt
	AnsweredRound *receipt.Receipt
}

func serviceStateOf(set *required.Set) ServiceState {
	return ServiceState{
		Latest:     receiptOf(set.Observation),
		Answered:   receiptOf(set.Inventory),
		Unstored:   receiptOf(set.Bounded),
		Changed:    receiptOf(set.Change),
		Moved:      receiptOf(set.Move),
		Status:     receiptOf(set.Status),
		KeyRevoked: set.Observation != nil && set.Observation.KeyRevoked,
	}
}

// Confirm chooses the rounds that say when the service was last observed. The function roundsOf
// returns the rounds that confirm an observation, in the log's order.
func (s *ServiceState) Confirm(roundsOf func(observation *receipt.Receipt) []*receipt.Receipt) {
	if s.Latest == nil {
		return
	}
	s.LatestRound = newestRound(roundsOf(s.Latest))
	if s.Answered == s.Latest {
		s.AnsweredRound = s.LatestRound
		return
	}
	if s.Answered == nil {
		return
	}

	// A clone that was behind may have confirmed Answered after another had superseded it. That does
	// not make it current.
	isLate := func(round *receipt.Receipt) bool { return round.Round().FirstObservedAt > s.Latest.ObservedAt }
	s.AnsweredRound = newestRound(slices.DeleteFunc(slices.Clone(roundsOf(s.Answered)), isLate))
}

// newestRound returns the last of some rounds, or nil. The log's order decides and not the claimed
// time, so that one round from a clock that was far ahead does not stand for ever.
func newestRound(rounds []*receipt.Receipt) *receipt.Receipt {
	if len(rounds) == 0 {
		return nil
	}
	return rounds[len(rounds)-1]
}

// InspectedAt returns the claimed time of the newest observation, whether a receipt or a round has it.
func (s ServiceState) InspectedAt() string {
	return lastSeen(s.Latest, s.LatestRound)
}

// InventoryObservedAt returns when the inventory that is shown was last seen, or "" if there is none.
func (s ServiceState) InventoryObservedAt() string {
	if s.Answered == nil {
		return ""
	}
	return lastSeen(s.Answered, s.AnsweredRound)
}

func lastSeen(observation, round *receipt.Receipt) string {
	if round == nil {
		return observation.ObservedAt
	}
	return round.Round().FirstObservedAt
}

// Comparison returns what the newest observation found. A round has found no change.
func (s ServiceState) Comparison() change.Summary {
	signed := s.Latest.Observed().Comparison
	if s.LatestRound == nil {
		return signed
	}
	return change.Summary{State: change.Unchanged, RuleVersion: signed.RuleVersion}
}

// Shown returns the newest observation that has an inventory, or else the newest of all.
func (s ServiceState) Shown() *receipt.Observation {
	if s.Answered != nil {
		return s.Answered.Observed()
	}
	return s.Latest.Observed()
}

// Fingerprint returns the fingerprint of what the service last listed. That is the fingerprint of
// [ServiceState.Shown], unless the newest listing was not stored.
func (s ServiceState) Fingerprint() surface.Fingerprint {
	if s.Unstored != nil {
		return s.Unstored.Observed().Fingerprint
	}
	return s.Shown().Fingerprint
}

// Bound returns the bound under which the newest listing was not stored, or nil if it was.
func (s ServiceState) Bound() *receipt.Bound {
	if s.Unstored == nil {
		return nil
	}
	return s.Unstored.Observed().Bounded
}

// Package returns a package's current release with its newest status, or nil for any other service.
func (s ServiceState) Package() *surface.Package {
	observed := s.Latest.Observed().Package
	if s.Status == nil {
		return observed
	}
	current := *observed
	current.Status = s.Status.StatusOfRelease().Status
	return &current
}

// InventoryRelease returns the release whose inventory is shown, if that is not the current one. That
// is so when the current one did not start.
func (s ServiceState) InventoryRelease() string {
	shown := s.Shown().ReleaseVersion()
	if shown == s.Latest.Observed().ReleaseVersion() {
		return ""
	}
	return shown
}
