package pages

import (
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// serviceDetails are the fields of a [subjectPage] that service.html shows.
type serviceDetails struct {
	Latest   *receipt.Observation
	Parts    []partView
	Counts   []string // such as "14 tools", the most numerous first
	Findings []surface.Finding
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

	// The page's budget follows from the size of what the service sent.
	inventoryHash := state.Shown().InventoryHash
	if inventoryHash == "" {
		return details, nil
	}
	stored, err := r.ledger.Object(string(inventoryHash))
	if err != nil {
		return serviceDetails{}, err
	}
	details.budget = budget.Of(&p.Inventory, len(stored)).Page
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
		d.WithoutDefinitions = true
		for i := range d.Parts {
			d.Parts[i].dropDefinitions()
		}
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
