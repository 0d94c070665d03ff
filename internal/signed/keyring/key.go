// Package keyring holds an issuer's public keys and the rules of their life.
//
// A key is a pair: an ES256 key for receipts and anchors, and an Ed25519 key
// for checkpoints. One key is active at a time. A retired key vouches only for
// the tree as it stood at retirement. A revoked key vouches for nothing.
package keyring

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"errors"
	"fmt"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
)

// Public is the public half of a key.
type Public struct {
	ID         string
	Issuer     *ecdsa.PublicKey
	Checkpoint ed25519.PublicKey
}

// NewPublic names a pair of keys. The id is the first half of the ES256 key's
// RFC 7638 thumbprint, in hex so that it is safe in paths and arguments.
func NewPublic(issuer *ecdsa.PublicKey, checkpoint ed25519.PublicKey) (Public, error) {
	if issuer.Curve != elliptic.P256() {
		return Public{}, errors.New("the issuer key is not a P-256 key")
	}
	id, err := jws.KeyID(issuer)
	return Public{id, issuer, checkpoint}, err
}

// VerifierKey returns the checkpoint key as c2sp.org/signed-note spells it,
// which is what a witness is configured with.
func (p Public) VerifierKey(origin string) (string, error) {
	return note.NewEd25519VerifierKey(origin, p.Checkpoint)
}

// NoteVerifier returns the checkpoint key of the log called origin.
func (p Public) NoteVerifier(origin string) (note.Verifier, error) {
	key, err := p.VerifierKey(origin)
	if err != nil {
		return nil, err
	}
	return note.NewVerifier(key)
}

type publicJSON struct {
	ID         string          `json:"kid"`
	Issuer     jose.JSONWebKey `json:"issuer_key"`
	Checkpoint jose.JSONWebKey `json:"checkpoint_key"`
}

// MarshalJSON writes the key as it appears in a key event.
func (p Public) MarshalJSON() ([]byte, error) {
	return canon.Marshal(publicJSON{p.ID, jose.JSONWebKey{Key: p.Issuer}, jose.JSONWebKey{Key: p.Checkpoint}})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Public) UnmarshalJSON(data []byte) error {
	var v publicJSON
	err := canon.Unmarshal(data, &v)
	if err == nil {
		*p, err = v.public()
	}
	return err
}

// public checks the types of both keys, and that the id is really theirs.
func (v publicJSON) public() (Public, error) {
	issuer, ok1 := v.Issuer.Key.(*ecdsa.PublicKey)
	checkpoint, ok2 := v.Checkpoint.Key.(ed25519.PublicKey)
	if !ok1 || !ok2 {
		return Public{}, errors.New("want a public P-256 key with its public Ed25519 checkpoint key")
	}
	p, err := NewPublic(issuer, checkpoint)
	if err == nil && p.ID != v.ID {
		err = fmt.Errorf("its kid does not match its key, which is %s", p.ID)
	}
	return p, err
}
