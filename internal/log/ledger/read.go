package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// idPrefixLength is how many hex digits of a receipt's id the name of its file has.
const idPrefixLength = 16

// An idPrefix is those digits as a number.
type idPrefix uint64

func prefixOf(id []byte) idPrefix { return idPrefix(binary.BigEndian.Uint64(id)) }

// shortID returns the first [idPrefixLength] digits of an id.
func shortID(id string) string { return id[:min(len(id), idPrefixLength)] }

// A subjectHash is how a leaf names a subject.
type subjectHash = [sha256.Size]byte

// readEpochs builds the sealed tree. Each checkpoint must be the head of all the leaves so far,
// which also makes it consistent with every earlier checkpoint.
func (ld *loader) readEpochs() error {
	for file, err := range ld.source.Epochs() {
		if err != nil {
			// Without this epoch's leaves, the later checkpoints cannot be checked.
			return ld.absorb(CheckLog, err)
		}
		ld.addEpoch(file)
	}
	return nil
}

func (ld *loader) addEpoch(file EpochFile) {
	for _, leaf := range file.Leaves {
		ld.Tree.Append(leaf)
	}
	head := ld.Tree.Head(ld.Tree.Size())

	checkpoint, err := merkle.ParseCheckpoint(file.Checkpoint)
	switch {
	case err != nil:
		ld.faultf(CheckLog, "%s: %v", file.Name, err)
		checkpoint = new(merkle.Checkpoint)
	case len(file.Leaves) == 0:
		ld.faultf(CheckLog, "%s: the epoch has no leaves", file.Name)
	case checkpoint.Head != head:
		ld.faultf(CheckLog,
			"%s: the checkpoint signs %d leaves with root %s, but there are %d with root %s: "+
				"leaves were changed, reordered or removed",
			file.Name, checkpoint.Size, checkpoint.Root, head.Size, head.Root)
	}

	// Later steps index the tree by the size, so it must be true even if the checkpoint is not.
	checkpoint.Size = head.Size
	ld.appendEpoch(checkpoint, file.Name)
	ld.epochAnchors = append(ld.epochAnchors, file.Anchor)
}

// readReceipts parses or folds the receipts of all the source's streams.
func (ld *loader) readReceipts() error {
	ld.leafIndexes = make(map[idPrefix]uint32, ld.Tree.Size())
	for index, leaf := range ld.Tree.Leaves(0, ld.Tree.Size()) {
		ld.leafIndexes[prefixOf(leaf.Receipt[:])] = uint32(index)
	}

	// There are more readers than processors, since most of them may be waiting for the disk.
	var readers errgroup.Group
	readers.SetLimit(8 * runtime.GOMAXPROCS(0))
	for _, stream := range ld.source.Receipts() {
		readers.Go(func() error { return ld.readStream(stream) })
	}
	return readers.Wait()
}

func (ld *loader) readStream(stream iter.Seq2[ReceiptFile, error]) error {
	runs := openRuns{}
	for file, readErr := range stream {
		if readErr != nil {
			if err := ld.absorb(CheckReceipts, readErr); err != nil {
				return err
			}
			continue
		}
		if runs.fold(ld, file) {
			continue
		}
		entry := ld.parse(file)
		if entry != nil {
			runs.begin(ld, entry, file.Data)
		}
	}
	for subject := range runs {
		runs.end(subject)
	}
	return nil
}

// parse adds a file to ld.files. It returns the entry that the file will become, or nil if the file
// is faulty.
func (ld *loader) parse(file ReceiptFile) *Entry {
	parsed, err := receipt.Parse(file.Data)
	if err != nil {
		ld.mu.Lock()
		defer ld.mu.Unlock()
		ld.broken[shortID(file.Claim)] = true
		ld.faults.Addf(CheckReceipts, "%s: %v", file.Name, err)
		return nil
	}
	added := &parsedFile{
		Entry:      Entry{Receipt: parsed, Name: file.Name},
		anchorFile: file.Anchor,
		misplaced:  file.Place.Belongs(file.Name, parsed),
	}

	ld.mu.Lock()
	defer ld.mu.Unlock()
	isNew := ld.addFile(added)
	if added.misplaced != nil {
		// The fault is reported later, since a bad signature is the better explanation.
		ld.broken[shortID(file.Claim)] = true
		return nil
	}
	if !isNew {
		return nil
	}
	return &added.Entry
}

// addFile reports whether the file is the first with its receipt. A second one is a fault. The
// caller holds ld.mu, or is the only goroutine.
func (ld *loader) addFile(file *parsedFile) bool {
	if other, ok := ld.files[file.ID]; ok {
		// The names are ordered, so that the message does not depend on which was read first.
		ld.faults.Addf(CheckReceipts, "%s: the same receipt is also at %s",
			max(file.Name, other.Name), min(file.Name, other.Name))
		return false
	}
	ld.files[file.ID] = file
	return true
}

// sealedIndex returns the index of the sealed leaf whose id begins as some hex digits do.
func (ld *loader) sealedIndex(digits string) (index int64, sealed bool) {
	var id [idPrefixLength / 2]byte
	if _, err := hex.Decode(id[:], []byte(shortID(digits))); err != nil {
		return 0, false
	}
	found, sealed := ld.leafIndexes[prefixOf(id[:])]
	return int64(found), sealed
}
