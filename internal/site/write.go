package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site/pack"
)

// Write replaces the folder out with the site. The new site is rendered beside
// it, so any failure leaves the old one whole. Its caller holds the registry's lock.
// The cache may be nil.
func (s *Site) Write(out string, c *store.Cache) (*Built, error) {
	out, err := filepath.Abs(out)
	if err != nil {
		return nil, err
	}
	if err := checkReplaceable(out); err != nil {
		return nil, err
	}
	aside := filepath.Join(filepath.Dir(out), disk.TempPrefix+filepath.Base(out))
	fresh, old := aside+"-new", aside+"-old"
	if err := os.RemoveAll(fresh); err != nil {
		return nil, err
	}
	defer removeSite(fresh) // or the old one, once they are swapped
	into := newFolder(fresh, out, c)
	built, err := s.render(into)
	into.close()
	if err != nil {
		return nil, err
	}
	into.remember(c)
	built.Dir, built.Warnings = out, append(built.Warnings, strays(out, fresh)...)
	return built, swap(out, fresh, old)
}

// swap exchanges two folders at once where the system can. Elsewhere it leaves no site
// between its two renames, which the next build mends.
func swap(out, fresh, old string) error {
	if exchange(out, fresh) == nil {
		return nil
	}
	if err := os.RemoveAll(old); err != nil {
		return err
	}
	if err := os.Rename(out, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("replacing the site: %w", err)
	}
	if err := os.Rename(fresh, out); err != nil {
		return errors.Join(fmt.Errorf("replacing the site: %w", err), os.Rename(old, out))
	}
	return os.RemoveAll(old)
}

// removeSite takes each folder of the top by itself, to use more than one core. What it
// leaves, the next build removes.
func removeSite(dir string) {
	var wg sync.WaitGroup
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		wg.Go(func() { _ = os.RemoveAll(filepath.Join(dir, e.Name())) })
	}
	wg.Wait()
	_ = os.Remove(dir)
}

// checkReplaceable refuses to delete anything but an earlier site.
func checkReplaceable(out string) error {
	info, err := os.Lstat(out)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return problem.Usagef("%w", err)
	}
	const hint = "a build replaces the whole folder; name a new or empty one with --out"
	if !info.IsDir() {
		return problem.Usagef("%s is a file or a link, not a folder", out).Hintf(hint)
	}
	entries, err := os.ReadDir(out)
	if err != nil || len(entries) == 0 {
		return err
	}
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(out, name))
		return err == nil
	}
	switch {
	case has(".git"):
		return problem.Usagef("%s is a git work tree", out).Hintf(hint)
	case !slices.ContainsFunc([]string{pack.IndexFile, WellKnownJWKS}, has):
		return problem.Usagef("%s holds files that are not a passport site", out).Hintf(hint)
	}
	return nil
}

// strays describes the files at the top of an old site that no build put there.
func strays(out, fresh string) (warnings []string) {
	var old Build
	entries, _ := os.ReadDir(out)
	if data, err := text.ReadFile(filepath.Join(out, BuildFile), MaxListSize); err != nil || canon.Extract(data, &old) != nil {
		return nil // there is no telling
	}
	for _, e := range entries {
		if _, err := os.Lstat(filepath.Join(fresh, e.Name())); err != nil && !e.IsDir() && old.Files[e.Name()] == "" && e.Name()[0] != '.' {
			warnings = append(warnings, fmt.Sprintf("removed %s from the site; keep such a file in %s", text.Visible(e.Name()), content.StaticDir))
		}
	}
	return warnings
}
