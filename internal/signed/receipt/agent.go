package receipt

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/model/agent"
)

// A Registration records an agent's whole profile, in place of any earlier one.
type Registration struct {
	Header
	Agent agent.Profile `json:"agent"`
}

func (r *Registration) check() error {
	if member, err := r.Agent.Check(); err != nil {
		return fmt.Errorf("$.agent.%s: %w", member, err)
	}
	return nil
}

// An AgentKeyRevocation ends one key of an agent for good. It is a receipt of its
// own so that a registration which raced with it cannot bring the key back.
type AgentKeyRevocation struct {
	Header
	Revokes string `json:"revokes"`
	Reason  string `json:"reason,omitempty"`
}

func (k *AgentKeyRevocation) check() error {
	if !kidForm.MatchString(k.Revokes) {
		return errors.New("$.revokes: want a key's id")
	}
	return nil
}

// An Outcome records what an agent signed about the receipt's subject. It copies
// all that a policy needs of the signer, so a subject's reputation follows from its
// own receipts, and outlasts the signer's withdrawal.
type Outcome struct {
	Header
	Outcome agent.Outcome `json:"outcome"`
	// JWS is the agent's signature, with the canonical outcome taken out.
	JWS       string    `json:"outcome_jws"`
	SignerKey agent.Key `json:"signer_key"`
	// The owners are as they were registered then, or null if they were not known.
	SignerOwner  canon.Optional `json:"signer_owner"`
	SubjectOwner canon.Optional `json:"subject_owner"`
}

// Reported returns a receipt's outcome, or nil if it is of another type.
func (r *Receipt) Reported() *Outcome {
	o, _ := r.Body.(*Outcome)
	return o
}

func (o *Outcome) check() error {
	if member, err := o.Outcome.Check(); err != nil {
		return fmt.Errorf("$.outcome.%s: %w", member, err)
	}
	if o.Outcome.Subject != o.Subject {
		return errors.New("$.outcome.subject: it is not the receipt's")
	}
	return cmp.Or(o.Outcome.CheckParties(o.Issuer), o.SignerKey.Check(), agent.CheckOwner(string(o.SignerOwner)), agent.CheckOwner(string(o.SubjectOwner)))
}

// VerifySigner checks the agent's own signature.
func (o *Outcome) VerifySigner() error {
	payload, err := canon.Marshal(o.Outcome)
	if err != nil {
		return err
	}
	signed, err := agent.ParseOutcome(jws.Attach(o.JWS, payload))
	if err == nil {
		signer := agent.Signer{Slug: o.Outcome.Signer, Profile: agent.Profile{Keys: []agent.Key{o.SignerKey}}}
		_, err = signer.Authenticate(signed.Token)
	}
	if err != nil {
		return fmt.Errorf("the outcome is not as %s signed it: %w", o.Outcome.Signer, err)
	}
	return nil
}

// An Annulment stops an outcome from counting. It may only be of one whose signer's
// key was revoked, which a clone that is behind can still record.
type Annulment struct {
	Header
	Annuls string `json:"annuls"`
}

func (a *Annulment) check() error { return checkHashes([]string{a.Annuls}) }
