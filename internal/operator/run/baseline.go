package run

import (
	"slices"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
)

// maxBaselineStates is how many different states a comparison may go back to find what a part of a
// service last showed.
const maxBaselineStates = 30

// findBaseline returns what was last known of a service, and the id of the newest receipt that shows
// any of it. It goes back past other observers as it does past an outage, or else a change of scopes
// and back would hide a break.
func findBaseline(log *ledger.Ledger, t *task) (*surface.Observation, string, error) {
	all := history.Baseline(log, t.Slug, t.observation.Subject)
	alike := slices.DeleteFunc(slices.Clone(all), func(entry *ledger.Entry) bool {
		return !compare.HasSameAccess(entry.Observed().Observer, t.observation.Observer)
	})
	latest, latestID, err := joinStates(log, t, all)
	if err != nil || latest == nil || !t.observation.Conclusive || len(alike) == len(all) {
		return latest, latestID, err
	}
	own, ownID, err := joinStates(log, t, alike)
	if err != nil || own == nil {
		return latest, latestID, err
	}
	return compare.WithPublished(own, latest), ownID, nil
}

// joinStates is [findBaseline] among some receipts, the newest first. One observation may lack a part
// that an older one has, so it joins several states.
func joinStates(log *ledger.Ledger, t *task, receipts []*ledger.Entry) (*surface.Observation, string, error) {
	var states []*surface.Observation // newest first
	var newestID string
	for _, signed := range receipts {
		observation := signed.Observed()
		state, err := restoreObservation(log, observation)
		if err != nil {
			return nil, "", err
		}
		if t.startsNewBaseline(observation, state) {
			break
		}

		if newestID == "" {
			newestID = signed.ID
		}
		states = append(states, state)

		// Among several parts, one may be missing unnoticed, so only a lone part ends the search.
		showsEverything := observation.Fingerprint.Complete && len(state.Parts) == 1
		if showsEverything || len(states) == maxBaselineStates {
			break
		}
	}
	slices.Reverse(states)
	return compare.Baseline(states), newestID, nil
}
