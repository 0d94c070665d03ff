package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

// A Listing is what an index says of a package.
type Listing struct {
	// Name has no version.
	Name release.Name
	// Releases are in the order of their versions, the lowest first.
	Releases []Release
	// Tags are npm's, such as "latest", each with its version.
	Tags map[string]string
	// Restricted is set if the package may not be public. Its scope has an index of its own, it comes
	// from one of uv's further indexes, or the index gave it only for a credential.
	Restricted bool
}

// A Release is what an index says of one version.
type Release struct {
	// Name is exact.
	Name release.Name
	// Published is zero if the index does not say.
	Published time.Time
	// Digests are those of its tarball or its wheels, as in [release.Locked].
	Digests    []string
	Deprecated bool
	// Yanked is PyPI's way to pull a release. npm's is to leave it out of the listing.
	Yanked bool
}

// Status sums up what the index says of the release.
func (r *Release) Status() surface.ReleaseStatus {
	switch {
	case r.Yanked:
		return surface.Pulled
	case r.Deprecated:
		return surface.Deprecated
	}
	return surface.Listed
}

// List returns a package's releases. The error wraps [fs.ErrNotExist] if the index has no such package.
func (in *Installer) List(ctx context.Context, name release.Name) (*Listing, error) {
	name = name.At("")
	return in.listings.get(name, func() (*Listing, error) { return in.list(ctx, name, false) })
}

func (in *Installer) list(ctx context.Context, name release.Name, brief bool) (*Listing, error) {
	listing, err := in.managers[name.Ecosystem].list(ctx, name, brief)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Unknownf("%s: %w", name, errNoPackage{}).Hintf("check its name, and which index is configured")
	}
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", name, err)
	}

	listing.Name = name
	// A version that neither tool could install is left out, and so is any text that poses as one.
	listing.Releases = slices.DeleteFunc(listing.Releases, func(r Release) bool { return !r.Name.IsExact() })
	slices.SortFunc(listing.Releases, func(a, b Release) int { return name.Ecosystem.Compare(a.Name.Version, b.Name.Version) })
	return listing, nil
}

type errNoPackage struct{}

func (errNoPackage) Error() string { return "the index has no such package" }
func (errNoPackage) Unwrap() error { return fs.ErrNotExist }

// Release returns the release that has a version, or nil.
func (l *Listing) Release(version string) *Release {
	i, found := slices.BinarySearchFunc(l.Releases, version, func(r Release, version string) int {
		return l.Name.Ecosystem.Compare(r.Name.Version, version)
	})
	if !found {
		return nil
	}
	return &l.Releases[i]
}

// Matching returns the releases that a name's version, range or tag admits, and that are not yanked.
func (l *Listing) Matching(name release.Name) []Release {
	return slices.DeleteFunc(slices.Clone(l.Releases), func(r Release) bool {
		isOtherTag := name.IsTag() && l.Tags[name.Version] != r.Name.Version
		return r.Yanked || isOtherTag || !name.Admits(r.Name.Version)
	})
}

// Choose returns the release that npx or uvx would run for a name.
func (l *Listing) Choose(name release.Name) (*Release, error) {
	version := name.Version
	if !name.IsExact() {
		var versions []string
		for _, r := range l.Matching(name) {
			versions = append(versions, r.Name.Version)
		}
		version = name.Ecosystem.Highest(versions)
		if slices.Contains(versions, l.Tags["latest"]) {
			version = l.Tags["latest"]
		}
	}
	if name.Ecosystem.IsVersion(version) && l.Release(version) != nil {
		return l.Release(version), nil
	}

	err := problem.Unknownf("%s: the index has no such release", name)
	if len(l.Releases) > 0 && name.Version != "" {
		if latest, noLatest := l.Choose(l.Name); noLatest == nil {
			return nil, err.Hintf("its latest is %s", latest.Name.Version)
		}
	}
	return nil, err
}

// parsePublished returns zero for what is no time.
func parsePublished(word string) time.Time {
	published, err := time.Parse(time.RFC3339, word)
	if err != nil || published.Year() < 1990 || published.UTC().Year() > 9999 {
		return time.Time{}
	}
	return published.UTC().Truncate(time.Millisecond)
}
