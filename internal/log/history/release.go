package history

import (
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

// A Release is what the log knows of one release of a package.
type Release struct {
	Version string
	// Observations are in the log's order. There are several if the release was published again, or
	// listed something else with newer dependencies.
	Observations []*ledger.Entry
	// Status is the newest that was recorded.
	Status surface.ReleaseStatus
}

// First returns the observation of the release as it was first found.
func (r *Release) First() *ledger.Entry {
	return r.Observations[0]
}

// Last returns the newest observation of the release.
func (r *Release) Last() *ledger.Entry {
	return r.Observations[len(r.Observations)-1]
}

// Releases returns the releases that were observed since a service last came to a target, the lowest
// version first. There are none unless the target is a package.
func Releases(l *ledger.Ledger, slug string, target surface.Target) []*Release {
	name, err := release.Parse(target.InputURL)
	atTarget := OfTarget(l, slug, target)
	if err != nil || len(atTarget) == 0 {
		return nil
	}

	var releases []*Release
	byPURL := map[string]*Release{}
	for _, entry := range Of(l, slug) {
		if entry.Index < atTarget[0].Index || l.KeyRevoked(entry.KeyID) {
			continue
		}
		status := entry.StatusOfRelease()
		if status != nil && byPURL[status.PURL] != nil {
			byPURL[status.PURL].Status = status.Status
		}
		observation := entry.Observed()
		if observation == nil || observation.Package == nil || !observation.IsOf(target) {
			continue
		}
		known := byPURL[observation.Package.PURL]
		if known == nil {
			known = &Release{Version: observation.Package.Version}
			byPURL[observation.Package.PURL] = known
			releases = append(releases, known)
		}
		known.Observations = append(known.Observations, entry)
		known.Status = observation.Package.Status
	}
	slices.SortFunc(releases, func(a, b *Release) int { return name.Ecosystem.Compare(a.Version, b.Version) })
	return releases
}
