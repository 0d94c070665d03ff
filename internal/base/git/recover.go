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

// A git that is killed leaves its lock files, and every later one then refuses to run.
// Git cannot tell whose they are. A marker, which is there only while a command of ours
// may be running git, can: it holds the time that the command began, and is touched for
// as long as the command lives.

const (
	marker = "passport.busy"
	pulse  = time.Second
)

// MarkBusy sets the marker, until leave is called. If one is there already, the last command was
// killed, and the locks that its git left are removed. The caller holds the registry's lock.
func (r *Repo) MarkBusy(ctx context.Context) (leave func(), err error) {
	dir, err := r.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	name := filepath.Join(dir, marker)
	if info, err := os.Lstat(name); err == nil {
		data, _ := text.ReadFile(name, 100) // if it is not whole, its command never came to run git
		if began, err := time.Parse(time.RFC3339, string(data)); err == nil {
			if err := removeLocks(dir, began.Add(-pulse), info.ModTime().Add(3*pulse)); err != nil {
				return nil, err
			}
		}
	}
	if err := os.WriteFile(name, []byte(time.Now().Format(time.RFC3339)), 0o644); err != nil {
		return nil, err
	}
	left := make(chan struct{})
	go func() {
		for {
			select {
			case <-left:
				return
			case now := <-time.After(pulse):
				_ = os.Chtimes(name, now, now) // at worst, a lock stays for the user to remove
			}
		}
	}()
	leave = sync.OnceFunc(func() {
		close(left)
		_ = os.Remove(name) // a marker that stays costs a look
	})
	if err := r.undoMove(ctx, dir); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

func (r *Repo) gitDir(ctx context.Context) (string, error) {
	dir := filepath.Join(r.Dir, ".git")
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() { // a linked work tree
		return r.line(ctx, "rev-parse", "--absolute-git-dir")
	}
	return dir, nil
}

// removeLocks takes those made between two times. It first waits a moment, in case that git
// outlived the command that ran it.
func removeLocks(dir string, from, to time.Time) (err error) {
	find := func() (locks []string) {
		_ = filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error { // what cannot be read is not ours
			if err != nil {
				return nil
			} else if d.IsDir() && name != dir && !strings.HasPrefix(name, filepath.Join(dir, "ref")) { // refs, or reftable
				return fs.SkipDir
			}
			if info, err := d.Info(); err == nil && strings.HasSuffix(name, ".lock") && d.Name() != "passport.lock" && info.ModTime().After(from) && info.ModTime().Before(to) {
				locks = append(locks, name)
			}
			return nil
		})
		return locks
	}
	locks := find()
	if len(locks) > 0 {
		time.Sleep(time.Second)
	}
	for _, name := range find() {
		if slices.Contains(locks, name) {
			err = errors.Join(err, os.Remove(name))
		}
	}
	return err
}
