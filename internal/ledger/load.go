package ledger

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/anchor"
	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/keyring"
	"github.com/passport/passport/internal/merkle"
	"github.com/passport/passport/internal/receipt"
)

// Load reads a log and checks all of it against the keys in the log itself; it
// is for the caller to compare those with a pin. Anchors are checked against
// root. The ledger may be relied on only if there are no faults. An error means
// that the source could not be read, which says nothing about the log.
func Load(src Source, root *anchor.Root) (*Ledger, Faults, error) {
	ld := &loader{
		Ledger: &Ledger{Keys: new(keyring.Ring), chains: map[string][]*Entry{}, annulments: map[string][]*Entry{}, snapshots: map[string][]*Snapshot{}, source: src},
		root:   root, files: map[string]*file{}, broken: map[string]bool{},
	}
	ld.workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, step := range []func() error{ld.readEpochs, ld.readReceipts, ld.arrange, ld.replay, ld.checkCopies, ld.checkAnnulments, ld.verify, ld.readSnapshots, ld.verifySnapshots} {
		if err := errors.Join(step(), ld.workers.Wait()); err != nil {
			return nil, nil, err
		}
	}
	return ld.Ledger, ld.faults.Sorted(), nil
}

type loader struct {
	*Ledger
	root         *anchor.Root
	workers      errgroup.Group
	epochAnchors []AnchorFile

	mu     sync.Mutex
	faults Faults
	files  map[string]*file // by receipt id
	// broken holds the id prefixes that unusable files claim, so that an edited
	// receipt is reported as edited, and not as missing too.
	broken map[string]bool
}

// A file is a receipt on its way to becoming an entry.
type file struct {
	Entry
	anchor    AnchorFile
	misplaced error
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
	for f, err := range ld.source.Receipts() {
		if err != nil {
			if err := ld.absorb(CheckReceipts, err); err != nil {
				return err
			}
			continue
		}
		ld.workers.Go(func() error {
			ld.parse(f)
			return nil
		})
	}
	return nil
}

func (ld *loader) parse(f ReceiptFile) {
	r, err := receipt.Parse(f.Data)
	var misplaced error
	if err == nil {
		misplaced = f.Belongs(r)
	}
	ld.mu.Lock()
	defer ld.mu.Unlock()
	if err != nil || misplaced != nil {
		for _, prefix := range idPrefix.FindAllString(f.Name, -1) {
			ld.broken[prefix] = true
		}
	}
	switch {
	case err != nil:
		ld.faults.Addf(CheckReceipts, "%s: %v", f.Name, err)
	case ld.files[r.ID] != nil:
		other := ld.files[r.ID].Name
		ld.faults.Addf(CheckReceipts, "%s: the same receipt is also at %s", max(f.Name, other), min(f.Name, other))
	default:
		ld.files[r.ID] = &file{Entry{Receipt: r, Name: f.Name}, f.Anchor, misplaced}
	}
}

// verify does the costly checks, which are independent of each other.
func (ld *loader) verify() error {
	for _, e := range ld.Entries {
		ld.workers.Go(func() error {
			ld.verifyEntry(ld.files[e.ID])
			return nil
		})
	}
	// A leftover counts for nothing, but under a false name it could stand in
	// for a receipt that is missing.
	for _, e := range ld.Leftovers {
		if misplaced := ld.files[e.ID].misplaced; misplaced != nil {
			ld.faultf(CheckReceipts, "%s: %v", e.Name, misplaced)
		}
	}
	for i, ep := range ld.Epochs {
		if ep.Key != nil {
			ld.workers.Go(func() error {
				ep.Anchor = ld.verifyAnchor(ld.epochAnchors[i], ep.Body(), ep.Key)
				return nil
			})
		}
	}
	for _, hash := range ld.Objects() {
		ld.workers.Go(func() error {
			_, err := ld.Object(hash)
			return ld.absorb(CheckObjects, err)
		})
	}
	return nil
}

func (ld *loader) verifyEntry(f *file) {
	key := ld.Keys.Find(f.KeyID)
	if key == nil {
		return // replay has reported it
	}
	err := f.Verify(key.Public)
	if o := f.Reported(); err == nil && o != nil {
		err = o.VerifySigner()
	}
	if err != nil {
		ld.faultf(CheckReceipts, "%s: %v", f.Name, err)
	} else if f.misplaced != nil {
		ld.faultf(CheckReceipts, "%s: %v", f.Name, f.misplaced)
	} else {
		f.Anchor = ld.verifyAnchor(f.anchor, f.Envelope.Payload, key)
	}
}

func (ld *loader) verifyAnchor(f AnchorFile, artifact []byte, key *keyring.Key) *Anchor {
	if f.Data == nil {
		return nil
	}
	bundle, err := canon.Transform(f.Data)
	if err != nil {
		ld.faultf(CheckAnchors, "%s: %v", f.Name, err)
		return nil
	}
	facts, err := ld.root.Verify(bundle, artifact, key.Issuer)
	if err != nil && !errors.Is(err, anchor.ErrUnknownLog) {
		ld.faultf(CheckAnchors, "%s: %v", f.Name, err)
		return nil
	}
	return &Anchor{bundle, facts}
}

// Anchors returns how many anchors there are, and a description of each that
// could not be checked because the trusted root does not list its log.
func (l *Ledger) Anchors() (total int, unchecked []string) {
	count := func(a *Anchor, name string) {
		if a == nil {
			return
		}
		total++
		if a.Facts == nil {
			unchecked = append(unchecked, fmt.Sprintf("%s: %v", name, anchor.ErrUnknownLog))
		}
	}
	for _, e := range l.Entries {
		count(e.Anchor, e.Name)
	}
	for _, ep := range l.Epochs {
		count(ep.Anchor, ep.Name)
	}
	return total, unchecked
}
