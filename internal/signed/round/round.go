// Package round is the list of receipts that a round confirms.
//
// Most observations see no change. A run signs one receipt for them all, a round, which says: "each
// of these receipts is what I would have signed again". It names no subject, so a withdrawal leaves
// it whole.
//
// # Format
//
// The list is the receipts' ids in ascending order, at most [MaxLength] of them. The round signs the
// head of the RFC 6962 tree whose leaves are those ids, of 32 bytes each. So a passport can prove its
// own receipt to be in the list without carrying the list.
//
// The list itself is stored as an object, which is its [Difference] from the list of an earlier
// round, or from the empty list:
//
//	{"added":[ID, …],"removed":[ID, …]}
//
// Both arrays ascend. The earlier list has none of the added ids, and all of the removed.
package round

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

// MaxLength bounds a list. A run that confirms more signs several rounds.
const MaxLength = 50_000

// An ID is the id of a receipt. JSON shows it in hex.
type ID [sha256.Size]byte

// IDOf returns a receipt's id.
func IDOf(r *receipt.Receipt) ID {
	return sha256.Sum256(r.Envelope.Payload)
}

// Bytes returns the id's leaf in the tree of a list.
func (id ID) Bytes() []byte {
	return id[:]
}

// MarshalText writes the id in hex.
func (id ID) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, id[:]), nil
}

// UnmarshalText reads what MarshalText writes, and no other spelling.
func (id *ID) UnmarshalText(data []byte) error {
	if !canon.IsHash(string(data)) {
		return errors.New("want a receipt's id")
	}
	_, err := hex.Decode(id[:], data)
	return err
}

func compareIDs(a, b ID) int {
	return bytes.Compare(a[:], b[:])
}

// A List is the ids that one round confirms, ascending. Lists may share their memory, so none is
// ever changed.
type List []ID

// ListOf returns the list of some different receipts.
func ListOf(receipts []*receipt.Receipt) List {
	list := make(List, len(receipts))
	for i, r := range receipts {
		list[i] = IDOf(r)
	}
	slices.SortFunc(list, compareIDs)
	return list
}

// Index returns the place of an id in the list, if it is there.
func (l List) Index(id ID) (index int, found bool) {
	return slices.BinarySearchFunc(l, id, compareIDs)
}

// Tree returns the tree whose head a round signs.
func (l List) Tree() merkle.List {
	return merkle.ListOf(l)
}

// without returns the ids of l that other lacks. Both ascend, so one pass is enough.
func (l List) without(other List) List {
	var rest List
	for _, id := range l {
		for len(other) > 0 && compareIDs(other[0], id) < 0 {
			other = other[1:]
		}
		if len(other) == 0 || other[0] != id {
			rest = append(rest, id)
		}
	}
	return rest
}

// A Difference is how a list differs from an earlier one, its base.
type Difference struct {
	Added   List `json:"added"`
	Removed List `json:"removed"`
}

// DifferenceFrom returns how the list differs from a base.
func (l List) DifferenceFrom(base List) Difference {
	return Difference{Added: l.without(base), Removed: base.without(l)}
}

// Len returns how many ids the difference names.
func (d Difference) Len() int {
	return len(d.Added) + len(d.Removed)
}

// Apply returns the list that the difference makes of its base.
func (d Difference) Apply(base List) (List, error) {
	if d.Len() == 0 {
		return base, nil
	}
	if !ascends(d.Added) || !ascends(d.Removed) {
		return nil, errors.New("its ids are repeated or out of order")
	}
	if len(d.Removed.without(base)) > 0 || len(d.Added.without(base)) < len(d.Added) {
		return nil, errors.New("it removes an id that its base lacks, or adds one that its base has")
	}

	list := merge(base.without(d.Removed), d.Added)
	if len(list) > MaxLength {
		return nil, fmt.Errorf("it makes a list of %d ids, and the limit is %d", len(list), MaxLength)
	}
	return list, nil
}

func ascends(l List) bool {
	for i := 1; i < len(l); i++ {
		if compareIDs(l[i-1], l[i]) >= 0 {
			return false
		}
	}
	return true
}

// merge joins two lists that have no id in common.
func merge(long, short List) List {
	merged := make(List, 0, len(long)+len(short))
	for _, id := range short {
		before, _ := long.Index(id)
		merged = append(merged, long[:before]...)
		merged = append(merged, id)
		long = long[before:]
	}
	return append(merged, long...)
}
