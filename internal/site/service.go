package site

import (
	"encoding/json"
	"html/template"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

func (r *renderer) addService(p *subjectPage) error {
	slug := p.Subject.Slug
	p.Latest, p.Proof = r.ledger.Standing(slug).Latest.Observed(), p.Observations[len(p.Observations)-1].Proofs
	p.Parts = partViews(p.Inventory)
	for _, c := range changesOf(r.ledger, slug) {
		if err := r.change(c); err != nil {
			return err
		}
	}
	return nil
}

func address(t surface.Target) string { return t.InputURL + text.ShellWords(t.Command...) }

func prettyJSON(raw json.RawMessage) (template.HTML, error) {
	data, err := canon.Indent(raw)
	return template.HTML(template.HTMLEscapeString(text.VisibleJSON(strings.TrimSpace(string(data))))), err
}
