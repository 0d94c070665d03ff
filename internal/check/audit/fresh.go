package audit

import (
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/verify"
)

// CheckFreshness is made only if [Options.MaxAge] is set.
const CheckFreshness ledger.Check = "freshness"

// checkFresh finds a schedule that has stopped. A registry that no longer runs still
// verifies, and so would pass for years. A claimed time that is still to come, or that
// is later than the receipt's anchor, is wrong and shows nothing.
func (a *auditor) checkFresh() {
	var newest time.Time
	postdated := 0
	anchors, _ := a.ledger.Anchors()
	for stored := range a.ledger.Receipts() {
		latest := a.Now
		if anchors > 0 {
			by := a.ledger.AnchorOf(stored)
			if by != nil && by.Facts != nil && by.Facts.ExistedBy().Before(latest) {
				latest = by.Facts.ExistedBy()
			}
		}
		claimed := stored.Time()
		if claimed.After(latest.Add(anchor.ClockSkew)) {
			postdated++
		} else if claimed.After(newest) {
			newest = claimed
		}
	}
	if postdated > 0 {
		a.warnf("--max-age passes over %s dated later than now, or than its anchor", text.Count(postdated, "receipt"))
	}
	when := newest.Format(time.RFC3339)
	switch {
	case newest.IsZero():
		a.cannotTell(CheckFreshness, "every receipt is dated later than now; check this machine's clock")
	case a.Now.Sub(newest) > a.MaxAge:
		a.Faults.Addf(CheckFreshness, "--max-age: the newest receipt is dated %s, which is over %v ago", when, a.MaxAge)
	default:
		a.say(CheckFreshness, verify.Passed, "the newest receipt is dated %s, by the issuer's clock", when)
	}
}
