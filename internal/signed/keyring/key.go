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
	Issuer     *ecdsa.PublicKey  // checks receipts, snapshots and anchors
	Checkpoint ed25519.PublicKey // checks checkpoints
}

// NewPublic names a pair of keys. The id is the first half of the ES256 key's
// RFC 7638 thumbprint, in hex so that it is safe in paths and arguments.
func NewPublic(issuer *ecdsa.PublicKey, checkpoint ed25519.PublicKey) (Public, error) {
	if issuer.Curve != elliptic.P256() {
		return Public{}, errors.New("the issuer key is not a P-256 key")
	}
	id, err := jws.KeyID(issuer)
	if err != nil {
		return Public{}, err
	}
	return Public{ID: id, Issuer: issuer, Checkpoint: checkpoint}, nil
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

// publicJSON is a key as it appears in a key event.
type publicJSON struct {
	ID         string          `json:"kid"`
	Issuer     jose.JSONWebKey `json:"issuer_key"`
	Checkpoint jose.JSONWebKey `json:"checkpoint_key"`
}

// MarshalJSON writes the key as it appears in a key event.
func (p Public) MarshalJSON() ([]byte, error) {
	return canon.Marshal(publicJSON{
		ID:         p.ID,
		Issuer:     jose.JSONWebKey{Key: p.Issuer},
		Checkpoint: jose.JSONWebKey{Key: p.Checkpoint},
	})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Public) UnmarshalJSON(data []byte) error {
	var written publicJSON
	if err := canon.Unmarshal(data, &written); err != nil {
		return err
	}
	public, err := written.public()
	if err != nil {
		return err
	}
	*p = public
	return nil
}

// public checks the types of both keys, and that the id is really theirs.
func (j publicJSON) public() (Public, error) {
	issuer, isECDSA := j.Issuer.Key.(*ecdsa.PublicKey)
	checkpoint, isEd25519 := j.Checkpoint.Key.(ed25519.PublicKey)
	if !isECDSA || !isEd25519 {
		return Public{}, errors.New("want a public P-256 key with its public Ed25519 checkpoint key")
	}
	public, err := NewPublic(issuer, checkpoint)
	if err != nil {
		return Public{}, err
	}
	if public.ID != j.ID {
		return Public{}, fmt.Errorf("its kid does not match its key, which is %s", public.ID)
	}
	return public, nil
}
