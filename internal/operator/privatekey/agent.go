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

var (
	errNotAgentKey = errors.New(`not an agent's private key: want P-256 or Ed25519 in PKCS #8 PEM, ` +
		`as "passport agent keygen" makes and "openssl pkey" converts to`)
	errSeveralKeys = errors.New("it holds several keys, as a registry's signing key does; an agent has a key of its own")
)

// GenerateAgentKey makes a key for [jws.ES256] or [jws.EdDSA].
func GenerateAgentKey(algorithm string) (*AgentKey, error) {
	var private crypto.Signer
	var err error
	switch algorithm {
	case jws.ES256:
		private, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case jws.EdDSA:
		_, private, err = ed25519.GenerateKey(rand.Reader)
	default:
		return nil, fmt.Errorf("want %s or %s", jws.EdDSA, jws.ES256)
	}
	if err != nil {
		return nil, err
	}
	return newAgentKey(private)
}

func newAgentKey(private crypto.Signer) (*AgentKey, error) {
	public, err := agent.NewKey(private.Public())
	if err != nil {
		return nil, err
	}
	return &AgentKey{Key: public, private: private}, nil
}

// Encode returns the text of the key's file.
func (k *AgentKey) Encode() ([]byte, error) {
	comment := fmt.Sprintf("# passport agent key %s. Keep it secret.\n", k.ID)
	return encodePEM(comment, k.private)
}

// ParseAgentKey reads one P-256 or Ed25519 key in PKCS #8 PEM.
func ParseAgentKey(data []byte) (*AgentKey, error) {
	decoded, rest := decodePEM(data)
	private, ok := decoded.(crypto.Signer)
	if !ok {
		return nil, errNotAgentKey
	}
	if bytes.Contains(rest, []byte(pemType)) {
		return nil, errSeveralKeys
	}
	key, err := newAgentKey(private)
	if err != nil {
		return nil, errNotAgentKey
	}
	return key, nil
}

// Sign returns a compact JWS over the canonical form of a value.
func (k *AgentKey) Sign(use jws.Use, value any) (string, error) {
	payload, err := canon.Marshal(value)
	if err != nil {
		return "", err
	}
	return signCompact(k.Algorithm(), k.ID, k.private, use, payload)
}
