// Package ledger checks a whole log and answers questions about it.
//
// A log is a set of signed receipts and a sequence of epochs. Each epoch adds some receipts to a
// Merkle tree as leaves, and signs a checkpoint over all the leaves so far. A receipt that is in an
// epoch is sealed. The log is valid if:
//
//   - each checkpoint is the head of all the leaves so far;
//   - each receipt and checkpoint is signed by the key that was active at its place;
//   - each leaf has its receipt, or a later tombstone of the same subject, after which that subject
//     has no leaf;
//   - each receipt's previous, except a tombstone's, is an earlier receipt of the same subject;
//   - each object that a receipt names is there, and each anchor verifies;
//   - each outcome has its signer's signature, and what it copies is in some registration;
//   - each annulment is of an outcome whose key was revoked or whose signer was withdrawn;
//   - each subject's snapshots are numbered from 1, follow from the log, and are signed by the key
//     of their epoch.
//
// [Load] applies these rules. They are the same whether the [Source] is a clone or a website, and
// whether the caller is about to build, sign or audit.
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

// noSubject is the subject of a key event.
const noSubject = ""

// A Ledger is a log and what follows from it.
type Ledger struct {
	Issuer string
	Sample bool
	Keys   *keyring.Ring
	// Tree has the sealed leaves and, after them, the leaves that the next seal would add. So every
	// entry has an index, and the same rules cover sealed and unsealed receipts.
	Tree   merkle.Tree
	Epochs []*Epoch
	// Entries is in the order of Tree. It leaves out the receipts of withdrawn subjects, and those
	// that are folded into another entry; see [Unfolded].
	Entries []*Entry
	// Leftovers are receipts of withdrawn subjects whose files still exist, after a crash or a
	// race. They count for nothing and await removal.
	Leftovers []*Entry

	// These three maps are by subject, and each list is oldest first.
	histories  map[string][]*Entry
	annulments map[string][]*Entry
	snapshots  map[string][]*Snapshot

	source Source
}

// An Entry is a receipt and its place in the log.
type Entry struct {
	*receipt.Receipt
	Name   string // the file that it was read from
	Index  int64
	Sealed bool
	Anchor *Anchor // nil unless the receipt has an anchor of its own
	run
}

func byIndex(a, b *Entry) int { return cmp.Compare(a.Index, b.Index) }

// Receipts returns the receipt of each entry.
func Receipts(entries []*Entry) []*receipt.Receipt {
	receipts := make([]*receipt.Receipt, len(entries))
	for i, entry := range entries {
		receipts[i] = entry.Receipt
	}
	return receipts
}

// An Anchor is a Sigstore bundle and what it proves.
type Anchor struct {
	Bundle []byte
	Facts  *anchor.Facts // nil if the trusted root does not list the bundle's log
}

// Origin returns the name of the log.
func (l *Ledger) Origin() string { return merkle.Origin(l.Issuer) }

// leafAt returns the leaf with an index.
func (l *Ledger) leafAt(index int64) merkle.Leaf { return l.Tree.Leaves(index, index+1)[0] }

// Subjects returns the slugs that have receipts, sorted.
func (l *Ledger) Subjects() []string {
	slugs := slices.Sorted(maps.Keys(l.histories))
	return slices.DeleteFunc(slugs, func(slug string) bool { return slug == noSubject })
}

// History returns a subject's entries, oldest first.
func (l *Ledger) History(slug string) []*Entry { return l.histories[slug] }

// OwnHistory is [Ledger.History] without the outcomes, which other agents reported.
func (l *Ledger) OwnHistory(slug string) []*Entry {
	history := slices.Clone(l.History(slug))
	return slices.DeleteFunc(history, func(entry *Entry) bool { return entry.Type == receipt.TypeOutcome })
}

// Tombstone returns the entry that withdrew a subject, or nil.
func (l *Ledger) Tombstone(slug string) *Entry {
	// A withdrawn subject's history holds nothing but tombstones.
	history := l.histories[slug]
	if len(history) == 0 || history[0].Type != receipt.TypeTombstone {
		return nil
	}
	return history[0]
}

// Withdrawn reports whether a subject has a tombstone.
func (l *Ledger) Withdrawn(slug string) bool { return l.Tombstone(slug) != nil }

// KeyEvents returns the entries that create, retire and revoke the registry's keys, oldest first.
func (l *Ledger) KeyEvents() []*Entry { return l.histories[noSubject] }

// KeyRevoked reports whether the registry's key with this id has been revoked.
func (l *Ledger) KeyRevoked(id string) bool {
	key := l.Keys.Find(id)
	return key != nil && key.Status == keyring.Revoked
}

// KeysAfter returns the keys as they stood after some events, which must be the first few of a
// verified ledger's [Ledger.KeyEvents].
func KeysAfter(events []*Entry) *keyring.Ring {
	ring := new(keyring.Ring)
	for _, entry := range events {
		// This cannot fail, since Load has applied the same events in the same order.
		_ = entry.Body.(receipt.KeyEvent).Apply(ring)
	}
	return ring
}

// Objects returns the hashes of the objects that entries rely on, sorted.
func (l *Ledger) Objects() []string {
	needed := map[string]bool{}
	for _, entry := range l.Entries {
		for _, hash := range entry.Body.Objects() {
			needed[hash] = true
		}
	}
	return slices.Sorted(maps.Keys(needed))
}

// Object returns the canonical bytes of the object with this hash.
func (l *Ledger) Object(hash string) ([]byte, error) {
	name, stored, err := l.source.Object(hash)
	if err != nil {
		return nil, err
	}

	// An object is stored as its canonical bytes with white space added, so this is usually enough.
	compact, err := canon.Compact(stored)
	if err == nil && canon.Hash(compact) == hash {
		return compact, nil
	}

	canonical, err := canon.Exact(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", name, ErrDamaged, err)
	}
	got := canon.Hash(canonical)
	if got != hash {
		return nil, fmt.Errorf("%s: %w: its content hashes to %s", name, ErrDamaged, receipt.Short(got))
	}
	return canonical, nil
}

// Anchors returns how many anchors there are, and a description of each that could not be checked
// because the trusted root does not list its log.
func (l *Ledger) Anchors() (total int, unchecked []string) {
	count := func(a *Anchor, name string) {
		if a == nil {
			return
		}
		total++
		if a.Facts == nil {
			unchecked = append(unchecked, fmt.Sprintf("%s: %v", name, anchor.ErrUnknownLog))
		}
	}
	for _, entry := range l.Entries {
		count(entry.Anchor, entry.Name)
	}
	for _, epoch := range l.Epochs {
		count(epoch.Anchor, epoch.Name)
	}
	return total, unchecked
}
