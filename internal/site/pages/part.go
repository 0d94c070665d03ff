package pages

import (
	"encoding/json"
	"iter"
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
	// Identity is the name and the version that an MCP server gives itself.
	Identity string
}

// A listView is a part's capabilities of one kind, such as its tools.
type listView struct {
	surface.List
	Noun  string
	Items []itemView
}

// HasIndex reports whether the list is worth an index. Tools and operations are long to read, and a few
// resources or prompts are not.
func (list listView) HasIndex() bool {
	const few = 10
	isCallable := list.Kind == surface.Tool || list.Kind == surface.Operation
	return len(list.Items) > few || isCallable && len(list.Items) > 1
}

func partViews(inventory surface.Inventory, anchors map[itemKey]string) []partView {
	var views []partView
	for _, section := range inventory.Sections() {
		if !isWorthShowing(section, inventory) {
			continue
		}
		document := section.Document.Decoded()
		part := partView{
			Part:     section.Part,
			Noun:     known.Protocols.PartNoun(section.Name),
			Anchor:   "part-" + canon.Hash([]byte(section.ID))[:12],
			Says:     selfDescription(document),
			Identity: identityOf(section.Server),
		}
		for _, list := range section.Lists {
			shown := listView{List: list, Noun: known.Protocols.CapabilityNoun(list.Kind)}
			for _, capability := range section.Of(list.Kind) {
				item := itemViewOf(capability, document)
				item.Anchor = anchors[keyOf(capability)]
				item.RefersToUnread = list.Complete && !capability.Inventory.Complete
				shown.Items = append(shown.Items, item)
			}
			part.Shown = append(part.Shown, shown)
		}
		views = append(views, part)
	}
	return views
}

func identityOf(server surface.Server) string {
	identity := server.Identity.Decoded()
	return joinNonEmpty(" ", schematree.Text(identity, "name"), schematree.Text(identity, "version"))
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
func selfDescription(document any) [][2]string {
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

// items yields each of the part's capabilities.
func (part *partView) items() iter.Seq[*itemView] {
	return func(yield func(*itemView) bool) {
		for _, list := range part.Shown {
			for i := range list.Items {
				if !yield(&list.Items[i]) {
					return
				}
			}
		}
	}
}

func (part *partView) cutLists(limit *rowLimit) {
	part.DeclaredBy = firstRows(limit, part.DeclaredBy)
	part.Says = firstRows(limit, part.Says)
	part.Notes = firstRows(limit, part.Notes)
	for i := range part.Shown {
		part.Shown[i].Items = firstRows(limit, part.Shown[i].Items)
	}
	for item := range part.items() {
		item.cutLists(limit)
	}
}
