package audit

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
)

// checkNewerLog concludes the audit of a log of which a later release wrote some part. Its envelopes
// have been checked. What the reader brought can still expose it, but nothing can pass it.
func (a *auditor) checkNewerLog() {
	l := a.ledger
	for _, check := range slices.Concat(ledger.Checks, []ledger.Check{CheckPin, CheckSite, CheckFreshness, CheckWitnesses}) {
		a.leaveUndecided(check, "not concluded, since a later release wrote part of the log")
	}
	a.leaveUndecided(ledger.CheckReceipts, "%s; upgrade passport", l.Newer[0])
	a.checkPin()
	a.checkSince()
}

// unreadableKeyEvent returns the first event that may have changed the keys in a way that this release
// does not know, or nil. The ledger's keys are as they stood before it.
func (a *auditor) unreadableKeyEvent() *ledger.Entry {
	entries := history.All(a.ledger)
	first := slices.IndexFunc(entries, (*ledger.Entry).MayChangeKeys)
	if first < 0 {
		return nil
	}
	return entries[first]
}

// warnOfExtensions names the optional additions in the log, none of which this release knows.
func (a *auditor) warnOfExtensions() {
	const maxNames = 10

	found := map[string]bool{}
	for _, entry := range history.All(a.ledger) {
		for name := range entry.Extensions {
			found[name] = true
		}
	}
	names := slices.Sorted(maps.Keys(found))
	for _, name := range names[:min(maxNames, len(names))] {
		a.warnf("the extension %s is signed, and was not checked further", text.Quote(name))
	}
	if len(names) > maxNames {
		a.warnf("nor were %s", text.Count(len(names)-maxNames, "more extension"))
	}
}
