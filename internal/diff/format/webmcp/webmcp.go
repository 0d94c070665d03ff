// Package webmcp reads a web page: its declarative WebMCP forms, and its links to
// catalogs. No script runs, so a page may well have tools that are not seen.
package webmcp

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Mapping names how controls become a schema, which the proposal leaves open.
const Mapping = "passport-forms-v1"

const maxForms, maxLinks = 1000, 16

// Format is the [format.Format].
type Format struct{}

// Traits implements [format.Format]. Any URL that is nothing else is a page.
func (Format) Traits() format.Traits {
	return format.Traits{
		Term: surface.Term{
			Protocol:     surface.WebMCP,
			Noun:         "page",
			Capabilities: map[surface.CapabilityKind]string{surface.Form: "form"},
		},
		Type:    "page",
		MaxSize: 8 << 20,
	}
}

// A page is the elements that matter, in the order of the document.
type page struct {
	forms    []*html.Node
	controls map[*html.Node][]*html.Node // by the form that encloses them
	outside  map[string][]*html.Node     // by the id of the form that they name
	labels   map[string]*html.Node       // by the id of their control
	used     map[*html.Node]bool         // the labels that have found their control
	catalogs []string
	base     string
}

func attribute(n *html.Node, name string) (string, bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.ToValidUTF8(n.Attr[i].Val, "\uFFFD"), true
	}
	return "", false
}

func value(n *html.Node, name string) string {
	v, _ := attribute(n, name)
	return v
}

func has(n *html.Node, name string) bool {
	_, present := attribute(n, name)
	return present
}

func (p *page) visit(n, form *html.Node) {
	if n.Type == html.ElementNode && n.Namespace == "" {
		switch n.Data {
		case "template":
			return
		case "fieldset":
			if has(n, "disabled") {
				return
			}
		case "form":
			if form = n; has(n, "toolname") {
				p.forms = append(p.forms, n)
			}
		case "input", "select", "textarea":
			if id, named := attribute(n, "form"); named {
				p.outside[id] = append(p.outside[id], n)
			} else {
				p.controls[form] = append(p.controls[form], n)
			}
		case "label":
			p.labels[value(n, "for")] = cmp.Or(p.labels[value(n, "for")], n)
		case "base":
			p.base = cmp.Or(p.base, value(n, "href"))
		case "link":
			if rel := strings.Fields(strings.ToLower(value(n, "rel"))); (slices.Contains(rel, "ard") || slices.Contains(rel, "ai-catalog")) && value(n, "href") != "" {
				p.catalogs = append(p.catalogs, strings.TrimSpace(value(n, "href")))
			}
		}
	}
	for child := range n.ChildNodes() {
		p.visit(child, form)
	}
}

var toolName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// Read implements [format.Format].
func (Format) Read(doc *format.Document) (*format.Reading, error) {
	encoding, _, _ := charset.DetermineEncoding(doc.Data, doc.ContentType)
	root, err := html.Parse(encoding.NewDecoder().Reader(bytes.NewReader(doc.Data)))
	if err != nil {
		return nil, fmt.Errorf("%w: its elements nest more than 512 deep", text.ErrTooLarge)
	}
	p := &page{controls: map[*html.Node][]*html.Node{}, outside: map[string][]*html.Node{}, labels: map[string]*html.Node{}, used: map[*html.Node]bool{}}
	p.visit(root, nil)
	p.catalogs = slices.Compact(slices.Sorted(slices.Values(p.catalogs)))
	if err := cmp.Or(format.TooMany(len(p.forms), maxForms, "forms with tools"), format.TooMany(len(p.catalogs), maxLinks, "links to catalogs")); err != nil {
		return nil, err
	}
	r := new(format.Reading)
	var tools []surface.Capability
	for _, form := range p.forms {
		name, id := value(form, "toolname"), value(form, "id")
		c := surface.Define(cmp.Or(name, "#"), format.Object{
			"name": name, "description": value(form, "tooldescription"), "autosubmit": has(form, "toolautosubmit"),
			"inputSchema": p.schema(append(p.controls[form], p.outside[id]...)),
		})
		if delete(p.outside, id); !toolName.MatchString(name) {
			c.Notes = []string{"its name is not 1 to 128 ASCII letters, digits, dots, dashes and underscores, so a browser may leave it out"}
		}
		tools = append(tools, c)
	}
	r.Add(surface.List{Kind: surface.Form, Status: surface.Complete}, tools)
	if r.Revision = Mapping; p.catalogs != nil {
		r.Keep(Mapping, format.Object{"catalogs": p.catalogs})
	}
	for _, href := range p.catalogs {
		if base, err := url.Parse(p.base); err == nil && p.base != "" {
			if resolved, err := base.Parse(href); err == nil {
				href = resolved.String()
			}
		}
		r.Links = append(r.Links, format.Link{Protocol: surface.ARD, URL: href})
	}
	return r, nil
}

// Compare never calls a tool removed, since a script may register it now.
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	if before, after := change.Is(old.Document.Decoded()), change.Is(current.Document.Decoded()); !before.Equal(after) {
		d.Add(change.CodeDeclarationChanged, change.Informational, change.ReasonCatalogLinksChanged, "its links to catalogs changed").Show(before, after)
	}
	d.List(format.List{Kind: surface.Form, Removed: notObserved, Both: func(d format.Diff, old, current surface.Capability) {
		a, b := format.As[format.Object](old.Normal()), format.As[format.Object](current.Normal())
		d.Members(nil, a, b, "inputSchema")
		change.EachMember(a["inputSchema"], b["inputSchema"], []string{"inputSchema"}, 3, func(path []string, before, after change.Value) {
			d.Add(change.CodeWebMCPToolControlsChanged, change.Indeterminate, change.ReasonFormControlsChanged, "its controls changed").At(path...).Show(before, after)
		})
	}}, old, current)
}

func notObserved(c *change.Change) {
	c.Code, c.Class, c.Reason, c.Message = change.CodeWebMCPDeclarationsNotObserved, change.Indeterminate, change.ReasonNotInStaticHTML, "it is no longer in the page's HTML; a script may still offer it"
}
