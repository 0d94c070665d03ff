package sitedata

// This file has what lets a reader check one service's whole past in a few requests: the epochs, the
// common packs, and the service's own receipts. All of it repeats what the other packs and objects hold.

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/output"
)

// MaxReceiptsSize is the most that a reader accepts of a [ReceiptsFile].
const MaxReceiptsSize = 64 << 20

// ReceiptsFile returns the path of the file that has all the receipts of a service.
func ReceiptsFile(slug string) string {
	return passport.Dir(slug) + "receipts.json"
}

// Receipts is the content of a [ReceiptsFile].
type Receipts struct {
	Receipts []packedReceipt `json:"receipts"`
	// DeclaredVersions has, by inventory_hash, the versions that the service declared. Nothing signs it.
	// It is absent if reading every inventory takes no more requests than reading one may.
	DeclaredVersions map[string][]string `json:"declared_versions,omitempty"`

	name string
}

// A commonReceipt is one element of a common pack.
type commonReceipt struct {
	packedReceipt
	// List is the object that a round's list_hash names.
	List json.RawMessage `json:"list,omitzero"`
}

// writeCommonPacks writes the key events and the rounds, and returns the paths of their packs.
func writeCommonPacks(l *ledger.Ledger, write output.Func) ([]string, error) {
	if l.InFormat1() {
		return nil, nil
	}
	isLeftOut := func(entry *ledger.Entry) bool { return entry.Subject != "" || entry.Type == receipt.TypeHead }
	entries := slices.DeleteFunc(slices.Clone(history.All(l)), isLeftOut)

	appendCommon := func(pack []byte, entry *ledger.Entry) ([]byte, error) {
		pack, err := appendReceipt(pack, entry)
		if err != nil || entry.Round() == nil {
			return pack, err
		}
		list, err := l.Object(entry.Round().ListHash)
		if err != nil {
			return nil, err
		}
		withoutBrace := pack[:len(pack)-1]
		return fmt.Appendf(withoutBrace, `,"list":%s}`, list), nil
	}
	return writePacks("common", slices.Values(entries), appendCommon, write)
}

// WriteReceipts writes the [ReceiptsFile] of a subject, if it is a service.
func WriteReceipts(l *ledger.Ledger, slug string, write output.Func) error {
	if l.InFormat1() || l.Standing(slug).Kind() != kind.Service {
		return nil
	}
	file := []byte("{")
	if hasManyInventories(l, slug) {
		declared, err := history.DeclaredVersions(l, slug)
		if err != nil {
			return err
		}
		member, err := canon.Marshal(declared)
		if err != nil {
			return err
		}
		file = fmt.Appendf(file, `"declared_versions":%s,`, member)
	}

	separator := "\"receipts\":[\n"
	for _, entry := range history.Of(l, slug) {
		var err error
		file, err = appendReceipt(append(file, separator...), entry)
		if err != nil {
			return err
		}
		separator = ",\n"
	}
	return write(ReceiptsFile(slug), append(file, "\n]}\n"...))
}

// hasManyInventories reports whether a service's inventories lie in more objects than one inventory may.
func hasManyInventories(l *ledger.Ledger, slug string) bool {
	objects := map[string]bool{}
	for _, entry := range history.AllObservations(l, slug) {
		for _, hash := range entry.Observed().InventoryChain() {
			objects[hash] = true
		}
	}
	return len(objects) > receipt.MaxInventoryObjects
}

// ReadReceipts reads a service's [ReceiptsFile]. It checks no receipt.
func ReadReceipts(read ReadFunc, slug string) (*Receipts, error) {
	name := ReceiptsFile(slug)
	data, err := read(name, MaxReceiptsSize)
	if err != nil {
		return nil, err
	}
	receipts := &Receipts{name: name}
	if err := canon.Extract(data, receipts); err != nil {
		return nil, damaged(name, err)
	}
	return receipts, nil
}

// An Excerpt is a source for [ledger.LoadExcerpt]. It has the rounds' lists at hand.
type Excerpt struct {
	packSource
	common []element[commonReceipt]
	lists  map[string][]byte // by hash
	// subjects is nil if the excerpt is of every subject.
	subjects []*Receipts
}

// Excerpt reads the common packs, and returns a source that has the receipts of every subject.
func (index *PackIndex) Excerpt(read ReadFunc) (*Excerpt, error) {
	excerpt := &Excerpt{packSource: packSource{index: index, read: read}, lists: map[string][]byte{}}
	for item, err := range elements[commonReceipt](read, index.Common) {
		if err != nil {
			return nil, err
		}
		excerpt.common = append(excerpt.common, item)
		excerpt.lists[canon.Hash(item.value.List)] = item.value.List
	}
	return excerpt, nil
}

// Only returns a source that has the receipts of some files, and reads no pack of receipts.
func (e *Excerpt) Only(subjects []*Receipts) *Excerpt {
	narrowed := *e
	narrowed.subjects = append([]*Receipts{}, subjects...)
	return &narrowed
}

// Receipts implements [ledger.Source].
func (e *Excerpt) Receipts() []iter.Seq2[ledger.ReceiptFile, error] {
	if e.subjects == nil {
		return e.packSource.Receipts()
	}
	return []iter.Seq2[ledger.ReceiptFile, error]{e.yieldChosen}
}

func (e *Excerpt) yieldChosen(yield func(ledger.ReceiptFile, error) bool) {
	for _, item := range e.common {
		if !yield(item.value.file(item.pack)) {
			return
		}
	}
	for _, subject := range e.subjects {
		for _, packed := range subject.Receipts {
			if !yield(packed.file(subject.name)) {
				return
			}
		}
	}
}

// Object implements [ledger.Source].
func (e *Excerpt) Object(hash string) (name string, data []byte, err error) {
	list, isAtHand := e.lists[hash]
	if isAtHand {
		return ObjectPath(hash), list, nil
	}
	return e.packSource.Object(hash)
}
