package ledger

import (
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// Load reads a log and checks all of it against the keys in the log itself. It is for the caller to
// compare those keys with a pin. Anchors are checked against root.
//
// The ledger may be relied on only if there are no faults. An error means that the source could not
// be read, which says nothing about the log.
func Load(source Source, root *anchor.Root) (*Ledger, Faults, error) {
	return newLoader(source, root).load()
}

// LoadToExtend is a quicker [Load] for a writer that only adds to its own log, and publishes nothing.
//
// The newest checkpoint, which the registry's own key signed, fixes the payload of every sealed
// receipt, and those fix every object. So whatever the writer goes on to sign rests on checked bytes
// without four costly steps, which are left out for all that is sealed: checking signatures, checking
// anchors, hashing the objects that nobody reads, and deriving the roots and snapshots that were
// signed. The ledger lacks those anchors. Damage that only these steps would find is found before
// anything is pushed or built, by [Load].
func LoadToExtend(source Source, root *anchor.Root) (*Ledger, Faults, error) {
	ld := newLoader(source, root)
	ld.trustsSeals = true
	return ld.load()
}

// A loader builds a ledger step by step, and collects the faults that it finds on the way.
type loader struct {
	*Ledger
	root    *anchor.Root
	workers errgroup.Group

	// trustsSeals is set by [LoadToExtend].
	trustsSeals bool
	// isExcerpt is set by [LoadExcerpt]. So is only, unless the excerpt is of every subject.
	isExcerpt bool
	only      map[subjectHash]bool

	epochAnchors []AnchorFile // one for each of Epochs

	// mu guards the fields below while several goroutines run.
	mu     sync.Mutex
	faults Faults
	files  map[string]*parsedFile // by receipt id
	// broken holds the id prefixes that unusable files claim, so that an edited receipt is reported
	// as edited, and not as missing too.
	broken map[string]bool
}

// A parsedFile is a receipt on its way to becoming an entry.
type parsedFile struct {
	Entry
	anchorFile AnchorFile
	// misplaced says why the receipt may not be kept under its name, or is nil.
	misplaced error
}

func newLoader(source Source, root *anchor.Root) *loader {
	ld := &loader{
		Ledger: &Ledger{
			Keys:       new(keyring.Ring),
			histories:  map[string][]*Entry{},
			annulments: map[string][]*Entry{},
			snapshots:  map[string][]*Snapshot{},
			source:     source,
		},
		root:   root,
		files:  map[string]*parsedFile{},
		broken: map[string]bool{},
	}
	ld.workers.SetLimit(runtime.GOMAXPROCS(0))
	return ld
}

// load runs every step. A broken rule stops nothing, so that one load reports all the faults.
func (ld *loader) load() (*Ledger, Faults, error) {
	if err := ld.readEpochs(); err != nil {
		return nil, nil, err
	}
	if err := ld.readReceipts(); err != nil {
		return nil, nil, err
	}
	ld.arrange()
	ld.replay()
	ld.checkHeadPlaces()
	if err := ld.verify(); err != nil {
		return nil, nil, err
	}

	// The rules above are about envelopes. Those below are about what the receipts say, and one that
	// this release cannot read may say anything.
	if len(ld.Newer) == 0 {
		if err := ld.checkBodies(); err != nil {
			return nil, nil, err
		}
	}
	slices.Sort(ld.Newer)
	return ld.Ledger, ld.faults.Sorted(), nil
}

func (ld *loader) checkBodies() error {
	if ld.isExcerpt {
		return ld.checkExcerptBodies()
	}
	ld.checkOutcomeCopies()
	ld.checkAnnulments()
	if err := ld.readRounds(); err != nil {
		return err
	}
	ld.checkEntries()
	if err := ld.readSnapshots(); err != nil {
		return err
	}
	return ld.verifySnapshots()
}

// needsFullCheck is false of what [LoadToExtend] takes on trust. Key events are always checked, since
// they say which key may sign the checkpoint that vouches for the rest.
func (ld *loader) needsFullCheck(entry *Entry) bool {
	_, isKeyEvent := entry.Body.(receipt.KeyEvent)
	return !ld.trustsSeals || !entry.Sealed || isKeyEvent
}

// faultf is [Faults.Addf] for any goroutine.
func (ld *loader) faultf(check Check, format string, args ...any) {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	ld.faults.Addf(check, format, args...)
}

// absorb is [Faults.Absorb] for any goroutine.
func (ld *loader) absorb(check Check, err error) error {
	ld.mu.Lock()
	defer ld.mu.Unlock()
	return ld.faults.Absorb(check, err)
}

// startEach has the workers call do for each item, and returns without waiting for the last ones.
// A goroutine takes a batch of items, since each new goroutine must first grow its stack.
func startEach[T any](workers *errgroup.Group, items []T, do func(i int, item T) error) {
	const maxBatches = 256
	batchSize := 1 + len(items)/maxBatches
	for start := 0; start < len(items); start += batchSize {
		end := min(start+batchSize, len(items))
		workers.Go(func() error {
			for i := start; i < end; i++ {
				if err := do(i, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
}
