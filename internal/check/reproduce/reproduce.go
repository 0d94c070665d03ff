// Package reproduce rebuilds a registry's site and compares it, byte for byte,
// with one that is deployed.
package reproduce

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/mod/semver"
	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
)

// MaxCommits is how many earlier commits are rebuilt in search of a match.
const MaxCommits = 50

// The verdicts.
const (
	Identical      = "identical"
	Older          = "older" // identical to the site of an earlier commit
	Different      = "different"
	OtherGenerator = "other_generator" // nothing was compared
)

// The ways in which a deployed file can differ.
const (
	Changed = "changed"
	Missing = "missing"
	Extra   = "extra"
)

// A Report is the outcome of a comparison.
type Report struct {
	Verdict     string         `json:"verdict"`
	Files       int            `json:"files"`
	Differences []Difference   `json:"differences"`
	Commit      canon.Optional `json:"commit"`            // that an older site was built from
	Generator   canon.Optional `json:"generator_version"` // as the deployed site says
	// Ahead is set if the deployed site claims a larger log than this registry has.
	Ahead bool `json:"ahead"`
}

// A Difference is one file that is not as it was rebuilt.
type Difference struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

// A digest stands for a rebuilt file, so that no site is held in memory.
type digest struct {
	hash string
	size int
}

// Run compares the site of the registry in dir with a deployed one.
func Run(ctx context.Context, dir string, deployed *fetch.Site) (*Report, error) {
	d := &deployment{Site: deployed}
	data, err := d.Read(ctx, site.BuildFile, site.MaxBuildFileSize)
	if err != nil && !absent(err) {
		return nil, err
	}
	_ = canon.Extract(data, &d.build) // a damaged one is reported as changed, like any file
	report := new(Report)
	// The version goes into a command line, so it must be no more than a version.
	if v := d.build.Generator.Version; semver.Canonical("v"+v) == "v"+v {
		if report.Generator = canon.Optional(v); v != version.Number {
			report.Verdict = OtherGenerator
			return report, nil
		}
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files, built, err := render(disk.FS(root))
	if err != nil {
		return nil, err
	}
	report.Files, report.Ahead = len(files), d.build.TreeSize > built.TreeSize
	if report.Differences, err = d.compare(ctx, files); err != nil {
		return nil, err
	}
	if report.Verdict = Identical; len(report.Differences) == 0 {
		return report, nil
	}
	if report.Verdict = Different; data == nil || files[site.BuildFile].hash == canon.Hash(data) {
		return report, nil
	}
	commit, err := d.findCommit(ctx, git.Open(dir), canon.Hash(data))
	if commit != "" {
		report.Verdict, report.Commit = Older, canon.Optional(commit)
	}
	return report, err
}

func render(fsys fs.FS) (map[string]digest, *site.Report, error) {
	s, err := site.Load(fsys)
	if err != nil {
		return nil, nil, err
	}
	files := map[string]digest{}
	var mu sync.Mutex
	built, err := s.Render(func(name string, data []byte) error {
		d := digest{canon.Hash(data), len(data)}
		mu.Lock()
		defer mu.Unlock()
		files[name] = d
		return nil
	})
	return files, built, err
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, text.ErrIrregular)
}

type deployment struct {
	*fetch.Site
	build site.BuildInfo // not trusted
}

func (d *deployment) compare(ctx context.Context, files map[string]digest) (differences []Difference, err error) {
	names, err := d.names(files)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetch.Parallel)
	for _, name := range names {
		group.Go(func() error {
			want, rebuilt := files[name]
			kind, err := d.compareFile(ctx, name, want, rebuilt)
			mu.Lock()
			defer mu.Unlock()
			if kind != "" {
				differences = append(differences, Difference{name, kind})
			}
			return err
		})
	}
	err = group.Wait()
	slices.SortFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) })
	return differences, err
}

func (d *deployment) compareFile(ctx context.Context, name string, want digest, rebuilt bool) (kind string, err error) {
	if !rebuilt && d.FS() != nil {
		return Extra, nil
	}
	switch data, err := d.Read(ctx, name, want.size); {
	case absent(err) && (!rebuilt || (name == site.NoJekyllFile || name == site.HeadersFile) && d.FS() == nil):
		return "", nil // those are words to the host, which need not serve them
	case absent(err):
		return Missing, nil
	case err != nil && !errors.Is(err, text.ErrTooLarge):
		return "", err
	case !rebuilt:
		return Extra, nil
	case err != nil || canon.Hash(data) != want.hash:
		return Changed, nil
	}
	return "", nil
}

// names returns the rebuilt files and the deployed ones. A host lists no
// folders, so over HTTP an extra file is found only if build.json names it.
func (d *deployment) names(files map[string]digest) (names []string, err error) {
	const mostExtra = 1000
	if d.FS() == nil {
		names = slices.DeleteFunc(slices.Sorted(maps.Keys(d.build.Files)), func(name string) bool {
			return files[name].hash != "" || !fs.ValidPath(name)
		})
		names = names[:min(len(names), mostExtra)]
	} else {
		err = fs.WalkDir(d.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && name == ".git" && entry.IsDir() {
				return fs.SkipDir
			} else if err == nil && !entry.IsDir() && name != ".git" && files[name].hash == "" {
				names = append(names, name)
			}
			return err
		})
	}
	return slices.AppendSeq(names, maps.Keys(files)), err
}

// findCommit returns the commit whose site is the deployed one, or "". What the
// deployed site says of its own age counts for nothing.
func (d *deployment) findCommit(ctx context.Context, repo *git.Repo, buildHash string) (string, error) {
	if repo == nil {
		return "", nil
	}
	commits, err := repo.CommitsTouching(ctx, MaxCommits, site.Inputs...)
	if err != nil {
		return "", err
	}
	temp, err := os.MkdirTemp("", "passport-reproduce-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	for _, commit := range commits {
		files, err := renderCommit(ctx, repo, commit, filepath.Join(temp, "inputs.zip"))
		if err != nil {
			return "", err
		}
		if files[site.BuildFile].hash != buildHash {
			continue
		}
		if differences, err := d.compare(ctx, files); err != nil || len(differences) > 0 {
			return "", err
		}
		return commit, nil
	}
	return "", nil
}

// renderCommit returns no files for a commit that does not build.
func renderCommit(ctx context.Context, repo *git.Repo, commit, file string) (map[string]digest, error) {
	if err := repo.Archive(ctx, commit, file, site.Inputs...); err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	files, _, err := render(archive)
	if err != nil && problem.KindOf(err) != problem.Unknown {
		return nil, nil
	}
	return files, err
}
