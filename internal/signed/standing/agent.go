package standing

import (
	"slices"

	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// An AgentState is what an agent's receipts add up to.
type AgentState struct {
	// Registered is the newest registration.
	Registered *receipt.Receipt
	// KeyRevocations are all the revocations of the agent's keys. No registration undoes one.
	KeyRevocations []*receipt.Receipt
	// Lapsed means that a revoked issuer key signed the registration, so that anyone may have
	// signed it.
	Lapsed bool
}

func agentStateOf(set *required.Set) AgentState {
	if set.Registration == nil {
		return AgentState{}
	}
	state := AgentState{Registered: set.Registration.Receipt, Lapsed: set.Registration.KeyRevoked}
	for _, revocation := range set.KeyRevocations {
		state.KeyRevocations = append(state.KeyRevocations, revocation.Receipt)
	}
	return state
}

// Signer returns the agent, or nil if the subject is not one. Under a lapsed
// registration it has no keys and no known owner.
func (a AgentState) Signer() *agent.Signer {
	if a.Registered == nil {
		return nil
	}
	signer := &agent.Signer{Slug: a.Registered.Subject, Profile: a.Registered.Body.(*receipt.Registration).Agent}
	for _, revocation := range a.KeyRevocations {
		signer.Revoked = append(signer.Revoked, revocation.Body.(*receipt.AgentKeyRevocation).Revokes)
	}

	// The list of keys is cloned, because it belongs to the receipt.
	signer.Keys = slices.DeleteFunc(slices.Clone(signer.Keys), func(key agent.Key) bool {
		return a.Lapsed || slices.Contains(signer.Revoked, key.ID)
	})
	if a.Lapsed {
		signer.Owner = ""
	}
	return signer
}
