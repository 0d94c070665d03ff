package pages

import (
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/surface"
)

func (r *Renderer) addService(p *subjectPage) error {
	p.Latest, p.Parts = r.ledger.Standing(p.Subject.Slug).Latest.Observed(), partViews(p.Inventory)
	counts, nouns := map[string]int{}, []string(nil)
	for _, c := range p.Capabilities {
		if noun := known.Protocols.CapabilityNoun(c.Kind); counts[noun] == 0 {
			nouns = append(nouns, noun)
		}
		counts[known.Protocols.CapabilityNoun(c.Kind)]++
	}
	slices.SortStableFunc(nouns, func(a, b string) int { return counts[b] - counts[a] })
	for _, noun := range nouns {
		p.Counts = append(p.Counts, text.Count(counts[noun], noun))
	}
	p.Findings = p.Consistency.Findings
	hash := r.ledger.Standing(p.Subject.Slug).Shown().InventoryHash
	if hash == "" {
		return nil
	}
	stored, err := r.ledger.Object(string(hash))
	if err != nil {
		return err
	}
	p.budget = budget.Of(&p.Inventory, len(stored)).Page
	return nil
}

func address(t surface.Target) string { return t.InputURL + text.ShellWords(t.Command...) }
