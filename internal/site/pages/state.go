package pages

import (
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

const (
	statesPageName = "states.html"
	// maxStatesOnPassport is how many states a passport lists. The page of states has them all.
	maxStatesOnPassport = 8
)

// A stateView is a release of a package, or a stretch of time in which another service listed the same.
type stateView struct {
	// Entry is the first observation of the state.
	*ledger.Entry
	Observation *receipt.Observation
	// LastSeen is when the state was last observed or confirmed.
	LastSeen time.Time
	// ChangePage is relative to the passport. It is "" if the state has no signed changes.
	ChangePage string
	// ComparedWith is set if the changes are not from the state just before this one.
	ComparedWith *receipt.Observation
	// Before is the nearest earlier state that has an inventory, or nil.
	Before *stateView
	// Status is the newest that an index gave a release.
	Status surface.ReleaseStatus
	// IsCurrent is set on the state of the passport's newest observation.
	IsCurrent bool
	// OfEarlierTarget is set if the service has moved since.
	OfEarlierTarget bool

	entries []*ledger.Entry // every observation of the state
	// isWholeRelease is set if the state is the only observation of a release.
	isWholeRelease bool
}

// statesOf returns the states of a service, oldest first. A package's releases are in the order of
// their versions, whenever they were observed.
func statesOf(l *ledger.Ledger, slug string) []*stateView {
	latest := l.Standing(slug).Latest
	target := latest.Observed().Target
	releases := history.Releases(l, slug, target)

	isOfRelease := map[*ledger.Entry]bool{}
	for _, release := range releases {
		for _, entry := range release.Observations {
			isOfRelease[entry] = true
		}
	}
	atTarget := history.OfTarget(l, slug, target)

	var states []*stateView
	observations := history.AllObservations(l, slug)
	for _, entry := range observations {
		observation := entry.Observed()
		isOutage := !observation.Conclusive && observation.Package == nil
		if !isOfRelease[entry] && !isOutage {
			states = appendState(states, entry)
			states[len(states)-1].OfEarlierTarget = len(atTarget) == 0 || entry.Index < atTarget[0].Index
		}
	}
	for _, release := range releases {
		for _, entry := range release.Observations {
			states = appendState(states, entry)
			states[len(states)-1].Status = release.Status
			states[len(states)-1].isWholeRelease = len(release.Observations) == 1
		}
	}
	linkStates(states, observations, latest.ID)
	return states
}

// appendState adds an observation to the last state if it saw the same, and otherwise begins a new one.
func appendState(states []*stateView, entry *ledger.Entry) []*stateView {
	if len(states) == 0 || !states[len(states)-1].continuesWith(entry.Observed()) {
		states = append(states, &stateView{Entry: entry, Observation: entry.Observed(), ChangePage: changePagePath(entry)})
	}
	last := states[len(states)-1]
	last.entries = append(last.entries, entry)
	if seen := history.LastSeen(entry); seen.After(last.LastSeen) {
		last.LastSeen = seen
	}
	return states
}

func (s *stateView) continuesWith(next *receipt.Observation) bool {
	first := s.Observation
	isRepublished := next.Release != nil && next.Release.Event == receipt.EventRepublished
	return next.MovedFrom == nil && next.IsOf(first.Target) && !isRepublished &&
		next.ReleaseVersion() == first.ReleaseVersion() &&
		next.Fingerprint.Value == first.Fingerprint.Value &&
		next.HasInventory() == first.HasInventory()
}

// linkStates sets the fields that relate one state to the others.
func linkStates(states []*stateView, observations []*ledger.Entry, latestID string) {
	byID := map[string]*ledger.Entry{}
	for _, entry := range observations {
		byID[entry.ID] = entry
	}
	var before *stateView
	for _, state := range states {
		state.Before = before
		state.IsCurrent = state.has(latestID)
		base := byID[string(state.Observation.ComparedWith)]
		if base != nil && base.Observed().Package != nil && (before == nil || !before.has(base.ID)) {
			state.ComparedWith = base.Observed()
		}
		if state.Observation.HasInventory() {
			before = state
		}
	}
}

func (s *stateView) has(receiptID string) bool {
	return slices.ContainsFunc(s.entries, func(entry *ledger.Entry) bool { return entry.ID == receiptID })
}

// Ref names the state in a link, and after the @ of a command.
func (s *stateView) Ref() string {
	return receipt.Short(s.ID)
}

// Label is the state's release, or else the day on which it was first seen.
func (s *stateView) Label() string {
	if s.Observation.Package != nil {
		return cut(s.Observation.Package.Version, maxValueLength)
	}
	return day(s.ObservedAt)
}

// Link is where to read about the state, relative to the passport.
func (s *stateView) Link() string {
	if s.ChangePage != "" {
		return s.ChangePage
	}
	return statesPageName + "#state-" + s.Ref()
}

// Objects lists the hashes of the objects that hold the state's inventory, for the browser to fetch.
func (s *stateView) Objects() string {
	return strings.Join(s.Observation.InventoryChain(), " ")
}

// A stateList is some or all of a service's states. Its template is "states", in state.html.
type stateList struct {
	Rows  []*stateView // newest first
	Total int
	// IsPackage is set if the service is now a package.
	IsPackage bool
	// Timeline has the releases by their dates of publication. It is nil unless two have different ones.
	Timeline *timeline
	// Usage has the commands that ask about these states.
	Usage string
}

func (r *Renderer) stateListOf(slug string, states []*stateView, maxRows int) stateList {
	return stateList{
		Rows:      newestFirst(states, maxRows),
		Total:     len(states),
		IsPackage: r.ledger.Standing(slug).Latest.Observed().Package != nil,
		Timeline:  releaseTimeline(states),
		Usage:     r.stateCommands(slug, states),
	}
}

// writeStatesPage writes the page on which a reader opens and compares states. The browser renders
// those from the stored objects, since a page for each would multiply the size of a site.
func (r *Renderer) writeStatesPage(slug string, states []*stateView) error {
	if len(states) < 2 {
		return nil
	}
	v := view{Title: "The past of " + slug, Subject: slug, Page: r.stateListOf(slug, states, len(states))}
	return r.writePage(passport.Dir(slug)+statesPageName, "states.html", v)
}

// An itemHistory says in which states a capability was first seen, and last changed.
type itemHistory struct {
	firstSeen   *stateView
	lastChanged *stateView
	digest      string
}

// itemHistories follows each capability through those of some states that are of the present target.
// It reads the inventories, because the signed comparisons may be cut
// short, and do not join every release to the next.
func itemHistories(states []*stateView, changes []*loadedChange, inventories *inventoryReader) (map[itemKey]*itemHistory, error) {
	states = slices.DeleteFunc(slices.Clone(states), func(s *stateView) bool {
		return s.OfEarlierTarget || !s.Observation.HasInventory()
	})
	if len(states) < 2 {
		return nil, nil
	}
	reachedIn := map[string]map[itemKey]bool{} // by receipt id
	for _, loaded := range changes {
		reachedIn[loaded.ID] = loaded.reached
	}

	histories := map[itemKey]*itemHistory{}
	for _, state := range states {
		digests, err := inventories.digests(state.Observation)
		if err != nil {
			return nil, err
		}
		for _, item := range digests {
			known := histories[item.itemKey]
			isReached := state.ComparedWith == nil && reachedIn[state.ID][item.itemKey]
			if known == nil {
				histories[item.itemKey] = &itemHistory{firstSeen: state, digest: item.Digest}
			} else if known.digest != item.Digest || isReached {
				known.lastChanged = state
				known.digest = item.Digest
			}
		}
	}
	return histories, nil
}
