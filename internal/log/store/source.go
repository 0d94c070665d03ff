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

const maxEpochSize = 32 << 20

// A source is the files under receipts/ as a [ledger.Source]. It sorts them by what their names
// claim that they are.
type source struct {
	fsys   fs.FS
	epochs int
	// objects has the name of each file under [ObjectsDir].
	objects map[string]bool
	// epochAnchors has the anchors under [LogDir] that no epoch has claimed so far.
	epochAnchors map[string]bool
	// cosignatures has, by epoch, the files of cosignatures that no epoch has claimed so far.
	cosignatures map[string][]string
	// folders has one folder for each subject, so that subjects can be read in parallel and no list
	// of every file is ever held.
	folders []receiptFolder

	// mu guards the fields below, which the streams of receipts fill.
	mu            sync.Mutex
	snapshots     []ledger.SnapshotFile
	orphanAnchors []string // whose receipts are missing
	faults        ledger.Faults
}

// A receiptFolder is a folder whose receipts make one stream.
type receiptFolder struct {
	dir       string
	recursive bool
}

// scan finds the epochs and the folders of receipts. It must run before the source is read.
func (s *source) scan() error {
	s.epochAnchors = map[string]bool{}
	s.cosignatures = map[string][]string{}
	s.objects = map[string]bool{}
	return fs.WalkDir(s.fsys, Dir, s.visit)
}

// visit walks all of the epochs and the objects, and the rest only down to each subject's folder.
func (s *source) visit(name string, entry fs.DirEntry, err error) error {
	if err != nil {
		return s.faults.Absorb(ledger.CheckReceipts, err)
	}
	inLog := Within(name+"/", LogDir)
	inObjects := Within(name+"/", ObjectsDir)

	const subjectDepth = 3 // as in receipts/subjects/HH/SLUG
	if entry.IsDir() && !inLog && !inObjects && strings.Count(name, "/") == subjectDepth {
		s.folders = append(s.folders, receiptFolder{dir: name, recursive: true})
		return fs.SkipDir
	}
	if !s.checkEntry(name, entry) {
		return nil
	}

	switch {
	case inObjects:
		s.objects[name] = true
	case inLog && IsAnchor(name):
		s.epochAnchors[name] = true
	case IsCosignatures(name):
		epoch := cosignedPath(name)
		s.cosignatures[epoch] = append(s.cosignatures[epoch], name)
	case inLog && strings.Count(entry.Name(), ".") > 1:
		// A later release may keep more beside an epoch, as NNNNNN.KIND.json. Nothing signed rests on it.
	case inLog:
		s.epochs++
	default:
		// This file is above the depth of a subject, as a key event is.
		folder := receiptFolder{dir: path.Dir(name)}
		if !slices.Contains(s.folders, folder) {
			s.folders = append(s.folders, folder)
		}
	}
	return nil
}

// checkEntry reports whether a folder's entry is a file that the log must account for. It adds a
// fault for a link or a special file.
func (s *source) checkEntry(name string, entry fs.DirEntry) bool {
	// A hidden file is half written, or belongs to a file manager.
	if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
		return false
	}
	if !entry.Type().IsRegular() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.faults.Addf(ledger.CheckReceipts, "%s: %v", name, text.ErrIrregular)
		return false
	}
	return strings.HasSuffix(name, ".json") && !IsRequest(name)
}

// layoutFaults returns the faults of the files that the ledger never asked for.
func (s *source) layoutFaults(l *ledger.Ledger) ledger.Faults {
	orphans := s.orphanAnchors
	for name := range s.epochAnchors {
		orphans = append(orphans, name)
	}
	for _, name := range orphans {
		if !l.Withdrawn(SubjectOf(name)) {
			s.faults.Addf(ledger.CheckAnchors, "%s: the receipt or epoch that this anchors is missing", name)
		}
	}
	for _, names := range s.cosignatures {
		s.faults.Addf(ledger.CheckLog, "%s: the epoch that this cosigns is missing", names[0])
	}
	return s.faults.Sorted()
}

// missingObjects returns a fault for each object that the log needs and the registry lacks.
func (s *source) missingObjects(l *ledger.Ledger) ledger.Faults {
	var faults ledger.Faults
	for _, hash := range l.Objects() {
		name := ObjectPath(hash)
		if !s.objects[name] {
			faults.Addf(ledger.CheckObjects, "%s: %v", name, fs.ErrNotExist)
		}
	}
	return faults
}

// Epochs asks for each epoch by its number, so that a gap shows as a missing file.
func (s *source) Epochs() iter.Seq2[ledger.EpochFile, error] {
	return func(yield func(ledger.EpochFile, error) bool) {
		for i := range s.epochs {
			if !yield(s.readEpoch(i + 1)) {
				return
			}
		}
	}
}

func (s *source) readEpoch(number int) (ledger.EpochFile, error) {
	file := ledger.EpochFile{Name: EpochPath(number)}
	data, err := read(s.fsys, file.Name, maxEpochSize)
	if err != nil {
		return file, err
	}

	file.Anchor.Name = AnchorPath(file.Name)
	if s.epochAnchors[file.Anchor.Name] {
		delete(s.epochAnchors, file.Anchor.Name)
		file.Anchor.Data, err = read(s.fsys, file.Anchor.Name, anchor.MaxSize)
		if err != nil {
			return file, err
		}
	}

	file.Cosignatures, err = s.readCosignatures(file.Name)
	if err != nil {
		return file, err
	}

	if err := canon.Unmarshal(data, &file.Seal); err != nil {
		return file, fmt.Errorf("%s: %w: %w", file.Name, ledger.ErrDamaged, err)
	}
	return file, nil
}

// A receiptYield takes the next file of a stream, and reports whether it wants more.
type receiptYield = func(ledger.ReceiptFile, error) bool

// Receipts returns one stream for each folder.
func (s *source) Receipts() []iter.Seq2[ledger.ReceiptFile, error] {
	var streams []iter.Seq2[ledger.ReceiptFile, error]
	for _, folder := range s.folders {
		streams = append(streams, func(yield receiptYield) {
			err := disk.Within(s.fsys, folder.dir, func(here fs.FS) error { return s.stream(here, folder, yield) })
			if err != nil && !errors.Is(err, fs.SkipAll) {
				yield(ledger.ReceiptFile{}, err)
			}
		})
	}
	return streams
}

// stream yields the receipts of a folder, which is open as here. They come in the order of their
// names, which is that of their claimed times. It returns [fs.SkipAll] if yield wants no more.
func (s *source) stream(here fs.FS, folder receiptFolder, yield receiptYield) error {
	entries, err := disk.List(here)
	if err != nil {
		return err
	}

	for _, entry := range entries {
		base := entry.Name()
		name := folder.dir + "/" + base
		if entry.IsDir() && folder.recursive {
			below := receiptFolder{dir: name, recursive: true}
			if err := disk.Within(here, base, func(sub fs.FS) error { return s.stream(sub, below, yield) }); err != nil {
				return err
			}
			continue
		}
		if !folder.recursive && !entry.Type().IsRegular() {
			continue // visit has dealt with this entry.
		}
		if !s.checkEntry(name, entry) {
			continue
		}

		switch {
		case IsAnchor(base):
			if !hasEntry(entries, anchoredPath(base)) {
				s.addOrphanAnchor(name)
			}
		case isSnapshot(name):
			if err := s.readSnapshot(here, folder.dir, base); err != nil {
				return err
			}
		default:
			hasAnchor := hasEntry(entries, AnchorPath(base))
			if !yield(readReceipt(here, folder.dir, base, hasAnchor)) {
				return fs.SkipAll
			}
		}
	}
	return nil
}

func (s *source) addOrphanAnchor(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orphanAnchors = append(s.orphanAnchors, name)
}

// hasEntry reports whether a folder's entries, which are sorted by name, include one named base.
func hasEntry(entries []fs.DirEntry, base string) bool {
	_, found := slices.BinarySearchFunc(entries, base, func(entry fs.DirEntry, base string) int {
		return strings.Compare(entry.Name(), base)
	})
	return found
}

// readReceipt reads the file named base, and any anchor of it, from a folder that is open as here.
func readReceipt(here fs.FS, dir, base string, hasAnchor bool) (ledger.ReceiptFile, error) {
	file := ledger.ReceiptFile{Name: dir + "/" + base, Claim: claimedID(base), Belongs: checkReceiptPath}

	var err error
	file.Data, err = text.ReadListed(here, base, receipt.MaxSize)
	if err != nil {
		return file, fmt.Errorf("%s/%w", dir, markBadEncoding(base, err))
	}
	if !hasAnchor {
		return file, nil
	}

	file.Anchor.Name = AnchorPath(file.Name)
	file.Anchor.Data, err = read(here, AnchorPath(base), anchor.MaxSize)
	if err != nil {
		return file, fmt.Errorf("%s/%w", dir, err)
	}
	return file, nil
}

// readSnapshot keeps a snapshot's record for [source.Snapshots]. It is read now, because its folder is
// open as here.
func (s *source) readSnapshot(here fs.FS, dir, base string) error {
	name := dir + "/" + base
	data, err := text.ReadListed(here, base, snapshot.MaxRecordSize)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		return s.faults.Absorb(ledger.CheckSnapshots, fmt.Errorf("%s/%w", dir, markBadEncoding(base, err)))
	}
	belongs := func(record *snapshot.Record) error { return checkSnapshotPath(name, record) }
	s.snapshots = append(s.snapshots, ledger.SnapshotFile{Name: name, Data: data, Belongs: belongs})
	return nil
}

// Snapshots yields the records that the streams of receipts came across. It forgets them then, since the
// ledger keeps its source.
func (s *source) Snapshots() iter.Seq2[ledger.SnapshotFile, error] {
	return func(yield func(ledger.SnapshotFile, error) bool) {
		files := s.snapshots
		s.snapshots = nil
		for _, file := range files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

// Object does not check that the file is a regular one, since visit has reported any that is not.
func (s *source) Object(hash string) (name string, data []byte, err error) {
	name = ObjectPath(hash)
	data, err = text.ReadListed(s.fsys, name, ledger.MaxObjectSize)
	return name, data, markBadEncoding(name, err)
}
