package keyring

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
)

// A Status is a stage in a key's life.
type Status string

// A key goes through these in order, and may stop at any.
const (
	Active  Status = "active"
	Retired Status = "retired"
	Revoked Status = "revoked"
)

// A Key is a public key and its history. Times are the issuer's claims.
type Key struct {
	Public
	History
}

// History is what has happened to a key.
type History struct {
	Status    Status `json:"status"`
	CreatedAt string `json:"created_at,omitempty"`
	RetiredAt string `json:"retired_at,omitempty"`
	RevokedAt string `json:"revoked_at,omitempty"`
	// FinalTree is the log as it stood when the key retired.
	FinalTree *merkle.Head `json:"final_tree,omitzero"`
	// Lost is set if the key did not sign its successor.
	Lost bool `json:"lost,omitzero"`
}

// A Ring is an issuer's keys, oldest first. The zero value is empty.
type Ring struct {
	Keys []*Key
}

// Find returns the key with this id, or nil.
func (r *Ring) Find(id string) *Key {
	return r.find(func(k *Key) bool { return k.ID == id })
}

// Active returns the key that signs now, or nil.
func (r *Ring) Active() *Key {
	return r.find(func(k *Key) bool { return k.Status == Active })
}

// Signer returns the key, of any status, that signed a checkpoint, or nil.
func (r *Ring) Signer(c *merkle.Checkpoint) *Key {
	return r.find(func(k *Key) bool {
		verifier, err := k.NoteVerifier(c.Origin)
		return err == nil && c.SignedBy(verifier)
	})
}

func (r *Ring) find(match func(*Key) bool) *Key {
	if i := slices.IndexFunc(r.Keys, match); i >= 0 {
		return r.Keys[i]
	}
	return nil
}

// Clone returns a ring whose history can change without changing r's.
func (r *Ring) Clone() *Ring {
	clone := new(Ring)
	for _, k := range r.Keys {
		clone.Keys = append(clone.Keys, new(*k))
	}
	return clone
}

// Add makes a new key the active one. A key never gets a second life.
func (r *Ring) Add(p Public, at string) error {
	if r.Find(p.ID) != nil {
		return fmt.Errorf("key %s has been used before", p.ID)
	}
	r.Keys = append(r.Keys, &Key{p, History{Status: Active, CreatedAt: at}})
	return nil
}

// Retire ends the active key's term. It fails for any other key, which is how
// the first succession wins.
func (r *Ring) Retire(id string, final merkle.Head, lost bool, at string) error {
	k := r.Find(id)
	if k == nil || k.Status != Active {
		return fmt.Errorf("key %s is not the active key, so it cannot retire", text.Quote(id))
	}
	k.Status, k.RetiredAt, k.FinalTree, k.Lost = Retired, at, &final, lost
	return nil
}

// Revoke withdraws all trust from a key that is no longer active.
func (r *Ring) Revoke(id, at string) error {
	k := r.Find(id)
	if k == nil || k.Status == Active {
		return fmt.Errorf("key %s is not a retired key, so it cannot be revoked", text.Quote(id))
	}
	if k.Status != Revoked {
		k.Status, k.RevokedAt = Revoked, at
	}
	return nil
}
