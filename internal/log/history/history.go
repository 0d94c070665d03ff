// Package history answers questions about the past of a verified log: what a service showed at some
// time, what was seen of it between two times, and what a new observation is to be compared with.
//
// An observation is recorded in one of two ways. It has a receipt of its own, or a round confirms an
// earlier receipt. This package joins the two, so that no other has to. It is also the only way to the
// ledger's entries for packages outside the log.
//
// Every time here is the issuer's claim.
package history

import (
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// All returns every receipt in the log's order, which the caller must not change. It lacks those of
// withdrawn subjects.
func All(l *ledger.Ledger) []*ledger.Entry {
	return l.Entries
}

// Newest returns the log's last receipt.
func Newest(l *ledger.Ledger) *ledger.Entry {
	return l.Entries[len(l.Entries)-1]
}

// OfType returns the receipts of one type, in the log's order.
func OfType(l *ledger.Ledger, receiptType receipt.Type) []*ledger.Entry {
	return keep(l.Entries, func(entry *ledger.Entry) bool { return entry.Type == receiptType })
}

// Of returns a subject's receipts in the log's order, which the caller must not change.
func Of(l *ledger.Ledger, slug string) []*ledger.Entry {
	return l.History(slug)
}

// Own is [Of] without the outcomes, which are other agents' words on the subject.
func Own(l *ledger.Ledger, slug string) []*ledger.Entry {
	return keep(l.History(slug), func(entry *ledger.Entry) bool { return entry.Type != receipt.TypeOutcome })
}

// AllObservations returns a service's observations that have receipts, in the log's order. It leaves out
// those that a revoked key signed, since anyone may have.
func AllObservations(l *ledger.Ledger, slug string) []*ledger.Entry {
	return keep(l.History(slug), func(entry *ledger.Entry) bool {
		return entry.Observed() != nil && !l.KeyRevoked(entry.KeyID)
	})
}

// Observations is [AllObservations] without those of a package's releases that were not the current one.
// Each of them says what the service was like at its time.
func Observations(l *ledger.Ledger, slug string) []*ledger.Entry {
	return slices.DeleteFunc(AllObservations(l, slug), func(entry *ledger.Entry) bool { return !entry.Observed().IsCurrent() })
}

// keep returns a new list of the entries that match.
func keep(entries []*ledger.Entry, match func(*ledger.Entry) bool) []*ledger.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry *ledger.Entry) bool { return !match(entry) })
}
