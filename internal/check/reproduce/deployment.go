package reproduce

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
)

// maxExtraFiles limits how many files are fetched only because a host's build.json lists them.
const maxExtraFiles = 1000

// A deployment is a deployed site, in a folder or on a host.
type deployment struct {
	source    *fetch.Site
	build     site.BuildInfo // what the site says about itself, which is not trusted
	buildHash string         // the hash of its build.json, or "" if it has none
}

func openDeployment(ctx context.Context, source *fetch.Site) (*deployment, error) {
	d := &deployment{source: source}
	data, err := source.Read(ctx, site.BuildFile, site.MaxBuildFileSize)
	if isAbsent(err) {
		return d, nil
	}
	if err != nil {
		return nil, err
	}
	d.buildHash = canon.Hash(data)
	_ = canon.Extract(data, &d.build) // A damaged file is reported as changed, like any other.
	return d, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, text.ErrIrregular)
}

func (d *deployment) overHTTP() bool {
	return d.source.FS() == nil
}

// compare returns the differences between the deployment and a rebuilt site, sorted by path.
func (d *deployment) compare(ctx context.Context, rebuilt *rebuiltSite) ([]Difference, error) {
	names, err := d.extraNames(rebuilt)
	if err != nil {
		return nil, err
	}
	names = slices.AppendSeq(names, maps.Keys(rebuilt.files))

	var differences []Difference
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetch.Parallel)
	for _, name := range names {
		group.Go(func() error {
			kind, err := d.compareFile(ctx, name, rebuilt)
			if err != nil || kind == noDifference {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			differences = append(differences, Difference{Path: name, Kind: kind})
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(differences, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return differences, nil
}

func (d *deployment) compareFile(ctx context.Context, name string, rebuilt *rebuiltSite) (DifferenceKind, error) {
	want, ok := rebuilt.files[name]
	if !ok {
		return d.confirmExtra(ctx, name)
	}

	data, err := d.source.Read(ctx, name, want.size)
	isForHost := name == site.NoJekyllFile || name == site.HeadersFile
	switch {
	case isAbsent(err) && isForHost && d.overHTTP():
		return noDifference, nil // A host reads these files, and need not serve them.
	case isAbsent(err):
		return Missing, nil
	case errors.Is(err, text.ErrTooLarge):
		return Changed, nil
	case err != nil:
		return noDifference, err
	case canon.Hash(data) != want.hash:
		return Changed, nil
	default:
		return noDifference, nil
	}
}

// confirmExtra checks that the deployment really has a file that [deployment.extraNames] listed.
func (d *deployment) confirmExtra(ctx context.Context, name string) (DifferenceKind, error) {
	if !d.overHTTP() {
		return Extra, nil
	}
	_, err := d.source.Read(ctx, name, 0)
	switch {
	case isAbsent(err):
		return noDifference, nil
	case err == nil || errors.Is(err, text.ErrTooLarge):
		return Extra, nil
	default:
		return noDifference, err
	}
}

// extraNames returns the files that the deployment seems to have and the rebuilt site does not.
func (d *deployment) extraNames(rebuilt *rebuiltSite) ([]string, error) {
	var names []string

	// A host lists no folders, so over HTTP an extra file is found only if build.json names it.
	if d.overHTTP() {
		for _, name := range slices.Sorted(maps.Keys(d.build.Files)) {
			if !rebuilt.has(name) && fs.ValidPath(name) {
				names = append(names, name)
			}
		}
		return names[:min(len(names), maxExtraFiles)], nil
	}

	err := fs.WalkDir(d.source.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A site may be deployed from a branch. In a linked work tree, .git is a file.
		if name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if name != ".git" && !entry.IsDir() && !rebuilt.has(name) {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
