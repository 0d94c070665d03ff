package ledger

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Cache is the sealed part of a log that has verified. With it, [Resume] skips reading those
// files and checking their signatures. Every rule about the whole log still runs, on the cached and
// the new receipts together. A cache can be resumed only once.
//
// Its encoding is the tree, a cacheHeader, and then each cachedReceipt.
type Cache struct {
	tree     merkle.Tree
	header   cacheHeader
	receipts []cachedReceipt

	placeOf    func(name string) *Place
	newAnchors map[string]AnchorFile // by the name of the receipt or epoch that each anchors
}

type cacheHeader struct {
	Epochs       []cachedEpoch
	Snapshots    []*Snapshot
	ReceiptCount int
}

type cachedEpoch struct {
	Name       string
	Checkpoint *merkle.Checkpoint
	Anchor     *Anchor
}

// A cachedReceipt is a file that was parsed, with all that was then folded into it.
type cachedReceipt struct {
	Name   string
	Index  int64
	Saved  receipt.Saved
	Anchor *Anchor
	// Repeats has, for each repeat, its receipt, its index in the log and its index in Places.
	Repeats []byte
	Places  []string
}

const cachedRepeatSize = receipt.RepeatSize + 8 + 4

// Save writes the [Cache] of a ledger that has just been loaded, with no fault or leftover.
func (l *Ledger) Save(w io.Writer) error {
	var parsed []*Entry
	for _, entry := range l.Entries {
		if entry.Sealed && !entry.wasFolded {
			parsed = append(parsed, entry)
		}
	}
	header := cacheHeader{Snapshots: l.AllSnapshots(), ReceiptCount: len(parsed)}
	for _, epoch := range l.Epochs {
		cached := cachedEpoch{Name: epoch.Name, Checkpoint: epoch.Checkpoint, Anchor: epoch.Anchor}
		header.Epochs = append(header.Epochs, cached)
	}

	if err := l.Tree.Save(w, l.SealedSize()); err != nil {
		return err
	}
	encoder := gob.NewEncoder(w)
	if err := encoder.Encode(header); err != nil {
		return err
	}
	for _, entry := range parsed {
		if err := encoder.Encode(entry.forCache()); err != nil {
			return err
		}
	}
	return nil
}

func (e *Entry) forCache() cachedReceipt {
	cached := cachedReceipt{
		Name:    e.Name,
		Index:   e.Index,
		Saved:   e.Save(),
		Anchor:  e.Anchor,
		Repeats: make([]byte, 0, e.matched*cachedRepeatSize),
	}
	for _, place := range e.places {
		cached.Places = append(cached.Places, place.Name)
	}
	for _, r := range e.repeats[:e.matched] {
		cached.Repeats = r.Append(cached.Repeats)
		cached.Repeats = binary.BigEndian.AppendUint64(cached.Repeats, uint64(r.index))
		cached.Repeats = binary.BigEndian.AppendUint32(cached.Repeats, uint32(r.place))
	}
	return cached
}

// ReadCache reads what [Ledger.Save] wrote. placeOf returns the source's place of some name.
func ReadCache(r *bufio.Reader, placeOf func(name string) *Place) (*Cache, error) {
	cache := &Cache{placeOf: placeOf, newAnchors: map[string]AnchorFile{}}
	if err := cache.tree.Restore(r); err != nil {
		return nil, err
	}
	decoder := gob.NewDecoder(r)
	if err := decoder.Decode(&cache.header); err != nil {
		return nil, err
	}
	// The slice grows as it is read, since the count in a damaged cache may be huge.
	for i := range cache.header.ReceiptCount {
		cache.receipts = append(cache.receipts, cachedReceipt{})
		if err := decoder.Decode(&cache.receipts[i]); err != nil {
			return nil, err
		}
	}
	return cache, nil
}

// Epochs returns how many epochs the cache has.
func (c *Cache) Epochs() int { return len(c.header.Epochs) }

// AddAnchor gives the cache an anchor that has come since it was written, for the cached receipt or
// epoch with some name.
func (c *Cache) AddAnchor(name string, file AnchorFile) { c.newAnchors[name] = file }

func (c *Cache) takeAnchor(name string) AnchorFile {
	file := c.newAnchors[name]
	delete(c.newAnchors, name)
	return file
}

// errAnchorNotCached reports a new anchor of something that the cache lacks, or has folded.
var errAnchorNotCached = errors.New("an anchor is of nothing in the cache")

// Resume is [Load] on a source that yields only the files that have come since a cache was written.
// The caller must know that the other files are unchanged. If Resume fails in any way, call Load to
// learn why.
func Resume(cache *Cache, source Source, root *anchor.Root) (*Ledger, Faults, error) {
	ld := newLoader(source, root)
	if err := ld.restore(cache); err != nil {
		return nil, nil, err
	}
	return ld.load()
}

// restore puts the loader where it would stand after reading the cached files.
func (ld *loader) restore(cache *Cache) error {
	ld.Tree = cache.tree
	ld.cachedSnapshots = cache.header.Snapshots
	for _, cached := range cache.header.Epochs {
		epoch := ld.appendEpoch(cached.Checkpoint, cached.Name)
		epoch.Anchor = cached.Anchor
		ld.epochAnchors = append(ld.epochAnchors, cache.takeAnchor(cached.Name))
	}

	files := make([]*parsedFile, len(cache.receipts))
	for i, cached := range cache.receipts {
		files[i] = &parsedFile{
			Entry:      Entry{Name: cached.Name, Index: cached.Index, Anchor: cached.Anchor},
			anchorFile: cache.takeAnchor(cached.Name),
		}
	}
	if len(cache.newAnchors) > 0 {
		return errAnchorNotCached
	}

	startEach(&ld.workers, files, func(i int, file *parsedFile) error {
		cached := cache.receipts[i]
		cache.receipts[i] = cachedReceipt{} // This frees the encoded repeats as the work goes on.
		return file.restore(cached, cache.placeOf)
	})
	if err := ld.workers.Wait(); err != nil {
		return err
	}

	// The files are in the log's order, so each subject's newest is the one that stays in cachedRuns.
	for _, file := range files {
		ld.files[file.ID] = file
		ld.cachedRuns[merkle.SubjectHash(file.Subject)] = &file.Entry
	}
	return nil
}

func (f *parsedFile) restore(cached cachedReceipt, placeOf func(name string) *Place) error {
	restored, err := cached.Saved.Restore()
	if err != nil {
		return err
	}
	f.Receipt = restored
	f.form = receipt.FormOf(restored)
	for _, name := range cached.Places {
		f.places = append(f.places, placeOf(name))
	}

	f.repeats = make([]repeat, 0, len(cached.Repeats)/cachedRepeatSize)
	for encoded := range slices.Chunk(cached.Repeats, cachedRepeatSize) {
		numbers := encoded[receipt.RepeatSize:]
		f.repeats = append(f.repeats, repeat{
			Repeat: receipt.RepeatOf(encoded),
			index:  int64(binary.BigEndian.Uint64(numbers)),
			place:  int(binary.BigEndian.Uint32(numbers[8:])),
		})
	}
	f.cached = 1 + len(f.repeats)
	return nil
}

// cachedRepeats returns how many of the file's repeats came from a cache.
func (f *parsedFile) cachedRepeats() int { return max(0, f.cached-1) }

// reopenCachedRun hands a subject's newest cached entry to the first stream that asks for it, so
// that new files can continue its run. It returns nil if there is no such run.
func (ld *loader) reopenCachedRun(subject subjectHash) *Entry {
	ld.mu.Lock()
	head := ld.cachedRuns[subject]
	delete(ld.cachedRuns, subject)
	ld.mu.Unlock()

	if head == nil || head.form == nil {
		return nil
	}
	data, err := head.File()
	if err != nil || !head.form.Expect(data) {
		return nil
	}
	return head
}
