package receipt

import (
	"encoding/json"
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
	member, err := r.Agent.Check()
	if err != nil {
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
	if !keyIDPattern.MatchString(k.Revokes) {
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
	outcome, _ := r.Body.(*Outcome)
	return outcome
}

func (o *Outcome) check() error {
	member, err := o.Outcome.Check()
	if err != nil {
		return fmt.Errorf("$.outcome.%s: %w", member, err)
	}
	if o.Outcome.Subject != o.Subject {
		return errors.New("$.outcome.subject: it is not the receipt's")
	}
	if err := o.Outcome.CheckParties(o.Issuer); err != nil {
		return err
	}
	if err := o.SignerKey.Check(); err != nil {
		return err
	}
	if err := agent.CheckOwner(string(o.SignerOwner)); err != nil {
		return err
	}
	return agent.CheckOwner(string(o.SubjectOwner))
}

// VerifySigner checks the agent's own signature on an outcome, under the key that the receipt copies.
// The receipt must be an outcome.
func (r *Receipt) VerifySigner() error {
	var stored struct {
		Outcome json.RawMessage `json:"outcome"`
	}
	if err := canon.Extract(r.Envelope.Payload, &stored); err != nil {
		return err
	}
	o := r.Reported()
	if err := o.authenticate(jws.Attach(o.JWS, stored.Outcome)); err != nil {
		return fmt.Errorf("the outcome is not as %s signed it: %w", o.Outcome.Signer, err)
	}
	return nil
}

func (o *Outcome) authenticate(compact string) error {
	signed, err := agent.ParseOutcome(compact)
	if err != nil {
		return err
	}
	signer := agent.Signer{Slug: o.Outcome.Signer, Profile: agent.Profile{Keys: []agent.Key{o.SignerKey}}}
	_, err = signer.Authenticate(signed.Token)
	return err
}

// An Annulment stops an outcome from counting. It is only for an outcome whose signer's
// key had been revoked, which a clone that is behind can still record.
type Annulment struct {
	Header
	Annuls string `json:"annuls"`
}

func (a *Annulment) check() error {
	return checkHashes([]string{a.Annuls})
}
