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
func LeadingRejection(s *standing.Standing, firstMarket string) *standing.Exam {
	headline := s.Headline(firstMarket)
	for _, e := range slices.Backward(examsInLogOrder(s)) {
		if e.KeyRevoked || e.Tier != engine.Rejected {
			continue
		}
		switch {
		case headline == nil:
			return e
		case e.Lifecycle == headline.Lifecycle && !precedes(s, e, headline):
			return e
		case e.Lifecycle == standing.Current && headline.Lifecycle != standing.Current:
			return e
		}
	}
	return nil
}

// LeadingExam returns the result that heads an engine's page, row and badge, or nil.
func LeadingExam(s *standing.Standing, firstMarket string) *standing.Exam {
	if rejection := LeadingRejection(s, firstMarket); rejection != nil {
		return rejection
	}
	return s.Headline(firstMarket)
}

// RejectedSince reports whether an exam earned a tier before a rejection, which may be nil.
func RejectedSince(s *standing.Standing, e, rejection *standing.Exam) bool {
	return rejection != nil && e.Tier != engine.Rejected && precedes(s, e, rejection)
}

// precedes goes by place in the log, because claimed times can be equal or out of order.
func precedes(s *standing.Standing, a, b *standing.Exam) bool {
	return slices.Index(s.Receipts, a.Receipt) < slices.Index(s.Receipts, b.Receipt)
}

func examsInLogOrder(s *standing.Standing) []*standing.Exam {
	return slices.SortedFunc(slices.Values(s.Exams), func(a, b *standing.Exam) int {
		return slices.Index(s.Receipts, a.Receipt) - slices.Index(s.Receipts, b.Receipt)
	})
}
