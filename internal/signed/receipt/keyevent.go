package receipt

import (
	"errors"

	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// A KeyEvent is a receipt that changes the issuer's keys. Applied in the order
// of the log, they give the published key set.
type KeyEvent interface {
	Payload
	// Introduces returns the key that the event brings in, or nil.
	Introduces() *keyring.Public
	// Apply changes the ring, if the event can follow from it.
	Apply(*keyring.Ring) error
}

// SelfSigned reports whether a type of receipt is signed by the key that it
// introduces. Nothing earlier vouches for such a key: readers must pin it.
func (t Type) SelfSigned() bool {
	return t == TypeCreation || t == TypeRecovery
}

// A Creation is a log's first receipt. It fixes the issuer and the first key.
type Creation struct {
	Header
	Key keyring.Public `json:"key"`
	// Sample marks the registry that ships with the source, and that "passport
	// init" may therefore replace. It is signed so that no edit can set it.
	Sample bool `json:"sample,omitzero"`
	// HeadsFrom is 1 in version 2, where every checkpoint must end in a head. Version 1 lacks it.
	HeadsFrom int64 `json:"heads_from,omitzero"`
}

// Introduces returns the first key.
func (c *Creation) Introduces() *keyring.Public {
	return &c.Key
}

// Apply starts a ring.
func (c *Creation) Apply(ring *keyring.Ring) error {
	if len(ring.Keys) > 0 {
		return errors.New("the registry was already created")
	}
	ring.RequireHeads(c.HeadsFrom)
	return ring.Add(c.Key, c.ObservedAt)
}

func (c *Creation) check() error {
	if c.HeadsFrom != int64(c.Version-1) {
		return errors.New("$.heads_from: it is absent from version 1, and is 1 in version 2")
	}
	return checkKey(c.Key)
}

// A Succession retires the active key. The old key signs a rotation; the new
// key signs a recovery, because the old one is lost.
type Succession struct {
	Header
	Key     keyring.Public `json:"key"`
	Retires string         `json:"retires"`
	// FinalTree is the log up to this receipt, which is its next leaf. The old
	// key vouches for nothing outside it, whatever time is claimed.
	FinalTree merkle.Head `json:"final_tree"`
}

// Introduces returns the successor.
func (s *Succession) Introduces() *keyring.Public {
	return &s.Key
}

// Apply retires the old key and adds the new.
func (s *Succession) Apply(ring *keyring.Ring) error {
	lost := s.Type == TypeRecovery
	if err := ring.Retire(s.Retires, s.FinalTree, lost, s.ObservedAt); err != nil {
		return err
	}
	return ring.Add(s.Key, s.ObservedAt)
}

func (s *Succession) check() error {
	return checkKey(s.Key)
}

func checkKey(k keyring.Public) error {
	if k.Issuer == nil {
		return errors.New("$.key: missing")
	}
	return nil
}

// A KeyRevocation says that a retired key may be in other hands.
type KeyRevocation struct {
	Header
	Revokes string `json:"revokes"`
	Reason  string `json:"reason,omitempty"`
}

// Introduces returns nil, since a revocation brings in no key.
func (k *KeyRevocation) Introduces() *keyring.Public {
	return nil
}

// Apply revokes the key.
func (k *KeyRevocation) Apply(ring *keyring.Ring) error {
	return ring.Revoke(k.Revokes, k.ObservedAt)
}

func (k *KeyRevocation) check() error {
	return nil
}
