package site

import (
	"slices"

	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/engine"
)

// LeadingRejection returns the rejection that people are shown in place of the result on
// an engine's first market, or nil.
//
// An engine is rejected for its tools, health or version, whichever market it was to be
// examined on. So a rejection on any benchmark leads if it is newer than that result,
// unless that result is current and the rejection is not.
func LeadingRejection(s *document.Standing, firstMarket string) *document.Exam {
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
		case e.Lifecycle == document.Current && headline.Lifecycle != document.Current:
			return e
		}
	}
	return nil
}

// leadingExam returns the result that heads an engine's page, row and badge, or nil.
func leadingExam(s *document.Standing, firstMarket string) *document.Exam {
	if rejection := LeadingRejection(s, firstMarket); rejection != nil {
		return rejection
	}
	return s.Headline(firstMarket)
}

// RejectedSince reports whether an exam earned a tier before a rejection, which may be nil.
func RejectedSince(s *document.Standing, e, rejection *document.Exam) bool {
	return rejection != nil && e.Tier != engine.Rejected && precedes(s, e, rejection)
}

// precedes goes by place in the log, because claimed times can be equal or out of order.
func precedes(s *document.Standing, a, b *document.Exam) bool {
	return slices.Index(s.Receipts, a.Receipt) < slices.Index(s.Receipts, b.Receipt)
}

func examsInLogOrder(s *document.Standing) []*document.Exam {
	return slices.SortedFunc(slices.Values(s.Exams), func(a, b *document.Exam) int {
		return slices.Index(s.Receipts, a.Receipt) - slices.Index(s.Receipts, b.Receipt)
	})
}
