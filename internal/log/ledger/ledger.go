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
//   - each round follows its base and every receipt that it lists, and its list has the signed root;
//   - from the size that a key event gives, each epoch ends in a head, whose entries follow from the
//     log;
//   - each subject's snapshots are numbered from 1, follow from the log, and are signed by the key
//     of their epoch.
//
// [Load] applies these rules. They are the same whether the [Source] is a clone or a website, and
// whether the caller is about to build or to audit. [LoadToExtend] is a quicker form for a writer.
//
// Package history answers questions about the past. Other packages ask it, and do not walk entries.
package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// noSubject is the subject of a key event, a round and a head.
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
	// Entries is in the order of Tree. It leaves out the receipts of withdrawn subjects.
	Entries []*Entry
	// Leftovers are receipts of withdrawn subjects whose files still exist, after a crash or a
	// race. They count for nothing and await removal.
	Leftovers []*Entry
	// Newer describes each receipt that a later release wrote. If there is one, the log's envelopes have
	// been checked, but nothing that follows from it can be relied on.
	Newer []string
	// NewerSnapshots does the same for snapshots. Nothing signs that a record is newer, so one leaves all
	// else to be checked. If there is one, the ledger has no snapshots.
	NewerSnapshots []string

	keyEvents []*Entry
	rounds    []*Entry
	heads     headState
	// confirmations is the total length of the rounds' lists.
	confirmations int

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
	// ConfirmedBy has the rounds that confirm an observation, in the log's order. It leaves out those
	// under a revoked key.
	ConfirmedBy []*Entry

	list *roundList // nil unless the entry is a round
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
	// Facts is nil if the trusted root does not list the bundle's log or its timestamp authority.
	Facts   *anchor.Facts
	unknown error // says which of the two
}

// Origin returns the name of the log.
func (l *Ledger) Origin() string { return merkle.Origin(l.Issuer) }

// leafAt returns the leaf with an index.
func (l *Ledger) leafAt(index int64) merkle.Leaf { return l.Tree.Leaves(index, index+1)[0] }

// Subjects returns the slugs that have receipts, sorted.
func (l *Ledger) Subjects() []string { return slices.Sorted(maps.Keys(l.histories)) }

// History returns a subject's entries, oldest first.
func (l *Ledger) History(slug string) []*Entry { return l.histories[slug] }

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

// Has reports whether a subject has a receipt.
func (l *Ledger) Has(slug string) bool { return len(l.histories[slug]) > 0 }

// Creation returns the log's first entry, or nil if a faulty log lacks it.
func (l *Ledger) Creation() *Entry {
	if len(l.Entries) == 0 || l.Entries[0].Type != receipt.TypeCreation || l.Entries[0].Index != 0 {
		return nil
	}
	return l.Entries[0]
}

// Count returns how many receipts there are.
func (l *Ledger) Count() int { return len(l.Entries) }

// InFormat1 reports whether release 0.1.0 could read the whole log.
func (l *Ledger) InFormat1() bool {
	isNewerEntry := func(entry *Entry) bool { return !entry.InFormat1() }
	isNewerSnapshot := func(s *Snapshot) bool { return s.Version > 1 }
	return !slices.ContainsFunc(l.Entries, isNewerEntry) && !slices.ContainsFunc(l.AllSnapshots(), isNewerSnapshot)
}

// KeyEvents returns the entries that change the registry's key set, oldest first.
func (l *Ledger) KeyEvents() []*Entry { return l.keyEvents }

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

// Inventory returns the canonical bytes of an observation's inventory, which it must have.
func (l *Ledger) Inventory(observation *receipt.Observation) ([]byte, error) {
	return observation.ReadInventory(l.Object)
}

// Anchors returns how many anchors there are, and a description of each that could not be checked
// because the trusted root does not list its log or its timestamp authority.
func (l *Ledger) Anchors() (total int, unchecked []string) {
	count := func(a *Anchor, name string) {
		if a == nil {
			return
		}
		total++
		if a.Facts == nil {
			unchecked = append(unchecked, fmt.Sprintf("%s: %v", name, a.unknown))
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

// CheckKnown returns an error if a later release wrote part of the log. What that part says is
// unknown, so nothing may be derived from the log or added to it.
func (l *Ledger) CheckKnown() error {
	newer := slices.Concat(l.Newer, l.NewerSnapshots)
	if len(newer) == 0 {
		return nil
	}
	return problem.Unknownf("%s", text.Visible(newer[0])).Hintf("upgrade passport")
}
