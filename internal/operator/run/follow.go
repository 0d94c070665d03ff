package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/install"
	"github.com/passport/passport/internal/operator/workspace"
)

// releaseFindings are what one run found out about a package, in the order in which they are signed.
type releaseFindings struct {
	// ListedAt is when the index was read.
	ListedAt  string         `json:"listed_at"`
	Statuses  []StatusChange `json:"statuses,omitempty"`
	Sightings []*sighting    `json:"sightings,omitempty"`
	// Failed has the versions that could not be installed, through no known fault of their own.
	Failed []string `json:"failed,omitempty"`
	// Unchanged is the id of the current release's receipt, if that release was found to list the same.
	Unchanged string `json:"unchanged,omitempty"`
}

// A StatusChange is an index's new word on a release that was observed before.
type StatusChange struct {
	Version string                `json:"version"`
	Status  surface.ReleaseStatus `json:"status"`
}

type sighting struct {
	*observe.ObservedRelease
	// Archived is set if the release was observed as history, for --release or --backfill.
	Archived bool `json:"archived,omitzero"`
	// Republished is set if the index no longer has the file that was last observed of the release.
	Republished bool `json:"republished,omitzero"`
	// IsFirst is set if the job knew of no earlier observation of the release.
	IsFirst bool `json:"first,omitzero"`
	// Linking is set if the release was observed again only to be compared with the one below it.
	Linking bool `json:"linking,omitzero"`
}

// A releaseObserver brings the log's knowledge of one package up to its index. It signs nothing.
type releaseObserver struct {
	*releasePlan
	w        *workspace.Workspace
	t        *task
	pkg      *observe.Package
	opts     Options
	findings *releaseFindings
	failures []error
	// size is that of the inventories in the findings, in bytes.
	size int
}

// maxFindingsSize is the size at which a run observes no further release of a package. The findings must
// fit in one file of evidence, together with the one that passed this size.
const maxFindingsSize = surface.MaxInventorySize / 2

// follow leaves in a task what there is to record of its package. A release that cannot be installed now
// does not hold up the others, and the same run made again tries it again.
func follow(ctx context.Context, w *workspace.Workspace, t *task, pkg *observe.Package, opts Options) {
	listedAt := canon.FormatTime(w.Now())
	listing, err := pkg.List(ctx)
	if err == nil && listing.Restricted && !t.PublishAuthenticated {
		err = errPrivatePackage(t, "it")
	}
	if err != nil {
		t.failPackage(err)
		return
	}

	f := &releaseObserver{releasePlan: newReleasePlan(w.Ledger, t, listing), w: w, t: t, pkg: pkg, opts: opts}
	f.findings = &releaseFindings{ListedAt: listedAt, Statuses: f.statusChanges()}
	t.findings = f.findings
	if opts.Release != "" {
		f.observeNamed(ctx)
	} else {
		f.observeNews(ctx)
	}
	if len(f.failures) > 0 {
		t.failPackage(errors.Join(f.failures...))
	}
}

func errPrivatePackage(t *task, what string) error {
	return problem.Usagef("%s comes from an index of its own, or only for a credential, so it may be private", what).
		Hintf("publish_authenticated = true in %s publishes its name and what it lists", content.SubjectFile(t.Slug))
}

// failPackage notes why a package, or one of its releases, was not observed. That is never the package's
// own doing, so nothing is signed about it.
func (t *task) failPackage(cause error) {
	t.failure = cause
	t.untried = problem.KindOf(cause) == problem.Usage
}

func (f *releaseObserver) observeNamed(ctx context.Context) {
	named, err := f.named(f.opts.Release)
	if err != nil {
		f.failures = append(f.failures, err)
		return
	}
	if !f.opts.Again && f.isObserved(*named) {
		f.w.Notef("%s has been observed at that release; --again observes it once more", f.t.Slug)
		return
	}
	f.observe(ctx, named, true)
}

// observeNews observes the releases that are due, the lowest first, and then looks at the current one.
func (f *releaseObserver) observeNews(ctx context.Context) {
	latest, err := f.listing.Choose(f.name)
	isAdmitted := func(known *history.Release) bool { return f.name.Admits(known.Version) }
	if err != nil {
		// If the subject admits a release that was observed, the index has pulled it, and that is recorded.
		if !slices.ContainsFunc(f.observed, isAdmitted) {
			f.failures = append(f.failures, err)
		}
		return
	}

	old := f.backfill(*latest, f.opts.Backfill)
	news := slices.Concat(f.newReleases(*latest), f.republished())
	if f.first == nil && len(old) > 0 {
		// The latest release's changes are no newer than the history that it is compared with.
		old = append(old, news...)
		news = nil
	}
	due := slices.Concat(news, old)
	slices.SortFunc(due, func(a, b install.Release) int { return f.name.Ecosystem.Compare(a.Name.Version, b.Name.Version) })
	due = slices.CompactFunc(due, func(a, b install.Release) bool { return a.Name == b.Name })

	limit := maxNewReleases + len(old)
	for i, r := range due {
		if len(f.findings.Sightings) == limit || f.size > maxFindingsSize {
			f.w.Warnf("%s has %s still to be observed; the next run goes on", f.t.Slug, text.Count(len(due)-i, "release"))
			return
		}
		// Releases that always fail must not keep the latest from being seen.
		if len(f.findings.Failed) >= maxNewReleases && r.Name != latest.Name {
			continue
		}
		isNews := slices.ContainsFunc(news, func(other install.Release) bool { return other.Name == r.Name })
		f.observe(ctx, &r, !isNews)
	}
	f.linkLowest(ctx)
	f.refreshCurrent(ctx)
}

// linkLowest observes again the lowest release that the log had, if this run has gone further back. That
// release had nothing to be compared with, and its changes would otherwise be missing from the history.
func (f *releaseObserver) linkLowest(ctx context.Context) {
	if len(f.observed) == 0 || len(f.findings.Sightings) == 0 {
		return
	}
	lowest := f.observed[0]
	r := f.listing.Release(lowest.Version)
	isBelow := f.isLower(f.findings.Sightings[0].Observation.Package.Version, lowest.Version)
	if r == nil || !isBelow || !lowest.Last().Observed().HasInventory() || f.isRepublished(*r) {
		return
	}

	count := len(f.findings.Sightings)
	f.observe(ctx, r, true)
	if len(f.findings.Sightings) > count {
		seen := f.findings.Sightings[count]
		isAsRecorded := slices.ContainsFunc(lowest.Observations, func(e *ledger.Entry) bool {
			return e.Observed().Fingerprint == seen.Observation.Fingerprints.Passport
		})
		seen.Linking = isAsRecorded
		seen.Archived = isAsRecorded
	}
}

// observe adds a sighting of a release. The current release keeps today's dependencies, or observing it
// again would go back to those of its publication.
func (f *releaseObserver) observe(ctx context.Context, r *install.Release, archived bool) {
	observeRelease := f.pkg.AsPublished
	if r.Name.Version == f.currentVersion() {
		observeRelease = f.pkg.AsOfToday
	}
	seen, err := observeRelease(ctx, r)
	f.add(ctx, r, seen, err, archived)
}

// add takes both results of an observation.
func (f *releaseObserver) add(ctx context.Context, r *install.Release, seen *observe.ObservedRelease, failure error, archived bool) {
	if failure == nil && seen.Lock != nil && !f.t.PublishAuthenticated {
		failure = f.checkPublic(ctx, seen)
	}
	if failure != nil {
		f.failures = append(f.failures, fmt.Errorf("release %s: %w", r.Name.Version, failure))
		f.findings.Failed = append(f.findings.Failed, r.Name.Version)
		return
	}
	seen.Observation = withinBudget(seen.Observation)
	f.size += canon.IndentedSize(canon.Encode(seen.Observation.Inventory))
	added := &sighting{ObservedRelease: seen, Archived: archived, Republished: f.isRepublished(*r), IsFirst: !f.isObserved(*r)}
	// Only the first of two sightings in one run is that of the new release or file.
	last, isRecorded := f.lastSightingOf(r.Name.Version)
	if last != nil && !isRecorded {
		added.Republished = false
		added.IsFirst = false
	}
	f.findings.Sightings = append(f.findings.Sightings, added)
}

// checkPublic refuses a lock that would publish the name of a private dependency.
func (f *releaseObserver) checkPublic(ctx context.Context, seen *observe.ObservedRelease) error {
	private, err := f.pkg.HasPrivateDependency(ctx, seen.Lock)
	if err == nil && private {
		return errPrivatePackage(f.t, "one of its dependencies")
	}
	return err
}

// refreshCurrent looks at the release that is to be the current one, with today's dependencies.
func (f *releaseObserver) refreshCurrent(ctx context.Context) {
	statuses := map[string]surface.ReleaseStatus{}
	for _, known := range f.observed {
		statuses[known.Version] = f.statusOf(known.Version)
	}
	for _, seen := range f.findings.Sightings {
		statuses[seen.Observation.Package.Version] = seen.Observation.Package.Status
	}
	for _, version := range f.findings.Failed {
		statuses[version] = f.statusOf(version)
	}
	// An older release must not be confirmed as the current one because its successor failed to install.
	version := currentAmong(f.name, statuses)
	if version == "" || slices.Contains(f.findings.Failed, version) {
		return
	}
	r := f.listing.Release(version)

	last, isRecorded := f.lastSightingOf(version)
	if last == nil || isRecorded && f.opts.Again {
		seen, err := f.pkg.AsOfToday(ctx, r)
		f.add(ctx, r, seen, err, false)
		return
	}
	seen, err := f.pkg.Refresh(ctx, r, last)
	switch {
	case seen != nil || err != nil:
		f.add(ctx, r, seen, err, f.first == nil)
	case isRecorded:
		f.findings.Unchanged = f.current.ID
	}
}

// lastSightingOf returns what this run saw of a release, or else what the passport shows of it. It
// returns nil if the passport shows another release, or lacks an inventory that there is now room for.
func (f *releaseObserver) lastSightingOf(version string) (last *surface.Observation, isRecorded bool) {
	for _, seen := range f.findings.Sightings {
		if seen.Observation.Package.Version == version {
			return seen.Observation, false
		}
	}
	if f.currentVersion() != version || f.w.Ledger.Standing(f.t.Slug).KeyRevoked {
		return nil, false
	}
	signed := f.current.Observed()
	if signed.Bounded != nil {
		// An object that cannot be read is met again, and reported, when the new sighting is signed.
		isSpent, _ := f.t.hasSpentAllowance(f.w.Ledger)
		if !isSpent {
			return nil, false
		}
	}
	return &surface.Observation{
		Package:      signed.Package,
		Outline:      signed.Outline,
		Fingerprints: surface.Fingerprints{Passport: signed.Fingerprint},
	}, true
}
