package standing

// A RankedResult is what decides whether one of an engine's results is shown first.
type RankedResult struct {
	Market    string
	Lifecycle Lifecycle
	// Rejected is set if the tier is REJECTED, and no revoked key signed it.
	Rejected bool
	// Position is higher for a result that is later in the log.
	Position int
}

// LeadingRejection returns the index of the rejection that people are shown in place of the result
// on an engine's first market, or -1.
//
// An engine is rejected for its tools, health or version, whichever market it was to be examined on.
// So a rejection on any benchmark leads if it is newer than that result, unless that result is
// current and the rejection is not.
func LeadingRejection(results []RankedResult, firstMarket string) int {
	var headline *RankedResult
	for i, result := range results {
		if result.Market == firstMarket && (headline == nil || result.Lifecycle.isMoreCurrentThan(headline.Lifecycle)) {
			headline = &results[i]
		}
	}
	leading := -1
	for i, result := range results {
		isNewest := leading < 0 || result.Position > results[leading].Position
		if result.Rejected && isNewest && result.displaces(headline) {
			leading = i
		}
	}
	return leading
}

// displaces reports whether a rejection is shown ahead of the headline, which may be nil.
func (r RankedResult) displaces(headline *RankedResult) bool {
	switch {
	case headline == nil:
		return true
	case r.Lifecycle == headline.Lifecycle:
		return r.Position >= headline.Position
	default:
		return r.Lifecycle == Current
	}
}
