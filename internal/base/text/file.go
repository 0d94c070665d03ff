package text

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ErrIrregular reports a link, folder or device where a file belongs.
var ErrIrregular = errors.New("not a regular file; links are not followed")

// ReadFile is [Read] on a file that the user named.
func ReadFile(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, withName(name, err)
	}
	return readAndClose(name, file, limit)
}

// ReadFS is [Read] on a file inside a registry. A cloned registry is untrusted, so anything but a
// regular file is refused: a link could publish .git/config, and a pipe would never end.
func ReadFS(fsys fs.FS, name string, limit int) ([]byte, error) {
	file, err := openRegular(fsys, name)
	if err != nil {
		return nil, withName(name, err)
	}
	return readAndClose(name, file, limit)
}

// ReadListed is [ReadFS] for a file that its folder's listing has already shown to be regular.
func ReadListed(fsys fs.FS, name string, limit int) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, withName(name, err)
	}
	return readAndClose(name, file, limit)
}

// ReadRaw is [ReadFS] for a file's exact bytes, which need not be text.
func ReadRaw(fsys fs.FS, name string, limit int) ([]byte, error) {
	file, err := openRegular(fsys, name)
	if err != nil {
		return nil, withName(name, err)
	}
	defer file.Close()
	data, err := ReadAll(file, limit)
	if err != nil {
		return nil, withName(name, err)
	}
	return data, nil
}

// openRegular opens name unless it is a link or a special file.
func openRegular(fsys fs.FS, name string) (fs.File, error) {
	info, err := fs.Lstat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, ErrIrregular
	}
	return fsys.Open(name)
}

func readAndClose(name string, file io.ReadCloser, limit int) ([]byte, error) {
	defer file.Close()
	data, err := Read(file, limit)
	if err != nil {
		return nil, withName(name, err)
	}
	return data, nil
}

// withName puts a file's name in front of err, in place of the system call and its path.
func withName(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", Visible(name), err)
}
