package receipt

import (
	"crypto/sha256"
	"errors"

	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// A LogHead is the last leaf of an epoch. It commits to the receipts that each subject's passport
// must carry at that checkpoint; package required says how. As a leaf, it is covered by whatever
// covers the checkpoint: anchors, witnesses and the terms of keys.
type LogHead struct {
	Header
	// Log is the log up to this receipt, which is its next leaf.
	Log merkle.Head `json:"log"`
	// Entries is the head of the tree over every subject's entry.
	Entries merkle.Head `json:"entries"`
	// KeyEvents is the head of the tree over the ids of the key events before this receipt, in the log's
	// order. Without it, the revocation of a key could be taken out of a passport.
	KeyEvents merkle.Head `json:"key_events"`
}

// KeyEventsHead returns the [LogHead.KeyEvents] of a log that has some key events. Each leaf is an id, of
// 32 bytes.
func KeyEventsHead(events []*Receipt) merkle.Head {
	var ids []idLeaf
	for _, event := range events {
		ids = append(ids, sha256.Sum256(event.Envelope.Payload))
	}
	return merkle.ListOf(ids).Head()
}

type idLeaf [sha256.Size]byte

func (id idLeaf) Bytes() []byte {
	return id[:]
}

func (h *LogHead) check() error {
	if h.Previous != "" {
		return errors.New("$.previous: a head has none")
	}
	return nil
}

// An Upgrade is the key event by which a log that began in format 1 starts to require heads. A log
// that began in format 2 says the same in its [Creation].
type Upgrade struct {
	Header
	// HeadsFrom is the size from which every checkpoint must end in a head.
	HeadsFrom int64 `json:"heads_from"`
}

// Introduces returns nil, since an upgrade brings in no key.
func (u *Upgrade) Introduces() *keyring.Public {
	return nil
}

// Apply requires heads.
func (u *Upgrade) Apply(ring *keyring.Ring) error {
	ring.RequireHeads(u.HeadsFrom)
	return nil
}

func (u *Upgrade) check() error {
	if u.HeadsFrom < 1 {
		return errors.New("$.heads_from: want a size of at least 1")
	}
	return nil
}
