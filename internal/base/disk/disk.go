// Package disk is a folder as a file system that nothing in it can lead out of.
package disk

import (
	"io/fs"
	"os"
	"syscall"
)

type files interface {
	fs.ReadDirFS
	fs.ReadLinkFS
	fs.StatFS
}

type confined struct {
	files
	root *os.Root
}

// FS is [os.Root.FS], for use with [Within].
func FS(root *os.Root) fs.FS { return confined{root.FS().(files), root} }

// readOnly never waits, as opening a pipe would. That also spares four system calls a file.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

func (c confined) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	f, err := c.root.OpenFile(name, readOnly, 0)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// List returns the entries at the top of fsys by name. A root's own listing asks the
// system about each of them, where their names and types are enough.
func List(fsys fs.FS) ([]fs.DirEntry, error) {
	if c, ok := fsys.(confined); ok {
		return os.ReadDir(c.root.Name())
	}
	return fs.ReadDir(fsys, ".")
}

// Within calls use with a folder of fsys. A root walks the whole path to each file that it
// opens, so for many files of one folder this is several times as fast.
func Within(fsys fs.FS, dir string, use func(fs.FS) error) error {
	if c, ok := fsys.(confined); ok {
		root, err := c.root.OpenRoot(dir)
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
