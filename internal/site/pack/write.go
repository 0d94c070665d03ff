// Package pack is the log as a site serves it:
//
//	log/index.json                    names the three kinds of pack
//	log/epochs/NNNNNN-DIGEST.json     epochs, with their leaves and anchors
//	log/receipts/NNNNNN-DIGEST.json   receipts, with their anchors
//	log/snapshots/NNNNNN-DIGEST.json  the records of snapshots
//	log/checkpoint, log/tile/…        c2sp.org/tlog-tiles
//	objects/HH/HASH.json              evidence, by hash
//
// A pack is a JSON array with one element on each line. Its name changes with
// its content, so a cache can be out of date but cannot mix two deployments
// unnoticed. The name proves nothing: what a pack holds is checked by signature.
package pack

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
)

// Fixed paths in a site.
const (
	Dir            = "log"
	IndexFile      = Dir + "/index.json"
	CheckpointFile = Dir + "/checkpoint"
)

// Version is the index_version that this release writes and reads.
const Version = 1

// A pack is closed at whichever of these it reaches first.
const (
	fullCount = 1024
	fullSize  = 8 << 20
)

// An Index is the content of [IndexFile]. Its paths are relative to [Dir].
type Index struct {
	Version    int            `json:"index_version"`
	Checkpoint canon.Optional `json:"checkpoint"`
	Epochs     []string       `json:"epochs"`
	Receipts   []string       `json:"receipts"`
	Snapshots  []string       `json:"snapshots"`
}

type packedEpoch struct {
	Number int `json:"number"`
	ledger.Seal
	Anchor json.RawMessage `json:"anchor,omitzero"`
}

type packedReceipt struct {
	ID      string          `json:"id"`
	Receipt json.RawMessage `json:"receipt"`
	Anchor  json.RawMessage `json:"anchor,omitzero"`
}

// An Emit receives one file of a site. It may not keep data.
type Emit func(name string, data []byte) error

// ObjectPath returns where a site serves the object with this hash.
func ObjectPath(hash string) string { return "objects/" + hash[:2] + "/" + hash + ".json" }

// Write emits a whole log, but for its objects.
func Write(l *ledger.Ledger, emit Emit) (err error) {
	index := Index{Version: Version, Checkpoint: l.Checkpoint()}
	index.Epochs, err = writePacks("epochs", slices.Values(l.Epochs), emit, func(pack []byte, ep *ledger.Epoch) ([]byte, error) {
		return appendJSON(pack, packedEpoch{ep.Number, ledger.Seal{Checkpoint: ep.Note, Leaves: l.Tree.Leaves(ep.Start, ep.Size)}, bundle(ep.Anchor)})
	})
	if err != nil {
		return err
	}
	if index.Receipts, err = writePacks("receipts", l.Receipts(), emit, appendReceipt); err != nil {
		return err
	}
	index.Snapshots, err = writePacks("snapshots", slices.Values(l.AllSnapshots()), emit, func(pack []byte, s *ledger.Snapshot) ([]byte, error) { return appendJSON(pack, s.Record) })
	if err != nil {
		return err
	}
	for name, data := range Tiles(l) {
		if err := emit(name, data); err != nil {
			return err
		}
	}
	data, err := canon.Format(index)
	if err != nil {
		return err
	}
	return emit(IndexFile, data)
}

// Tiles yields the checkpoint and the tiles, which follow from the epochs.
func Tiles(l *ledger.Ledger) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		if l.Latest() == nil || !yield(CheckpointFile, []byte(l.Latest().Note)) {
			return
		}
		var sizes []int64
		for _, ep := range l.Epochs {
			sizes = append(sizes, ep.Size)
		}
		for _, k := range l.Keys.Keys { // a lost key's final tree may be no epoch's
			if k.FinalTree != nil && k.FinalTree.Size < l.SealedSize() {
				sizes = append(sizes, k.FinalTree.Size)
			}
		}
		slices.Sort(sizes)
		for name, data := range l.Tree.Tiles(sizes) {
			if !yield(Dir+"/"+name, data) {
				return
			}
		}
	}
}

func bundle(a *ledger.Anchor) json.RawMessage {
	if a == nil {
		return nil
	}
	return a.Bundle
}

func appendJSON(pack []byte, v any) ([]byte, error) {
	data, err := canon.Marshal(v)
	return append(pack, data...), err
}

// appendReceipt writes a canonical [packedReceipt], from parts that are canonical already.
func appendReceipt(pack []byte, r ledger.Stored) ([]byte, error) {
	if pack = append(pack, '{'); r.Anchor() != nil {
		pack = fmt.Appendf(pack, `"anchor":%s,`, r.Anchor().Bundle)
	}
	pack = append(r.AppendID(append(pack, `"id":"`...)), `","receipt":`...)
	return append(r.AppendEnvelope(pack), '}'), nil
}

func writePacks[T any](folder string, items iter.Seq[T], emit Emit, add func(pack []byte, item T) ([]byte, error)) (names []string, err error) {
	var pack []byte
	var count int
	finish := func() error {
		pack = append(pack[:len(pack)-len(",\n")], "\n]\n"...)
		names, count = append(names, fmt.Sprintf("%s/%06d-%.12s.json", folder, len(names), canon.Hash(pack))), 0
		return emit(Dir+"/"+names[len(names)-1], pack)
	}
	for item := range items {
		if count == 0 {
			pack = append(pack[:0], "[\n"...)
		}
		if pack, err = add(pack, item); err != nil {
			return nil, err
		}
		if pack, count = append(pack, ",\n"...), count+1; count == fullCount || len(pack) >= fullSize {
			if err := finish(); err != nil {
				return nil, err
			}
		}
	}
	if count > 0 {
		err = finish()
	}
	return names, err
}
