// Package cache keeps, in the user's cache folder, work that a command has done on a registry.
//
// Losing it costs only time, so no failure here is an error. Whoever can write to it can
// vouch for anything, so audit and reproduce take none.
package cache

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/canon"
)

// A Cache is one registry's, and holds a few named parts. A nil one holds nothing.
type Cache struct {
	dir     string
	program string
}

// Open returns the cache of the registry in a folder, or nil if the user has no cache folder.
func Open(registry string) *Cache {
	dir, err1 := os.UserCacheDir()
	self, err2 := os.Executable()
	info, err3 := os.Stat(self)
	if errors.Join(err1, err2, err3) != nil {
		return nil
	}
	// Another build of the program may have other rules, whatever its version says.
	program := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	return &Cache{filepath.Join(dir, "passport", canon.Hash([]byte(registry))[:32]), program}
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
	if err != nil || framed.Comment != c.label(basis) {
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
	framed.Comment = c.label(basis)
	if w := bufio.NewWriterSize(framed, bufferSize); encode(w) == nil && w.Flush() == nil {
		_ = framed.Close()
	}
}

func (c *Cache) label(basis string) string { return canon.Hash([]byte(c.program + "\n" + basis)) }

// Holds reports whether the last call of [Cache.Note] on a part was with this fact.
func (c *Cache) Holds(part, fact string) bool {
	return c.Read(part, fact, func(*bufio.Reader) error { return nil })
}

// Note replaces a part with one fact.
func (c *Cache) Note(part, fact string) { c.Write(part, fact, func(io.Writer) error { return nil }) }
