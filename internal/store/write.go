package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/passport/passport/internal/atomicfile"
	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/receipt"
)

// monthCapacity is where a month's folder is left for the next. Anchors, saved
// requests and racing writers may add to it, and hosts want fewer than 3,000.
const monthCapacity = 900

// A Writer adds evidence to a registry. Its caller holds the registry's lock.
type Writer struct {
	Root *os.Root
}

// Receipt stores a receipt after its objects, which are in canonical form. A
// crash can so leave an object that nothing needs, but never the reverse.
func (w Writer) Receipt(r *receipt.Receipt, objects ...[]byte) (name string, err error) {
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
		files, err := fs.ReadDir(w.Root.FS(), dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if len(files) < monthCapacity {
			name = path.Join(dir, fileName(r))
			return name, w.once(name, data)
		}
		dir = fmt.Sprintf("%s/%s.%d", chainDir(r), month(r), n)
	}
}

// Epoch stores a seal.
func (w Writer) Epoch(number int, seal ledger.Seal) error {
	data, err := canon.Format(seal)
	if err != nil {
		return err
	}
	return w.once(EpochPath(number), data)
}

// JSON stores canonical bytes, indented.
func (w Writer) JSON(name string, canonical []byte) error {
	data, err := canon.Indent(canonical)
	if err != nil {
		return err
	}
	return w.once(name, data)
}

// once creates a file. One that exists is accepted only with the same content.
func (w Writer) once(name string, data []byte) error {
	existing, err := read(w.Root.FS(), name, ledger.MaxObjectSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return atomicfile.Write(w.Root, name, data, 0o644)
	case err == nil && !bytes.Equal(existing, data):
		return fmt.Errorf("%s already exists with other content, and evidence is never overwritten", name)
	}
	return err
}
