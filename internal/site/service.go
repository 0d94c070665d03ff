package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/report"
	"github.com/passport/passport/internal/schematree"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

type listView struct {
	surface.List
	Noun  string
	Items []itemView
}

type itemView struct {
	surface.Capability
	Title, Description string
	Parameters         []parameter
}

type parameter struct {
	Name, Type, Description string
	Required                bool
}

func (r *renderer) addService(p *subjectPage) error {
	slug := p.Subject.Slug
	p.Latest, p.Proof = r.ledger.Standing(slug).Latest.Observed(), p.Observations[len(p.Observations)-1].Proofs
	for _, l := range p.Inventory.Lists {
		view := listView{List: l, Noun: surface.Noun(l.Kind)}
		for _, c := range p.Of(l.Kind) {
			view.Items = append(view.Items, viewOf(c))
		}
		p.Lists = append(p.Lists, view)
	}
	for _, e := range r.ledger.History(slug) {
		if o := e.Observed(); o != nil && o.ChangesHash != "" {
			if err := r.change(e.Receipt); err != nil {
				return err
			}
		}
	}
	return nil
}

// textAt returns a string within a definition, or "" if there is something else.
func textAt(v any, path ...string) string {
	found, _ := schematree.At(v, path...)
	s, _ := found.(string)
	return s
}

func viewOf(c surface.Capability) itemView {
	definition, _ := c.Normal().(map[string]any)
	view := itemView{Capability: c, Title: textAt(definition, "title"), Description: textAt(definition, "description")}
	input, _ := definition["inputSchema"].(map[string]any)
	properties, _ := input["properties"].(map[string]any)
	required, _ := input["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		isRequired := slices.ContainsFunc(required, func(v any) bool { return v == name })
		view.Parameters = append(view.Parameters, parameter{name, typeOf(properties[name]), textAt(properties[name], "description"), isRequired})
	}
	arguments, _ := definition["arguments"].([]any)
	for _, a := range arguments {
		isRequired, _ := schematree.At(a, "required")
		view.Parameters = append(view.Parameters, parameter{textAt(a, "name"), "string", textAt(a, "description"), isRequired == true})
	}
	return view
}

// typeOf sums up a parameter's schema in a few words.
func typeOf(v any) string {
	schema, _ := v.(map[string]any)
	var options []string
	for _, keyword := range []string{"enum", "type", "anyOf", "oneOf"} {
		list, _ := schema[keyword].([]any)
		for _, item := range list {
			switch keyword {
			case "enum":
				options = append(options, string(canon.Encode(item)))
			case "type":
				options = append(options, fmt.Sprint(item))
			default:
				options = append(options, typeOf(item))
			}
		}
		if len(options) > 0 && len(options) <= 8 {
			return strings.Join(options, " or ")
		}
		options = nil
	}
	if schema["type"] == "array" && textAt(schema, "items", "type") != "" {
		return "array of " + textAt(schema, "items", "type")
	}
	return cmp.Or(textAt(schema, "type"), "see the definition")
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
