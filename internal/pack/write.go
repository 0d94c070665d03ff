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
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/receipt"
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
	Version    int              `json:"index_version"`
	Checkpoint receipt.Optional `json:"checkpoint"`
	Epochs     []string         `json:"epochs"`
	Receipts   []string         `json:"receipts"`
	Snapshots  []string         `json:"snapshots"`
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

// An Emit receives one file of a site.
type Emit func(name string, data []byte) error

// ObjectPath returns where a site serves the object with this hash.
func ObjectPath(hash string) string { return "objects/" + hash[:2] + "/" + hash + ".json" }

// Write emits a whole log.
func Write(l *ledger.Ledger, emit Emit) (err error) {
	index := Index{Version: Version, Checkpoint: l.Checkpoint()}
	index.Epochs, err = writePacks("epochs", l.Epochs, emit, func(ep *ledger.Epoch) (any, error) {
		return packedEpoch{ep.Number, ledger.Seal{Checkpoint: ep.Note, Leaves: l.Tree.Leaves(ep.Start, ep.Size)}, bundle(ep.Anchor)}, nil
	})
	if err != nil {
		return err
	}
	index.Receipts, err = writePacks("receipts", l.Entries, emit, func(e *ledger.Entry) (any, error) {
		envelope, err := canon.Marshal(e.Envelope)
		return packedReceipt{e.ID, envelope, bundle(e.Anchor)}, err
	})
	if err != nil {
		return err
	}
	index.Snapshots, err = writePacks("snapshots", l.AllSnapshots(), emit, func(s *ledger.Snapshot) (any, error) { return s.Record, nil })
	if err != nil {
		return err
	}
	for name, data := range Tiles(l) {
		if err := emit(name, data); err != nil {
			return err
		}
	}
	for _, hash := range l.Objects() {
		data, err := l.Object(hash)
		if err != nil {
			return err
		}
		if err := emit(ObjectPath(hash), data); err != nil {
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

func writePacks[T any](folder string, items []T, emit Emit, element func(T) (any, error)) (names []string, err error) {
	var lines [][]byte
	var size int
	for i, item := range items {
		v, err := element(item)
		if err != nil {
			return nil, err
		}
		line, err := canon.Marshal(v)
		if err != nil {
			return nil, err
		}
		if lines, size = append(lines, line), size+len(line); len(lines) < fullCount && size < fullSize && i < len(items)-1 {
			continue
		}
		data := fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(lines, []byte(",\n")))
		name := fmt.Sprintf("%s/%06d-%.12s.json", folder, len(names), canon.Hash(data))
		if err := emit(Dir+"/"+name, data); err != nil {
			return nil, err
		}
		names, lines, size = append(names, name), nil, 0
	}
	return names, nil
}
