package history

import (
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
)

// OfTarget returns the [Observations] since a service last came to a target. There are none if its
// newest observation is of another.
func OfTarget(l *ledger.Ledger, slug string, target surface.Target) []*ledger.Entry {
	observations := Observations(l, slug)
	for i, entry := range slices.Backward(observations) {
		observation := entry.Observed()
		if !observation.IsOf(target) {
			return observations[i+1:]
		}
		if observation.MovedFrom != nil {
			return observations[i:]
		}
	}
	return observations
}

// Baseline returns, newest first, the states that a new observation of a target may be compared with.
// One observation may lack a part that an older one has, so a comparison can need several.
//
// Each is the newest receipt of its state, so it makes no difference how long a state lasted. An
// outage is no state, and neither is an observation whose inventory was not stored.
func Baseline(l *ledger.Ledger, slug string, target surface.Target) []*ledger.Entry {
	var states []*ledger.Entry
	laterFingerprint := ""
	for _, entry := range slices.Backward(OfTarget(l, slug, target)) {
		observation := entry.Observed()
		isState := observation.Conclusive && observation.Bounded == nil
		if isState && observation.Fingerprint.Value != laterFingerprint {
			states = append(states, entry)
			laterFingerprint = observation.Fingerprint.Value
		}
	}
	return states
}
