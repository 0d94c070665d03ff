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

// A Cache keeps, in the user's cache folder, work that a command has done on one registry. It holds
// a few named parts. A nil Cache holds nothing.
//
// Losing a cache costs only time, so no failure here is an error. Whoever can write to a cache can
// vouch for anything, so audit and reproduce use none.
type Cache struct{ dir string }

// buildID tells this build from another, which may have other rules whatever its version says. It
// is taken at the start, since an upgrade may replace the file of a running server. It is empty if
// the program cannot find its own file.
var buildID = identifyBuild()

func identifyBuild() string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(self)
	if err != nil {
		return ""
	}
	return fmt.Sprint(version.Number, " ", info.Size(), info.ModTime().UnixNano())
}

// OpenCache returns the cache of the registry in a folder, or nil if the user has no cache folder.
func OpenCache(registry string) *Cache {
	dir, err := os.UserCacheDir()
	if err != nil || buildID == "" {
		return nil
	}
	name := canon.Hash([]byte(registry))[:32]
	return &Cache{dir: filepath.Join(dir, "passport", name)}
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

// Read calls decode with a part that this build wrote on the same basis, which is a string that
// names whatever else the part depends on. It reports whether there was such a part and it was
// whole. If not, the caller must throw away whatever decode has made.
func (c *Cache) Read(part, basis string, decode func(*bufio.Reader) error) bool {
	if c == nil {
		return false
	}
	file, err := os.Open(filepath.Join(c.dir, part))
	if err != nil {
		return false
	}
	defer file.Close()

	framed, err := gzip.NewReader(bufio.NewReaderSize(file, bufferSize))
	if err != nil || framed.Comment != label(basis) {
		return false
	}
	reader := bufio.NewReaderSize(framed, bufferSize)
	if err := decode(reader); err != nil {
		return false
	}
	// Gzip checks its checksum only on reaching the end.
	_, err = reader.ReadByte()
	return errors.Is(err, io.EOF)
}

// Write replaces a part. Gzip is there for its checksum alone, by which Read knows a part that a
// crash, a full disk or two writers have left torn.
func (c *Cache) Write(part, basis string, encode func(io.Writer) error) {
	if c == nil {
		return
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return
	}
	file, err := os.OpenFile(filepath.Join(c.dir, part), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return
	}
	defer file.Close()

	framed, _ := gzip.NewWriterLevel(file, gzip.NoCompression) // Only an unknown level fails.
	framed.Comment = label(basis)
	writer := bufio.NewWriterSize(framed, bufferSize)
	if err := encode(writer); err != nil {
		return
	}
	if err := writer.Flush(); err != nil {
		return
	}
	_ = framed.Close() // This adds the checksum, without which Read refuses the part.
}

// label marks a part with the build that wrote it and with its basis.
func label(basis string) string { return canon.Hash([]byte(buildID + "\n" + basis)) }
