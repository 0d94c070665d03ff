package run

import (
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// Release 0.1.0 sent a service's hidden settings unasked, and signed "authenticated": false.
// A receipt does not show a query or an environment, so those receipts look like ones for
// which the settings really were kept back. The latter are therefore signed under these
// rules, and only they are trusted to be anonymous.
const anonymousRules = compare.RuleVersion + "+anonymous"

// ruleVersion returns the name under which a service's comparison is signed.
func (t *task) ruleVersion() string {
	if !t.PublishAuthenticated && t.HasHiddenSettings() {
		return anonymousRules
	}
	return compare.RuleVersion
}

// mayHideCredentials reports whether a receipt that says that it had no credentials may
// have been made with the service's hidden settings.
func (t *task) mayHideCredentials(signed *receipt.Observation) bool {
	return !signed.Observer.Authenticated && signed.Comparison.RuleVersion != anonymousRules && t.HasHiddenSettings()
}

// startsAnew reports whether what was seen is a new baseline, although there is an earlier
// observation. That is so where the upgrade changed the observer and nothing shows a
// change in the service.
func (t *task) startsAnew(signed *receipt.Observation, old, seen *surface.Observation) bool {
	if !t.mayHideCredentials(signed) {
		return false
	}
	if !seen.Observer.Authenticated {
		return true // what a credential showed must not be reported as removed
	}
	return compare.ObserversDiffer(old, seen) && compare.SameParts(old, seen)
}
