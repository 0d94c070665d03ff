// Package reproduce rebuilds a registry's site and compares it, byte for byte, with a site that is
// deployed. If the two differ, it looks for an earlier commit that builds to the deployed site.
//
// An audit checks the files for programs. Only a rebuild checks the pages that people read.
package reproduce

import (
	"context"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
)

// A Verdict is the result of a comparison.
type Verdict string

// These are the verdicts.
const (
	Identical      Verdict = "identical"
	Older          Verdict = "older" // identical to the site of an earlier commit
	Different      Verdict = "different"
	OtherGenerator Verdict = "other_generator" // another version built the site, so nothing was compared
)

// A DifferenceKind is a way in which a deployed file can differ from the rebuilt site.
type DifferenceKind string

// These are the kinds of difference.
const (
	Changed DifferenceKind = "changed"
	Missing DifferenceKind = "missing"
	Extra   DifferenceKind = "extra"

	noDifference DifferenceKind = ""
)

// A Report is the outcome of a comparison.
type Report struct {
	Verdict     Verdict        `json:"verdict"`
	Files       int            `json:"files"`
	Differences []Difference   `json:"differences"`
	Commit      canon.Optional `json:"commit"`            // the commit that an older site was built from
	Generator   canon.Optional `json:"generator_version"` // as the deployed site states it
	// Ahead is set if the deployed site claims a larger log than this registry has.
	Ahead bool `json:"ahead"`
}

// A Difference is one deployed file that is not as it was rebuilt.
type Difference struct {
	Path string         `json:"path"`
	Kind DifferenceKind `json:"kind"`
}

// Run compares the site of the registry in dir with a deployed site.
func Run(ctx context.Context, dir string, deployed *fetch.Site) (*Report, error) {
	d, err := openDeployment(ctx, deployed)
	if err != nil {
		return nil, err
	}
	report := new(Report)

	// The version is printed as part of a command, so it must be nothing more than a version.
	generator := d.build.Generator.Version
	if isVersion(generator) {
		report.Generator = canon.Optional(generator)
		if generator != version.Number {
			report.Verdict = OtherGenerator
			return report, nil
		}
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	rebuilt, err := rebuild(disk.FS(root))
	if err != nil {
		return nil, err
	}
	report.Files = len(rebuilt.files)
	report.Ahead = d.build.TreeSize > rebuilt.treeSize

	report.Differences, err = d.compare(ctx, rebuilt)
	if err != nil {
		return nil, err
	}
	if len(report.Differences) == 0 {
		report.Verdict = Identical
		return report, nil
	}

	// The site of an earlier commit would have a build.json, and not the one just rebuilt.
	report.Verdict = Different
	if d.buildHash == "" || d.buildHash == rebuilt.buildHash() {
		return report, nil
	}
	commit, err := d.findCommit(ctx, git.Open(dir))
	if commit != "" {
		report.Verdict = Older
		report.Commit = canon.Optional(commit)
	}
	return report, err
}

func isVersion(s string) bool {
	return semver.Canonical("v"+s) == "v"+s
}

// A rebuiltSite has a digest in place of each file, so that no site is held in memory.
type rebuiltSite struct {
	files    map[string]digest
	treeSize int64
}

type digest struct {
	hash string
	size int
}

func (s *rebuiltSite) has(name string) bool {
	_, ok := s.files[name]
	return ok
}

func (s *rebuiltSite) buildHash() string {
	return s.files[site.BuildFile].hash
}

func rebuild(registry fs.FS) (*rebuiltSite, error) {
	loaded, err := site.Load(registry)
	if err != nil {
		return nil, err
	}
	files := map[string]digest{}
	var mu sync.Mutex
	built, err := loaded.Render(func(name string, data []byte) error {
		file := digest{hash: canon.Hash(data), size: len(data)}
		mu.Lock()
		defer mu.Unlock()
		files[name] = file
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &rebuiltSite{files: files, treeSize: built.TreeSize}, nil
}
