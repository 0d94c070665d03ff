package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
)

// TempPrefix begins the name of whatever a crash may leave behind.
const TempPrefix = ".passport-"

// Write puts data at name, a slash-separated path inside root, and makes any folders on the way. It
// writes a temporary file and renames it, so a crash leaves the file either whole or as it was.
// The temporary name is fixed, so callers must keep two processes from writing in one folder.
func Write(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	dir := path.Dir(name)
	temp := path.Join(dir, TempPrefix+path.Base(name))
	err := createSynced(root, temp, data, perm)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp) // The first error is the one to report.
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return syncFolder(root, dir)
}

// createSynced writes a new file and waits until it is on the disk.
func createSynced(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	// Removing what is there gives the file its mode, and ensures that no planted link is followed.
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer file.Close()

	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}

// syncFolder waits until a rename in a folder is on the disk.
func syncFolder(root *os.Root, dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := root.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

// isIrregular reports whether something other than a regular file has a name.
func isIrregular(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && !info.Mode().IsRegular()
}

// WriteFile is [Write] for a file that the user named. A device, a pipe or a link, such as
// /dev/stdout, is written through and not replaced.
func WriteFile(name string, data []byte) error {
	if isIrregular(name) {
		return os.WriteFile(name, data, 0o644)
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer root.Close()
	return Write(root, filepath.Base(name), data, 0o644)
}
