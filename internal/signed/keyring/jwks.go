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

// A keySet is the content of jwks.json.
type keySet[Member any] struct {
	Keys      []Member `json:"keys"`
	HeadsFrom int64    `json:"heads_from,omitzero"`
}

// JWKS returns the ring as an RFC 7517 key set, for the log called origin.
func (r *Ring) JWKS(origin string) ([]byte, error) {
	var keys []jwk
	for _, key := range r.Keys {
		issuer, err := key.issuerJWK()
		if err != nil {
			return nil, err
		}
		checkpoint, err := key.checkpointJWK(origin)
		if err != nil {
			return nil, err
		}
		keys = append(keys, issuer, checkpoint)
	}
	return canon.Format(keySet[jwk]{Keys: keys, HeadsFrom: r.HeadsFrom})
}

// issuerJWK returns the P-256 half of a key (RFC 7518, section 6.2.1).
func (k *Key) issuerJWK() (jwk, error) {
	// The point is the byte 0x04, and then x and y with their leading zeros, as a JWK needs them.
	point, err := k.Issuer.Bytes()
	if err != nil {
		return jwk{}, err
	}
	return jwk{
		Type:      "EC",
		Curve:     "P-256",
		X:         base64.RawURLEncoding.EncodeToString(point[1:33]),
		Y:         base64.RawURLEncoding.EncodeToString(point[33:]),
		ID:        k.ID,
		Algorithm: "ES256",
		Use:       "sig",
		History:   k.History,
	}, nil
}

// checkpointJWK returns the Ed25519 half of a key (RFC 8037, section 2).
func (k *Key) checkpointJWK(origin string) (jwk, error) {
	verifierKey, err := k.VerifierKey(origin)
	if err != nil {
		return jwk{}, err
	}
	return jwk{
		Type:        "OKP",
		Curve:       "Ed25519",
		X:           base64.RawURLEncoding.EncodeToString(k.Checkpoint),
		ID:          k.ID + checkpointSuffix,
		Algorithm:   "EdDSA",
		Use:         "sig",
		VerifierKey: verifierKey,
		History:     k.History,
	}, nil
}

// ParseJWKS reads a key set that [Ring.JWKS] wrote, at any time in the ring's life.
func ParseJWKS(data []byte) (*Ring, error) {
	var set keySet[json.RawMessage]
	if err := canon.Extract(data, &set); err != nil {
		return nil, err
	}
	halves, material, err := parseHalves(set.Keys)
	if err != nil {
		return nil, err
	}
	ring := new(Ring)
	ring.RequireHeads(set.HeadsFrom)
	for i, half := range halves {
		if half.Type != "EC" {
			continue
		}
		key, err := joinHalves(half, material)
		if err != nil {
			return nil, fmt.Errorf("$.keys[%d]: %w", i, err)
		}
		ring.Keys = append(ring.Keys, key)
	}
	if len(ring.Keys) == 0 {
		return nil, errors.New("$.keys: no ES256 key is listed")
	}
	return ring, nil
}

// parseHalves returns the members of a key set in order, and their key material by kid.
func parseHalves(members []json.RawMessage) ([]jwk, map[string]jose.JSONWebKey, error) {
	halves := make([]jwk, len(members))
	material := map[string]jose.JSONWebKey{}
	for i, raw := range members {
		// Each JWK is read twice, for our members and for its key. Both faults are reported.
		var key jose.JSONWebKey
		membersErr := canon.Extract(raw, &halves[i])
		keyErr := key.UnmarshalJSON(raw)
		if err := errors.Join(membersErr, keyErr); err != nil {
			return nil, nil, fmt.Errorf("$.keys[%d]: %s", i, text.Visible(err.Error()))
		}
		if _, ok := material[key.KeyID]; ok {
			return nil, nil, fmt.Errorf("$.keys[%d]: kid %s is listed twice", i, text.Quote(key.KeyID))
		}
		material[key.KeyID] = key
	}
	return halves, material, nil
}

// joinHalves returns the key that has a P-256 half.
func joinHalves(issuer jwk, material map[string]jose.JSONWebKey) (*Key, error) {
	pair := publicJSON{ID: issuer.ID, Issuer: material[issuer.ID], Checkpoint: material[issuer.ID+checkpointSuffix]}
	public, err := pair.public()
	if err != nil {
		return nil, err
	}
	if err := issuer.check(); err != nil {
		return nil, err
	}
	return &Key{Public: public, History: issuer.History}, nil
}

// check refuses a history that a verifier could not apply the rules to.
func (h History) check() error {
	if !slices.Contains([]Status{Active, Retired, Revoked}, h.Status) {
		return fmt.Errorf("status is %s; want active, retired or revoked", text.Quote(string(h.Status)))
	}
	if h.Status == Retired && h.FinalTree == nil {
		return errors.New("a retired key needs its final_tree")
	}
	return nil
}
