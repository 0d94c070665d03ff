package verify

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/agent"
)

// An AgentKey is one public key of an agent.
type AgentKey struct{ key agent.Key }

// ParseAgentKey reads a P-256 or Ed25519 public key, as a JWK or as PEM. An agent's
// passport.json lists its keys as JWKs.
func ParseAgentKey(data []byte) (*AgentKey, error) {
	data, err := text.Read(bytes.NewReader(data), agent.MaxKeySize)
	if err != nil {
		return nil, err
	}
	key, err := agent.ParseKey(data)
	if err != nil {
		return nil, err
	}
	return &AgentKey{key}, nil
}

// A SignedOutcome is what an agent signed about another subject.
type SignedOutcome struct {
	Signer, Subject, Domain string
	Result                  string // "success", "partial" or "failure"
	EvidenceHash, ID        string
	SignedAt                time.Time // the signer's claim
}

// Outcome checks that one of keys signed an outcome for the registry at issuer. It is
// for the caller to know that they are the signer's, and only the registry knows
// whether the outcome is new. Any error is a [*Finding].
func Outcome(compact []byte, issuer string, keys ...*AgentKey) (*SignedOutcome, error) {
	data, err := readTrust(compact)
	s, parseErr := agent.ParseOutcome(string(data))
	if err = cmp.Or(err, parseErr); err != nil {
		return nil, new(findingOf(err))
	}
	signer := agent.Signer{Slug: s.Signer}
	for _, k := range keys {
		signer.Keys = append(signer.Keys, k.key)
	}
	_, err = signer.Authenticate(s.Token)
	if err = cmp.Or(err, s.CheckParties(strings.TrimRight(issuer, "/"))); err != nil {
		return nil, new(findingOf(err))
	}
	at, _ := time.Parse(time.RFC3339, s.SignedAt) // ParseOutcome has checked it
	return &SignedOutcome{s.Signer, s.Subject, s.Domain, string(s.Result), s.EvidenceHash, s.ID, at}, nil
}
