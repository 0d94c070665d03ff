package standing

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/receipt"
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

// supersedes reports whether an earlier exam leaves the passport because of e. It does if it was on
// the same benchmark, or stood in for a market that had no benchmark. It also does if a revoked key
// signed it, and a good key has verified the engine since.
func (e *Exam) supersedes(earlier *Exam) bool {
	if earlier.KeyRevoked && !e.KeyRevoked {
		return true
	}
	if earlier.Market != e.Market {
		return false
	}
	return earlier.BenchmarkID == e.BenchmarkID || earlier.BenchmarkID == ""
}

func (s *Standing) addExam(exam *Exam) {
	s.Exams = slices.DeleteFunc(s.Exams, exam.supersedes)
	s.Exams = append(s.Exams, exam)
}

func (s *Standing) revokeExams(revocation *receipt.Receipt) {
	for _, exam := range s.Exams {
		if exam.Revocation == nil {
			exam.Revocation = revocation
		}
	}
}

// settleExams gives each exam its lifecycle and its place, once the newest manifest is known.
func (s *Standing) settleExams() {
	for _, exam := range s.Exams {
		switch {
		case exam.Revocation != nil:
			exam.Lifecycle = Revoked
		case exam.ManifestHash != s.Declared.Declared().ManifestHash:
			exam.Lifecycle = Stale
		default:
			exam.Lifecycle = Current
		}
	}
	slices.SortFunc(s.Exams, func(a, b *Exam) int {
		return cmp.Or(
			cmp.Compare(a.Market, b.Market),
			cmp.Compare(a.BenchmarkAsOf, b.BenchmarkAsOf),
			cmp.Compare(a.BenchmarkID, b.BenchmarkID),
		)
	})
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
