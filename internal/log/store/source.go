package store

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

const maxEpochSize = 8 << 20

// A source is the files under receipts/, sorted by what they claim to be.
type source struct {
	fsys         fs.FS
	skip, epochs int // how many epochs are passed over, and how many follow those
	epochAnchors []string
	// folders hold receipts, at any depth. There is one for each subject, so that they
	// can be read side by side and no list of every file is ever held.
	folders []string

	mu        sync.Mutex
	snapshots []string
	orphans   []string // anchors of nothing
	faults    ledger.Faults
}

// counts reports whether a folder's entry is a file that must be accounted for.
func (s *source) counts(name string, d fs.DirEntry) bool {
	switch {
	case d.IsDir(), strings.HasPrefix(d.Name(), "."): // a half-written file, or a file manager's
		return false
	case !d.Type().IsRegular():
		s.mu.Lock()
		defer s.mu.Unlock()
		s.faults.Addf(ledger.CheckReceipts, "%s: %v", name, text.ErrIrregular)
		return false
	}
	return strings.HasSuffix(name, ".json") && !IsRequest(name)
}

// visit walks the epochs and the objects, and of the rest only down to each folder.
func (s *source) visit(name string, d fs.DirEntry, err error) error {
	const subjectDepth = 3
	switch inLog, inObjects := Within(name+"/", LogDir), Within(name+"/", ObjectsDir); {
	case err != nil:
		return s.faults.Absorb(ledger.CheckReceipts, err)
	case d.IsDir() && !inLog && !inObjects && strings.Count(name, "/") == subjectDepth:
		s.folders = append(s.folders, name)
		return fs.SkipDir
	case !s.counts(name, d), inObjects:
	case inLog && IsAnchor(name):
		s.epochAnchors = append(s.epochAnchors, name)
	case inLog:
		s.epochs++
	case !slices.Contains(s.folders, path.Dir(name)+"/"): // its own files only
		s.folders = append(s.folders, path.Dir(name)+"/")
	}
	return nil
}

// strays reports the files that the ledger never asked for.
func (s *source) strays(l *ledger.Ledger) ledger.Faults {
	for _, name := range slices.Concat(s.orphans, s.epochAnchors) {
		if name != "" && !l.Withdrawn(SubjectOf(name)) {
			s.faults.Addf(ledger.CheckAnchors, "%s: the receipt or epoch that this anchors is missing", name)
		}
	}
	return s.faults.Sorted()
}

func (s *source) Epochs() iter.Seq2[ledger.EpochFile, error] {
	return func(yield func(ledger.EpochFile, error) bool) {
		anchors := map[string]int{}
		for i, name := range s.epochAnchors {
			anchors[name] = i
		}
		for number := s.skip + 1; number <= s.skip+s.epochs; number++ {
			// Asking for each by number turns a gap into a missing file.
			f := ledger.EpochFile{Name: EpochPath(number), Anchor: ledger.AnchorFile{Name: AnchorPath(EpochPath(number))}}
			data, err := read(s.fsys, f.Name, maxEpochSize)
			if i, hasAnchor := anchors[f.Anchor.Name]; err == nil && hasAnchor {
				s.epochAnchors[i] = ""
				f.Anchor.Data, err = read(s.fsys, f.Anchor.Name, anchor.MaxSize)
			}
			if err == nil {
				if err = canon.Unmarshal(data, &f.Seal); err != nil {
					err = fmt.Errorf("%s: %w: %w", f.Name, ledger.ErrDamaged, err)
				}
			}
			if !yield(f, err) {
				return
			}
		}
	}
}

func (s *source) Receipts() (streams []iter.Seq2[ledger.ReceiptFile, error]) {
	for _, folder := range s.folders {
		streams = append(streams, func(yield func(ledger.ReceiptFile, error) bool) {
			dir, shallow := strings.CutSuffix(folder, "/")
			if err := s.stream(s.fsys, dir, dir, !shallow, yield); err != nil && !errors.Is(err, fs.SkipAll) {
				yield(ledger.ReceiptFile{}, err)
			}
		})
	}
	return streams
}

// stream yields the receipts of the folder dir, which is at name in parent, in the order of
// their names, which is that of their claimed times.
func (s *source) stream(parent fs.FS, name, dir string, deep bool, yield func(ledger.ReceiptFile, error) bool) error {
	place := placeOf(dir)
	return disk.Within(parent, name, func(here fs.FS) error {
		entries, err := disk.List(here)
		if err != nil {
			return err
		}
		for _, d := range entries {
			base, full := d.Name(), dir+"/"+d.Name()
			switch {
			case d.IsDir() && deep:
				if err := s.stream(here, base, full, true, yield); err != nil {
					return err
				}
			case !deep && !d.Type().IsRegular(), !s.counts(full, d): // visit has seen the first
			case IsAnchor(base):
				if !has(entries, anchored(base)) {
					s.note(&s.orphans, full)
				}
			case isSnapshot(full):
				s.note(&s.snapshots, full)
			case !yield(receiptFile(here, dir, base, place, has(entries, AnchorPath(base)))):
				return fs.SkipAll
			}
		}
		return nil
	})
}

func has(sorted []fs.DirEntry, base string) bool {
	_, found := slices.BinarySearchFunc(sorted, base, func(d fs.DirEntry, base string) int { return strings.Compare(d.Name(), base) })
	return found
}

func placeOf(dir string) *ledger.Place {
	return &ledger.Place{Name: dir, Belongs: belongs, NameOf: func(r *receipt.Receipt) string { return dir + "/" + fileName(r) }}
}

func (s *source) note(list *[]string, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, name)
}

func receiptFile(here fs.FS, dir, base string, place *ledger.Place, hasAnchor bool) (f ledger.ReceiptFile, err error) {
	f = ledger.ReceiptFile{Name: dir + "/" + base, Claim: strings.TrimSuffix(base[strings.LastIndexByte(base, '-')+1:], ".json"), Place: place}
	if f.Data, err = text.ReadListed(here, base, receipt.MaxSize); err == nil && hasAnchor {
		f.Anchor.Name, base = AnchorPath(f.Name), AnchorPath(base)
		f.Anchor.Data, err = text.ReadFS(here, base, anchor.MaxSize)
	}
	if err != nil {
		err = fmt.Errorf("%s/%w", dir, notText(base, err))
	}
	return f, err
}

func (s *source) Snapshots() iter.Seq2[ledger.SnapshotFile, error] {
	return func(yield func(ledger.SnapshotFile, error) bool) {
		for _, name := range s.snapshots {
			data, err := read(s.fsys, name, snapshot.MaxRecordSize)
			placed := func(r *snapshot.Record) error {
				if want := SnapshotPath(r.Subject, r.Sequence); name != want {
					return fmt.Errorf("this snapshot belongs at %s", want)
				}
				return nil
			}
			if !yield(ledger.SnapshotFile{Name: name, Data: data, Belongs: placed}, err) {
				return
			}
		}
	}
}

func (s *source) Object(hash string) (string, []byte, error) {
	name := ObjectPath(hash)
	data, err := text.ReadListed(s.fsys, name, ledger.MaxObjectSize) // by visit
	return name, data, notText(name, err)
}
