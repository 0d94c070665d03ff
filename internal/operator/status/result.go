package status

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/sitedata"
)

// A Result is an engine's tier on one benchmark, as the status and run commands report it.
type Result struct {
	Market      string         `json:"market"`
	BenchmarkID canon.Optional `json:"benchmark_id"`
	Version     string         `json:"version"`
	// Tier is null if a revoked key signed the result.
	Tier       canon.Optional     `json:"tier"`
	Lifecycle  standing.Lifecycle `json:"lifecycle"`
	ObservedAt string             `json:"platform_observed_at"`
	ReceiptID  string             `json:"receipt_id"`

	// New is set by the run that made the receipt. Only then are there Reasons.
	New     bool     `json:"new,omitzero"`
	Reasons []string `json:"reasons,omitempty"`

	// These two are set only by [Of]. Leads marks the rejection that heads the engine's page and
	// badge, and RejectedSince marks each tier that was earned before that rejection.
	Leads         bool `json:"leads,omitzero"`
	RejectedSince bool `json:"rejected_since,omitzero"`
}

// ResultOf returns the result of an exam that is in the log.
func ResultOf(recorded *standing.Exam) Result {
	return Result{
		Market:      recorded.Market,
		BenchmarkID: recorded.BenchmarkID,
		Version:     recorded.Attribution.Version,
		Tier:        recorded.CountedTier(),
		Lifecycle:   recorded.Lifecycle,
		ObservedAt:  recorded.ObservedAt,
		ReceiptID:   recorded.Receipt.ID,
	}
}

// NewResult returns the result in a verification receipt that has just been signed.
func NewResult(signed *receipt.Receipt, reasons []string) Result {
	result := ResultOf(&standing.Exam{
		Verification: signed.Body.(*receipt.Verification),
		Receipt:      signed,
		Lifecycle:    standing.Current,
	})
	result.New = true
	result.Reasons = reasons
	return result
}

// resultsOf returns an engine's results, marked as its page shows them. Other subjects have none.
func resultsOf(log *ledger.Ledger, current *standing.Standing) ([]Result, error) {
	if len(current.Exams) == 0 {
		return nil, nil
	}
	manifest, err := sitedata.RecordedManifest(log, current)
	if err != nil {
		return nil, err
	}
	rejection := sitedata.LeadingRejection(current, manifest.Strategy.Markets[0])

	var results []Result
	for _, recorded := range current.Exams {
		result := ResultOf(recorded)
		result.Leads = recorded == rejection
		result.RejectedSince = sitedata.RejectedSince(current, recorded, rejection)
		results = append(results, result)
	}
	return results, nil
}
