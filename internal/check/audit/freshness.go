package audit

import (
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkFreshness finds a registry whose schedule has stopped. Such a registry still verifies, and
// without this check it would pass for years.
func (a *auditor) checkFreshness() {
	newest, postdated := newestCredibleTime(a.ledger, a.opts.Now)
	if postdated > 0 {
		a.warnf("--max-age passes over %s dated later than now, or than its anchor", text.Count(postdated, "receipt"))
	}

	when := newest.Format(time.RFC3339)
	switch {
	case newest.IsZero():
		a.leaveUndecided(CheckFreshness, "every receipt is dated later than now; check this machine's clock")
	case a.opts.Now.Sub(newest) > a.opts.MaxAge:
		const format = "--max-age: the newest receipt is dated %s, which is over %v ago"
		a.faults.Addf(CheckFreshness, format, when, a.opts.MaxAge)
	default:
		a.pass(CheckFreshness, "the newest receipt is dated %s, by the issuer's clock", when)
	}
}

// newestCredibleTime returns the latest time that a receipt claims. A claim that is later than now,
// or later than the receipt's anchor, is wrong and shows nothing. It is only counted, as postdated.
func newestCredibleTime(l *ledger.Ledger, now time.Time) (newest time.Time, postdated int) {
	anchors, _ := l.Anchors()
	for _, entry := range history.All(l) {
		// A seal makes these, however old the evidence that it seals is.
		if entry.Type == receipt.TypeHead || entry.Type == receipt.TypeUpgrade {
			continue
		}
		existedBy := now
		if anchors > 0 {
			existedBy = earlierOf(now, l.DatedBy(entry))
		}
		claimed := entry.Time()
		if claimed.After(existedBy.Add(anchor.ClockSkew)) {
			postdated++
		} else if claimed.After(newest) {
			newest = claimed
		}
	}
	return newest, postdated
}

// earlierOf returns the time that an anchor proves, if it proves one that is earlier than now.
func earlierOf(now time.Time, dating *ledger.Anchor) time.Time {
	if dating == nil || dating.Facts == nil {
		return now
	}
	if dating.Facts.ExistedBy().Before(now) {
		return dating.Facts.ExistedBy()
	}
	return now
}
