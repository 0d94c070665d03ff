package store

import (
	"bufio"
	"cmp"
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

const cachePart = "log"

// The cache is written once it would spare the reading of so many more files, so a small
// registry has none.
var worthCaching = 256

// anchorWeight is how many receipts take as long to check as one anchor.
const anchorWeight = 32

// Loaded is a verified log, and the state of its files before any was read.
type Loaded struct {
	*ledger.Ledger
	root   *os.Root
	cache  *Cache
	basis  string
	survey *survey
	stale  bool // there is a cache, and it did not do
}

// LoadCached is [Load], but reads only the files that have come since the cache was written.
// If any that the cache has is changed or gone, or anything is amiss, it reads them all. So a
// cache makes no difference to a verdict, or to its words.
func LoadCached(root *os.Root, c *Cache) (*Loaded, error) {
	fsys := disk.FS(root)
	trusted, err := TrustedRoot(fsys)
	if err != nil {
		return nil, err
	}
	l := &Loaded{root: root, cache: c, basis: string(trusted.Hash[:])}
	var cached []disk.Stamp
	var past *ledger.Past
	var s *survey
	var surveying sync.WaitGroup
	whole := c.Read(cachePart, l.basis, func(r *bufio.Reader) (err error) {
		if err = gob.NewDecoder(r).Decode(&cached); err == nil {
			surveying.Go(func() { s = surveyOf(root, cached) })
			past, err = ledger.ReadPast(r, placeOf)
		}
		return err
	})
	if surveying.Wait(); !whole {
		s = surveyOf(root, nil)
	} else if !s.failed && s.found == len(cached) {
		l.Ledger, _ = sound(resume(fsys, s.listed, past, trusted))
	}
	if l.Ledger == nil {
		s.found, l.stale = 0, c.Has(cachePart)
		if l.Ledger, err = sound(Check(fsys, trusted)); err != nil {
			return nil, err
		}
	}
	l.survey, s.listed = s, nil
	return l, nil
}

func resume(fsys fs.FS, listed map[string][]fs.DirEntry, past *ledger.Past, root *anchor.Root) (*ledger.Ledger, ledger.Faults, error) {
	// An anchor that is new, of a file that is not, is the past's.
	for dir, entries := range listed {
		var rest []fs.DirEntry
		for _, d := range entries {
			if !IsAnchor(d.Name()) || has(entries, anchored(d.Name())) {
				rest = append(rest, d)
				continue
			}
			name := dir + "/" + d.Name()
			data, err := read(fsys, name, anchor.MaxSize)
			if err != nil {
				return nil, nil, err
			}
			past.AddAnchor(anchored(name), ledger.AnchorFile{Name: name, Data: data})
		}
		listed[dir] = rest
	}
	src := &source{fsys: newFiles{fsys.(fs.ReadLinkFS), listed}, skip: past.Epochs()}
	return src.check(func(src ledger.Source) (*ledger.Ledger, ledger.Faults, error) { return ledger.Resume(past, src, root) })
}

// Remember brings the cache up to date, if that is worth while. The ledger is as it was loaded, and its
// caller has held the registry's lock since before then.
func (l *Loaded) Remember() {
	s := l.survey
	if l.survey = nil; l.stale {
		l.cache.Clear() // it may have what another clone has withdrawn
	}
	unsealed := map[disk.Stamp]bool{} // which are read every time, so that they fold once sealed
	for _, e := range l.Entries[len(l.Entries)-int(l.Unsealed()):] {
		if e.Type == receipt.TypeTombstone {
			return // it may yet be dropped, and what it excuses come back
		}
		unsealed[disk.StampOf(l.root, e.Name)], unsealed[disk.StampOf(l.root, AnchorPath(e.Name))] = true, true
	}
	stamps := slices.DeleteFunc(s.stamps, func(stamp disk.Stamp) bool { return unsealed[stamp] })
	if s.failed || s.unsettled || len(l.Leftovers) > 0 || len(stamps)-s.found+anchorWeight*s.newAnchors < worthCaching {
		return
	} else if !disk.Still(l.root, s.folders, s.began) {
		return // a pull takes no lock of ours, and the ledger may have files of it that the survey lacks
	}
	slices.Sort(stamps)
	l.cache.Write(cachePart, l.basis, func(w io.Writer) error { return cmp.Or(gob.NewEncoder(w).Encode(stamps), l.Save(w)) })
}
