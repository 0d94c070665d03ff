// Package webmcp reads a web page: its declarative WebMCP forms, and its links to catalogs.
//
// A form with a "toolname" attribute is a tool, and its controls are the tool's inputs. No script
// runs here, so a page may well have tools that are not seen.
package webmcp

import (
	"cmp"
	"regexp"

	"golang.org/x/net/html"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// mapping names the way in which controls become a schema, which the proposal leaves open. It stands
// as the revision of a page.
const mapping = "passport-forms-v1"

const (
	maxForms        = 1000
	maxCatalogLinks = 16
)

var validToolName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// Format is the [format.Format] of pages.
type Format struct{}

// A page has no paths, media types or marks, because any URL that is nothing else is a page.
var traits = format.Traits{
	Term: surface.Term{
		Protocol:     surface.WebMCP,
		Noun:         "page",
		Capabilities: map[surface.CapabilityKind]string{surface.Form: "form"},
	},
	Type:    "page",
	MaxSize: 8 << 20,
	// A page links only to catalogs, but those can lead to any part.
	Declares: []surface.ProtocolName{format.AnyProtocol},
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Read implements [format.Format].
func (Format) Read(document *format.Document) (*format.Reading, error) {
	p, err := parsePage(document)
	if err != nil {
		return nil, err
	}
	if err := format.CheckCount(len(p.forms), maxForms, "forms with tools"); err != nil {
		return nil, err
	}
	if err := format.CheckCount(len(p.catalogs), maxCatalogLinks, "links to catalogs"); err != nil {
		return nil, err
	}

	reading := new(format.Reading)
	reading.Revision = mapping
	var tools []surface.Capability
	for _, form := range p.forms {
		tools = append(tools, p.tool(form))
	}
	reading.Add(surface.List{Kind: surface.Form, Status: surface.Complete}, tools)

	if len(p.catalogs) > 0 {
		reading.Keep(mapping, format.Object{"catalogs": p.catalogs})
	}
	for _, href := range p.catalogs {
		reading.Links = append(reading.Links, format.Link{Protocol: surface.ARD, URL: p.resolve(href)})
	}
	return reading, nil
}

// tool returns the capability that a form declares.
func (p *page) tool(form *html.Node) surface.Capability {
	name := attribute(form, "toolname")
	tool := surface.Define(cmp.Or(name, "#"), format.Object{
		"name":        name,
		"description": attribute(form, "tooldescription"),
		"autosubmit":  hasAttribute(form, "toolautosubmit"),
		"inputSchema": p.inputSchema(p.takeControls(form)),
	})
	if !validToolName.MatchString(name) {
		tool.Notes = []string{"its name is not 1 to 128 ASCII letters, digits, dots, dashes and underscores, " +
			"so a browser may leave it out"}
	}
	return tool
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	before := change.Is(old.Document.Decoded())
	after := change.Is(current.Document.Decoded())
	if !before.Equal(after) {
		d.Add(change.CodeDeclarationChanged, change.Informational, change.ReasonCatalogLinksChanged,
			"its links to catalogs changed").Show(before, after)
	}
	d.List(format.List{Kind: surface.Form, Both: compareTool, Removed: markNotObserved}, old, current)
}

// compareTool has a person review every change to the controls. The schema is our own reading of
// the form, so it proves nothing about what the page accepts.
func compareTool(d format.Diff, old, current surface.Capability) {
	oldTool := format.As[format.Object](old.Normal())
	currentTool := format.As[format.Object](current.Normal())
	d.Members(nil, oldTool, currentTool, "inputSchema")

	const depth = 3 // "properties", the name of a control, and a keyword
	report := func(path []string, before, after change.Value) {
		d.Add(change.CodeWebMCPToolControlsChanged, change.Indeterminate, change.ReasonFormControlsChanged,
			"its controls changed").At(path...).Show(before, after)
	}
	change.EachMember(oldTool["inputSchema"], currentTool["inputSchema"], []string{"inputSchema"}, depth, report)
}

// markNotObserved keeps a tool from being called removed, since a script may register it instead.
func markNotObserved(removal *change.Change) {
	removal.Code = change.CodeWebMCPDeclarationsNotObserved
	removal.Class = change.Indeterminate
	removal.Reason = change.ReasonNotInStaticHTML
	removal.Message = "it is no longer in the page's HTML; a script may still offer it"
}
