package audit

import (
	"time"

	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/verify"
)

// CheckFreshness is made only if [Options.MaxAge] is set.
const CheckFreshness ledger.Check = "freshness"

// checkFresh finds a schedule that has stopped. A registry that no longer runs still
// verifies, and so would pass for years.
func (a *auditor) checkFresh() {
	var newest time.Time
	for _, e := range a.ledger.Entries {
		if at := e.Time(); at.After(newest) {
			newest = at
		}
	}
	when := newest.Format(time.RFC3339)
	if a.Now.Sub(newest) > a.MaxAge {
		a.Faults.Addf(CheckFreshness, "--max-age: the newest receipt is dated %s, which is over %v ago", when, a.MaxAge)
	} else {
		a.say(CheckFreshness, verify.Passed, "the newest receipt is dated %s, by the issuer's clock", when)
	}
}
