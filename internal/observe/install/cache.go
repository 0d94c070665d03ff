package install

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
)

// The variables that say where the cache is, and how large it may be.
const (
	CacheDirVariable  = "PASSPORT_CACHE_DIR"
	CacheSizeVariable = "PASSPORT_CACHE_MIB"
)

const (
	defaultCacheMiB = 4096
	maxInstallBytes = 2 << 30
	// maxIdle is how long a note is kept after its last use.
	maxIdle = 30 * 24 * time.Hour
)

// The folders of the cache.
const (
	installsDir  = "installs"  // KEY/app is an installation, and KEY/size its size
	downloadsDir = "downloads" // the caches of npm and uv
	notesDir     = "notes"     // resolutions, and other small facts
	workDir      = "work"      // what is being made
	locksDir     = "locks"
)

// A cache holds installations outside any repository. Several commands may use it at once. A quarter
// of its limit is for downloads, and the rest for installations.
type cache struct {
	dir        string
	limitBytes int64
}

func openCache(environment env.Env) (*cache, error) {
	base := environment.Get(CacheDirVariable)
	for _, usual := range [][2]string{{"XDG_CACHE_HOME", "passport"}, {"LOCALAPPDATA", "passport"}, {"HOME", ".cache/passport"}} {
		if parent := environment.Get(usual[0]); base == "" && parent != "" {
			base = filepath.Join(parent, usual[1])
		}
	}
	if !filepath.IsAbs(base) {
		return nil, problem.Usagef("there is no folder to install packages in").Hintf("set %s to an absolute path", CacheDirVariable)
	}

	c := &cache{dir: filepath.Join(base, "packages"), limitBytes: defaultCacheMiB << 20}
	if setting := environment.Get(CacheSizeVariable); setting != "" {
		mib, err := strconv.ParseUint(setting, 10, 32)
		if err != nil {
			return nil, problem.Usagef("%s: want a number of MiB, such as %d", CacheSizeVariable, defaultCacheMiB)
		}
		c.limitBytes = int64(mib) << 20
	}
	for _, folder := range []string{installsDir, notesDir, workDir, locksDir} {
		if err := os.MkdirAll(c.path(folder), 0o700); err != nil {
			return nil, problem.Unknownf("making the cache of packages: %w", err).Hintf("%s names another folder", CacheDirVariable)
		}
	}
	return c, nil
}

func keyOf(words ...string) string {
	return canon.Hash([]byte(strings.Join(words, "\x00")))
}

func (c *cache) path(names ...string) string {
	return filepath.Join(c.dir, filepath.Join(names...))
}

func (c *cache) workFolder() (string, error) {
	return os.MkdirTemp(c.path(workDir), "")
}

// lockOf returns the lock of an entry. Entries share a few files, because removing a lock's file is never safe.
func (c *cache) lockOf(name string) *flock.Flock {
	return flock.New(c.path(locksDir, name[:2]))
}

// hold keeps an entry from being evicted, by this command or another.
func (c *cache) hold(ctx context.Context, name string) (unlock func(), err error) {
	const retryInterval = 50 * time.Millisecond
	lock := c.lockOf(name)
	if _, err := lock.TryRLockContext(ctx, retryInterval); err != nil {
		return nil, fmt.Errorf("locking the cache of packages: %w", err)
	}
	return func() { lock.Close() }, nil
}

// installation returns the folder that has a key, and holds it. If there is none, fill makes it.
func (c *cache) installation(ctx context.Context, key string, fill func(dir string) error) (string, func(), error) {
	unlock, err := c.hold(ctx, key)
	if err != nil {
		return "", nil, err
	}
	entry := c.path(installsDir, key)
	dir := filepath.Join(entry, "app")
	if touch(entry) == nil {
		return dir, unlock, nil
	}
	if err := c.add(entry, fill); err != nil {
		unlock()
		return "", nil, err
	}
	unlockAndTrim := func() {
		unlock()
		c.trim()
	}
	return dir, unlockAndTrim, nil
}

// add makes an entry elsewhere and renames it, so a command that is killed leaves none half made.
func (c *cache) add(entry string, fill func(dir string) error) error {
	work, err := c.workFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	dir := filepath.Join(work, "app")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := fill(dir); err != nil {
		return err
	}
	size := sizeOf(dir)
	if size > maxInstallBytes {
		return &UnfitError{Reason: fmt.Sprintf("it takes more than %d MiB when it is installed", maxInstallBytes>>20)}
	}
	if err := os.WriteFile(filepath.Join(work, "size"), strconv.AppendInt(nil, size, 10), 0o644); err != nil {
		return err
	}
	err = os.Rename(work, entry)
	if err != nil && touch(entry) == nil {
		return nil // Another command has made the same in the meantime.
	}
	return err
}

// touch marks a file as just used.
func touch(name string) error {
	now := time.Now()
	return os.Chtimes(name, now, now)
}

// sizeOf returns the room that a folder takes on a disk. Most files of a package are smaller than one block.
func sizeOf(dir string) (size int64) {
	const block = 4 << 10
	// What cannot be read has just been removed by another command.
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += (info.Size() + block - 1) / block * block
		}
		return nil
	})
	return size
}

// trim brings the cache within its limit, but for what is in use. The installations that were used
// longest ago go first.
func (c *cache) trim() {
	downloadsLimit := c.limitBytes / 4
	if sizeOf(c.path(downloadsDir)) > downloadsLimit {
		c.evict(c.path(downloadsDir))
	}

	room := c.limitBytes - downloadsLimit
	for _, entry := range c.newestFirst(installsDir) {
		// An entry without a size is damaged, and counts as nothing.
		data, _ := os.ReadFile(c.path(installsDir, entry.Name(), "size"))
		size, _ := strconv.ParseInt(string(data), 10, 64)
		room -= size
		if room < 0 {
			c.evict(c.path(installsDir, entry.Name()))
		}
	}

	for folder, maxAge := range map[string]time.Duration{notesDir: maxIdle, workDir: 24 * time.Hour} {
		for _, entry := range c.newestFirst(folder) {
			if time.Since(entry.ModTime()) > maxAge {
				os.RemoveAll(c.path(folder, entry.Name()))
			}
		}
	}
}

func (c *cache) newestFirst(folder string) []fs.FileInfo {
	var infos []fs.FileInfo
	entries, _ := os.ReadDir(c.path(folder)) // What cannot be listed cannot be removed either.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && len(entry.Name()) > 1 {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

// evict removes an entry unless it is held. It renames the entry first, so that none is left half removed.
func (c *cache) evict(entry string) {
	lock := c.lockOf(filepath.Base(entry))
	defer lock.Close()
	if held, _ := lock.TryLock(); !held {
		return
	}
	if work, err := c.workFolder(); err == nil {
		_ = os.Rename(entry, filepath.Join(work, "evicted")) // The next trim tries again.
		os.RemoveAll(work)
	}
}

// readNote reports whether there is a note that can be read into value.
func (c *cache) readNote(key string, value any) bool {
	name := c.path(notesDir, key)
	data, err := os.ReadFile(name)
	return err == nil && json.Unmarshal(data, value) == nil && touch(name) == nil
}

// writeNote reports no failure, since a note that is missing or cut short only costs time.
func (c *cache) writeNote(key string, value any) {
	if data, err := json.Marshal(value); err == nil {
		_ = os.WriteFile(c.path(notesDir, key), data, 0o600)
	}
}
