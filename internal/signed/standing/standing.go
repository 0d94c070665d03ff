// Package standing sums up a subject's receipts: which of an engine's results stand, what a service
// last showed, and which keys an agent has.
//
// Package required chooses the receipts that count, by a frozen rule. A standing is what they mean to
// a reader. Nothing signs it, so it may gain more from one release to the next.
package standing

import (
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// A Standing is what a subject's receipts add up to.
type Standing struct {
	// Tombstone is set if the subject was withdrawn, and nothing else of the subject is kept then.
	Tombstone *receipt.Receipt
	// Declared is an engine's newest receipt that records a manifest.
	Declared *receipt.Receipt
	// Exams are an engine's results, by market and then by the benchmark's date and id.
	Exams []*Exam
	ServiceState
	AgentState
	// Receipts are those that all the above rest on, in the log's order. They have the same
	// standing as the whole history, which is why a passport needs to carry no others.
	Receipts []*receipt.Receipt
}

// Of sums up a subject's receipts, given in the log's order. The function keyRevoked says which of
// the issuer's keys are revoked. The standing knows of no round until [ServiceState.Confirm] is called.
func Of(history []*receipt.Receipt, keyRevoked func(id string) bool) *Standing {
	all := required.NewSet(keyRevoked)
	for i, r := range history {
		all.Add(r, int64(i))
	}
	set := all.OfOwnItems()
	return &Standing{
		Tombstone:    receiptOf(set.Tombstone),
		Declared:     receiptOf(set.Manifest),
		Exams:        examsOf(set),
		ServiceState: serviceStateOf(set),
		AgentState:   agentStateOf(set),
		Receipts:     set.Receipts(),
	}
}

// receiptOf returns nil for a nil item.
func receiptOf(item *required.Item) *receipt.Receipt {
	if item == nil {
		return nil
	}
	return item.Receipt
}

// Kind returns the subject's kind, or "" before the first receipt.
func (s *Standing) Kind() kind.Kind {
	switch {
	case s.Tombstone != nil:
		return kind.Withdrawn
	case s.Registered != nil:
		return kind.Agent
	case s.Latest != nil:
		return kind.Service
	case s.Declared != nil:
		return kind.Engine
	}
	return ""
}

// Lifecycle returns the lifecycle of the subject as a whole.
func (s *Standing) Lifecycle() Lifecycle {
	switch {
	case s.Tombstone != nil:
		return Withdrawn
	case s.Registered != nil:
		return Registered
	case s.Latest != nil:
		return Observed
	}
	return s.engineLifecycle()
}
