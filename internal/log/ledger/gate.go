package ledger

import (
	"cmp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A Gate decides which outcomes a log admits. It needs no key.
type Gate struct {
	ledger  *Ledger
	used    map[string]*Entry // by [agent.Outcome.Once]; nil for one just admitted
	rolls   map[string]standing.AgentState
	holders map[string]string
}

// Gate returns one that remembers what it admits, so a batch cannot repeat itself.
func (l *Ledger) Gate() *Gate {
	g := &Gate{l, map[string]*Entry{}, map[string]standing.AgentState{}, l.KeyHolders()}
	for _, e := range l.Entries {
		// What a revoked key recorded no longer counts, and may be recorded anew.
		if o := e.Reported(); o != nil && !l.KeyRevoked(e.KeyID) {
			g.used[o.Outcome.Once()] = e
		}
	}
	return g
}

func (g *Gate) roll(slug string) standing.AgentState {
	if _, known := g.rolls[slug]; !known {
		g.rolls[slug] = g.ledger.Standing(slug).AgentState
	}
	return g.rolls[slug]
}

func errLapsed(code problem.Code, slug string) error {
	return code.Errorf("a revoked key of the registry signed the registration of %s", slug).Hintf(`the operator's "passport run" records it again`)
}

// Admit returns the payload that records an outcome, or an error with a code. The
// signature comes first, so no other refusal is on a forger's word.
func (g *Gate) Admit(s *agent.SignedOutcome) (*receipt.Outcome, error) {
	l, signer := g.ledger, g.roll(s.Signer).Signer()
	switch {
	case s.Registry != l.Issuer: // whose signer this one need not know
		return nil, s.CheckParties(l.Issuer)
	case l.Withdrawn(s.Signer):
		return nil, agent.RevokedSigner.Errorf("%s was withdrawn", s.Signer)
	case signer == nil:
		return nil, agent.UnknownSigner.Errorf("%s is not a registered agent", s.Signer).Hintf(`the registry's operator registers one with "passport add SLUG --agent"`)
	case g.roll(s.Signer).Lapsed:
		return nil, errLapsed(agent.UnknownSigner, s.Signer)
	}
	key, err := signer.Authenticate(s.Token)
	if err = cmp.Or(err, s.CheckParties(l.Issuer)); err != nil {
		return nil, err
	}
	switch {
	case g.holders[key.ID] != s.Signer: // two clones registered it at once
		return nil, agent.UnknownSigner.Errorf("key %s was first registered to %s, and two agents cannot share one", key.ID, g.holders[key.ID])
	case l.Withdrawn(s.Subject) || len(l.History(s.Subject)) == 0:
		return nil, agent.UnknownSubject.Errorf("%s has no passport in this registry", s.Subject)
	case g.roll(s.Subject).Lapsed: // so its owner is not known
		return nil, errLapsed(agent.UnknownSubject, s.Subject)
	}
	if e, used := g.used[s.Once()]; e != nil {
		return nil, agent.Replay.Errorf("%s has used the id %s already, in receipt %s", s.Signer, s.ID, receipt.Short(e.ID))
	} else if used {
		return nil, agent.Replay.Errorf("%s has used the id %s already, in this batch", s.Signer, s.ID)
	}
	g.used[s.Once()] = nil
	o := &receipt.Outcome{Outcome: s.Outcome, JWS: jws.Detach(s.Compact), SignerKey: key, SignerOwner: canon.Optional(signer.Owner)}
	if subject := g.roll(s.Subject).Signer(); subject != nil {
		o.SubjectOwner = canon.Optional(subject.Owner)
	}
	return o, nil
}

// Holder returns the id of the receipt that counts this very outcome, or "".
func (g *Gate) Holder(s *agent.SignedOutcome) string {
	if e := g.used[s.Once()]; e != nil && e.Reported().Outcome == s.Outcome {
		return e.ID
	}
	return ""
}

// KeyHolders returns, by the id of each agent's key, the first agent that had it.
func (l *Ledger) KeyHolders() map[string]string {
	holders := map[string]string{}
	for _, e := range l.Entries {
		if r, ok := e.Body.(*receipt.Registration); ok && !l.KeyRevoked(e.KeyID) {
			for _, k := range r.Agent.Keys {
				holders[k.ID] = cmp.Or(holders[k.ID], e.Subject)
			}
		}
	}
	return holders
}
