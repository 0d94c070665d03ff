package sitedata

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/witness"
)

// packIndexVersion is the newest index_version of [PackIndexFile]. A log that has nothing of format 2
// keeps version 1, so that readers of release 0.1.0 can audit it until it is upgraded.
const packIndexVersion = 2

// MaxPackIndexSize is the most that a reader accepts of [PackIndexFile]. It is enough for about
// twenty million receipts.
const MaxPackIndexSize = 1 << 20

const (
	// A pack is closed when it reaches either of these.
	fullPackCount = 1024
	fullPackSize  = 8 << 20

	// maxPackSize allows for a pack that was nearly full before its largest element was added.
	maxPackSize = fullPackSize + 32<<20
)

// A PackIndex is the content of [PackIndexFile]. Its paths are relative to [LogDir].
type PackIndex struct {
	Version    int            `json:"index_version"`
	Checkpoint canon.Optional `json:"checkpoint"`
	Epochs     []string       `json:"epochs"`
	Receipts   []string       `json:"receipts"`
	Snapshots  []string       `json:"snapshots"`
	// Common is absent from the site of a log that has nothing of format 2.
	Common []string `json:"common,omitempty"`
}

// A packedEpoch is one element of a pack of epochs.
type packedEpoch struct {
	Number int `json:"number"`
	ledger.Seal
	Anchor       json.RawMessage `json:"anchor,omitzero"`
	Cosignatures []witness.Line  `json:"cosignatures,omitempty"`
}

// A packedReceipt is one element of a pack of receipts.
type packedReceipt struct {
	ID      string          `json:"id"`
	Receipt json.RawMessage `json:"receipt"`
	Anchor  json.RawMessage `json:"anchor,omitzero"`
}
