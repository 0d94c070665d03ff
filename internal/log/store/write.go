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

// monthCapacity is where a month's folder is left for the next. Anchors, saved
// requests and racing writers may add to it, and hosts want fewer than 3,000.
const monthCapacity = 900

// A Writer adds evidence to a registry. Its caller holds the registry's lock.
type Writer struct {
	Root *os.Root
	Put  func(root *os.Root, name string, data []byte, perm fs.FileMode) error
	// Written is the files that it has created.
	Written []string

	filled map[string]int // how many files each month's folder has
}

// NewWriter returns a writer for the registry in root.
func NewWriter(root *os.Root) *Writer {
	return &Writer{Root: root, Put: disk.Write, filled: map[string]int{}}
}

// Receipt stores a receipt after its objects, which are in canonical form. A
// crash can so leave an object that nothing needs, but never the reverse.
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
	dir := path.Join(chainDir(r), month(r))
	for n := 2; ; n++ {
		if _, counted := w.filled[dir]; !counted {
			files, err := fs.ReadDir(w.Root.FS(), dir)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return "", err
			}
			w.filled[dir] = len(files)
		}
		if w.filled[dir] < monthCapacity {
			w.filled[dir]++
			name = path.Join(dir, fileName(r))
			return name, w.once(name, data)
		}
		dir = fmt.Sprintf("%s/%s.%d", chainDir(r), month(r), n)
	}
}

// Epoch stores a seal.
func (w *Writer) Epoch(number int, seal ledger.Seal) error { return w.format(EpochPath(number), seal) }

// Snapshot stores a snapshot's record.
func (w *Writer) Snapshot(r *snapshot.Record) error {
	return w.format(SnapshotPath(r.Subject, r.Sequence), r)
}

func (w *Writer) format(name string, v any) error {
	data, err := canon.Format(v)
	if err != nil {
		return err
	}
	return w.once(name, data)
}

// JSON stores canonical bytes, indented.
func (w *Writer) JSON(name string, canonical []byte) error {
	data, err := canon.Indent(canonical)
	if err != nil {
		return err
	}
	return w.once(name, data)
}

// once creates a file. One that exists is accepted only with the same content.
func (w *Writer) once(name string, data []byte) error {
	existing, err := read(w.Root.FS(), name, ledger.MaxObjectSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.Written = append(w.Written, name)
		return w.Put(w.Root, name, data, 0o644)
	case err == nil && !bytes.Equal(existing, data):
		return fmt.Errorf("%s already exists with other content, and evidence is never overwritten", name)
	}
	return err
}
