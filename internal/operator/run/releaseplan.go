package run

import (
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/install"
)

const (
	// maxNewReleases is how many new releases of one package a run observes. The next run goes on from there.
	maxNewReleases = 20
	// MaxBackfill bounds [Options.Backfill].
	MaxBackfill = 100
)

// A releasePlan sets what an index lists of a package against what the log has of it.
type releasePlan struct {
	name     release.Name
	listing  *install.Listing
	observed []*history.Release
	// current is the newest observation of the current release, or nil before the first.
	current *ledger.Entry
	// first is the first observation of the package, or nil.
	first *ledger.Entry
}

func newReleasePlan(log *ledger.Ledger, t *task, listing *install.Listing) *releasePlan {
	p := &releasePlan{name: t.PackageName(), listing: listing, observed: history.Releases(log, t.Slug, t.Target())}
	if atTarget := history.OfTarget(log, t.Slug, t.Target()); len(atTarget) > 0 {
		p.first = atTarget[0]
		p.current = atTarget[len(atTarget)-1]
	}
	return p
}

func findRelease(releases []*history.Release, version string) *history.Release {
	i := slices.IndexFunc(releases, func(r *history.Release) bool { return r.Version == version })
	if i < 0 {
		return nil
	}
	return releases[i]
}

func (p *releasePlan) currentVersion() string {
	if p.current == nil {
		return ""
	}
	return p.current.Observed().ReleaseVersion()
}

func (p *releasePlan) isObserved(r install.Release) bool {
	return findRelease(p.observed, r.Name.Version) != nil
}

func (p *releasePlan) isLower(a, b string) bool {
	return p.name.Ecosystem.Compare(a, b) < 0
}

// statusOf returns what the index now says of a version.
func (p *releasePlan) statusOf(version string) surface.ReleaseStatus {
	listed := p.listing.Release(version)
	if listed == nil {
		return surface.Pulled
	}
	return listed.Status()
}

// statusChanges returns the observed releases of which the index says something new.
func (p *releasePlan) statusChanges() []StatusChange {
	var changes []StatusChange
	for _, known := range p.observed {
		if status := p.statusOf(known.Version); status != known.Status {
			changes = append(changes, StatusChange{Version: known.Version, Status: status})
		}
	}
	return changes
}

// newReleases returns the releases that following the package has yet to observe, the lowest first.
// Those are the latest, all that were published since the first observation, and the stable ones between
// the current and the latest, which a mirror may have been slow to list.
func (p *releasePlan) newReleases(latest install.Release) []install.Release {
	if p.first == nil {
		return []install.Release{latest}
	}
	isNew := func(r install.Release) bool {
		version := r.Name.Version
		isBetween := p.isLower(p.currentVersion(), version) && p.isLower(version, latest.Name.Version)
		isStable := !p.name.Ecosystem.IsPrerelease(version)
		return r.Name == latest.Name || r.Published.After(p.first.Time()) || isBetween && isStable
	}
	return slices.DeleteFunc(p.listing.Matching(p.name), func(r install.Release) bool { return p.isObserved(r) || !isNew(r) })
}

// republished returns the observed releases that have other files now. That includes one which had none
// that could be installed.
func (p *releasePlan) republished() []install.Release {
	return slices.DeleteFunc(p.listing.Matching(p.name), func(r install.Release) bool {
		known := findRelease(p.observed, r.Name.Version)
		hasFirstFile := known != nil && known.Last().Observed().Package.Integrity == "" && len(r.Digests) > 0
		return !hasFirstFile && !p.isRepublished(r)
	})
}

// isRepublished reports whether the index has replaced the file that was last observed of a release. Digests
// by another algorithm, which one mirror may give in place of another's, say nothing either way.
func (p *releasePlan) isRepublished(r install.Release) bool {
	known := findRelease(p.observed, r.Name.Version)
	if known == nil {
		return false
	}
	recorded := string(known.Last().Observed().Package.Integrity)
	listed := release.DigestsLike(r.Digests, recorded)
	return len(listed) > 0 && !slices.Contains(listed, recorded)
}

// backfill returns those that are not yet observed among some releases just before the latest. It counts
// prereleases only if the latest is one.
func (p *releasePlan) backfill(latest install.Release, count int) []install.Release {
	isPrerelease := p.name.Ecosystem.IsPrerelease
	earlier := slices.DeleteFunc(p.listing.Matching(p.name), func(r install.Release) bool {
		return !p.isLower(r.Name.Version, latest.Name.Version) || isPrerelease(r.Name.Version) && !isPrerelease(latest.Name.Version)
	})
	return slices.DeleteFunc(earlier[max(0, len(earlier)-count):], p.isObserved)
}

// named returns the release that the operator has asked for.
func (p *releasePlan) named(version string) (*install.Release, error) {
	if !p.name.Ecosystem.IsVersion(version) {
		return nil, problem.Usagef("--release: want one version")
	}
	if !p.name.Admits(version) {
		return nil, problem.Usagef("--release: the subject follows only %s", p.name)
	}
	return p.listing.Choose(p.name.At(version))
}

// currentAmong returns which of some versions is the current one, or "" if all are pulled. It is the
// highest stable one that the subject admits, or else the highest prerelease.
func currentAmong(name release.Name, statuses map[string]surface.ReleaseStatus) string {
	var candidates []string
	for version, status := range statuses {
		if status != surface.Pulled && name.Admits(version) {
			candidates = append(candidates, version)
		}
	}
	slices.Sort(candidates)
	return name.Ecosystem.Highest(candidates)
}
