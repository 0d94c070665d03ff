package store

import (
	"bufio"
	"encoding/gob"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/receipt"
)

// logPart is the part of a [Cache] that holds the stamps of a log's files, and then a [ledger.Cache].
const logPart = "log"

// worthCaching is how many more files a cache must spare from being read before it is written. So a
// small registry has none.
var worthCaching = 256

// anchorWeight is how many receipts take as long to check as one anchor.
const anchorWeight = 32

// Loaded is a verified log, and the state of its files before any was read.
type Loaded struct {
	*ledger.Ledger
	root   *os.Root
	cache  *Cache
	basis  string // the hash of the trusted root, on which the cached anchors depend
	survey *survey
	stale  bool // there is a cache, and it could not be used
}

// LoadCached is [Load], but reads only the files that have come since the cache was written. If a
// file that the cache has is changed or gone, or anything else is amiss, it reads them all. So a
// cache makes no difference to a verdict, or to its wording.
func LoadCached(root *os.Root, cache *Cache) (*Loaded, error) {
	fsys := disk.FS(root)
	trusted, err := TrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	l := &Loaded{root: root, cache: cache, basis: string(trusted.Hash[:])}

	cached := l.readCacheAndSurvey()
	if cached != nil {
		// If this fails, the full load below finds the reason.
		l.Ledger, _ = requireValid(resume(fsys, l.survey.newEntries, cached, trusted))
	}
	l.survey.newEntries = nil
	if l.Ledger != nil {
		return l, nil
	}

	l.survey.unchanged = 0
	l.stale = cache.Has(logPart)
	l.Ledger, err = requireValid(Check(fsys, trusted))
	if err != nil {
		return nil, err
	}
	return l, nil
}

// readCacheAndSurvey sets l.survey. It returns the cached log if that is whole and all its files are
// unchanged, or else nil. The survey runs while the cache is being decoded.
func (l *Loaded) readCacheAndSurvey() *ledger.Cache {
	var (
		stamps    []disk.Stamp
		cached    *ledger.Cache
		surveying sync.WaitGroup
	)
	whole := l.cache.Read(logPart, l.basis, func(r *bufio.Reader) error {
		if err := gob.NewDecoder(r).Decode(&stamps); err != nil {
			return err
		}
		surveying.Go(func() { l.survey = takeSurvey(l.root, stamps) })
		var err error
		cached, err = ledger.ReadCache(r, placeOf)
		return err
	})
	surveying.Wait()

	if !whole {
		l.survey = takeSurvey(l.root, nil)
		return nil
	}
	if l.survey.failed || l.survey.unchanged != len(stamps) {
		return nil
	}
	return cached
}

// resume is [Check] on a cached log and the files that are new.
func resume(
	fsys fs.FS, newEntries map[string][]fs.DirEntry, cached *ledger.Cache, root *anchor.Root,
) (*ledger.Ledger, ledger.Faults, error) {
	if err := moveLateAnchors(fsys, newEntries, cached); err != nil {
		return nil, nil, err
	}
	files := &source{
		fsys:         newFilesFS{ReadLinkFS: fsys.(fs.ReadLinkFS), entries: newEntries},
		cachedEpochs: cached.Epochs(),
	}
	if err := files.scan(); err != nil {
		return nil, nil, err
	}
	l, faults, err := ledger.Resume(cached, files, root)
	if err != nil {
		return nil, nil, err
	}
	return files.checkLayout(l, faults)
}

// moveLateAnchors takes each new anchor of a file that is not new out of the listings, and gives it
// to the cached log.
func moveLateAnchors(fsys fs.FS, newEntries map[string][]fs.DirEntry, cached *ledger.Cache) error {
	for dir, entries := range newEntries {
		var rest []fs.DirEntry
		for _, entry := range entries {
			isLate := IsAnchor(entry.Name()) && !hasEntry(entries, anchoredPath(entry.Name()))
			if !isLate {
				rest = append(rest, entry)
				continue
			}
			name := dir + "/" + entry.Name()
			data, err := read(fsys, name, anchor.MaxSize)
			if err != nil {
				return err
			}
			cached.AddAnchor(anchoredPath(name), ledger.AnchorFile{Name: name, Data: data})
		}
		newEntries[dir] = rest
	}
	return nil
}

// Remember brings the cache up to date, if that is safe and worth while. The ledger must be as it
// was loaded, and the caller must have held the registry's lock since before then.
func (l *Loaded) Remember() {
	files := l.survey
	l.survey = nil
	if l.stale {
		l.cache.Clear() // It may hold receipts that another clone has withdrawn.
	}
	if files.failed || files.unsettled || len(l.Leftovers) > 0 {
		return
	}

	// An unsealed tombstone may yet be dropped, and then the receipts that it excuses come back.
	unsealed := l.Entries[len(l.Entries)-int(l.Unsealed()):]
	isTombstone := func(entry *ledger.Entry) bool { return entry.Type == receipt.TypeTombstone }
	if slices.ContainsFunc(unsealed, isTombstone) {
		return
	}
	// Unsealed receipts are read every time, so that they can be folded once they are sealed.
	stamps := l.withoutStampsOf(unsealed, files.stamps)

	gain := len(stamps) - files.unchanged + anchorWeight*files.newAnchors
	if gain < worthCaching {
		return
	}
	// A pull does not take our lock, so the ledger may hold files that the survey did not see.
	if !disk.Still(l.root, files.folders, files.began) {
		return
	}

	slices.Sort(stamps)
	l.cache.Write(logPart, l.basis, func(w io.Writer) error {
		if err := gob.NewEncoder(w).Encode(stamps); err != nil {
			return err
		}
		return l.Save(w)
	})
}

// withoutStampsOf deletes from stamps those of some entries' files and anchors.
func (l *Loaded) withoutStampsOf(entries []*ledger.Entry, stamps []disk.Stamp) []disk.Stamp {
	excluded := map[disk.Stamp]bool{}
	for _, entry := range entries {
		excluded[disk.StampOf(l.root, entry.Name)] = true
		excluded[disk.StampOf(l.root, AnchorPath(entry.Name))] = true
	}
	return slices.DeleteFunc(stamps, func(stamp disk.Stamp) bool { return excluded[stamp] })
}
