package pages

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// maxInlineInventory is the size of the largest inventory whose full definitions a page repeats. They
// would take more room than all the rest of a larger one's page, and passport.json has them.
const maxInlineInventory = 4 << 10

// serviceDetails are the fields of a [subjectPage] that service.html shows.
type serviceDetails struct {
	Latest *receipt.Observation
	// LastObserved is the time of the newest observation, which may be a round's.
	LastObserved time.Time
	// Round is the newest that confirms the newest observation, or nil.
	Round *passport.Confirmation
	// FirstAtTarget is the time of the first observation of the present target.
	FirstAtTarget string
	Parts         []partView
	Counts        []string // such as "14 tools", the most numerous first
	Findings      []surface.Finding
	States        stateList
	// LastBreak is the newest breaking change, if that is not the one in the passport. LastOfArchive is
	// the newest change, if the passport has none because only old releases show one.
	LastBreak     *loadedChange
	LastOfArchive *loadedChange
	// WithoutDefinitions is set once the whole definitions have been left out, to fit the budget.
	WithoutDefinitions bool
	abridgement
}

// writeServicePages writes the pages of a service's changes and states, and returns what its passport
// shows. It also returns those changes.
func (r *Renderer) writeServicePages(p *passport.Passport) (serviceDetails, []*loadedChange, error) {
	slug := p.Subject.Slug
	anchors := anchorsOf(p.Capabilities)
	states := statesOf(r.ledger, slug)
	inventories := newInventoryReader(r.ledger)
	changes, err := r.writeChangePages(slug, states, anchors, inventories)
	if err != nil {
		return serviceDetails{}, nil, err
	}
	if err := r.writeStatesPage(slug, states); err != nil {
		return serviceDetails{}, nil, err
	}

	details, err := r.serviceDetailsOf(p, anchors, inventories)
	if err != nil {
		return serviceDetails{}, nil, err
	}
	details.States = r.stateListOf(slug, states, maxStatesOnPassport)
	details.noteEarlierChanges(p, r.summaryOf(slug))

	histories, err := itemHistories(statesUpTo(states, r.ledger.Standing(slug).Shown()), changes, inventories)
	if err != nil {
		return serviceDetails{}, nil, err
	}
	details.addHistories(histories)
	if r.ledger.Standing(slug).KeyRevoked {
		return details, changes, nil // Anyone may have signed its tools, so search does not offer them.
	}
	return details, changes, r.searchIndex.add(slug, details.Parts)
}

// statesUpTo leaves out the states after that of an observation, such as a package's prereleases.
func statesUpTo(states []*stateView, last *receipt.Observation) []*stateView {
	isLast := func(entry *ledger.Entry) bool { return entry.Observed() == last }
	i := slices.IndexFunc(states, func(s *stateView) bool { return slices.ContainsFunc(s.entries, isLast) })
	return states[:i+1]
}

func (d *serviceDetails) noteEarlierChanges(p *passport.Passport, s summary) {
	if p.LastChange == nil && s.lastChange != nil {
		d.LastOfArchive = &loadedChange{Entry: s.lastChange}
	}
	if s.lastBreak == nil || s.lastBreak == s.lastChange && p.LastChange == nil {
		return
	}
	if p.LastChange == nil || pageOfJSON(p.LastChange.Path) != changePagePath(s.lastBreak) {
		d.LastBreak = &loadedChange{Entry: s.lastBreak}
	}
}

func (d *serviceDetails) addHistories(histories map[itemKey]*itemHistory) {
	for i := range d.Parts {
		for item := range d.Parts[i].items() {
			if known := histories[keyOf(item.Capability)]; known != nil {
				item.FirstSeen = known.firstSeen
				item.LastChanged = known.lastChanged
			}
		}
	}
}

func (r *Renderer) serviceDetailsOf(p *passport.Passport, anchors map[itemKey]string, inventories *inventoryReader) (serviceDetails, error) {
	state := r.ledger.Standing(p.Subject.Slug)
	details := serviceDetails{
		Latest:   state.Latest.Observed(),
		Parts:    partViews(p.Inventory, anchors),
		Counts:   countCapabilities(p.Capabilities),
		Findings: p.Consistency.Findings,
	}

	if state.LatestRound != nil {
		details.Round = &p.Rounds[len(p.Rounds)-1]
	}
	details.LastObserved, _ = canon.ParseTime(state.InspectedAt()) // A receipt's times have been checked.
	details.FirstAtTarget = state.Latest.ObservedAt
	atTarget := history.OfTarget(r.ledger, p.Subject.Slug, details.Latest.Target)
	if len(atTarget) > 0 {
		details.FirstAtTarget = atTarget[0].ObservedAt
	}

	// The page's budget follows from the size of what the service sent.
	if !state.Shown().HasInventory() {
		return details, nil
	}
	stored, err := inventories.read(state.Shown())
	if err != nil {
		return serviceDetails{}, err
	}
	details.budget = budget.Of(&p.Inventory, len(stored)).Page
	if len(stored) > maxInlineInventory {
		details.dropDefinitions()
	}
	return details, nil
}

func countCapabilities(capabilities []surface.Capability) []string {
	var nouns []string
	countOf := map[string]int{}
	for _, capability := range capabilities {
		noun := known.Protocols.CapabilityNoun(capability.Kind)
		if countOf[noun] == 0 {
			nouns = append(nouns, noun)
		}
		countOf[noun]++
	}
	slices.SortStableFunc(nouns, func(a, b string) int { return countOf[b] - countOf[a] })

	var counts []string
	for _, noun := range nouns {
		counts = append(counts, text.Count(countOf[noun], noun))
	}
	return counts
}

// abridge first leaves out the whole definitions, which repeat what is shown above them. After
// that, each call halves the lists.
func (d *serviceDetails) abridge() {
	if !d.WithoutDefinitions {
		d.dropDefinitions()
		return
	}
	d.halveLists(func(limit *rowLimit) {
		d.Findings = firstRows(limit, d.Findings)
		d.Parts = firstRows(limit, d.Parts)
		for i := range d.Parts {
			d.Parts[i].cutLists(limit)
		}
	})
}

func (d *serviceDetails) dropDefinitions() {
	d.WithoutDefinitions = true
	for i := range d.Parts {
		for item := range d.Parts[i].items() {
			item.dropDefinition()
		}
	}
}
