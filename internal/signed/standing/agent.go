package standing

import (
	"slices"

	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
)

// An AgentState is what an agent's receipts add up to.
type AgentState struct {
	Registered     *receipt.Receipt // the newest registration
	KeyRevocations []*receipt.Receipt
	// Lapsed means that a revoked issuer key signed the registration, so that
	// anyone may have.
	Lapsed bool
}

// Signer returns the agent, or nil if the subject is not one. Under a lapsed
// registration it has no keys and no known owner.
func (r AgentState) Signer() *agent.Signer {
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
