package pages

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/history"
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
	// WithoutDefinitions is set once the whole definitions have been left out, to fit the budget.
	WithoutDefinitions bool
	abridgement
}

func (r *Renderer) serviceDetailsOf(p *passport.Passport) (serviceDetails, error) {
	state := r.ledger.Standing(p.Subject.Slug)
	details := serviceDetails{
		Latest:   state.Latest.Observed(),
		Parts:    partViews(p.Inventory),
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
	stored, err := r.ledger.Inventory(state.Shown())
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
		d.Parts[i].dropDefinitions()
	}
}
