package ledger

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A Gate decides which outcomes a log admits. It needs no private key. It remembers what it has
// admitted, so a batch cannot hold one outcome twice.
type Gate struct {
	ledger     *Ledger
	keyHolders map[string]string
	agents     map[string]standing.AgentState // by slug, filled on demand

	// Both of these are by [agent.Outcome.Once].
	recorded map[string]*Entry
	admitted map[string]bool
}

// Gate returns a gate for one batch of outcomes.
func (l *Ledger) Gate() *Gate {
	gate := &Gate{
		ledger:     l,
		keyHolders: l.KeyHolders(),
		agents:     map[string]standing.AgentState{},
		recorded:   map[string]*Entry{},
		admitted:   map[string]bool{},
	}
	for _, entry := range l.Entries {
		// An outcome that a revoked key recorded does not count, and may be recorded anew.
		reported := entry.Reported()
		if reported != nil && !l.KeyRevoked(entry.KeyID) {
			gate.recorded[reported.Outcome.ReplayKey()] = entry
		}
	}
	return gate
}

func (g *Gate) agentState(slug string) standing.AgentState {
	state, known := g.agents[slug]
	if !known {
		state = g.ledger.Standing(slug).AgentState
		g.agents[slug] = state
	}
	return state
}

// Admit returns the payload that records an outcome, or an error with a code. The signature is
// checked as early as it can be, so that the later refusals never rest on a forger's word.
func (g *Gate) Admit(signed *agent.SignedOutcome) (*receipt.Outcome, error) {
	issuer := g.ledger.Issuer
	if signed.Registry != issuer {
		// This registry need not know the signer of an outcome that is meant for another.
		return nil, signed.CheckParties(issuer)
	}
	signer, err := g.signer(signed.Signer)
	if err != nil {
		return nil, err
	}
	key, err := signer.Authenticate(signed.Token)
	if err != nil {
		return nil, err
	}

	if err := signed.CheckParties(issuer); err != nil {
		return nil, err
	}
	// Two clones can register one key to two agents at the same time.
	holder := g.keyHolders[key.ID]
	if holder != signed.Signer {
		return nil, agent.UnknownSigner.Errorf("key %s was first registered to %s, and two agents cannot share one",
			key.ID, holder)
	}
	if err := g.checkSubject(signed.Subject); err != nil {
		return nil, err
	}
	if err := g.checkUnused(signed.Outcome); err != nil {
		return nil, err
	}
	g.admitted[signed.ReplayKey()] = true

	return &receipt.Outcome{
		Outcome:      signed.Outcome,
		JWS:          jws.Detach(signed.Compact),
		SignerKey:    key,
		SignerOwner:  canon.Optional(signer.Owner),
		SubjectOwner: g.ownerOf(signed.Subject),
	}, nil
}

// signer returns a registered agent, or the reason why it may not sign.
func (g *Gate) signer(slug string) (*agent.Signer, error) {
	if g.ledger.Withdrawn(slug) {
		return nil, agent.RevokedSigner.Errorf("%s was withdrawn", slug)
	}
	state := g.agentState(slug)
	signer := state.Signer()
	if signer == nil {
		return nil, agent.UnknownSigner.Errorf("%s is not a registered agent", slug).
			Hintf(`the registry's operator registers one with "passport add SLUG --agent"`)
	}
	if state.Lapsed {
		return nil, errLapsed(agent.UnknownSigner, slug)
	}
	return signer, nil
}

func (g *Gate) checkSubject(slug string) error {
	if g.ledger.Withdrawn(slug) || !g.ledger.Has(slug) {
		return agent.UnknownSubject.Errorf("%s has no passport in this registry", slug)
	}
	if g.agentState(slug).Lapsed {
		// The receipt must copy the subject's owner, which is not known.
		return errLapsed(agent.UnknownSubject, slug)
	}
	return nil
}

func errLapsed(code problem.Code, slug string) error {
	return code.Errorf("a revoked key of the registry signed the registration of %s", slug).
		Hintf(`the operator's "passport run" records it again`)
}

// checkUnused refuses an outcome whose signer has used its id before.
func (g *Gate) checkUnused(outcome agent.Outcome) error {
	if entry, ok := g.recorded[outcome.ReplayKey()]; ok {
		return agent.Replay.Errorf("%s has used the id %s already, in receipt %s",
			outcome.Signer, outcome.ID, receipt.Short(entry.ID))
	}
	if g.admitted[outcome.ReplayKey()] {
		return agent.Replay.Errorf("%s has used the id %s already, in this batch", outcome.Signer, outcome.ID)
	}
	return nil
}

// ownerOf returns the owner of a subject that is an agent, or none.
func (g *Gate) ownerOf(slug string) canon.Optional {
	subject := g.agentState(slug).Signer()
	if subject == nil {
		return ""
	}
	return canon.Optional(subject.Owner)
}

// Holder returns the id of the receipt that counts this very outcome, or "".
func (g *Gate) Holder(signed *agent.SignedOutcome) string {
	entry, found := g.recorded[signed.ReplayKey()]
	if !found || entry.Reported().Outcome != signed.Outcome {
		return ""
	}
	return entry.ID
}

// KeyHolders returns, by the id of each agent's key, the first agent that had the key.
func (l *Ledger) KeyHolders() map[string]string {
	holders := map[string]string{}
	for _, entry := range l.Entries {
		registration, ok := entry.Body.(*receipt.Registration)
		if !ok || l.KeyRevoked(entry.KeyID) {
			continue
		}
		for _, key := range registration.Agent.Keys {
			if holders[key.ID] == "" {
				holders[key.ID] = entry.Subject
			}
		}
	}
	return holders
}
