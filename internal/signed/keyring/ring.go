package keyring

import (
	"fmt"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
)

// A Status is a stage in a key's life.
type Status string

// A key goes through these statuses in order, and may stop at any of them.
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
	// HeadsFrom is the size from which every checkpoint must end in a head, or 0 if none must.
	HeadsFrom int64
}

// RequireHeads sets HeadsFrom, unless heads are required from an earlier size already. A size of 0
// changes nothing.
func (r *Ring) RequireHeads(from int64) {
	if from > 0 && !r.RequiresHead(from) {
		r.HeadsFrom = from
	}
}

// RequiresHead reports whether a checkpoint of some size must end in a head.
func (r *Ring) RequiresHead(size int64) bool {
	return r.HeadsFrom > 0 && size >= r.HeadsFrom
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
	for _, key := range r.Keys {
		if match(key) {
			return key
		}
	}
	return nil
}

// Clone returns a ring whose history can change without changing r's.
func (r *Ring) Clone() *Ring {
	clone := &Ring{HeadsFrom: r.HeadsFrom}
	for _, key := range r.Keys {
		copied := *key
		clone.Keys = append(clone.Keys, &copied)
	}
	return clone
}

// Add makes a new key the active one, at a claimed time. It refuses a key that was used before,
// which would otherwise escape its retirement or revocation.
func (r *Ring) Add(public Public, at string) error {
	if r.Find(public.ID) != nil {
		return fmt.Errorf("key %s has been used before", public.ID)
	}
	r.Keys = append(r.Keys, &Key{Public: public, History: History{Status: Active, CreatedAt: at}})
	return nil
}

// Retire ends the active key's term. It fails for any other key, which is how the first succession
// wins.
func (r *Ring) Retire(id string, final merkle.Head, lost bool, at string) error {
	key := r.Find(id)
	if key == nil || key.Status != Active {
		return fmt.Errorf("key %s is not the active key, so it cannot retire", text.Quote(id))
	}
	key.Status = Retired
	key.RetiredAt = at
	key.FinalTree = &final
	key.Lost = lost
	return nil
}

// Revoke withdraws all trust from a retired key. Revoking a key again changes nothing.
func (r *Ring) Revoke(id, at string) error {
	key := r.Find(id)
	if key == nil || key.Status == Active {
		return fmt.Errorf("key %s is not a retired key, so it cannot be revoked", text.Quote(id))
	}
	if key.Status == Retired {
		key.Status = Revoked
		key.RevokedAt = at
	}
	return nil
}
