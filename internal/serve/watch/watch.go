// Package watch keeps a value up to date with the folders that it is made from.
package watch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"sync"
	"time"
)

// A Value is made anew, when it is asked for, if its folders have changed.
type Value[T any] struct {
	FS fs.FS
	// Edited are folders whose files may change. In Appended, they only come and go.
	Edited, Appended []string
	Make             func(context.Context) (T, error)

	mu         sync.Mutex
	stamp      string
	quietUntil time.Time
	value      T
	err        error
}

// Get returns the value, and tries again if the last attempt failed. Where there are
// thousands of files it rests between looks, so the answer can be a moment old.
func (v *Value[T]) Get(ctx context.Context) (T, error) {
	const fewFiles, restPerFile, longestRest = 2000, 10 * time.Microsecond, 5 * time.Second
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Now().Before(v.quietUntil) {
		return v.value, v.err
	}
	stamp, files := v.look()
	if stamp != v.stamp || v.err != nil {
		// Others wait for this too, so one caller's leaving does not end it.
		v.value, v.err = v.Make(context.WithoutCancel(ctx))
	}
	if v.stamp = stamp; files > fewFiles {
		v.quietUntil = time.Now().Add(min(time.Duration(files)*restPerFile, longestRest))
	}
	return v.value, v.err
}

// Expire makes the next Get look for changes.
func (v *Value[T]) Expire() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.quietUntil = time.Time{}
}

func (v *Value[T]) look() (stamp string, files int) {
	h := sha256.New()
	var walk func(dir string, edited bool)
	walk = func(dir string, edited bool) {
		entries, _ := fs.ReadDir(v.FS, dir) // an absent folder has none
		files += len(entries)
		for _, e := range entries {
			fmt.Fprintln(h, e.Name())
			if e.IsDir() {
				walk(path.Join(dir, e.Name()), edited)
			} else if !edited {
				continue
			}
			// A folder's time shows a file that was replaced, as a seal that lost a race is.
			if info, err := e.Info(); err == nil {
				fmt.Fprintln(h, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	for _, dir := range v.Edited {
		walk(dir, true)
	}
	for _, dir := range v.Appended {
		walk(dir, false)
	}
	return string(h.Sum(nil)), files
}
