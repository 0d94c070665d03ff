package sitedata

import (
	"fmt"
	"iter"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/output"
)

// WriteLog writes the packs, the tiles, the checkpoint and the index of the packs. It does not
// write the objects.
func WriteLog(l *ledger.Ledger, write output.Func) error {
	appendEpoch := func(pack []byte, epoch *ledger.Epoch) ([]byte, error) {
		return appendJSON(pack, packEpoch(l, epoch))
	}
	epochs, err := writePacks("epochs", slices.Values(l.Epochs), appendEpoch, write)
	if err != nil {
		return err
	}
	receipts, err := writePacks("receipts", withoutHeads(history.All(l)), appendReceipt, write)
	if err != nil {
		return err
	}
	snapshots, err := writePacks("snapshots", slices.Values(l.AllSnapshots()), appendSnapshot, write)
	if err != nil {
		return err
	}

	common, err := writeCommonPacks(l, write)
	if err != nil {
		return err
	}

	for name, data := range Tiles(l) {
		if err := write(name, data); err != nil {
			return err
		}
	}

	version := packIndexVersion
	if l.InFormat1() {
		version = 1
	}
	index, err := canon.Format(PackIndex{
		Version:    version,
		Checkpoint: l.Checkpoint(),
		Epochs:     epochs,
		Receipts:   receipts,
		Snapshots:  snapshots,
		Common:     common,
	})
	if err != nil {
		return err
	}
	return write(PackIndexFile, index)
}

// withoutHeads yields the entries that are not packed with an epoch.
func withoutHeads(entries []*ledger.Entry) iter.Seq[*ledger.Entry] {
	return func(yield func(*ledger.Entry) bool) {
		for _, entry := range entries {
			if entry.Type != receipt.TypeHead && !yield(entry) {
				return
			}
		}
	}
}

// Tiles yields the path and content of the checkpoint, and then of each tile. It yields nothing
// for a log that has no epoch.
func Tiles(l *ledger.Ledger) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		latest := l.Latest()
		if latest == nil {
			return
		}
		if !yield(CheckpointFile, []byte(latest.Cosigned().Note)) {
			return
		}
		for name, data := range l.Tree.Tiles(signedTreeSizes(l)) {
			if !yield(LogDir+"/"+name, data) {
				return
			}
		}
	}
}

// signedTreeSizes returns, in order, the sizes of the trees whose tiles a reader may ask for.
func signedTreeSizes(l *ledger.Ledger) []int64 {
	var sizes []int64
	for _, epoch := range l.Epochs {
		sizes = append(sizes, epoch.Size)
	}
	// The final tree of a lost key need not be the tree of any epoch.
	for _, key := range l.Keys.Keys {
		if key.FinalTree != nil && key.FinalTree.Size < l.SealedSize() {
			sizes = append(sizes, key.FinalTree.Size)
		}
	}
	slices.Sort(sizes)
	return sizes
}

// An appendFunc appends an item to a pack, as one line of JSON without its line end.
type appendFunc[T any] func(pack []byte, item T) ([]byte, error)

// writePacks writes items as packs in one folder, and returns their paths relative to [LogDir].
func writePacks[T any](folder string, items iter.Seq[T], appendItem appendFunc[T], write output.Func) ([]string, error) {
	var names []string
	var pack []byte
	count := 0 // of the items in pack

	closePack := func() error {
		pack = append(pack, "\n]\n"...)
		name := fmt.Sprintf("%s/%06d-%.12s.json", folder, len(names), canon.Hash(pack))
		names = append(names, name)
		count = 0
		return write(LogDir+"/"+name, pack)
	}

	const separator = ",\n"
	for item := range items {
		if count == 0 {
			pack = append(pack[:0], "[\n"...)
		} else {
			pack = append(pack, separator...)
		}
		var err error
		pack, err = appendItem(pack, item)
		if err != nil {
			return nil, err
		}
		count++

		if count == fullPackCount || len(pack)+len(separator) >= fullPackSize {
			if err := closePack(); err != nil {
				return nil, err
			}
		}
	}
	if count > 0 {
		if err := closePack(); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func packEpoch(l *ledger.Ledger, epoch *ledger.Epoch) packedEpoch {
	packed := packedEpoch{Number: epoch.Number, Seal: l.SealOf(epoch), Cosignatures: epoch.Cosignatures}
	if epoch.Anchor != nil {
		packed.Anchor = epoch.Anchor.Bundle
	}
	return packed
}

// appendReceipt appends a [packedReceipt] in canonical form. Its parts are canonical already, so
// joining them by hand saves parsing every receipt of the log.
func appendReceipt(pack []byte, entry *ledger.Entry) ([]byte, error) {
	pack = append(pack, '{')
	if entry.Anchor != nil {
		pack = fmt.Appendf(pack, `"anchor":%s,`, entry.Anchor.Bundle)
	}
	const format = `"id":"%s","receipt":{"detached_jws":"%s","payload":%s}}`
	return fmt.Appendf(pack, format, entry.ID, entry.Envelope.JWS, entry.Envelope.Payload), nil
}

func appendSnapshot(pack []byte, snap *ledger.Snapshot) ([]byte, error) {
	return appendJSON(pack, snap.Record)
}

func appendJSON(pack []byte, value any) ([]byte, error) {
	data, err := canon.Marshal(value)
	if err != nil {
		return nil, err
	}
	return append(pack, data...), nil
}
