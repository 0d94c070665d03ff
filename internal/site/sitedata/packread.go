package sitedata

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A ReadFunc returns one file of a site, of at most limit bytes. Its errors begin with the
// file's name.
type ReadFunc func(name string, limit int) ([]byte, error)

var packName = regexp.MustCompile(`^(epochs|receipts|snapshots|common)/[0-9]{6}-[0-9a-f]{12}\.json$`)

// ParsePackIndex parses the content of [PackIndexFile].
func ParsePackIndex(data []byte) (*PackIndex, error) {
	index := new(PackIndex)
	if err := canon.Extract(data, index); err != nil {
		return nil, damaged(PackIndexFile, err)
	}
	if index.Version > packIndexVersion {
		const format = "%s: a later release wrote this site (index_version %d); upgrade passport"
		return nil, fmt.Errorf(format, PackIndexFile, index.Version)
	}

	seen := map[string]bool{}
	for _, name := range slices.Concat(index.Epochs, index.Receipts, index.Snapshots, index.Common) {
		if !packName.MatchString(name) || seen[name] {
			err := fmt.Errorf("%s is not the name of a pack, or is listed twice", text.Quote(name))
			return nil, damaged(PackIndexFile, err)
		}
		seen[name] = true
	}
	return index, nil
}

func damaged(name string, err error) error {
	return fmt.Errorf("%s: %w: %w", name, ledger.ErrDamaged, err)
}

// Source returns the log that the index describes, for [ledger.Load] to verify.
func (index *PackIndex) Source(read ReadFunc) ledger.Source {
	return packSource{index: index, read: read}
}

type packSource struct {
	index *PackIndex
	read  ReadFunc
}

// An element is one item of a pack.
type element[T any] struct {
	pack  string // the pack's path within the site
	value T
}

// elements yields the items of several packs. For a pack that cannot be read, it yields one empty
// element with the error, and goes on to the next pack.
func elements[T any](read ReadFunc, packs []string) iter.Seq2[element[T], error] {
	return func(yield func(element[T], error) bool) {
		for _, name := range packs {
			pack := LogDir + "/" + name
			values, err := readPack[T](read, pack)
			if err != nil && !yield(element[T]{pack: pack}, err) {
				return
			}
			for _, value := range values {
				if !yield(element[T]{pack: pack, value: value}, nil) {
					return
				}
			}
		}
	}
}

func readPack[T any](read ReadFunc, pack string) ([]T, error) {
	data, err := read(pack, maxPackSize)
	if err != nil {
		return nil, err
	}
	var values []T
	if err := canon.Unmarshal(data, &values); err != nil {
		return nil, damaged(pack, err)
	}
	return values, nil
}

func (s packSource) Epochs() iter.Seq2[ledger.EpochFile, error] {
	return func(yield func(ledger.EpochFile, error) bool) {
		number := 0
		for item, err := range elements[packedEpoch](s.read, s.index.Epochs) {
			number++
			epoch := item.value
			if err == nil && epoch.Number != number {
				err = damaged(item.pack, fmt.Errorf("epoch %d is where epoch %d belongs", epoch.Number, number))
			}
			name := fmt.Sprintf("%s (epoch %d)", item.pack, number)
			file := ledger.EpochFile{
				Name:         name,
				Seal:         epoch.Seal,
				Anchor:       ledger.AnchorFile{Name: name, Data: epoch.Anchor},
				Cosignatures: epoch.Cosignatures,
			}
			if !yield(file, err) {
				return
			}
		}
	}
}

// Receipts returns one sequence, because the packs are read one after another.
func (s packSource) Receipts() []iter.Seq2[ledger.ReceiptFile, error] {
	return []iter.Seq2[ledger.ReceiptFile, error]{s.yieldReceipts}
}

func (s packSource) yieldReceipts(yield func(ledger.ReceiptFile, error) bool) {
	for item, err := range elements[packedReceipt](s.read, s.index.Receipts) {
		file, idErr := item.value.file(item.pack)
		if !yield(file, cmp.Or(err, idErr)) {
			return
		}
	}
}

// file returns a receipt that was read from some file of the site.
func (packed packedReceipt) file(from string) (ledger.ReceiptFile, error) {
	name := receiptName(from, packed.ID)
	file := ledger.ReceiptFile{
		Name:    name,
		Claim:   packed.ID,
		Data:    packed.Receipt,
		Anchor:  ledger.AnchorFile{Name: name, Data: packed.Anchor},
		Belongs: checkFiledID,
	}
	if !canon.IsHash(packed.ID) {
		return file, damaged(name, errors.New("its id is not a hash"))
	}
	return file, nil
}

// receiptName names a packed receipt in messages.
func receiptName(pack, id string) string {
	return fmt.Sprintf("%s (receipt %.64s)", pack, id)
}

// checkFiledID lets any receipt be in any pack, provided that it is listed under its own id.
func checkFiledID(name string, r *receipt.Receipt) error {
	if !strings.HasSuffix(name, receiptName("", r.ID)) {
		return errors.New("it is filed under another receipt's id")
	}
	return nil
}

func (s packSource) Snapshots() iter.Seq2[ledger.SnapshotFile, error] {
	belongsAnywhere := func(*snapshot.Record) error { return nil }
	return func(yield func(ledger.SnapshotFile, error) bool) {
		number := 0
		for item, err := range elements[json.RawMessage](s.read, s.index.Snapshots) {
			number++
			file := ledger.SnapshotFile{
				Name:    fmt.Sprintf("%s (snapshot %d)", item.pack, number),
				Data:    item.value,
				Belongs: belongsAnywhere,
			}
			if !yield(file, err) {
				return
			}
		}
	}
}

func (s packSource) Object(hash string) (name string, data []byte, err error) {
	name = ObjectPath(hash)
	data, err = s.read(name, ledger.MaxObjectSize)
	return name, data, err
}
