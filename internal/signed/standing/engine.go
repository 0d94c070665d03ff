package standing

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// An Exam is the newest verification of an engine on one benchmark.
type Exam struct {
	*receipt.Verification
	Receipt    *receipt.Receipt
	Lifecycle  Lifecycle
	Revocation *receipt.Receipt // the first that followed, if Lifecycle is Revoked
	// KeyRevoked means that the tier does not count: anyone may have signed it.
	KeyRevoked bool
}

// CountedTier returns the tier, or none if a revoked key signed it.
func (e *Exam) CountedTier() canon.Optional {
	if e.KeyRevoked {
		return ""
	}
	return canon.Optional(e.Tier)
}

// examsOf returns an engine's results, each with its lifecycle.
func examsOf(set *required.Set) []*Exam {
	var exams []*Exam
	for _, result := range set.Exams {
		exam := &Exam{
			Verification: result.Verification,
			Receipt:      result.Item.Receipt,
			Lifecycle:    Current,
			Revocation:   receiptOf(result.Revocation),
			KeyRevoked:   result.Item.KeyRevoked,
		}
		if exam.Revocation != nil {
			exam.Lifecycle = Revoked
		} else if exam.ManifestHash != set.Manifest.Declared().ManifestHash {
			exam.Lifecycle = Stale
		}
		exams = append(exams, exam)
	}
	slices.SortFunc(exams, func(a, b *Exam) int {
		return cmp.Or(
			cmp.Compare(a.Market, b.Market),
			cmp.Compare(a.BenchmarkAsOf, b.BenchmarkAsOf),
			cmp.Compare(a.BenchmarkID, b.BenchmarkID),
		)
	})
	return exams
}

// Exam returns the result on one benchmark of a market, or nil.
func (s *Standing) Exam(market, benchmark string) *Exam {
	for _, exam := range s.Exams {
		if exam.Market == market && string(exam.BenchmarkID) == benchmark {
			return exam
		}
	}
	return nil
}

// Headline returns the result that stands for a market, or nil. Among the market's most current
// results, that is the one on the earliest benchmark, so a deeper exam never displaces it.
func (s *Standing) Headline(market string) *Exam {
	var headline *Exam
	for _, exam := range s.Exams {
		if exam.Market != market {
			continue
		}
		if headline == nil || exam.Lifecycle.isMoreCurrentThan(headline.Lifecycle) {
			headline = exam
		}
	}
	return headline
}

// engineLifecycle returns the lifecycle of the most current result, or Stale if there is none.
func (s *Standing) engineLifecycle() Lifecycle {
	if len(s.Exams) == 0 {
		return Stale
	}
	lifecycle := Revoked
	for _, exam := range s.Exams {
		if exam.Lifecycle.isMoreCurrentThan(lifecycle) {
			lifecycle = exam.Lifecycle
		}
	}
	return lifecycle
}
