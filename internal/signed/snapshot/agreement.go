package snapshot

import (
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/reputation"
)

// Disagreement returns the path of the first member that is malformed, contradicts another or
// breaks a bound. It returns "" if there is none.
func (s *Snapshot) Disagreement() string {
	_, timeErr := s.Time()
	switch {
	case timeErr != nil:
		return "issuedAt"
	case slug.Check(s.Subject) != nil:
		return "agentPublicId"
	case s.Passport.Subject != s.Subject:
		return "passport.agentPublicId"
	case !s.Passport.matchesKind():
		return "passport.kind"
	case s.Reputation.Policy != s.Policies.Reputation:
		return "reputation.policyVersion"
	case s.NetworkValue.Policy != s.Policies.NetworkValue:
		return "networkValue.policyVersion"
	case s.Reputation.Overall.Samples != s.Proofs.Coverage.Total:
		return "reputation.overall.samples"
	case !describes(s.Reputation.DomainCoverage, len(s.Reputation.Domains), reputation.MaxListed):
		return "reputation.domainCoverage"
	case !describes(s.NetworkValue.SourceCoverage, len(s.NetworkValue.Sources), reputation.MaxListed):
		return "networkValue.sourceCoverage"
	case !describes(s.Proofs.Coverage, len(s.Proofs.Events), MaxProofs):
		return "reputationProofs.coverage"
	case !describes(s.Evidence.Coverage, len(s.Evidence.Receipts), maxReferences):
		return "evidence.coverage"
	}
	return ""
}

// matchesKind reports whether the passport has the part that its kind calls for, and no other.
func (p Passport) matchesKind() bool {
	return (p.Kind == kind.Agent) == (p.Identity != nil) &&
		(p.Kind == kind.Engine) == (p.Engine != nil) &&
		(p.Kind == kind.Service) == (p.Service != nil)
}

// describes reports whether a coverage is true of a list of some length, within its limit.
func describes(coverage reputation.Coverage, length, limit int) bool {
	if length > limit || coverage.Included > coverage.Total {
		return false
	}
	return coverage == reputation.NewCoverage(length, int(coverage.Total))
}
