package sitedata

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// MaxPackIndexSize admits about twenty million receipts.
const MaxPackIndexSize = 1 << 20

// maxPackSize allows for a pack that was nearly full before its largest element.
const maxPackSize = 2 * fullSize

// A ReadFunc returns one file of a site. Its errors begin with the file's name.
type ReadFunc func(name string, limit int) ([]byte, error)

var packName = regexp.MustCompile(`^(epochs|receipts|snapshots)/[0-9]{6}-[0-9a-f]{12}\.json$`)

// ParsePackIndex reads [PackIndexFile].
func ParsePackIndex(data []byte) (*PackIndex, error) {
	index := new(PackIndex)
	if err := canon.Extract(data, index); err != nil {
		return nil, damaged(PackIndexFile, err)
	}
	if index.Version > Version {
		return nil, fmt.Errorf("%s: a later release wrote this site (index_version %d); upgrade passport", PackIndexFile, index.Version)
	}
	seen := map[string]bool{}
	for _, name := range slices.Concat(index.Epochs, index.Receipts, index.Snapshots) {
		if !packName.MatchString(name) || seen[name] {
			return nil, damaged(PackIndexFile, fmt.Errorf("%s is not the name of a pack, or is listed twice", text.Quote(name)))
		}
		seen[name] = true
	}
	return index, nil
}

func damaged(name string, err error) error {
	return fmt.Errorf("%s: %w: %w", name, ledger.ErrDamaged, err)
}

// Source returns the log that the index describes.
func (index *PackIndex) Source(read ReadFunc) ledger.Source { return source{index, read} }

type source struct {
	index *PackIndex
	read  ReadFunc
}

// elements yields what the packs hold, each with the name of its pack.
func elements[T any](read ReadFunc, packs []string, yield func(pack string, element T, err error) bool) {
	for _, name := range packs {
		name = LogDir + "/" + name
		var all []T
		data, err := read(name, maxPackSize)
		if err == nil {
			if err = canon.Unmarshal(data, &all); err != nil {
				err = damaged(name, err)
			}
		}
		if err != nil {
			all = make([]T, 1) // one element, to carry the error
		}
		for _, element := range all {
			if !yield(name, element, err) {
				return
			}
		}
	}
}

func (s source) Epochs() iter.Seq2[ledger.EpochFile, error] {
	return func(yield func(ledger.EpochFile, error) bool) {
		number := 0
		elements(s.read, s.index.Epochs, func(pack string, ep packedEpoch, err error) bool {
			if number++; err == nil && ep.Number != number {
				err = damaged(pack, fmt.Errorf("epoch %d is where epoch %d belongs", ep.Number, number))
			}
			name := fmt.Sprintf("%s (epoch %d)", pack, number)
			return yield(ledger.EpochFile{Name: name, Seal: ep.Seal, Anchor: ledger.AnchorFile{Name: name, Data: ep.Anchor}}, err)
		})
	}
}

func (s source) Receipts() []iter.Seq2[ledger.ReceiptFile, error] {
	return []iter.Seq2[ledger.ReceiptFile, error]{func(yield func(ledger.ReceiptFile, error) bool) {
		places := map[string]*ledger.Place{}
		elements(s.read, s.index.Receipts, func(pack string, p packedReceipt, err error) bool {
			if places[pack] == nil {
				places[pack] = placeOf(pack)
			}
			name := receiptName(pack, p.ID)
			if !canon.IsHash(p.ID) && err == nil {
				err = damaged(name, errors.New("its id is not a hash"))
			}
			return yield(ledger.ReceiptFile{Name: name, Claim: p.ID, Data: p.Receipt, Anchor: ledger.AnchorFile{Name: name, Data: p.Anchor}, Place: places[pack]}, err)
		})
	}}
}

func receiptName(pack, id string) string { return fmt.Sprintf("%s (receipt %.64s)", pack, id) }

func placeOf(pack string) *ledger.Place {
	return &ledger.Place{
		Name:   pack,
		NameOf: func(r *receipt.Receipt) string { return receiptName(pack, r.ID) },
		Belongs: func(name string, r *receipt.Receipt) error {
			if name != receiptName(pack, r.ID) {
				return errors.New("it is filed under another receipt's id")
			}
			return nil
		},
	}
}

func (s source) Snapshots() iter.Seq2[ledger.SnapshotFile, error] {
	return func(yield func(ledger.SnapshotFile, error) bool) {
		number := 0
		elements(s.read, s.index.Snapshots, func(pack string, record json.RawMessage, err error) bool {
			number++
			anywhere := func(*snapshot.Record) error { return nil }
			return yield(ledger.SnapshotFile{Name: fmt.Sprintf("%s (snapshot %d)", pack, number), Data: record, Belongs: anywhere}, err)
		})
	}
}

func (s source) Object(hash string) (string, []byte, error) {
	data, err := s.read(ObjectPath(hash), ledger.MaxObjectSize)
	return ObjectPath(hash), data, err
}
