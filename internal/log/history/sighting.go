package history

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/log/ledger"
)

// A Sighting is one observation of a service.
type Sighting struct {
	// Time is that of the receipt, or the first time of the round.
	Time time.Time
	// Observation is the receipt that says what was seen.
	Observation *ledger.Entry
	// Round is nil if the sighting is the one that made the receipt.
	Round *ledger.Entry
}

// Sightings returns every observation of a service that no revoked key signed, in order of time.
func Sightings(l *ledger.Ledger, slug string) []Sighting {
	var sightings []Sighting
	for _, entry := range Observations(l, slug) {
		sightings = append(sightings, sightingsOf(entry)...)
	}
	slices.SortStableFunc(sightings, byTime)
	return sightings
}

// sightingsOf returns the sighting that made a receipt, and then those that confirmed it.
func sightingsOf(entry *ledger.Entry) []Sighting {
	sightings := []Sighting{{Time: entry.Time(), Observation: entry}}
	for _, round := range entry.ConfirmedBy {
		sightings = append(sightings, Sighting{Time: round.Round().FirstTime(), Observation: entry, Round: round})
	}
	return sightings
}

func byTime(a, b Sighting) int {
	return a.Time.Compare(b.Time)
}

// Between returns the [Sightings] from one time up to another, both included.
func Between(l *ledger.Ledger, slug string, from, to time.Time) []Sighting {
	return slices.DeleteFunc(Sightings(l, slug), func(s Sighting) bool {
		return s.Time.Before(from) || s.Time.After(to)
	})
}

// A State is what the log knows of a service at some time. Nothing is known of the time between two
// observations, so it names the one before and the one after.
type State struct {
	// Last is the newest sighting up to that time of the receipt that was then current.
	Last Sighting
	// Next is the first sighting after that time, or nil.
	Next *Sighting
}

// At returns the state of a service at some time, or nil before its first observation.
//
// A clone that is behind can confirm a receipt that a later one in the log has superseded. That
// does not make it current, so such a sighting is passed over.
func At(l *ledger.Ledger, slug string, when time.Time) *State {
	var state *State
	for _, sighting := range Sightings(l, slug) {
		if sighting.Time.After(when) {
			if state != nil {
				state.Next = &sighting
			}
			break
		}
		if state == nil || sighting.Round == nil || sighting.Observation.Index >= state.Last.Observation.Index {
			state = &State{Last: sighting}
		}
	}
	return state
}

// ConfirmedBetween reports whether a round that confirms an entry ended from one time up to another.
func ConfirmedBetween(entry *ledger.Entry, from, to time.Time) bool {
	return slices.ContainsFunc(entry.ConfirmedBy, func(round *ledger.Entry) bool {
		return !round.Time().Before(from) && !round.Time().After(to)
	})
}

// LastSeen returns the time that readers are shown for an observation: the first time of the last round
// in the log that confirms it, or else its own.
func LastSeen(entry *ledger.Entry) time.Time {
	if len(entry.ConfirmedBy) == 0 {
		return entry.Time()
	}
	return entry.ConfirmedBy[len(entry.ConfirmedBy)-1].Round().FirstTime()
}
