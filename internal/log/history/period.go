package history

import (
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/passport"
)

// A Period is one state of a service, for as long as it was seen without a break. A service that goes
// back to an earlier state, or comes back after an outage, begins another.
type Period struct {
	// Observations are in the log's order. There are several if the same was signed again.
	Observations []*ledger.Entry
	// Sightings are in order of time.
	Sightings []Sighting
}

// First returns the earliest sighting.
func (p *Period) First() Sighting {
	return p.Sightings[0]
}

// Last returns the latest sighting.
func (p *Period) Last() Sighting {
	return p.Sightings[len(p.Sightings)-1]
}

// Has reports whether an observation is one of the period's.
func (p *Period) Has(entry *ledger.Entry) bool {
	return slices.Contains(p.Observations, entry)
}

// Periods returns the periods of [AllObservations], in the log's order of their first receipts. The
// observation of a release that is not the current one neither joins nor ends the current period.
func Periods(l *ledger.Ledger, slug string) []*Period {
	var periods []*Period
	var current *Period
	for _, entry := range AllObservations(l, slug) {
		observation := entry.Observed()
		period := current
		isRepeat := current != nil && passport.SameState(current.Observations[0].Observed(), observation)
		if !isRepeat || !observation.IsCurrent() {
			period = new(Period)
			periods = append(periods, period)
		}
		if observation.IsCurrent() {
			current = period
		}
		period.Observations = append(period.Observations, entry)
		period.Sightings = append(period.Sightings, sightingsOf(entry)...)
	}
	for _, period := range periods {
		slices.SortStableFunc(period.Sightings, byTime)
	}
	return periods
}
