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

var (
	errKeyType    = errors.New("want a public P-256 or Ed25519 key, as a JWK or as PEM")
	errPrivateKey = errors.New("that is a private key, which stays with the agent; " +
		`give the public one, which "passport agent keygen" saves as FILE.pub`)
)

// NewKey describes a P-256 or Ed25519 public key.
func NewKey(public crypto.PublicKey) (Key, error) {
	if !isSupported(public) {
		return Key{}, errKeyType
	}
	id, err := jws.KeyID(public)
	if err != nil {
		return Key{}, err
	}
	data, err := jose.JSONWebKey{Key: public, KeyID: id}.MarshalJSON()
	if err != nil {
		return Key{}, err
	}
	var key Key
	if err := canon.Unmarshal(data, &key); err != nil {
		return Key{}, err
	}
	return key, nil
}

func isSupported(public crypto.PublicKey) bool {
	switch public := public.(type) {
	case ed25519.PublicKey:
		return true
	case *ecdsa.PublicKey:
		return public.Curve == elliptic.P256()
	}
	return false
}

// ParseKey reads a public key's file, which holds a JWK or PEM. Its errors repeat nothing of the input.
func ParseKey(data []byte) (Key, error) {
	if bytes.Contains(data, []byte("PRIVATE KEY")) {
		return Key{}, errPrivateKey
	}
	var jwk jose.JSONWebKey
	if err := jwk.UnmarshalJSON(data); err == nil && !jwk.IsPublic() {
		return Key{}, errPrivateKey
	}

	block, _ := pem.Decode(data)
	if block == nil {
		return NewKey(jwk.Key)
	}
	public, err := x509.ParsePKIXPublicKey(block.Bytes)
	if err != nil {
		return Key{}, errKeyType
	}
	return NewKey(public)
}

// Public returns the key itself, or nil if the members do not make a key.
func (k Key) Public() crypto.PublicKey {
	data, err := canon.Marshal(k)
	if err != nil {
		return nil
	}
	var jwk jose.JSONWebKey
	if err := jwk.UnmarshalJSON(data); err != nil {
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
	if err != nil {
		return err
	}
	if k != want {
		return fmt.Errorf("its kid must be %q, and its coordinates plain base64url", want.ID)
	}
	return nil
}
