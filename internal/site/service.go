package site

import (
	"encoding/json"
	"html/template"
	"path"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/report"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

func (r *renderer) addService(p *subjectPage) error {
	slug := p.Subject.Slug
	p.Latest, p.Proof = r.ledger.Standing(slug).Latest.Observed(), p.Observations[len(p.Observations)-1].Proofs
	p.Parts = partViews(p.Inventory)
	for _, e := range r.ledger.History(slug) {
		if o := e.Observed(); o != nil && o.ChangesHash != "" {
			if err := r.change(e.Receipt); err != nil {
				return err
			}
		}
	}
	return nil
}

func address(t surface.Target) string { return t.InputURL + text.ShellWords(t.Command...) }

func prettyJSON(raw json.RawMessage) (template.HTML, error) {
	data, err := canon.Indent(raw)
	return template.HTML(template.HTMLEscapeString(text.VisibleJSON(strings.TrimSpace(string(data))))), err
}

// A Change is the content of a [ChangeFile]. It never changes.
type Change struct {
	ReceiptID string `json:"receipt_id"`
	*change.Comparison
	Receipt receipt.Envelope `json:"receipt"`
}

// ChangeFile returns the path of the JSON file of an observation that has changes.
func ChangeFile(r *receipt.Receipt) string {
	return "e/" + r.Subject + "/" + document.ChangePath(r) + ".json"
}

// ChangeOf returns the comparison that was signed, which is never made again.
func ChangeOf(l *ledger.Ledger, r *receipt.Receipt) (*Change, error) {
	data, err := l.Object(string(r.Observed().ChangesHash))
	if err != nil {
		return nil, err
	}
	c := &Change{r.ID, new(change.Comparison), r.Envelope}
	return c, canon.Unmarshal(data, c.Comparison)
}

func (r *renderer) change(signed *receipt.Receipt) error {
	c, err := ChangeOf(r.ledger, signed)
	if err != nil {
		return err
	}
	name := ChangeFile(signed)
	if err := r.emitJSON(name, c); err != nil {
		return err
	}
	return r.page(strings.TrimSuffix(name, ".json")+".html", "change.html", "A change to "+signed.Subject, struct {
		*receipt.Receipt
		Comparison *change.Comparison
		Entries    []report.Entry
		File       string
		KeyRevoked bool
	}{signed, c.Comparison, report.Group(c.Changes), path.Base(name), r.ledger.KeyRevoked(signed.KeyID)})
}
