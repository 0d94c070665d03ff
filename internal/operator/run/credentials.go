package run

import (
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// mayHaveUsedCredentials reports whether a receipt that says that it had no credentials may have
// been made with the service's hidden settings.
//
// Hidden settings are those that a receipt does not show, such as a query or an environment. Release
// 0.1.0 sent them without consent and still signed "authenticated": false, so an observation of version 1
// looks like one for which they really were kept back.
func (t *task) mayHaveUsedCredentials(signed *receipt.Observation) bool {
	return signed.Version == 1 && !signed.Observer.Authenticated && t.HasHiddenSettings()
}

// startsNewBaseline reports whether the task's observation must not be compared with an earlier one,
// which is given as it was signed and as it was restored. That is so where the observer has changed
// since release 0.1.0 signed it, and nothing shows a change in the service.
func (t *task) startsNewBaseline(signed *receipt.Observation, restored *surface.Observation) bool {
	if !t.mayHaveUsedCredentials(signed) {
		return false
	}
	seen := t.observation
	if !seen.Observer.Authenticated {
		return true // What a credential showed must not be reported as removed.
	}
	return compare.ObserversDiffer(restored, seen) && compare.SameParts(restored, seen)
}
