package document

import (
	"slices"

	"github.com/passport/passport/internal/agent"
	"github.com/passport/passport/internal/receipt"
)

// AgentNotice is part of every agent's passport.
const AgentNotice = "A passport is evidence of what a registry recorded at one time. It does not show who really runs an agent, that the agent is safe, or that what others signed about it is true."

// An Agent is the part of a passport that only an agent has. Its reputation is in
// its snapshot.
type Agent struct {
	agent.Profile
	Lifecycle   Lifecycle `json:"lifecycle"`
	RevokedKeys []string  `json:"revoked_keys"`
	// SignedByRevokedKey means that the registration does not count, and lists no keys.
	SignedByRevokedKey bool `json:"signed_by_revoked_key"`
	// Receipts are the newest registration and every revocation of a key.
	Receipts []Evidence `json:"receipts"`
}

// A Roll is what an agent's receipts add up to.
type Roll struct {
	Registered     *receipt.Receipt // the newest registration
	KeyRevocations []*receipt.Receipt
	// Lapsed means that a revoked issuer key signed the registration, so that
	// anyone may have.
	Lapsed bool
}

// Signer returns the agent, or nil if the subject is not one. Under a lapsed
// registration it has no keys and no known owner.
func (r Roll) Signer() *agent.Signer {
	if r.Registered == nil {
		return nil
	}
	s := &agent.Signer{Slug: r.Registered.Subject, Profile: r.Registered.Body.(*receipt.Registration).Agent}
	for _, revocation := range r.KeyRevocations {
		s.Revoked = append(s.Revoked, revocation.Body.(*receipt.AgentKeyRevocation).Revokes)
	}
	s.Keys = slices.DeleteFunc(slices.Clone(s.Keys), func(k agent.Key) bool { return r.Lapsed || slices.Contains(s.Revoked, k.ID) })
	if r.Lapsed {
		s.Owner = ""
	}
	return s
}

func (p *Passport) addAgent(s *Standing, in Inputs) {
	signer := s.Signer()
	p.Notice = AgentNotice
	p.Agent = &Agent{Profile: signer.Profile, Lifecycle: s.Lifecycle(), RevokedKeys: signer.Revoked, SignedByRevokedKey: s.Lapsed, Receipts: in.evidence(s.Receipts)}
}
