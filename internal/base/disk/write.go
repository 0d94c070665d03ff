package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
)

// TempPrefix begins the name of whatever a crash may leave behind.
const TempPrefix = ".passport-"

// Write puts data at name, a slash-separated path inside root, and makes any
// folders on the way. Callers keep two processes from writing in one folder.
func Write(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	dir := path.Dir(name)
	temp := path.Join(dir, TempPrefix+path.Base(name))
	err := write(root, temp, data, perm)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp) // the first error is the one to report
		return fmt.Errorf("writing %s: %w", name, err)
	}
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a folder
	}
	d, err := root.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

func write(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	// Starting afresh gives the file its mode, and follows no planted link.
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.RemoveAll(name)); err != nil {
		return err
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}

// WriteFile is [Write] for a file that the user named. A device, a pipe or a link,
// such as /dev/stdout, is written through and not replaced.
func WriteFile(name string, data []byte) error {
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o644)
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer root.Close()
	return Write(root, filepath.Base(name), data, 0o644)
}
