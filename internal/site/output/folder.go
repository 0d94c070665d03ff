package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/passport/passport/internal/base/disk"
)

// A Folder replaces a folder on disk. Files go to a staging folder beside
// the target, so a build that fails before [Folder.Commit] leaves the old site whole.
type Folder struct {
	target  string
	staging string
	retired string // where the old site waits, on a system that cannot exchange two folders
}

// NewFolder prepares to replace the folder at the absolute path target, which need not exist.
// The caller must close the result.
func NewFolder(target string) (*Folder, error) {
	prefix := filepath.Join(filepath.Dir(target), disk.TempPrefix+filepath.Base(target))
	f := &Folder{
		target:  target,
		staging: prefix + "-new",
		retired: prefix + "-old",
	}

	// A build that was killed leaves its staging folder behind.
	if err := os.RemoveAll(f.staging); err != nil {
		return nil, err
	}
	return f, nil
}

// Has reports whether the new site has a file or folder of this name.
func (f *Folder) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.staging, filepath.FromSlash(name)))
	return err == nil
}

// Put writes a file of the new site. It makes the file's folder only if that turns out to be missing,
// which saves a system call for most files.
func (f *Folder) Put(name string, data []byte) error {
	path := filepath.Join(f.staging, filepath.FromSlash(name))
	err := os.WriteFile(path, data, 0o644)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// Commit puts the new site in the place of the old one, in one step where the system allows.
func (f *Folder) Commit() error {
	if exchange(f.target, f.staging) == nil {
		return nil
	}
	return f.replaceByRenaming()
}

// replaceByRenaming leaves no site at the target between its two renames. If the process is
// killed there, the next build writes the site again.
func (f *Folder) replaceByRenaming() error {
	if err := os.RemoveAll(f.retired); err != nil {
		return err
	}
	err := os.Rename(f.target, f.retired)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("replacing the site: %w", err)
	}
	if err := os.Rename(f.staging, f.target); err != nil {
		restoreErr := os.Rename(f.retired, f.target)
		return errors.Join(fmt.Errorf("replacing the site: %w", err), restoreErr)
	}
	return os.RemoveAll(f.retired)
}

// Close removes the staging folder, which holds the old site after an exchange and the unfinished
// site after a failure. It ignores errors, because the next build removes whatever is left.
func (f *Folder) Close() {
	// Each entry is removed by a goroutine of its own, to use more than one core.
	var removals sync.WaitGroup
	entries, _ := os.ReadDir(f.staging)
	for _, entry := range entries {
		removals.Go(func() { _ = os.RemoveAll(filepath.Join(f.staging, entry.Name())) })
	}
	removals.Wait()
	_ = os.Remove(f.staging)
}
