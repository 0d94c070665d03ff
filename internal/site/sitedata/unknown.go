package sitedata

import "github.com/passport/passport/internal/log/ledger"

// ChangesUnknownBefore returns the time up to which a revoked key leaves a subject's
// changes unknown, or "" if no revoked key signed any of its receipts.
//
// That is the time of the first receipt after the last one under a revoked key. For a
// service it must be one with a listing. If there is none yet, it is the newest receipt's.
func ChangesUnknownBefore(l *ledger.Ledger, slug string) string {
	before := ""
	unknown := false
	for _, e := range l.OwnHistory(slug) {
		switch {
		case e.Type.TakesBack():
			// It stays in force under a revoked key, and records no state.
		case l.KeyRevoked(e.KeyID):
			before = e.ObservedAt
			unknown = true
		case unknown:
			before = e.ObservedAt
			o := e.Observed()
			unknown = o != nil && !o.HasInventory()
		}
	}
	return before
}
