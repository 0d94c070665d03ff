package pages

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// A partView is one part of a service: an endpoint, a document or a web page. Its template is
// part.html.
type partView struct {
	surface.Part
	Noun   string
	Anchor string // the id of the part's element on the page
	// Says holds what a document says about itself, as pairs of a label and a value.
	Says  [][2]string
	Shown []listView
}

// A listView is a part's capabilities of one kind, such as its tools.
type listView struct {
	surface.List
	Noun  string
	Items []itemView
}

// An itemView is one capability.
type itemView struct {
	surface.Capability
	Title       string
	Description string
	Offers      []string // of payment
	Parameters  []parameter
	// DroppedDigest is the start of the digest, if the page leaves the definition out. With it, site.js
	// finds the definition in passport.json.
	DroppedDigest string
}

// droppedDigestLength is in hex digits. It is too long for a service to give two items the same start.
const droppedDigestLength = 32

func partViews(inventory surface.Inventory) []partView {
	var views []partView
	for _, section := range inventory.Sections() {
		if !isWorthShowing(section, inventory) {
			continue
		}
		part := partView{
			Part:   section.Part,
			Noun:   known.Protocols.PartNoun(section.Name),
			Anchor: "part-" + canon.Hash([]byte(section.ID))[:12],
			Says:   selfDescription(section.Part),
		}
		for _, list := range section.Lists {
			shown := listView{List: list, Noun: known.Protocols.CapabilityNoun(list.Kind)}
			for _, capability := range section.Of(list.Kind) {
				shown.Items = append(shown.Items, itemViewOf(capability))
			}
			part.Shown = append(part.Shown, shown)
		}
		views = append(views, part)
	}
	return views
}

// isWorthShowing is false for a well-known path at which there was nothing. It is also false for
// the only part of a service that did not answer, whose failure the page reports above.
func isWorthShowing(section *surface.Section, inventory surface.Inventory) bool {
	if section.Found() || len(section.DeclaredBy) > 0 {
		return true
	}
	isAbsent := section.Status == surface.NotFound || section.Status == surface.NotDetected
	isOnlyPart := section.Location == "" && len(inventory.Parts) == 1
	return !isAbsent && !isOnlyPart
}

func itemViewOf(capability surface.Capability) itemView {
	definition, _ := capability.Normal().(map[string]any)
	title := cmp.Or(schematree.Text(definition, "title"), schematree.Text(definition, "summary"))
	if capability.Kind == surface.Skill {
		title = schematree.Text(definition, "name")
	}
	return itemView{
		Capability:  capability,
		Title:       title,
		Description: schematree.Text(definition, "description"),
		Offers:      capability.Offers(),
		Parameters:  parametersOf(definition),
	}
}

// describedLists are the lists in a document of which each item gets a row. The row shows two of
// the item's members.
var describedLists = []struct {
	list, label, main, detail string
}{
	{list: "supportedInterfaces", label: "Interface", main: "url", detail: "protocolBinding"},
	{list: "additionalInterfaces", label: "Interface", main: "url", detail: "transport"},
	{list: "remotes", label: "Remote", main: "url", detail: "type"},
	{list: "servers", label: "Server", main: "url", detail: "description"},
	{list: "entries", label: "Entry", main: "identifier", detail: "type"},
}

// selfDescription returns what a part's document says about itself. It looks wherever any of the
// supported formats keeps each fact, and leaves out the rows that are empty.
func selfDescription(part surface.Part) [][2]string {
	document := part.Document.Decoded()
	textAt := func(path ...string) string { return schematree.Text(document, path...) }

	var rows [][2]string
	addRow := func(label string, values ...string) {
		value := strings.TrimSpace(strings.Join(values, " "))
		if value != "" {
			rows = append(rows, [2]string{label, value})
		}
	}

	addRow("Name", textAt("name"), textAt("info", "title"), textAt("host", "displayName"))
	// In YAML, a version without quotes is a number.
	numericVersion := valueAt[json.Number](document, "info", "version")
	addRow("Version", textAt("version"), textAt("info", "version"), string(numericVersion))
	addRow("Description", textAt("description"), textAt("info", "description"))
	addRow("Interface", textAt("url"), textAt("preferredTransport"))
	for _, described := range describedLists {
		for _, item := range valueAt[[]any](document, described.list) {
			addRow(described.label, schematree.Text(item, described.main), schematree.Text(item, described.detail))
		}
	}
	for _, path := range [][]string{{"securitySchemes"}, {"components", "securitySchemes"}} {
		schemes := valueAt[map[string]any](document, path...)
		addRow("Security schemes", strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
	}
	return rows
}

// valueAt returns the value at a path in decoded JSON, or the zero value if there is no T there.
func valueAt[T any](document any, path ...string) T {
	found, _ := schematree.At(document, path...)
	value, _ := found.(T)
	return value
}

// dropDefinitions removes the whole definition of each of the part's capabilities.
func (part *partView) dropDefinitions() {
	for _, list := range part.Shown {
		for i := range list.Items {
			item := &list.Items[i]
			if item.Definition != nil || item.DefinitionText != "" {
				item.DroppedDigest = item.Digest[:min(len(item.Digest), droppedDigestLength)]
			}
			item.Definition = nil
			item.DefinitionText = ""
		}
	}
}

func (part *partView) cutLists(limit *rowLimit) {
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
