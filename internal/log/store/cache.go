package store

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/version"
)

// A Cache is one registry's, and holds a few named parts. A nil one holds nothing.
type Cache struct{ dir string }

// program tells this build from another, which may have other rules whatever its version
// says. It is taken at the start, since an upgrade may replace the file of a running server.
var program = identify()

func identify() string {
	self, _ := os.Executable() // without it, Stat fails
	info, err := os.Stat(self)
	if err != nil {
		return ""
	}
	return fmt.Sprint(version.Number, " ", info.Size(), info.ModTime().UnixNano())
}

// OpenCache returns the cache of the registry in a folder, or nil if the user has no cache folder.
func OpenCache(registry string) *Cache {
	dir, err := os.UserCacheDir()
	if err != nil || program == "" {
		return nil
	}
	return &Cache{filepath.Join(dir, "passport", canon.Hash([]byte(registry))[:32])}
}

// Clear removes every part.
func (c *Cache) Clear() {
	if c != nil {
		_ = os.RemoveAll(c.dir)
	}
}

// Has reports whether there is a part, whatever wrote it.
func (c *Cache) Has(part string) bool {
	if c == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(c.dir, part))
	return err == nil
}

const bufferSize = 1 << 16

// Read gives decode a part that this program wrote on the same basis. It reports whether
// there was one and it was whole: if not, whatever decode has made is to be thrown away.
func (c *Cache) Read(part, basis string, decode func(*bufio.Reader) error) bool {
	if c == nil {
		return false
	}
	f, err := os.Open(filepath.Join(c.dir, part))
	if err != nil {
		return false
	}
	defer f.Close()
	framed, err := gzip.NewReader(bufio.NewReaderSize(f, bufferSize))
	if err != nil || framed.Comment != label(basis) {
		return false
	}
	r := bufio.NewReaderSize(framed, bufferSize)
	if decode(r) != nil {
		return false
	}
	_, err = r.ReadByte()
	return errors.Is(err, io.EOF)
}

// Write replaces a part. Gzip is there for its checksum alone, by which Read knows a part
// that a crash, a full disk or two writers have left torn.
func (c *Cache) Write(part, basis string, encode func(io.Writer) error) {
	if c == nil || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	f, err := os.OpenFile(filepath.Join(c.dir, part), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return
	}
	defer f.Close()
	framed, _ := gzip.NewWriterLevel(f, gzip.NoCompression) // the level is valid
	framed.Comment = label(basis)
	if w := bufio.NewWriterSize(framed, bufferSize); encode(w) == nil && w.Flush() == nil {
		_ = framed.Close()
	}
}

func label(basis string) string { return canon.Hash([]byte(program + "\n" + basis)) }
