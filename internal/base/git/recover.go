package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/text"
)

// A git that is killed leaves its lock files, and every later git then refuses to run. A lock file
// does not say who made it, so we keep a file of our own in the git folder while a command may be
// running git. That file holds the time at which the command began, and is touched for as long as the
// command lives. A lock that was made between those two times is taken to be that command's.
const (
	busyFile      = "passport.busy"
	touchInterval = time.Second
)

// MarkBusy records that this command may be running git, until leave is called. If the last command
// was killed, MarkBusy removes the locks that its git left, and undoes its unfinished checkout.
// The caller holds the registry's lock.
func (r *Repo) MarkBusy(ctx context.Context) (leave func(), err error) {
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	if err := removeStaleLocks(gitDir); err != nil {
		return nil, err
	}

	name := filepath.Join(gitDir, busyFile)
	if err := os.WriteFile(name, []byte(time.Now().Format(time.RFC3339)), 0o644); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go keepTouching(name, done)
	leave = sync.OnceFunc(func() {
		close(done)
		_ = os.Remove(name) // If the file stays, the next command only looks for locks in vain.
	})

	if err := r.undoMove(ctx, gitDir); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

// keepTouching keeps a file's time of modification current, until done is closed.
func keepTouching(name string, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case now := <-time.After(touchInterval):
			_ = os.Chtimes(name, now, now) // At worst, a lock stays for the user to remove.
		}
	}
}

// gitDir returns the repository's git folder.
func (r *Repo) gitDir(ctx context.Context) (string, error) {
	dir := filepath.Join(r.Dir, ".git")
	info, err := os.Lstat(dir)
	if err == nil && info.IsDir() {
		return dir, nil
	}
	// In a linked work tree, .git is a file that points to the folder.
	return r.line(ctx, "rev-parse", "--absolute-git-dir")
}

// removeStaleLocks removes the locks that git made while a killed command lived, if there was one.
func removeStaleLocks(gitDir string) error {
	from, to, killed := killedCommandsLife(gitDir)
	if !killed {
		return nil
	}
	locks := locksMadeBetween(gitDir, from, to)
	if len(locks) == 0 {
		return nil
	}

	// A git can outlive the command that ran it, so it gets a moment to finish.
	time.Sleep(time.Second)
	var failures []error
	for _, name := range locksMadeBetween(gitDir, from, to) {
		if slices.Contains(locks, name) {
			failures = append(failures, os.Remove(name))
		}
	}
	return errors.Join(failures...)
}

// killedCommandsLife returns when the command that left [busyFile] lived, with a margin on each side.
func killedCommandsLife(gitDir string) (from, to time.Time, killed bool) {
	name := filepath.Join(gitDir, busyFile)
	info, err := os.Lstat(name)
	if err != nil {
		return time.Time{}, time.Time{}, false
	}
	// If the file is not whole, its command was killed before it ran git.
	data, _ := text.ReadFile(name, 100)
	began, err := time.Parse(time.RFC3339, string(data))
	if err != nil {
		return time.Time{}, time.Time{}, false
	}
	return began.Add(-touchInterval), info.ModTime().Add(3 * touchInterval), true
}

// locksMadeBetween returns git's lock files of some period. It looks at the top of the git folder,
// and under refs and reftable. It passes over what cannot be read, since that is not ours.
func locksMadeBetween(gitDir string, from, to time.Time) []string {
	var locks []string
	_ = filepath.WalkDir(gitDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		holdsRefs := strings.HasPrefix(name, filepath.Join(gitDir, "ref"))
		if entry.IsDir() && name != gitDir && !holdsRefs {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".lock") || entry.Name() == "passport.lock" {
			return nil
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(from) && info.ModTime().Before(to) {
			locks = append(locks, name)
		}
		return nil
	})
	return locks
}
