package audit

import (
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// maxNamedDoubts is how many receipts with a doubtful time get a warning of their own.
const maxNamedDoubts = 5

// checkAnchors reports on the anchors. Loading the log has verified each one that is in a log
// which the trusted root lists.
func (a *auditor) checkAnchors() {
	total, unchecked := a.ledger.Anchors()
	switch {
	case total == 0:
		a.skip(ledger.CheckAnchors, "not externally anchored, so every time is the issuer's claim")
	case len(unchecked) > 0:
		const format = "%d of %d have a log or a timestamp authority that your trusted root does not list; " +
			"give a root that does with --trusted-root"
		a.leaveUndecided(ledger.CheckAnchors, format, len(unchecked), total)
	default:
		a.pass(ledger.CheckAnchors, "%s, each for its own receipt or checkpoint", text.Count(total, "anchor"))
		a.checkClaimedTimes()
	}
}

// checkClaimedTimes warns of each receipt whose anchor does not bear out its claimed time.
func (a *auditor) checkClaimedTimes() {
	undated := 0
	doubted := 0
	for _, entry := range history.All(a.ledger) {
		dating := a.ledger.DatedBy(entry)
		if dating == nil {
			undated++
			continue
		}
		doubt := entry.Doubt(dating.Facts)
		if doubt == "" {
			continue
		}
		// A registry may be created long before it is first published.
		if entry.Type == receipt.TypeCreation {
			continue
		}
		doubted++
		if doubted <= maxNamedDoubts {
			a.warnf("%s %s", entry.Name, doubt)
		}
	}

	if doubted > maxNamedDoubts {
		a.warnf("the times of %s are in doubt too", text.Count(doubted-maxNamedDoubts, "more receipt"))
	}
	if undated > 0 {
		a.warnf("no anchor dates %s", text.Count(undated, "receipt"))
	}
}
