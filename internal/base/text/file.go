package text

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadFile is [Read] on a file that the user named.
func ReadFile(name string, limit int) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, named(name, err)
	}
	return readAndClose(name, f, limit)
}

// ReadFS is [Read] on a file inside a registry. A cloned registry is untrusted,
// so anything but a regular file is refused: a link could publish .git/config,
// and a pipe would never end.
func ReadFS(fsys fs.FS, name string, limit int) ([]byte, error) {
	f, err := openRegular(fsys, name)
	if err != nil {
		return nil, err
	}
	return readAndClose(name, f, limit)
}

// ReadListed is [ReadFS] for a file that its folder's listing shows to be regular.
func ReadListed(fsys fs.FS, name string, limit int) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, named(name, err)
	}
	return readAndClose(name, f, limit)
}

// ReadRaw is [ReadFS] for a file's exact bytes, which need not be text.
func ReadRaw(fsys fs.FS, name string, limit int) ([]byte, error) {
	f, err := openRegular(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := ReadAll(f, limit)
	if err != nil {
		return nil, named(name, err)
	}
	return data, nil
}

// ErrIrregular reports a link, folder or device where a file belongs.
var ErrIrregular = errors.New("not a regular file; links are not followed")

// openRegular opens name unless it is a link or a special file.
func openRegular(fsys fs.FS, name string) (fs.File, error) {
	info, err := fs.Lstat(fsys, name)
	if err != nil {
		return nil, named(name, err)
	}
	if !info.Mode().IsRegular() {
		return nil, named(name, ErrIrregular)
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, named(name, err)
	}
	return f, nil
}

func readAndClose(name string, f io.ReadCloser, limit int) ([]byte, error) {
	defer f.Close()
	data, err := Read(f, limit)
	if err != nil {
		return nil, named(name, err)
	}
	return data, nil
}

// named puts the file's name in front of err, in place of the system call's.
func named(name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", Visible(name), err)
}
