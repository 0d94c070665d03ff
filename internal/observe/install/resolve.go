package install

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/release"
)

// A Resolution is a release's lock, and the time as of which its dependencies were chosen.
type Resolution struct {
	Lock *release.Lock `json:"lock"`
	AsOf time.Time     `json:"as_of"`
}

// publicationGrace is how long after a release its dependencies may have been published, as the packages
// of one repository are, one after the other.
const publicationGrace = time.Hour

// ResolvePublished resolves a release as of its publication. If the index gives no such time, or lacks
// a dependency as of then, it resolves as of today.
func (in *Installer) ResolvePublished(ctx context.Context, r *Release) (*Resolution, error) {
	cutoff := r.Published.Add(publicationGrace)
	if r.Published.IsZero() || cutoff.After(in.now()) {
		return in.ResolveToday(ctx, r)
	}
	key, err := in.resolutionKey(ctx, r, cutoff.String())
	if err != nil {
		return nil, err
	}
	cached := new(Resolution)
	if in.cache.readNote(key, cached) && cached.isOf(r) {
		return cached, nil
	}

	lock, err := in.resolve(ctx, r, cutoff)
	if isUnfit(err, reasonUnresolved) {
		return in.ResolveToday(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	resolution := &Resolution{Lock: lock, AsOf: cutoff}
	in.cache.writeNote(key, resolution)
	return resolution, nil
}

// A stampedResolution holds for as long as the index lists the same releases of all its packages.
type stampedResolution struct {
	Resolution
	Stamp string `json:"stamp"`
}

// maxStampAge bounds the harm of what a stamp cannot see, such as a new version of npm.
const maxStampAge = 7 * 24 * time.Hour

// ResolveToday resolves a release as npx or uvx would now. It starts no installer if no package of its
// last such lock has had a release since.
func (in *Installer) ResolveToday(ctx context.Context, r *Release) (*Resolution, error) {
	key, err := in.resolutionKey(ctx, r, "today")
	if err != nil {
		return nil, err
	}
	now := in.now()
	cached := new(stampedResolution)
	if in.cache.readNote(key, cached) && cached.isOf(r) && now.Sub(cached.AsOf).Abs() < maxStampAge {
		stamp, err := in.stamp(ctx, cached.Lock)
		if err == nil && stamp == cached.Stamp {
			return &Resolution{Lock: cached.Lock, AsOf: now}, nil
		}
	}

	lock, err := in.resolve(ctx, r, time.Time{})
	if err != nil {
		return nil, err
	}
	resolution := Resolution{Lock: lock, AsOf: now}
	// Without a stamp, the only loss is that the next run resolves again.
	if stamp, err := in.stamp(ctx, lock); err == nil {
		in.cache.writeNote(key, stampedResolution{Resolution: resolution, Stamp: stamp})
	}
	return &resolution, nil
}

func (in *Installer) resolutionKey(ctx context.Context, r *Release, asOf string) (string, error) {
	runtime, err := in.Runtime(ctx, r.Name.Ecosystem)
	if err != nil {
		return "", err
	}
	return keyOf("resolution", r.Name.PURL(), runtime.String(), asOf), nil
}

// isOf reports whether a resolution from the cache is whole, and is of the release as it is listed now.
func (r *Resolution) isOf(listed *Release) bool {
	return r.Lock != nil && r.Lock.Check() == nil && slices.Contains(listed.Digests, r.Lock.Integrity())
}

// resolve asks npm or uv for a lock, and checks the release's digest against the listing.
func (in *Installer) resolve(ctx context.Context, r *Release, cutoff time.Time) (*release.Lock, error) {
	if len(r.Digests) == 0 {
		return nil, &UnfitError{Reason: "the index has no wheel or tarball of it with a digest"}
	}
	runtime, err := in.Runtime(ctx, r.Name.Ecosystem)
	if err != nil {
		return nil, err
	}
	dir, err := in.cache.workFolder()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	packages, err := in.managers[r.Name.Ecosystem].resolve(ctx, dir, r.Name, runtime, cutoff)
	if err != nil {
		return nil, err
	}
	lock, err := release.NewLock(r.Name, packages)
	if err != nil {
		return nil, &UnfitError{Reason: "its dependencies cannot be recorded in a lock", Detail: err.Error()}
	}
	if !slices.Contains(r.Digests, lock.Integrity()) {
		return nil, problem.Unknownf("%s: the index listed one digest, and gave the installer another", r.Name).
			Hintf("try again; it may have been published anew in between")
	}
	return lock, nil
}

// stamp returns a hash of all that the index lists for a lock's packages.
func (in *Installer) stamp(ctx context.Context, lock *release.Lock) (string, error) {
	const parallelRequests = 8

	ecosystem := lock.Name().Ecosystem
	stamps := make([]string, len(lock.Packages))
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	for i, locked := range lock.Packages {
		name := release.Name{Ecosystem: ecosystem, Package: locked.Name}
		group.Go(func() (err error) {
			stamps[i], err = in.stamps.get(name, func() (string, error) { return in.stampOf(ctx, name) })
			return err
		})
	}
	err := group.Wait()
	return keyOf(stamps...), err
}

func (in *Installer) stampOf(ctx context.Context, name release.Name) (string, error) {
	listing, err := in.list(ctx, name, true)
	if err != nil {
		return "", err
	}
	facts := []string{listing.Tags["latest"]}
	for _, r := range listing.Releases {
		facts = append(facts, fmt.Sprint(r.Name.Version, r.Digests, r.Deprecated, r.Yanked))
	}
	slices.Sort(facts)
	return keyOf(facts...), nil
}
