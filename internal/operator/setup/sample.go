package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site"
)

// registryPaths are the paths of which any one shows that a folder holds a registry.
var registryPaths = []string{content.ConfigFile, store.Dir, store.JWKSFile, store.RootFile}

// samplePaths returns the paths of the sample registry in dir, or none if dir has no registry. It
// fails if anything would be lost by removing them: dir has a real registry, or uncommitted edits.
func samplePaths(ctx context.Context, dir string) ([]string, error) {
	existing := firstExisting(dir, registryPaths)
	if existing == "" {
		return nil, nil
	}
	log, err := store.Load(os.DirFS(dir))
	if err != nil || !log.Sample {
		return nil, problem.Usagef("%s already holds a registry (%s exists), and init never overwrites one", dir, existing).
			Hintf("choose another folder")
	}

	paths := append(slices.Clone(registryPaths), content.PageFile(content.IntroPage))
	for _, slug := range log.Subjects() {
		paths = append(paths, content.SubjectDir(slug))
	}
	if err := checkCommitted(ctx, dir, paths); err != nil {
		return nil, err
	}
	// The site is built from the rest, so it is removed whether or not it was committed.
	return append(paths, site.Dir), nil
}

// firstExisting returns the first of some paths that exists in dir, or "".
func firstExisting(dir string, paths []string) string {
	for _, name := range paths {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return name
		}
	}
	return ""
}

// checkCommitted refuses uncommitted changes to the sample's paths, if dir is a git repository.
func checkCommitted(ctx context.Context, dir string, paths []string) error {
	repo := git.Open(dir)
	if repo == nil {
		return nil
	}
	changes, err := repo.Uncommitted(ctx, paths...)
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return problem.Usagef("init would replace the sample registry, but %s has uncommitted changes", text.Visible(changes[0].Path)).
			Hintf("commit, move or discard them")
	}
	return nil
}
