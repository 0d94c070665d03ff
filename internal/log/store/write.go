package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// monthCapacity is how many files a month's folder may have before receipts go on in another.
// Git hosts want fewer than 3,000, and anchors, saved requests and racing writers may add more.
const monthCapacity = 900

// A Writer adds evidence to a registry. Its caller holds the registry's lock.
type Writer struct {
	Root *os.Root
	// Put writes one file. [NewWriter] sets it to [disk.Write].
	Put func(root *os.Root, name string, data []byte, perm fs.FileMode) error
	// Written lists the files that the writer has created.
	Written []string

	fileCounts map[string]int // by month's folder
}

// NewWriter returns a writer for the registry in root.
func NewWriter(root *os.Root) *Writer {
	return &Writer{Root: root, Put: disk.Write, fileCounts: map[string]int{}}
}

// Receipt stores a receipt and its objects, which are in canonical form, and returns the name of
// the receipt's file. The objects go first, so a crash can leave an object that nothing needs, but
// never a receipt without its objects.
func (w *Writer) Receipt(r *receipt.Receipt, objects ...[]byte) (name string, err error) {
	for _, object := range objects {
		if err := w.JSON(ObjectPath(canon.Hash(object)), object); err != nil {
			return "", err
		}
	}

	data, err := r.File()
	if err != nil {
		return "", err
	}
	dir, err := w.folderWithRoom(r)
	if err != nil {
		return "", err
	}
	w.fileCounts[dir]++
	name = path.Join(dir, fileName(r))
	return name, w.create(name, data)
}

// folderWithRoom returns the first of the folders MONTH, MONTH.2 and so on that is not full.
func (w *Writer) folderWithRoom(r *receipt.Receipt) (string, error) {
	first := path.Join(historyDir(r), month(r))
	dir := first
	for next := 2; ; next++ {
		count, err := w.countFiles(dir)
		if err != nil {
			return "", err
		}
		if count < monthCapacity {
			return dir, nil
		}
		dir = fmt.Sprintf("%s.%d", first, next)
	}
}

// countFiles returns how many files a folder has. It lists each folder only once.
func (w *Writer) countFiles(dir string) (int, error) {
	if count, ok := w.fileCounts[dir]; ok {
		return count, nil
	}
	files, err := fs.ReadDir(w.Root.FS(), dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	w.fileCounts[dir] = len(files)
	return len(files), nil
}

// Epoch stores a seal.
func (w *Writer) Epoch(number int, seal ledger.Seal) error {
	return w.createFormatted(EpochPath(number), seal)
}

// Snapshot stores a snapshot's record.
func (w *Writer) Snapshot(record *snapshot.Record) error {
	return w.createFormatted(SnapshotPath(record.Subject, record.Sequence), record)
}

// JSON stores canonical bytes, indented.
func (w *Writer) JSON(name string, canonical []byte) error {
	data, err := canon.Indent(canonical)
	if err != nil {
		return err
	}
	return w.create(name, data)
}

func (w *Writer) createFormatted(name string, v any) error {
	data, err := canon.Format(v)
	if err != nil {
		return err
	}
	return w.create(name, data)
}

// create writes a new file. It accepts a file that exists only if that has the same content.
func (w *Writer) create(name string, data []byte) error {
	existing, err := read(w.Root.FS(), name, ledger.MaxObjectSize)
	if errors.Is(err, fs.ErrNotExist) {
		w.Written = append(w.Written, name)
		return w.Put(w.Root, name, data, 0o644)
	}
	if err != nil {
		return err
	}
	if !bytes.Equal(existing, data) {
		return fmt.Errorf("%s already exists with other content, and evidence is never overwritten", name)
	}
	return nil
}
