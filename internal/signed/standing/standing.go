// Package standing sums up a subject's receipts: which results stand, what a service last
// showed, and which keys an agent has.
package standing

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Lifecycle says whether a result still describes its subject.
type Lifecycle string

// The stages of a lifecycle.
const (
	Current   Lifecycle = "CURRENT"
	Stale     Lifecycle = "STALE"
	Revoked   Lifecycle = "REVOKED"
	Withdrawn Lifecycle = "WITHDRAWN"
	// Observed is that of every service: it has dated observations, and no result to go stale.
	Observed Lifecycle = "OBSERVED"
	// Registered is that of every agent.
	Registered Lifecycle = "REGISTERED"
)

func (l Lifecycle) rank() int { return slices.Index([]Lifecycle{Current, Stale, Revoked}, l) }

// An Exam is the newest verification of an engine on one benchmark.
type Exam struct {
	*receipt.Verification
	Receipt    *receipt.Receipt
	Lifecycle  Lifecycle
	Revocation *receipt.Receipt // set if Lifecycle is Revoked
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

// A Standing is what a subject's receipts add up to.
type Standing struct {
	Tombstone *receipt.Receipt
	Declared  *receipt.Receipt // the newest receipt that records a manifest
	Exams     []*Exam          // by market, and then as the benchmarks are ordered
	ServiceState
	AgentState
	// Receipts is those that all the above rest on, in the log's order. They
	// have the same standing as the whole history, which is why a passport
	// needs to carry no others.
	Receipts []*receipt.Receipt
}

// Of sums up a subject's receipts, given in the log's order.
func Of(history []*receipt.Receipt, keyRevoked func(id string) bool) *Standing {
	s := new(Standing)
	for _, r := range history {
		if r.Declared() != nil {
			s.Declared = r
		}
		switch p := r.Body.(type) {
		case *receipt.Tombstone:
			return &Standing{Tombstone: r, Receipts: []*receipt.Receipt{r}}
		case *receipt.Observation:
			s.add(r, keyRevoked)
		case *receipt.Registration:
			s.Registered, s.Lapsed = r, keyRevoked(r.KeyID)
		case *receipt.AgentKeyRevocation:
			s.KeyRevocations = append(s.KeyRevocations, r)
		case *receipt.Revocation:
			for _, e := range s.Exams {
				e.Revocation = cmp.Or(e.Revocation, r)
			}
		case *receipt.Verification:
			exam := &Exam{Verification: p, Receipt: r, KeyRevoked: keyRevoked(r.KeyID)}
			s.Exams = append(slices.DeleteFunc(s.Exams, exam.supersedes), exam)
		}
	}

	needed := map[*receipt.Receipt]bool{s.Declared: true, s.Latest: true, s.Answered: true, s.Changed: true, s.Registered: true}
	for _, r := range s.KeyRevocations {
		needed[r] = s.Registered != nil
	}
	for _, e := range s.Exams {
		needed[e.Receipt], needed[e.Revocation] = true, true
		switch {
		case e.Revocation != nil:
			e.Lifecycle = Revoked
		case e.ManifestHash != s.Declared.Declared().ManifestHash:
			e.Lifecycle = Stale
		default:
			e.Lifecycle = Current
		}
	}
	s.Receipts = slices.DeleteFunc(slices.Clone(history), func(r *receipt.Receipt) bool { return !needed[r] })
	slices.SortFunc(s.Exams, func(a, b *Exam) int {
		return cmp.Or(cmp.Compare(a.Market, b.Market), cmp.Compare(a.BenchmarkAsOf, b.BenchmarkAsOf), cmp.Compare(a.BenchmarkID, b.BenchmarkID))
	})
	return s
}

// supersedes reports whether an earlier exam leaves the passport because of e:
// it was the same exam, or a stand-in for a market that had no benchmark, or it
// was signed by a revoked key and the engine has now been verified again.
func (e *Exam) supersedes(earlier *Exam) bool {
	return earlier.Market == e.Market && (earlier.BenchmarkID == e.BenchmarkID || earlier.BenchmarkID == "") ||
		earlier.KeyRevoked && !e.KeyRevoked
}

// Exam returns the result on one benchmark of a market, or nil.
func (s *Standing) Exam(market, benchmark string) *Exam {
	for _, e := range s.Exams {
		if e.Market == market && string(e.BenchmarkID) == benchmark {
			return e
		}
	}
	return nil
}

// Headline returns the result that stands for a market, or nil: that on its
// earliest benchmark, among the most current. A deeper exam never displaces it.
func (s *Standing) Headline(market string) *Exam {
	var best *Exam
	for _, e := range s.Exams {
		if e.Market == market && (best == nil || e.Lifecycle.rank() < best.Lifecycle.rank()) {
			best = e
		}
	}
	return best
}

// Kind returns one of the kinds, or "" before the first receipt.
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

// Lifecycle returns that of the subject as a whole: its most current result's.
func (s *Standing) Lifecycle() Lifecycle {
	switch {
	case s.Tombstone != nil:
		return Withdrawn
	case s.Registered != nil:
		return Registered
	case s.Latest != nil:
		return Observed
	case len(s.Exams) == 0:
		return Stale
	}
	return slices.MinFunc(s.Exams, func(a, b *Exam) int { return a.Lifecycle.rank() - b.Lifecycle.rank() }).Lifecycle
}
