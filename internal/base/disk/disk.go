// Package disk reads and writes the folder of a registry, which may be a stranger's clone.
//
//   - [FS] is a folder as a file system that no link in it can lead out of.
//   - [Write] writes a file that a crash leaves either whole or absent.
//   - [Lock] keeps two commands from changing one registry at once.
package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// rootFS is what [os.Root.FS] implements.
type rootFS interface {
	fs.ReadDirFS
	fs.ReadLinkFS
	fs.StatFS
}

// A confinedFS is the file system of a root. It keeps the root, so that [List] and [Within] can take
// their quicker ways.
type confinedFS struct {
	rootFS
	root *os.Root
}

// FS is [os.Root.FS], for use with [List] and [Within].
func FS(root *os.Root) fs.FS { return confinedFS{rootFS: root.FS().(rootFS), root: root} }

// readOnly opens a file without waiting, as opening a pipe otherwise would. The flag also spares
// four system calls for each file.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

func (c confinedFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := c.root.OpenFile(name, readOnly, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// List returns the entries at the top of fsys, sorted by name. It is quicker than a root's own
// listing, which asks the system about each entry although names and types are enough.
func List(fsys fs.FS) ([]fs.DirEntry, error) {
	if confined, ok := fsys.(confinedFS); ok {
		return os.ReadDir(confined.root.Name())
	}
	return fs.ReadDir(fsys, ".")
}

// Within calls use with a folder of fsys. A root walks the whole path to each file that it opens,
// so for many files of one folder this is several times as fast.
func Within(fsys fs.FS, dir string, use func(fs.FS) error) error {
	if confined, ok := fsys.(confinedFS); ok {
		root, err := confined.root.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer root.Close()
		return use(FS(root))
	}

	sub, err := fs.Sub(fsys, dir)
	if err != nil {
		return err
	}
	return use(sub)
}
