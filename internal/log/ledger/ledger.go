// Package ledger checks a whole log and answers questions about it.
//
// There is one set of rules, in [Load], whether the log comes from a clone or
// from a website, and whether the caller is about to build, sign or audit.
package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Ledger is a log and what follows from it.
type Ledger struct {
	Issuer string
	Sample bool
	Keys   *keyring.Ring
	// Tree has the sealed leaves and, after them, the leaves that sealing now
	// would add. So every entry has an index, and one rule covers both.
	Tree   merkle.Tree
	Epochs []*Epoch
	// Entries is in the order of Tree, less the receipts of withdrawn subjects
	// and those that are folded into another; see [Unfolded].
	Entries []*Entry
	// Leftovers are receipts of withdrawn subjects whose files still exist,
	// after a crash or a race. They count for nothing and await removal.
	Leftovers []*Entry

	chains     map[string][]*Entry // by subject; key events are under ""
	annulments map[string][]*Entry
	snapshots  map[string][]*Snapshot
	source     Source
}

// An Entry is a receipt and its place in the log.
type Entry struct {
	*receipt.Receipt
	Name   string // where it was read from
	Index  int64
	Sealed bool
	Anchor *Anchor // nil unless it has one of its own
	run
}

// An Epoch is one act of sealing: some leaves, and a checkpoint over all so far.
type Epoch struct {
	*merkle.Checkpoint
	Number int // from 1
	Name   string
	Start  int64 // the index of its first leaf
	Key    *keyring.Key
	Anchor *Anchor
}

// An Anchor is a Sigstore bundle and what it proves.
type Anchor struct {
	Bundle []byte
	Facts  *anchor.Facts // nil if the trusted root does not list its log
}

// Origin returns the name of the log.
func (l *Ledger) Origin() string { return merkle.Origin(l.Issuer) }

// Latest returns the newest epoch, or nil before the first seal.
func (l *Ledger) Latest() *Epoch {
	if len(l.Epochs) == 0 {
		return nil
	}
	return l.Epochs[len(l.Epochs)-1]
}

// Checkpoint returns the newest signed checkpoint, or none before the first seal.
func (l *Ledger) Checkpoint() canon.Optional {
	if latest := l.Latest(); latest != nil {
		return canon.Optional(latest.Note)
	}
	return ""
}

// SealedSize returns the size of the newest checkpoint.
func (l *Ledger) SealedSize() int64 {
	if latest := l.Latest(); latest != nil {
		return latest.Size
	}
	return 0
}

// Unsealed returns how many receipts await a seal.
func (l *Ledger) Unsealed() int64 { return l.Tree.Size() - l.SealedSize() }

// EpochsSince returns the epoch that sealed an entry and all after it.
func (l *Ledger) EpochsSince(e *Entry) []*Epoch {
	i, _ := slices.BinarySearchFunc(l.Epochs, e.Index+1, func(ep *Epoch, size int64) int { return cmp.Compare(ep.Size, size) })
	return l.Epochs[i:]
}

// DatingEpoch returns the earliest anchored epoch that includes an entry, or nil.
func (l *Ledger) DatingEpoch(e *Entry) *Epoch { return firstAnchored(l.EpochsSince(e)) }

func firstAnchored(epochs []*Epoch) *Epoch {
	for _, ep := range epochs {
		if ep.Anchor != nil {
			return ep
		}
	}
	return nil
}

// DatedBy returns the anchor that dates an entry: its own, else that of its
// [Ledger.DatingEpoch], else nil.
func (l *Ledger) DatedBy(e *Entry) *Anchor {
	if e.Anchor != nil {
		return e.Anchor
	}
	if ep := l.DatingEpoch(e); ep != nil {
		return ep.Anchor
	}
	return nil
}

// Seal adds an epoch that has just been signed and stored.
func (l *Ledger) Seal(c *merkle.Checkpoint, name string) {
	l.Epochs = append(l.Epochs, &Epoch{Checkpoint: c, Number: len(l.Epochs) + 1, Name: name, Start: l.SealedSize(), Key: l.Keys.Signer(c)})
	for _, e := range l.Entries {
		e.Sealed = e.Index < c.Size
	}
}

// Subjects returns the slugs that have receipts, sorted.
func (l *Ledger) Subjects() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.chains)), func(s string) bool { return s == "" })
}

// History returns a subject's entries, oldest first.
func (l *Ledger) History(slug string) []*Entry { return l.chains[slug] }

// KeyEvents returns the entries that have no subject, oldest first.
func (l *Ledger) KeyEvents() []*Entry { return l.chains[""] }

// Tombstone returns the entry that withdrew a subject, or nil.
func (l *Ledger) Tombstone(slug string) *Entry {
	if chain := l.chains[slug]; len(chain) > 0 && chain[0].Type == receipt.TypeTombstone {
		return chain[0]
	}
	return nil
}

// Withdrawn reports whether a subject has a tombstone.
func (l *Ledger) Withdrawn(slug string) bool { return l.Tombstone(slug) != nil }

// KeyRevoked reports whether the key with this id has been revoked.
func (l *Ledger) KeyRevoked(id string) bool {
	k := l.Keys.Find(id)
	return k != nil && k.Status == keyring.Revoked
}

// Objects returns the hashes that some entry relies on, sorted.
func (l *Ledger) Objects() []string {
	needed := map[string]bool{}
	for _, e := range l.Entries {
		for _, hash := range e.Body.Objects() {
			needed[hash] = true
		}
	}
	return slices.Sorted(maps.Keys(needed))
}

// Object returns the canonical bytes with this hash.
func (l *Ledger) Object(hash string) ([]byte, error) {
	name, data, err := l.source.Object(hash)
	if err != nil {
		return nil, err
	}
	// As it was stored, it is its canonical bytes with white space added.
	if compact, err := canon.Compact(data); err == nil && canon.Hash(compact) == hash {
		return compact, nil
	}
	if data, err = canon.Exact(data); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", name, ErrDamaged, err)
	}
	if got := canon.Hash(data); got != hash {
		return nil, fmt.Errorf("%s: %w: its content hashes to %s", name, ErrDamaged, receipt.Short(got))
	}
	return data, nil
}

// Receipts strips entries of their places.
func Receipts(entries []*Entry) []*receipt.Receipt {
	out := make([]*receipt.Receipt, len(entries))
	for i, e := range entries {
		out[i] = e.Receipt
	}
	return out
}

// KeysAfter returns the keys as they stood after the first few of a verified
// ledger's [Ledger.KeyEvents].
func KeysAfter(events []*Entry) *keyring.Ring {
	ring := new(keyring.Ring)
	for _, e := range events {
		_ = e.Body.(receipt.KeyEvent).Apply(ring) // Load has applied it once already
	}
	return ring
}
