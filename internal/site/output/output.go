// Package output takes the files of a site to where they are going. It knows nothing of what
// the files say.
//
// A [Writer] hashes and counts each [File], and passes it to a [Destination]. That is either a
// [Func], which receives the bytes, or a [Folder], which replaces an older site in one step and
// reuses those of its files that have not changed.
package output

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/passport/passport/internal/base/canon"
)

// MaxFileSize is the size of the largest file that common hosts accept.
const MaxFileSize = 25 << 20

// A File is a file of a site whose content is made only when it is needed.
type File struct {
	Name  string // the path within the site, with forward slashes
	Make  func() ([]byte, error)
	Basis Basis
}

// A Basis is a hash of everything that a file is made from. A file with the same name and basis
// as in the last build is not made again. A file with an empty basis is always made.
//
// Whatever a file comes to depend on must be added to its basis, or a build will keep a stale
// copy. TestACacheChangesNoByte checks this.
type Basis string

// BasisOf hashes the values that a file is made from. They must hold no pointers, because a
// pointer would be hashed by its address.
func BasisOf(parts ...any) Basis {
	h := sha256.New()
	fmt.Fprintf(h, "%#v", parts)
	return Basis(h.Sum(nil))
}

// A Destination is where a [Writer] puts files.
type Destination interface {
	// reuse keeps the last build's copy of a file, if that copy has the same basis.
	reuse(name string, basis Basis) (hash string, size int64, ok bool)
	put(name string, basis Basis, hash string, data []byte) error
}

// A Func is a [Destination] that receives every file. It may be called from several goroutines,
// and must not keep data after it returns.
type Func func(name string, data []byte) error

func (Func) reuse(string, Basis) (hash string, size int64, ok bool) {
	return "", 0, false
}

func (f Func) put(name string, _ Basis, _ string, data []byte) error {
	return f(name, data)
}

// Totals describes the files that a [Writer] has written.
type Totals struct {
	Files       int
	Bytes       int64
	LargestName string
	LargestSize int64
}

// A Writer writes the files of one build. Its Write methods may be called from several goroutines.
type Writer struct {
	// CommonBasis covers what every file may depend on, and is added to each basis that is not
	// empty. It must be set before the first such file is written.
	CommonBasis Basis

	destination Destination

	mu     sync.Mutex // guards the fields below
	hashes map[string]string
	totals Totals
}

// NewWriter returns a Writer that has written nothing.
func NewWriter(destination Destination) *Writer {
	return &Writer{destination: destination, hashes: map[string]string{}}
}

// Write makes a file and writes it, unless the destination can reuse the last build's copy.
func (w *Writer) Write(file File) error {
	basis := file.Basis
	if basis != "" {
		basis += w.CommonBasis
		hash, size, reused := w.destination.reuse(file.Name, basis)
		if reused {
			w.record(file.Name, hash, size)
			return nil
		}
	}

	data, err := file.Make()
	if err != nil {
		return err
	}
	hash := canon.Hash(data)
	w.record(file.Name, hash, int64(len(data)))
	return w.destination.put(file.Name, basis, hash, data)
}

// WriteBytes writes a file whose content is already made. It does not keep data.
func (w *Writer) WriteBytes(name string, data []byte) error {
	return w.Write(File{Name: name, Make: func() ([]byte, error) { return data, nil }})
}

// WriteJSON writes a value as indented JSON.
func (w *Writer) WriteJSON(name string, value any) error {
	data, err := canon.Format(value)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return w.WriteBytes(name, data)
}

func (w *Writer) record(name, hash string, size int64) {
	w.mu.Lock()
	defer w.mu.Unlock()

	w.hashes[name] = hash
	w.totals.Files++
	w.totals.Bytes += size

	// The name settles a tie, so that the order of the goroutines does not.
	winsTie := size == w.totals.LargestSize && name < w.totals.LargestName
	if size > w.totals.LargestSize || winsTie {
		w.totals.LargestName = name
		w.totals.LargestSize = size
	}
}

// Hashes returns the SHA-256 of each file written so far, by name. The map is the Writer's own:
// the caller must not change it, or read it while another goroutine writes a file.
func (w *Writer) Hashes() map[string]string {
	return w.hashes
}

// Totals describes the files written so far.
func (w *Writer) Totals() Totals {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.totals
}
