package ledger

import (
	"crypto/sha256"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// idPrefixLength is how many hex digits of a receipt's id the name of its file has.
const idPrefixLength = 16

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
	epoch := ld.appendEpoch(checkpoint, file.Name)
	epoch.changedEntries = file.Entries
	ld.epochAnchors = append(ld.epochAnchors, file.Anchor)
	ld.addCosignatures(epoch, file.Cosignatures)
	if file.Head != nil {
		ld.addHead(epoch, *file.Head)
	}
}

// readReceipts parses the receipts of all the source's streams.
func (ld *loader) readReceipts() error {
	// There are more readers than processors, since most of them may be waiting for the disk.
	var readers errgroup.Group
	readers.SetLimit(8 * runtime.GOMAXPROCS(0))
	for _, stream := range ld.source.Receipts() {
		readers.Go(func() error { return ld.readStream(stream) })
	}
	return readers.Wait()
}

func (ld *loader) readStream(stream iter.Seq2[ReceiptFile, error]) error {
	for file, readErr := range stream {
		if readErr == nil {
			ld.parse(file)
		} else if err := ld.absorb(CheckReceipts, readErr); err != nil {
			return err
		}
	}
	return nil
}

// parse adds a file to ld.files, or reports why it cannot be a receipt.
func (ld *loader) parse(file ReceiptFile) {
	parsed, err := receipt.Parse(file.Data)
	if err != nil {
		ld.mu.Lock()
		defer ld.mu.Unlock()
		ld.broken[shortID(file.Claim)] = true
		ld.faults.Addf(CheckReceipts, "%s: %v", file.Name, err)
		return
	}
	added := &parsedFile{Entry: Entry{Receipt: parsed, Name: file.Name}, anchorFile: file.Anchor}
	added.misplaced = file.Belongs(file.Name, parsed)

	ld.mu.Lock()
	defer ld.mu.Unlock()
	ld.addFile(added)
	if added.misplaced != nil {
		// The fault is reported later, since a bad signature is the better explanation.
		ld.broken[shortID(file.Claim)] = true
	}
}

// addFile keeps a file, unless another has the same receipt. The caller holds ld.mu, or is the only
// goroutine.
func (ld *loader) addFile(file *parsedFile) {
	if other, ok := ld.files[file.ID]; ok {
		// The names are ordered, so that the message does not depend on which was read first.
		ld.faults.Addf(CheckReceipts, "%s: the same receipt is also at %s",
			max(file.Name, other.Name), min(file.Name, other.Name))
		return
	}
	ld.files[file.ID] = file
}
