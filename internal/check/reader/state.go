package reader

import (
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A State is what a service showed over one period. Every time is the issuer's claim, except ExistedBy.
type State struct {
	// Ref names this state and no other.
	Ref       string `json:"ref"`
	Slug      string `json:"slug"`
	ReceiptID string `json:"receipt_id"`
	Sealed    bool   `json:"sealed"`
	// Seen counts the observations from FirstSeen to LastSeen. Nothing is known between them.
	FirstSeen string `json:"first_seen"`
	LastSeen  string `json:"last_seen"`
	Seen      int    `json:"times_seen"`
	// ExistedBy is when an anchor proves the state's first receipt to have existed, or null.
	ExistedBy *time.Time `json:"existed_by"`
	// Current is set if the log's newest observation is of this state.
	Current bool `json:"current"`
	// Previous and Next are the states before and after it, or null. A release that was never the current
	// one has neither.
	Previous *Sighting `json:"previous"`
	Next     *Sighting `json:"next"`
	// Asked is absent unless the state was named by a date or a time.
	Asked *Asked `json:"asked,omitzero"`
	// Notes say what else a reader must know to rely on the state.
	Notes []string `json:"notes"`

	ledger *ledger.Ledger
	entry  *ledger.Entry
	period *history.Period
	// evidence has the sightings that the state's file proves.
	evidence []history.Sighting
}

// A Sighting is one observation, and the state that it saw.
type Sighting struct {
	Ref  string `json:"ref"`
	Time string `json:"time"`
	// Summary is for people, and its wording may change.
	Summary string `json:"summary"`
}

// Asked is a time, with the last observation up to it and the first after it.
type Asked struct {
	Time   string    `json:"time"`
	Before *Sighting `json:"before"`
	After  *Sighting `json:"after"` // null if there is none
	// SameAfter is set if that later observation saw the same state.
	SameAfter bool `json:"same_after"`
}

func sightingOf(s history.Sighting) *Sighting {
	return &Sighting{Ref: refOf(s.Observation), Time: canon.FormatTime(s.Time), Summary: s.Observation.Summary()}
}

// stateOf returns the state that one of some periods' observations records.
func (l *Log) stateOf(periods []*history.Period, entry *ledger.Entry) *State {
	period := periods[slices.IndexFunc(periods, func(p *history.Period) bool { return p.Has(entry) })]
	state := &State{
		Ref:       refOf(entry),
		Slug:      entry.Subject,
		ReceiptID: entry.ID,
		Sealed:    entry.Sealed,
		FirstSeen: canon.FormatTime(period.First().Time),
		LastSeen:  canon.FormatTime(period.Last().Time),
		Seen:      len(period.Sightings),
		ledger:    l.Ledger,
		entry:     entry,
		period:    period,
		evidence:  []history.Sighting{period.First(), period.Last(), {Observation: entry}},
	}
	state.setNeighbours(periods)
	state.setExistedBy()
	state.noteRevokedKeys()
	state.noteStatus()
	if !entry.Sealed {
		state.notef("its receipt is not yet sealed, and could be dropped without trace")
	}
	return state
}

func (s *State) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *State) setNeighbours(periods []*history.Period) {
	wasNeverCurrent := func(p *history.Period) bool { return !p.Observations[0].Observed().IsCurrent() }
	if wasNeverCurrent(s.period) {
		s.notef("this release was not the current one when it was observed")
		return
	}
	periods = slices.DeleteFunc(slices.Clone(periods), wasNeverCurrent)
	place := slices.Index(periods, s.period)
	if place > 0 {
		s.Previous = sightingOf(periods[place-1].Last())
	}
	s.Current = place == len(periods)-1
	if !s.Current {
		s.Next = sightingOf(periods[place+1].First())
	}
}

func (s *State) setExistedBy() {
	first := s.period.Observations[0]
	dating := s.ledger.DatedBy(first)
	if dating == nil {
		return
	}
	if dating.Facts == nil {
		s.notef("its anchor was not checked, and is left out of a saved file; --trusted-root gives the keys of another transparency log")
		return
	}
	s.ExistedBy = new(dating.Facts.ExistedBy())
	doubt := first.Doubt(dating.Facts)
	if doubt != "" {
		s.notef("its first receipt %s", doubt)
	}
}

func (s *State) noteRevokedKeys() {
	var void []*ledger.Entry
	for _, entry := range history.Of(s.ledger, s.Slug) {
		if entry.Observed() != nil && s.ledger.KeyRevoked(entry.KeyID) {
			void = append(void, entry)
		}
	}
	if len(void) == 0 {
		return
	}
	s.notef("a revoked key signed %s of this service, dated from %s on; what it saw is not known",
		text.Count(len(void), "observation"), void[0].ObservedAt)
	if void[len(void)-1].Index > s.entry.Index && s.Next == nil {
		s.Current = false
	}
}

// noteStatus tells of a release whose status has changed since it was observed.
func (s *State) noteStatus() {
	observed := s.Package()
	if observed == nil {
		return
	}
	for _, entry := range slices.Backward(history.Of(s.ledger, s.Slug)) {
		status := entry.StatusOfRelease()
		if status != nil && status.PURL == observed.PURL && entry.Index > s.entry.Index && !s.ledger.KeyRevoked(entry.KeyID) {
			s.notef("as of %s, %s", entry.ObservedAt, entry.Summary())
			return
		}
	}
}

func (s *State) setAsked(when time.Time, around *history.State) {
	s.Asked = &Asked{Time: canon.FormatTime(when), Before: sightingOf(around.Last)}
	s.evidence = append(s.evidence, around.Last)
	if around.Next == nil {
		return
	}
	s.Asked.After = sightingOf(*around.Next)
	s.Asked.SameAfter = s.period.Has(around.Next.Observation)
	if s.Asked.SameAfter {
		s.evidence = append(s.evidence, *around.Next)
	}
}

// StatesAt returns every state of the services that were observed at some target, by subject and then
// oldest first. The log must be of every subject.
func (l *Log) StatesAt(match func(surface.Target) bool) []*State {
	var states []*State
	for _, slug := range l.Ledger.Subjects() {
		isMatch := func(entry *ledger.Entry) bool { return match(entry.Observed().Target) }
		if !slices.ContainsFunc(history.AllObservations(l.Ledger, slug), isMatch) {
			continue
		}
		periods := history.Periods(l.Ledger, slug)
		for _, entry := range matching(periods, isMatch) {
			states = append(states, l.stateOf(periods, entry))
		}
	}
	return states
}

// Outline returns how the observation went. It reads nothing, and so the result has no inventory.
func (s *State) Outline() *surface.Observation {
	signed := s.entry.Observed()
	return &surface.Observation{
		Subject:      signed.Target,
		Package:      signed.Package,
		Outline:      signed.Outline,
		Fingerprints: surface.Fingerprints{Passport: signed.Fingerprint},
	}
}

// Span says in words when the state was seen.
func (s *State) Span() string {
	if s.Seen == 1 {
		return "seen once, at " + s.FirstSeen
	}
	return fmt.Sprintf("seen %d times from %s to %s", s.Seen, s.FirstSeen, s.LastSeen)
}

// Target returns what was observed.
func (s *State) Target() surface.Target {
	return s.entry.Observed().Target
}

// Package returns the release that was observed, or nil if the service is no package.
func (s *State) Package() *surface.Package {
	return s.entry.Observed().Package
}

// Observation reads what the service declared, as it was signed. That is unknown if it was not stored.
func (s *State) Observation() (*surface.Observation, error) {
	if err := s.checkStored(); err != nil {
		return nil, err
	}
	return restore(s.ledger, s.entry.Receipt)
}

// Restore reads the observation of one of the log's receipts.
func (l *Log) Restore(observed *receipt.Receipt) (*surface.Observation, error) {
	return restore(l.Ledger, observed)
}

func restore(l *ledger.Ledger, observed *receipt.Receipt) (*surface.Observation, error) {
	observation, err := passport.Restore(observed.Observed(), l.Inventory)
	return observation, classify(err)
}

// Comparable is [State.Observation] with its digests derived anew, as a comparison needs them.
func (s *State) Comparable() (*surface.Observation, error) {
	observation, err := s.Observation()
	if err != nil {
		return nil, err
	}
	return known.Protocols.Rederive(observation)
}

// IsStored is false if the service answered, and the registry did not store the answer.
func (s *State) IsStored() bool {
	return s.entry.Observed().Bounded == nil
}

func (s *State) checkStored() error {
	if s.IsStored() {
		return nil
	}
	return problem.Unknownf("the inventory of %s, first seen at %s, was not stored, since the service had used up its share of the registry; "+
		"its fingerprint is %s", s.Ref, s.FirstSeen, s.entry.Observed().Fingerprint.Value)
}

// Lock reads the exact dependencies of a package, and checks that they are of the release that was signed.
func (s *State) Lock() (*release.Lock, error) {
	observed := s.Package()
	if observed == nil {
		return nil, problem.Usagef("%s is not a package", s.Slug)
	}
	if observed.LockHash == "" {
		return nil, problem.Unknownf("%s has no lock, since its dependencies could not be resolved", s.Ref)
	}
	data, err := s.ledger.Object(string(observed.LockHash))
	if err != nil {
		return nil, classify(err)
	}
	lock, err := release.ParseLock(data)
	if err != nil {
		return nil, problem.Unknownf("the lock of %s cannot be used: %w", s.Ref, err)
	}

	// The target decides how the program is started, and the lock which program that is.
	isOfTarget := lock.Name().At("").PURL() == s.Target().InputURL && lock.Name().Version == observed.Version
	if !isOfTarget || lock.PURL != observed.PURL || lock.Integrity() != string(observed.Integrity) {
		return nil, problem.Invalidf("the lock of receipt %s is of another release or digest than the receipt names", receipt.Short(s.ReceiptID))
	}
	return lock, nil
}

// File returns the state with its proofs, for package verify to check offline. It proves the first and the
// last sighting, and those around the time that was asked for.
func (s *State) File() (*passport.State, error) {
	if err := s.checkStored(); err != nil {
		return nil, err
	}
	var observations, rounds []*ledger.Entry
	for _, sighting := range s.evidence {
		observations = append(observations, sighting.Observation)
		if sighting.Round != nil {
			rounds = append(rounds, sighting.Round)
		}
	}
	file, err := s.ledger.StateFile(observations, rounds)
	return file, classify(err)
}
