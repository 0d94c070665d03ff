package ledger

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
)

// Load reads a log and checks all of it against the keys in the log itself. It is for the caller to
// compare those keys with a pin. Anchors are checked against root.
//
// The ledger may be relied on only if there are no faults. An error means that the source could not
// be read, which says nothing about the log.
func Load(source Source, root *anchor.Root) (*Ledger, Faults, error) {
	return newLoader(source, root).load()
}

// A loader builds a ledger step by step, and collects the faults that it finds on the way.
type loader struct {
	*Ledger
	root    *anchor.Root
	workers errgroup.Group

	epochAnchors    []AnchorFile        // one for each of Epochs
	leafIndexes     map[idPrefix]uint32 // of every sealed leaf
	folded          []bool              // by index, whether a leaf's receipt is folded into an entry
	cachedSnapshots []*Snapshot

	// mu guards the fields below while several goroutines run.
	mu     sync.Mutex
	faults Faults
	files  map[string]*parsedFile // by receipt id
	// broken holds the id prefixes that unusable files claim, so that an edited receipt is reported
	// as edited, and not as missing too.
	broken map[string]bool
	// cachedRuns has each subject's newest entry from the cache, until a stream continues its run.
	cachedRuns map[subjectHash]*Entry
}

// A parsedFile is a receipt on its way to becoming an entry.
type parsedFile struct {
	Entry
	anchorFile AnchorFile
	// misplaced says why the receipt may not be kept under its name, or is nil.
	misplaced error
	// cached is how many receipts came from a [Cache], and so need no signature check. The entry's
	// own receipt counts first, and then its repeats in order.
	cached int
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
		root:       root,
		files:      map[string]*parsedFile{},
		broken:     map[string]bool{},
		cachedRuns: map[subjectHash]*Entry{},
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

	ld.settleRuns()
	ld.arrange()
	ld.replay()
	ld.checkOutcomeCopies()
	ld.checkAnnulments()
	if err := ld.verify(); err != nil {
		return nil, nil, err
	}

	if err := ld.readSnapshots(); err != nil {
		return nil, nil, err
	}
	if err := ld.verifySnapshots(); err != nil {
		return nil, nil, err
	}
	return ld.Ledger, ld.faults.Sorted(), nil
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
