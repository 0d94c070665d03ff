package output

import (
	"bufio"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/log/store"
)

// cachePart names the part of the registry's cache that holds the records of the last build.
const cachePart = "site"

// A fileRecord says what a file was made from, and what came out.
type fileRecord struct {
	Basis Basis
	Hash  string
}

// A previousBuild is the site that is being replaced, with the cache's records of its files.
type previousBuild struct {
	root    *os.Root
	records map[string]fileRecord
	// newFileMode is the mode that a newly written file gets under the current umask.
	newFileMode fs.FileMode
}

// openPreviousBuild returns nil if there are no records or no old site. Reuse only saves time, so
// no failure here is an error.
func openPreviousBuild(target, staging string, cache *store.Cache) *previousBuild {
	var records map[string]fileRecord
	decode := func(r *bufio.Reader) error { return gob.NewDecoder(r).Decode(&records) }
	if !cache.Read(cachePart, "", decode) {
		return nil
	}

	// The mode of a new folder shows the umask.
	if err := os.MkdirAll(staging, 0o755); err != nil {
		return nil
	}
	info, err := os.Stat(staging)
	if err != nil {
		return nil
	}

	root, err := os.OpenRoot(target)
	if err != nil {
		return nil
	}
	return &previousBuild{root: root, records: records, newFileMode: info.Mode() & 0o644}
}

func (f *Folder) closePrevious() {
	if f.previous != nil {
		f.previous.root.Close()
		f.previous = nil
	}
}

func (f *Folder) record(name string, record fileRecord) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.records[name] = record
}

func (f *Folder) saveRecords() {
	f.cache.Write(cachePart, "", func(w io.Writer) error { return gob.NewEncoder(w).Encode(f.records) })
}

// reuse links a file of the old site into the new one. The file is hashed again first, so that
// nothing that was done to the old site reaches the new one.
func (f *Folder) reuse(name string, basis Basis) (hash string, size int64, ok bool) {
	if f.previous == nil {
		return "", 0, false
	}
	record, found := f.previous.records[name]
	if !found || record.Basis != basis {
		return "", 0, false
	}
	size, intact := f.previous.isIntact(name, record.Hash)
	if !intact {
		return "", 0, false
	}

	link := func(path string) error { return os.Link(f.previous.path(name), path) }
	if err := f.create(name, link); err != nil {
		return "", 0, false
	}
	f.record(name, record)
	return record.Hash, size, true
}

func (p *previousBuild) path(name string) string {
	return filepath.Join(p.root.Name(), filepath.FromSlash(name))
}

type copyBuffer [32 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// isIntact reports whether a file of the old site has the content and mode that a build gives it.
func (p *previousBuild) isIntact(name, wantHash string) (size int64, intact bool) {
	file, err := disk.FS(p.root).Open(name)
	if err != nil {
		return 0, false
	}
	defer file.Close()

	info, err := os.Lstat(p.path(name))
	if err != nil {
		return 0, false
	}
	hasNewFileMode := info.Mode().IsRegular() && info.Mode()&0o755 == p.newFileMode
	if !hasNewFileMode || info.Size() > MaxFileSize {
		return 0, false
	}

	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	h := sha256.New()
	size, err = io.CopyBuffer(h, io.LimitReader(file, info.Size()), buffer[:])
	if err != nil {
		return 0, false
	}
	return size, hex.EncodeToString(h.Sum(nil)) == wantHash
}
