package preview

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"path"
	"sync"
	"time"
)

// Scanning a large registry for every request would be most of a server's work. So
// after a scan of more than manyFiles, the next one waits for a time that grows with
// their number.
const (
	manyFiles    = 2000
	pausePerFile = 10 * time.Microsecond
	maxPause     = 5 * time.Second
)

// A Watched is a value that is computed from some folders. It is computed again when
// it is asked for after they have changed.
type Watched[T any] struct {
	FS fs.FS
	// Edited are the folders whose files may change.
	Edited []string
	// Appended are the folders whose files are only added and removed.
	Appended []string
	Compute  func(context.Context) (T, error)
	Now      func() time.Time

	mu       sync.Mutex
	digest   string // of the folders, at the last scan
	nextScan time.Time
	value    T
	err      error
}

// Get returns the value, and computes it again if the last attempt failed. Where there
// are thousands of files, the value can be a few seconds old.
func (w *Watched[T]) Get(ctx context.Context) (T, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.Now().Before(w.nextScan) {
		return w.value, w.err
	}

	digest, files := w.scan()
	if digest != w.digest || w.err != nil {
		// Other callers wait for the same value, so one caller's leaving does not cancel it.
		w.value, w.err = w.Compute(context.WithoutCancel(ctx))
	}
	w.digest = digest
	if files > manyFiles {
		pause := min(time.Duration(files)*pausePerFile, maxPause)
		w.nextScan = w.Now().Add(pause)
	}
	return w.value, w.err
}

// Expire makes the next call of Get scan the folders.
func (w *Watched[T]) Expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.nextScan = time.Time{}
}

func (w *Watched[T]) scan() (digest string, files int) {
	s := &scanner{fsys: w.FS, hash: sha256.New()}
	for _, dir := range w.Edited {
		s.walk(dir, true)
	}
	for _, dir := range w.Appended {
		s.walk(dir, false)
	}
	return string(s.hash.Sum(nil)), s.files
}

// A scanner hashes the names, sizes and times of files, and counts the files.
type scanner struct {
	fsys  fs.FS
	hash  hash.Hash
	files int
}

func (s *scanner) walk(dir string, filesMayChange bool) {
	entries, _ := fs.ReadDir(s.fsys, dir) // A folder that is absent has no entries.
	s.files += len(entries)
	for _, entry := range entries {
		fmt.Fprintln(s.hash, entry.Name())
		if entry.IsDir() {
			s.walk(path.Join(dir, entry.Name()), filesMayChange)
		}
		// A folder's time is always taken. It shows that a file was replaced under the
		// same name, as happens to a seal that lost a race.
		if entry.IsDir() || filesMayChange {
			s.addSizeAndTime(entry)
		}
	}
}

func (s *scanner) addSizeAndTime(entry fs.DirEntry) {
	info, err := entry.Info()
	if err == nil {
		fmt.Fprintln(s.hash, info.Size(), info.ModTime().UnixNano())
	}
}
