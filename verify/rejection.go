package verify

import (
	"slices"

	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/signed/standing"
)

// markPassportRejection marks, among the results of a passport, the rejection that heads the engine's
// page and the tiers that were earned before it.
func markPassportRejection(results []EngineResult, doc *passport.Passport) {
	var ranked []standing.RankedResult
	for _, shown := range doc.Results {
		ranked = append(ranked, standing.RankedResult{
			Market:    string(shown.Market),
			Lifecycle: shown.Lifecycle,
			Rejected:  string(shown.Tier) == string(engine.Rejected),
			Position:  slices.Index(doc.LogOrder, string(shown.ReceiptID)),
		})
	}
	leading := standing.LeadingRejection(ranked, string(doc.Market))
	for i := range results {
		results[i].Leads = i == leading
		results[i].RejectedSince = isRejectedSince(ranked, i, leading)
	}
}

// markSnapshotRejection does the same for a snapshot. That does not say which market is the first, so
// a rejection leads if it would with any of them first.
func markSnapshotRejection(results []SnapshotResult, snap *snapshot.Snapshot) {
	if snap.Passport.Engine == nil {
		return
	}
	var ranked []standing.RankedResult
	for _, shown := range snap.Passport.Engine.Results {
		isItsReceipt := func(r snapshot.Reference) bool { return r.Proof.ReceiptID == shown.ReceiptID }
		ranked = append(ranked, standing.RankedResult{
			Market:    shown.Market,
			Lifecycle: standing.Lifecycle(shown.Lifecycle),
			Rejected:  string(shown.Tier) == string(engine.Rejected),
			// A snapshot lists only the newest receipts, so one that it does not list is older.
			Position: slices.IndexFunc(snap.Evidence.Receipts, isItsReceipt),
		})
	}

	leading := -1
	for _, result := range ranked {
		candidate := standing.LeadingRejection(ranked, result.Market)
		if candidate >= 0 && (leading < 0 || ranked[candidate].Position > ranked[leading].Position) {
			leading = candidate
		}
	}
	for i := range results {
		results[i].Leads = i == leading
		results[i].RejectedSince = isRejectedSince(ranked, i, leading)
	}
}

// isRejectedSince reports whether result i was earned before the leading rejection, if there is one.
func isRejectedSince(ranked []standing.RankedResult, i, leading int) bool {
	return leading >= 0 && !ranked[i].Rejected && ranked[i].Position < ranked[leading].Position
}
