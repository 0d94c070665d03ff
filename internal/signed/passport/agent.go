package passport

import (
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/standing"
)

// AgentNotice is part of every agent's passport.
const AgentNotice = "A passport is evidence of what a registry recorded at one time. " +
	"It does not show who really runs an agent, that the agent is safe, " +
	"or that what others signed about it is true."

// An Agent is the part of a passport that only an agent has. Its reputation is in
// its snapshot.
type Agent struct {
	agent.Profile
	Lifecycle   standing.Lifecycle `json:"lifecycle"`
	RevokedKeys []string           `json:"revoked_keys"`
	// SignedByRevokedKey means that the registration does not count, and lists no keys.
	SignedByRevokedKey bool `json:"signed_by_revoked_key"`
	// Receipts are the newest registration and every revocation of a key.
	Receipts []Evidence `json:"receipts"`
}

func (p *Passport) addAgent(s *standing.Standing, in Inputs) {
	signer := s.Signer()
	p.Notice = AgentNotice
	p.Agent = &Agent{
		Profile:            signer.Profile,
		Lifecycle:          s.Lifecycle(),
		RevokedKeys:        signer.Revoked,
		SignedByRevokedKey: s.Lapsed,
		Receipts:           in.evidence(s.Receipts),
	}
}
