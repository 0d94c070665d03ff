package sitedata

import (
	"slices"

	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/standing"
)

// LeadingRejection returns the rejection that people are shown in place of the result on
// an engine's first market, or nil.
//
// An engine is rejected for its tools, health or version, whichever market it was to be
// examined on. So a rejection on any benchmark leads if it is newer than that result,
// unless that result is current and the rejection is not.
func LeadingRejection(state *standing.Standing, firstMarket string) *standing.Exam {
	headline := state.Headline(firstMarket)
	for _, exam := range slices.Backward(examsInLogOrder(state)) {
		if exam.KeyRevoked || exam.Tier != engine.Rejected {
			continue
		}
		switch {
		case headline == nil:
			return exam
		case exam.Lifecycle == headline.Lifecycle && !precedes(state, exam, headline):
			return exam
		case exam.Lifecycle == standing.Current && headline.Lifecycle != standing.Current:
			return exam
		}
	}
	return nil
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
