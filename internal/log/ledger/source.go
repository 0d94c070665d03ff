package ledger

import (
	"errors"
	"iter"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/signed/witness"
)

// MaxObjectSize bounds one object, as stored.
const MaxObjectSize = receipt.MaxObjectSize

// ErrDamaged marks an error of a [Source] as a fault in the evidence, and not a
// failure to get at it. A file that is absent, too large or not a regular file
// needs no such mark.
var ErrDamaged = errors.New("damaged")

// A Source is somewhere that a log is kept. Nothing that it returns is trusted.
// Its errors begin with the name of the file.
type Source interface {
	// Epochs yields the epochs in order.
	Epochs() iter.Seq2[EpochFile, error]
	// Receipts returns streams that may be read in parallel. Any order will do. They lack the
	// heads, which come with their epochs.
	Receipts() []iter.Seq2[ReceiptFile, error]
	// Snapshots yields the snapshots' records in any order.
	Snapshots() iter.Seq2[SnapshotFile, error]
	// Object returns the file of the object with a hash. It may be called from several goroutines.
	Object(hash string) (name string, data []byte, err error)
}

// A Seal is the content of an epoch.
type Seal struct {
	Checkpoint string        `json:"checkpoint"`
	Leaves     []merkle.Leaf `json:"leaves"` // those that this epoch added
	// Head is the receipt of the last leaf. It is stored with the checkpoint so that a crash or a lost
	// race never leaves one without the other. An epoch of format 1 has none.
	Head *receipt.Envelope `json:"head,omitzero"`
	// Entries are those of the head that differ from the last head's, ascending.
	Entries []required.Entry `json:"entries,omitempty"`
}

// An EpochFile is an epoch as the source has it.
type EpochFile struct {
	Name string
	Seal
	Anchor       AnchorFile
	Cosignatures []witness.Line
}

// A ReceiptFile is a receipt as the source has it.
type ReceiptFile struct {
	Name string
	// Claim begins with the first 16 digits of the id that the name claims.
	Claim  string
	Data   []byte
	Anchor AnchorFile
	// Belongs returns an error unless a receipt may be kept under a name.
	Belongs func(name string, r *receipt.Receipt) error
}

// A SnapshotFile is a snapshot's record as the source has it.
type SnapshotFile struct {
	Name string
	Data []byte
	// Belongs returns an error unless a record may be kept under this name.
	Belongs func(*snapshot.Record) error
}

// An AnchorFile is an anchor as the source has it. Data is nil if there is no anchor.
type AnchorFile struct {
	Name string
	Data []byte
}
