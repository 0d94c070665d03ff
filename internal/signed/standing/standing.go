// Package standing sums up a subject's receipts: which of an engine's results stand, what a service
// last showed, and which keys an agent has.
//
// A standing is derived for display, and nothing signs it, so its rules may change from one release
// to the next. Package snapshot, whose bytes are signed, has a frozen summary of its own.
package standing

import (
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/receipt"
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
// the issuer's keys are revoked.
func Of(history []*receipt.Receipt, keyRevoked func(id string) bool) *Standing {
	s := new(Standing)
	for _, r := range history {
		switch body := r.Body.(type) {
		case *receipt.Tombstone:
			return &Standing{Tombstone: r, Receipts: []*receipt.Receipt{r}}
		case *receipt.Observation:
			s.addObservation(r, keyRevoked)
		case *receipt.Registration:
			s.Registered = r
			s.Lapsed = keyRevoked(r.KeyID)
		case *receipt.AgentKeyRevocation:
			s.KeyRevocations = append(s.KeyRevocations, r)
		case *receipt.ManifestChange:
			s.Declared = r
		case *receipt.Verification:
			s.Declared = r
			s.addExam(&Exam{Verification: body, Receipt: r, KeyRevoked: keyRevoked(r.KeyID)})
		case *receipt.Revocation:
			s.revokeExams(r)
		}
	}
	s.settleExams()
	s.Receipts = s.neededOf(history)
	return s
}

// neededOf returns the receipts of a history that the standing rests on.
func (s *Standing) neededOf(history []*receipt.Receipt) []*receipt.Receipt {
	isNeeded := map[*receipt.Receipt]bool{
		s.Declared:   true,
		s.Latest:     true,
		s.Answered:   true,
		s.Changed:    true,
		s.Registered: true,
	}
	if s.Registered != nil {
		for _, revocation := range s.KeyRevocations {
			isNeeded[revocation] = true
		}
	}
	for _, exam := range s.Exams {
		isNeeded[exam.Receipt] = true
		isNeeded[exam.Revocation] = true
	}

	var needed []*receipt.Receipt
	for _, r := range history {
		if isNeeded[r] {
			needed = append(needed, r)
		}
	}
	return needed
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
