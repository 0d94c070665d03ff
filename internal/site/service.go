package site

import (
	"encoding/json"
	"html/template"
	"slices"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

func (r *renderer) addService(p *subjectPage) {
	p.Latest, p.Parts = r.ledger.Standing(p.Subject.Slug).Latest.Observed(), partViews(p.Inventory)
	counts, nouns := map[string]int{}, []string(nil)
	for _, c := range p.Capabilities {
		if noun := surface.Noun(c.Kind); counts[noun] == 0 {
			nouns = append(nouns, noun)
		}
		counts[surface.Noun(c.Kind)]++
	}
	slices.SortStableFunc(nouns, func(a, b string) int { return counts[b] - counts[a] })
	for _, noun := range nouns {
		p.Counts = append(p.Counts, text.Count(counts[noun], noun))
	}
}

func address(t surface.Target) string { return t.InputURL + text.ShellWords(t.Command...) }

func prettyJSON(raw json.RawMessage) (template.HTML, error) {
	data, err := canon.Indent(raw)
	return template.HTML(template.HTMLEscapeString(text.VisibleJSON(strings.TrimSpace(string(data))))), err
}
