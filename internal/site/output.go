package site

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/log/store"
)

// An output is where a renderer's files go.
type output interface {
	// reuse puts a file there if the same one has been made before.
	reuse(name string, from basis) (hash string, size int64, ok bool)
	put(name string, from basis, hash string, data []byte) error
}

// An emitter is an output that has made nothing before.
type emitter func(name string, data []byte) error

func (emitter) reuse(string, basis) (string, int64, bool)               { return "", 0, false }
func (e emitter) put(name string, _ basis, _ string, data []byte) error { return e(name, data) }

const cachePart = "site"

// A folder is the output that is to replace an older site. The cache has what each file of
// that one was made from, and its hash. The file is hashed again before it is linked to, so
// nothing that was done to the old site reaches the new.
type folder struct {
	dir    string
	old    *os.Root // nil if there is nothing to reuse
	before map[string]madeFile
	perm   fs.FileMode // of a new file

	mu   sync.Mutex
	made map[string]madeFile
}

type madeFile struct {
	From, Hash string
}

func newFolder(dir, old string, c *store.Cache) *folder {
	f := &folder{dir: dir, made: map[string]madeFile{}}
	if !c.Read(cachePart, "", func(r *bufio.Reader) error { return gob.NewDecoder(r).Decode(&f.before) }) || os.MkdirAll(dir, 0o755) != nil {
		return f
	}
	if info, err := os.Stat(dir); err == nil {
		f.perm = info.Mode() & 0o644 // as the umask has it
		f.old, _ = os.OpenRoot(old)  // there may be none
	}
	return f
}

func (f *folder) close() {
	if f.old != nil {
		f.old.Close()
	}
}

func (f *folder) remember(c *store.Cache) {
	c.Write(cachePart, "", func(w io.Writer) error { return gob.NewEncoder(w).Encode(f.made) })
}

func (f *folder) note(name string, m madeFile) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.made[name] = m
}

func (f *folder) put(name string, from basis, hash string, data []byte) error {
	if from != "" {
		f.note(name, madeFile{string(from), hash})
	}
	return f.create(name, func(file string) error { return os.WriteFile(file, data, 0o644) })
}

func (f *folder) create(name string, create func(file string) error) error {
	file := filepath.Join(f.dir, filepath.FromSlash(name))
	if err := create(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), create(file))
}

func (f *folder) reuse(name string, from basis) (hash string, size int64, ok bool) {
	m, made := f.before[name]
	if f.old == nil || !made || m.From != string(from) {
		return "", 0, false
	}
	old := filepath.Join(f.old.Name(), filepath.FromSlash(name))
	if size, ok = f.isIntact(name, m.Hash); !ok || f.create(name, func(file string) error { return os.Link(old, file) }) != nil {
		return "", 0, false
	}
	f.note(name, m)
	return m.Hash, size, true
}

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// isIntact reports whether a file of the old site is as a build would write it.
func (f *folder) isIntact(name, hash string) (size int64, ok bool) {
	file, err := disk.FS(f.old).Open(name)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	info, err := os.Lstat(filepath.Join(f.old.Name(), filepath.FromSlash(name)))
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o755 != f.perm || info.Size() > maxStaticSize {
		return 0, false
	}
	h, buffer := sha256.New(), copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	size, err = io.CopyBuffer(h, io.LimitReader(file, info.Size()), buffer[:])
	return size, err == nil && hex.EncodeToString(h.Sum(nil)) == hash
}
