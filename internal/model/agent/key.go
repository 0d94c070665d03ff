package agent

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
)

// MaxKeySize bounds a file that holds one key.
const MaxKeySize = 16 << 10

// A Key is an agent's public key, as a JWK. Its id is made as an issuer's is: the
// first half of its RFC 7638 thumbprint, in hex.
type Key struct {
	ID    string `json:"kid" toml:"kid"`
	Type  string `json:"kty" toml:"kty"`
	Curve string `json:"crv" toml:"crv"`
	X     string `json:"x" toml:"x"`
	Y     string `json:"y,omitempty" toml:"y,omitempty"`
}

var errKeyType = errors.New("want a public P-256 or Ed25519 key, as a JWK or as PEM")

// NewKey describes a P-256 or Ed25519 public key.
func NewKey(public crypto.PublicKey) (k Key, err error) {
	ec, isEC := public.(*ecdsa.PublicKey)
	if _, isEd := public.(ed25519.PublicKey); !isEd && (!isEC || ec.Curve != elliptic.P256()) {
		return k, errKeyType
	}
	id, err := jws.KeyID(public)
	if err != nil {
		return k, err
	}
	data, err := jose.JSONWebKey{Key: public, KeyID: id}.MarshalJSON()
	if err != nil {
		return k, err
	}
	return k, canon.Unmarshal(data, &k)
}

// ParseKey reads a public key's file. Its errors repeat nothing of the input.
func ParseKey(data []byte) (Key, error) {
	var jwk jose.JSONWebKey
	block, _ := pem.Decode(data)
	switch {
	case bytes.Contains(data, []byte("PRIVATE KEY")), jwk.UnmarshalJSON(data) == nil && !jwk.IsPublic():
		return Key{}, errors.New(`that is a private key, which stays with the agent; give the public one, which "passport agent keygen" saves as FILE.pub`)
	case block != nil:
		jwk.Key, _ = x509.ParsePKIXPublicKey(block.Bytes) // nil if it is none
	}
	return NewKey(jwk.Key)
}

// Public returns the key itself, or nil if the JWK is not one.
func (k Key) Public() crypto.PublicKey {
	var jwk jose.JSONWebKey
	if data, err := canon.Marshal(k); err != nil || jwk.UnmarshalJSON(data) != nil {
		return nil
	}
	return jwk.Key
}

// Algorithm returns the JWS algorithm that the key signs with.
func (k Key) Algorithm() string {
	if k.Type == "EC" {
		return jws.ES256
	}
	return jws.EdDSA
}

// Check refuses a key that [NewKey] would not have written.
func (k Key) Check() error {
	want, err := NewKey(k.Public())
	if err == nil && want != k {
		err = fmt.Errorf("its kid must be %q, and its coordinates plain base64url", want.ID)
	}
	return err
}
