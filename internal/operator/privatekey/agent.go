package privatekey

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/model/agent"
)

// An AgentKey signs an agent's outcomes and tokens.
type AgentKey struct {
	agent.Key
	private crypto.Signer
}

// GenerateAgentKey makes a key for [jws.ES256] or [jws.EdDSA].
func GenerateAgentKey(algorithm string) (k *AgentKey, err error) {
	var private crypto.Signer
	switch algorithm {
	case jws.ES256:
		private, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case jws.EdDSA:
		_, private, err = ed25519.GenerateKey(rand.Reader)
	default:
		err = fmt.Errorf("want %s or %s", jws.EdDSA, jws.ES256)
	}
	if err != nil {
		return nil, err
	}
	return newAgentKey(private)
}

func newAgentKey(private crypto.Signer) (*AgentKey, error) {
	public, err := agent.NewKey(private.Public())
	return &AgentKey{public, private}, err
}

// Encode returns the key as one PKCS #8 PEM block under a comment.
func (k *AgentKey) Encode() ([]byte, error) {
	return encode(fmt.Sprintf("# passport agent key %s. Keep it secret.\n", k.ID), k.private)
}

// ParseAgentKey reads a P-256 or Ed25519 key in PKCS #8 PEM. Its errors repeat
// nothing of the input.
func ParseAgentKey(data []byte) (*AgentKey, error) {
	key, rest := decode(data)
	private, ok := key.(crypto.Signer)
	if ok && bytes.Contains(rest, []byte(pemType)) {
		return nil, errors.New("it holds several keys, as a registry's signing key does; an agent has a key of its own")
	} else if ok {
		if k, err := newAgentKey(private); err == nil {
			return k, nil
		}
	}
	return nil, errors.New(`not an agent's private key: want P-256 or Ed25519 in PKCS #8 PEM, as "passport agent keygen" makes and "openssl pkey" converts to`)
}

// Sign returns a compact JWS over the canonical form of v.
func (k *AgentKey) Sign(use jws.Use, v any) (string, error) {
	payload, err := canon.Marshal(v)
	if err != nil {
		return "", err
	}
	return signCompact(k.Algorithm(), k.ID, k.private, use, payload)
}
