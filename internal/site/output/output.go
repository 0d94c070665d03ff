// Package output takes the files of a site to where they are going. It knows nothing of what
// the files say.
//
// A [Writer] hashes and counts each [File], and passes it to a [Func]. A [Folder] has such a function,
// and replaces an older site in one step.
package output

import (
	"fmt"
	"sync"

	"github.com/passport/passport/internal/base/canon"
)

// MaxFileSize is the size of the largest file that common hosts accept.
const MaxFileSize = 25 << 20

// A File is a file of a site whose content is made only when it is needed.
type File struct {
	Name string // the path within the site, with forward slashes
	Make func() ([]byte, error)
}

// A Func receives every file of a site. It may be called from several goroutines,
// and must not keep data after it returns.
type Func func(name string, data []byte) error

// Totals describes the files that a [Writer] has written.
type Totals struct {
	Files       int
	Bytes       int64
	LargestName string
	LargestSize int64
}

// A Writer writes the files of one build. Its Write methods may be called from several goroutines.
type Writer struct {
	destination Func

	mu     sync.Mutex // guards the fields below
	hashes map[string]string
	totals Totals
}

// NewWriter returns a Writer that has written nothing.
func NewWriter(destination Func) *Writer {
	return &Writer{destination: destination, hashes: map[string]string{}}
}

// Write makes a file and writes it.
func (w *Writer) Write(file File) error {
	data, err := file.Make()
	if err != nil {
		return err
	}
	return w.WriteBytes(file.Name, data)
}

// WriteBytes writes a file whose content is already made. It does not keep data.
func (w *Writer) WriteBytes(name string, data []byte) error {
	w.record(name, canon.Hash(data), int64(len(data)))
	return w.destination(name, data)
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
