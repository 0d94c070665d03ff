package sitedata

import (
	"slices"

	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/standing"
)

// LeadingRejection returns the rejection that people are shown in place of the result on
// an engine's first market, or nil.
func LeadingRejection(state *standing.Standing, firstMarket string) *standing.Exam {
	var results []standing.RankedResult
	for _, exam := range state.Exams {
		results = append(results, standing.RankedResult{
			Market:    exam.Market,
			Lifecycle: exam.Lifecycle,
			Rejected:  exam.Tier == engine.Rejected && !exam.KeyRevoked,
			Position:  slices.Index(state.Receipts, exam.Receipt),
		})
	}
	leading := standing.LeadingRejection(results, firstMarket)
	if leading < 0 {
		return nil
	}
	return state.Exams[leading]
}

// LeadingExam returns the result that heads an engine's page, row and badge, or nil.
func LeadingExam(state *standing.Standing, firstMarket string) *standing.Exam {
	rejection := LeadingRejection(state, firstMarket)
	if rejection != nil {
		return rejection
	}
	return state.Headline(firstMarket)
}

// RejectedSince reports whether an exam earned a tier before a rejection, which may be nil.
func RejectedSince(state *standing.Standing, exam, rejection *standing.Exam) bool {
	return rejection != nil && exam.Tier != engine.Rejected && precedes(state, exam, rejection)
}

// precedes reports whether exam a comes before exam b in the log. It does not compare claimed
// times, because those can be equal or out of order.
func precedes(state *standing.Standing, a, b *standing.Exam) bool {
	return slices.Index(state.Receipts, a.Receipt) < slices.Index(state.Receipts, b.Receipt)
}

func examsInLogOrder(state *standing.Standing) []*standing.Exam {
	return slices.SortedFunc(slices.Values(state.Exams), func(a, b *standing.Exam) int {
		return slices.Index(state.Receipts, a.Receipt) - slices.Index(state.Receipts, b.Receipt)
	})
}
