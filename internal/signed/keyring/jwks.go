package keyring

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxJWKSSize admits about a thousand rotations.
const MaxJWKSSize = 1 << 20

// checkpointSuffix turns a key's id into the kid of its checkpoint half.
const checkpointSuffix = "-checkpoint"

// A jwk is one half of a key, with its history in members of our own.
type jwk struct {
	Type        string `json:"kty"`
	Curve       string `json:"crv"`
	X           string `json:"x"`
	Y           string `json:"y,omitempty"`
	ID          string `json:"kid"`
	Algorithm   string `json:"alg"`
	Use         string `json:"use"`
	VerifierKey string `json:"verifier_key,omitempty"`
	History
}

// JWKS returns the ring as an RFC 7517 key set, for the log called origin.
func (r *Ring) JWKS(origin string) ([]byte, error) {
	encode := base64.RawURLEncoding.EncodeToString
	var keys []jwk
	for _, k := range r.Keys {
		point, err := k.Issuer.Bytes() // 0x04, then x and y at full width
		if err != nil {
			return nil, err
		}
		vkey, err := k.VerifierKey(origin)
		if err != nil {
			return nil, err
		}
		keys = append(keys,
			jwk{"EC", "P-256", encode(point[1:33]), encode(point[33:]), k.ID, "ES256", "sig", "", k.History},
			jwk{"OKP", "Ed25519", encode(k.Checkpoint), "", k.ID + checkpointSuffix, "EdDSA", "sig", vkey, k.History})
	}
	return canon.Format(map[string]any{"keys": keys})
}

// ParseJWKS reads a key set that [Ring.JWKS] wrote, at any time in the ring's life.
func ParseJWKS(data []byte) (*Ring, error) {
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := canon.Extract(data, &set); err != nil {
		return nil, err
	}
	members := make([]jwk, len(set.Keys))
	material := map[string]jose.JSONWebKey{}
	for i, raw := range set.Keys {
		var key jose.JSONWebKey
		if err := errors.Join(canon.Extract(raw, &members[i]), key.UnmarshalJSON(raw)); err != nil {
			return nil, fmt.Errorf("$.keys[%d]: %s", i, text.Visible(err.Error()))
		}
		if _, twice := material[key.KeyID]; twice {
			return nil, fmt.Errorf("$.keys[%d]: kid %s is listed twice", i, text.Quote(key.KeyID))
		}
		material[key.KeyID] = key
	}
	r := new(Ring)
	for i, m := range members {
		if m.Type != "EC" {
			continue
		}
		p, err := publicJSON{m.ID, material[m.ID], material[m.ID+checkpointSuffix]}.public()
		if err == nil {
			err = m.check()
		}
		if err != nil {
			return nil, fmt.Errorf("$.keys[%d]: %w", i, err)
		}
		r.Keys = append(r.Keys, &Key{p, m.History})
	}
	if len(r.Keys) == 0 {
		return nil, errors.New("$.keys: no ES256 key is listed")
	}
	return r, nil
}

func (h History) check() error {
	if !slices.Contains([]Status{Active, Retired, Revoked}, h.Status) {
		return fmt.Errorf("status is %s; want active, retired or revoked", text.Quote(string(h.Status)))
	}
	if h.Status == Retired && h.FinalTree == nil {
		return errors.New("a retired key needs its final_tree")
	}
	return nil
}
