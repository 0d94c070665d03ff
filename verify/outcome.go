package verify

import (
	"strings"
	"time"

	"github.com/passport/passport/internal/model/agent"
)

// An AgentKey is one public key of an agent.
type AgentKey struct {
	key agent.Key
}

// ParseAgentKey reads a P-256 or Ed25519 public key, as a JWK or as PEM. An agent's passport.json
// lists its keys as JWKs.
func ParseAgentKey(data []byte) (*AgentKey, error) {
	data, err := decodeText(data, agent.MaxKeySize)
	if err != nil {
		return nil, err
	}
	key, err := agent.ParseKey(data)
	if err != nil {
		return nil, err
	}
	return &AgentKey{key: key}, nil
}

// A SignedOutcome is what an agent signed about another subject.
type SignedOutcome struct {
	Signer       string    // the slug of the agent that signed
	Subject      string    // the slug of the subject that did the work
	Domain       string    // the field of work
	Result       string    // "success", "partial" or "failure"
	EvidenceHash string    // the SHA-256 of something that the signer keeps
	ID           string    // the signer's choice, which a registry accepts once
	SignedAt     time.Time // the signer's claim
}

// Outcome checks that one of keys signed an outcome for the registry at issuer. It is for the
// caller to know that the keys are the signer's, and only the registry knows whether the outcome is
// new. Any error is a [*Finding].
func Outcome(compact []byte, issuer string, keys ...*AgentKey) (*SignedOutcome, error) {
	outcome, err := checkOutcome(compact, strings.TrimRight(issuer, "/"), keys)
	if err != nil {
		finding := findingOf(err)
		return nil, &finding
	}
	signedAt, _ := time.Parse(time.RFC3339, outcome.SignedAt) // ParseOutcome has checked the time.
	return &SignedOutcome{
		Signer:       outcome.Signer,
		Subject:      outcome.Subject,
		Domain:       outcome.Domain,
		Result:       string(outcome.Result),
		EvidenceHash: outcome.EvidenceHash,
		ID:           outcome.ID,
		SignedAt:     signedAt,
	}, nil
}

func checkOutcome(compact []byte, issuer string, keys []*AgentKey) (*agent.SignedOutcome, error) {
	data, err := decodeTrustText(compact)
	if err != nil {
		return nil, err
	}
	// The header must name the purpose of an outcome, and bring no key (RFC 8725, section 3.12).
	outcome, err := agent.ParseOutcome(string(data))
	if err != nil {
		return nil, err
	}

	// One of the caller's keys must have made the signature (RFC 7515, section 5.2).
	signer := agent.Signer{Slug: outcome.Signer}
	for _, key := range keys {
		signer.Keys = append(signer.Keys, key.key)
	}
	if _, err := signer.Authenticate(outcome.Token); err != nil {
		return nil, err
	}

	// An outcome counts only in the registry that it names, and never about its own signer.
	if err := outcome.CheckParties(issuer); err != nil {
		return nil, err
	}
	return outcome, nil
}
