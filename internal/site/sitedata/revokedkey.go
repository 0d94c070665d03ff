package sitedata

import (
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
)

// ChangesUnknownBefore returns the time up to which a revoked key leaves a subject's
// changes unknown, or "" if no revoked key signed any of its receipts.
//
// That is the time of the first receipt after the last one under a revoked key. For a
// service, that receipt must have an inventory. If there is no such receipt yet, the result is the
// time of the newest one.
func ChangesUnknownBefore(l *ledger.Ledger, slug string) string {
	before := ""
	unknown := false
	for _, entry := range history.Own(l, slug) {
		switch {
		case entry.Type.TakesBack():
			// Such a receipt stays in force under a revoked key, and records no state.
		case l.KeyRevoked(entry.KeyID):
			before = entry.ObservedAt
			unknown = true
		case unknown:
			before = entry.ObservedAt
			observation := entry.Observed()
			unknown = observation != nil && !observation.HasInventory()
		}
	}
	return before
}
