package pages

import (
	"math"

	"github.com/passport/passport/internal/diff/report"
)

// An abridgement is how much of its lists a page still shows.
type abridgement struct {
	// Abridged is set once any row is left out.
	Abridged bool
	budget   int // in bytes; 0 for a page that shows nothing more that it could leave out
}

func (a *abridgement) sizeLimit() int { return a.budget }

// halve cuts every list to half the length of the longest.
func (a *abridgement) halve(cut func(*rowLimit)) {
	measure := &rowLimit{most: math.MaxInt}
	cut(measure)
	if measure.longest == 0 {
		a.budget = 0
		return
	}
	a.Abridged = true
	cut(&rowLimit{most: measure.longest / 2})
}

// abridge first leaves out the whole definitions, which repeat what is shown above them.
func (p *subjectPage) abridge() {
	if !p.WithoutDefinitions {
		p.WithoutDefinitions = true
		for _, part := range p.Parts {
			for _, list := range part.Shown {
				for i := range list.Items {
					list.Items[i].Definition = nil
					list.Items[i].DefinitionText = ""
				}
			}
		}
		return
	}
	p.halve(func(limit *rowLimit) {
		p.Findings = firstRows(limit, p.Findings)
		p.Parts = firstRows(limit, p.Parts)
		for i := range p.Parts {
			p.Parts[i].cut(limit)
		}
	})
}

func (part *partView) cut(limit *rowLimit) {
	part.DeclaredBy = firstRows(limit, part.DeclaredBy)
	part.Says = firstRows(limit, part.Says)
	part.Notes = firstRows(limit, part.Notes)
	for i := range part.Shown {
		list := &part.Shown[i]
		list.Items = firstRows(limit, list.Items)
		for j := range list.Items {
			item := &list.Items[j]
			item.Parameters = firstRows(limit, item.Parameters)
			item.Offers = firstRows(limit, item.Offers)
			item.Notes = firstRows(limit, item.Notes)
		}
	}
}

func (p *changePage) abridge() {
	p.halve(func(limit *rowLimit) {
		p.Entries = firstRows(limit, p.Entries)
		for i := range p.Entries {
			cutEntry(&p.Entries[i], limit)
		}
	})
}

// cutEntry drops a word diff that has too many spans, since the start of one would read as all of it.
func cutEntry(entry *report.Entry, limit *rowLimit) {
	if len(firstRows(limit, entry.WordDiff)) < len(entry.WordDiff) {
		entry.WordDiff = nil
	}
}
