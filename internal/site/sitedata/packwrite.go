package sitedata

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/site/output"
)

// Version is the index_version that this release writes and reads.
const Version = 1

// A pack is closed at whichever of these it reaches first.
const (
	fullCount = 1024
	fullSize  = 8 << 20
)

// An PackIndex is the content of [PackIndexFile]. Its paths are relative to [LogDir].
type PackIndex struct {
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

// WriteLog emits a whole log, but for its objects.
func WriteLog(l *ledger.Ledger, emit output.Func) (err error) {
	index := PackIndex{Version: Version, Checkpoint: l.Checkpoint()}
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
	return emit(PackIndexFile, data)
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
			if !yield(LogDir+"/"+name, data) {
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

func writePacks[T any](folder string, items iter.Seq[T], emit output.Func, add func(pack []byte, item T) ([]byte, error)) (names []string, err error) {
	var pack []byte
	var count int
	finish := func() error {
		pack = append(pack[:len(pack)-len(",\n")], "\n]\n"...)
		names, count = append(names, fmt.Sprintf("%s/%06d-%.12s.json", folder, len(names), canon.Hash(pack))), 0
		return emit(LogDir+"/"+names[len(names)-1], pack)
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
