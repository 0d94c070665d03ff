package run

import (
	"slices"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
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

// wasSignedIn reports whether the service was signed in to when it last gave an answer.
func (t *task) wasSignedIn(log *ledger.Ledger) bool {
	for _, entry := range slices.Backward(history.OfTarget(log, t.Slug, t.Target())) {
		if entry.Observed().Conclusive {
			return entry.Observed().SignedIn()
		}
	}
	return false
}

// mayHaveMade reports whether the subject's settings could have led to an observation's word on credentials.
// The job that observed may have had a login that is not here.
func (t *task) mayHaveMade(seen *surface.Observation) bool {
	source := t.Observable()
	if seen.Observer.Authenticated == source.HasCredentials() {
		return true
	}
	// A look with a login either signs in, or shows nothing.
	isWithLogin := seen.Observer.Authenticated && (seen.SignedIn() || !seen.HasInventory() && !seen.ShowsOnlySignIn())
	return isWithLogin && t.PublishAuthenticated && source.MayUseLogin()
}
