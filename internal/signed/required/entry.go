package required

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// An Entry commits to the receipts that one subject's passport must carry.
type Entry struct {
	Subject [sha256.Size]byte // the hash of the slug
	Digest  [sha256.Size]byte // the hash of the receipts' ids
}

// EntryOf returns the entry of a subject that requires some receipts, given in the log's order.
func EntryOf(slug string, receipts []*receipt.Receipt) Entry {
	var ids []byte
	for _, r := range receipts {
		id := sha256.Sum256(r.Envelope.Payload)
		ids = append(ids, id[:]...)
	}
	return Entry{Subject: merkle.SubjectHash(slug), Digest: sha256.Sum256(ids)}
}

// EntryOfIDs is [EntryOf] for a reader who has the ids in hex, and perhaps not every receipt.
func EntryOfIDs(slug string, hexIDs []string) (Entry, error) {
	var ids []byte
	for _, id := range hexIDs {
		if !canon.IsHash(id) {
			return Entry{}, errors.New("want receipts' ids")
		}
		ids, _ = hex.AppendDecode(ids, []byte(id)) // A hash is valid hex.
	}
	return Entry{Subject: merkle.SubjectHash(slug), Digest: sha256.Sum256(ids)}, nil
}

// Bytes returns the entry's leaf in the tree of a head.
func (e Entry) Bytes() []byte {
	return slices.Concat(e.Subject[:], e.Digest[:])
}

// MarshalText writes both hashes in hex, with a space between them.
func (e Entry) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%x %x", e.Subject, e.Digest), nil
}

// UnmarshalText reads what MarshalText writes, and no other spelling.
func (e *Entry) UnmarshalText(data []byte) error {
	// A leaf of the log is spelt in the same way.
	var hashes merkle.Leaf
	if err := hashes.UnmarshalText(data); err != nil {
		return errors.New("an entry is two SHA-256 hashes in hex")
	}
	*e = Entry{Subject: hashes.Receipt, Digest: hashes.Subject}
	return nil
}

// CompareEntries orders entries by the hashes of their subjects.
func CompareEntries(a, b Entry) int {
	return bytes.Compare(a.Subject[:], b.Subject[:])
}

// A Table has one entry for each subject, in ascending order.
type Table []Entry

// Index returns the place of an entry's subject in the table. If the table lacks that subject, it is
// the place where the entry belongs.
func (t Table) Index(entry Entry) (index int, hasSubject bool) {
	return slices.BinarySearchFunc(t, entry, CompareEntries)
}

// Has reports whether the table has exactly this entry.
func (t Table) Has(entry Entry) bool {
	index, hasSubject := t.Index(entry)
	return hasSubject && t[index] == entry
}

// With returns a new table, in which some ascending entries are added or replace their subjects'.
func (t Table) With(changed []Entry) Table {
	merged := make(Table, 0, len(t)+len(changed))
	for _, entry := range changed {
		before, hasSubject := t.Index(entry)
		merged = append(merged, t[:before]...)
		merged = append(merged, entry)
		t = t[before:]
		if hasSubject {
			t = t[1:]
		}
	}
	return append(merged, t...)
}

// Tree returns the tree whose head a log's head signs.
func (t Table) Tree() merkle.List {
	return merkle.ListOf(t)
}
