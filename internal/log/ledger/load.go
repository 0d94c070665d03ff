package ledger

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// Load reads a log and checks all of it against the keys in the log itself; it
// is for the caller to compare those with a pin. Anchors are checked against
// root. The ledger may be relied on only if there are no faults. An error means
// that the source could not be read, which says nothing about the log.
func Load(src Source, root *anchor.Root) (*Ledger, Faults, error) { return newLoader(src, root).load() }

func newLoader(src Source, root *anchor.Root) *loader {
	ld := &loader{
		Ledger: &Ledger{Keys: new(keyring.Ring), chains: map[string][]*Entry{}, annulments: map[string][]*Entry{}, snapshots: map[string][]*Snapshot{}, source: src},
		root:   root, files: map[string]*file{}, broken: map[string]bool{}, pastRuns: map[[sha256.Size]byte]*Entry{},
	}
	ld.workers.SetLimit(runtime.GOMAXPROCS(0))
	return ld
}

func (ld *loader) load() (*Ledger, Faults, error) {
	for _, step := range []func() error{ld.readEpochs, ld.readReceipts, ld.settleRuns, ld.arrange, ld.replay, ld.checkCopies, ld.checkAnnulments, ld.verify, ld.readSnapshots, ld.verifySnapshots} {
		if err := errors.Join(step(), ld.workers.Wait()); err != nil {
			return nil, nil, err
		}
	}
	return ld.Ledger, ld.faults.Sorted(), nil
}

type loader struct {
	*Ledger
	root          *anchor.Root
	workers       errgroup.Group
	epochAnchors  []AnchorFile
	leaves        map[prefix]uint32 // the index of each sealed one
	folded        []bool            // by index
	pastSnapshots []*Snapshot

	mu     sync.Mutex
	faults Faults
	files  map[string]*file // by receipt id
	// broken holds the id prefixes that unusable files claim, so that an edited
	// receipt is reported as edited, and not as missing too.
	broken   map[string]bool
	pastRuns map[[sha256.Size]byte]*Entry // by subject; see reopen
}

// A file is a receipt on its way to becoming an entry.
type file struct {
	Entry
	anchor    AnchorFile
	misplaced error
	// verified is how many of the entry and its repeats, in that order, are of a [Past].
	verified int
}

func (ld *loader) faultf(check Check, format string, args ...any) {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	ld.faults.Addf(check, format, args...)
}

func (ld *loader) absorb(check Check, err error) error {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	return ld.faults.Absorb(check, err)
}

// readEpochs builds the sealed tree. Each checkpoint must be the head of all
// the leaves so far, which also makes it consistent with every earlier one.
func (ld *loader) readEpochs() error {
	for f, err := range ld.source.Epochs() {
		if err != nil {
			return ld.absorb(CheckLog, err)
		}
		start := ld.Tree.Size()
		for _, leaf := range f.Leaves {
			ld.Tree.Append(leaf)
		}
		head := ld.Tree.Head(ld.Tree.Size())
		c, err := merkle.ParseCheckpoint(f.Checkpoint)
		switch {
		case err != nil:
			ld.faultf(CheckLog, "%s: %v", f.Name, err)
			c = new(merkle.Checkpoint)
		case len(f.Leaves) == 0:
			ld.faultf(CheckLog, "%s: the epoch has no leaves", f.Name)
		case c.Head != head:
			ld.faultf(CheckLog, "%s: the checkpoint signs %d leaves with root %s, but there are %d with root %s: leaves were changed, reordered or removed",
				f.Name, c.Size, c.Root, head.Size, head.Root)
		}
		c.Size = head.Size // so that later steps can index the tree by it
		ld.Epochs = append(ld.Epochs, &Epoch{Checkpoint: c, Number: len(ld.Epochs) + 1, Name: f.Name, Start: start})
		ld.epochAnchors = append(ld.epochAnchors, f.Anchor)
	}
	return nil
}

func (ld *loader) readReceipts() error {
	ld.leaves = make(map[prefix]uint32, ld.Tree.Size())
	for index, leaf := range ld.Tree.Leaves(0, ld.Tree.Size()) {
		ld.leaves[prefixOf(leaf.Receipt[:])] = uint32(index)
	}
	var readers errgroup.Group
	readers.SetLimit(8 * runtime.GOMAXPROCS(0)) // since most of them may be waiting for the disk
	for _, stream := range ld.source.Receipts() {
		readers.Go(func() error {
			open := folder{}
			for f, err := range stream {
				if err != nil {
					if err := ld.absorb(CheckReceipts, err); err != nil {
						return err
					}
				} else if open.fold(ld, f) {
					continue
				} else if e := ld.parse(f); e != nil {
					open.begin(ld, e, f.Data)
				}
			}
			for subject := range open {
				open.end(subject)
			}
			return nil
		})
	}
	return readers.Wait()
}

// parse returns the entry that a file will be, or nil if it is faulty.
func (ld *loader) parse(f ReceiptFile) *Entry {
	r, err := receipt.Parse(f.Data)
	var misplaced error
	if err == nil {
		misplaced = f.Place.Belongs(f.Name, r)
	}
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if err != nil || misplaced != nil {
		ld.broken[fmt.Sprintf("%.*s", idPrefixLength, f.Claim)] = true
	}
	if err != nil {
		ld.faults.Addf(CheckReceipts, "%s: %v", f.Name, err)
		return nil
	}
	parsed := &file{Entry: Entry{Receipt: r, Name: f.Name}, anchor: f.Anchor, misplaced: misplaced}
	if !ld.add(parsed) || misplaced != nil {
		return nil
	}
	return &parsed.Entry
}

func (ld *loader) add(f *file) bool {
	if other := ld.files[f.ID]; other != nil {
		ld.faults.Addf(CheckReceipts, "%s: the same receipt is also at %s", max(f.Name, other.Name), min(f.Name, other.Name))
		return false
	}
	ld.files[f.ID] = f
	return true
}
