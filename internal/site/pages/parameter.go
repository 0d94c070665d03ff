package pages

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/surface"
)

// This file lists what a capability takes. It must agree with templates/inventory/parameters.js.

// A parameter is one row in the table of what a capability takes.
type parameter struct {
	// Name is like "options.colour" for a nested property, and "items[].id" within an array.
	Name        string
	Type        string
	Description string
	Required    bool
	// Limits also says where the parameter goes, and which alternative has it.
	Limits string
}

// These limit how much of a schema the table shows. The whole definition is below the table.
const (
	maxToolDepth        = 5
	maxOperationDepth   = 2
	maxParameters       = 300
	maxParentNameLength = 100 // in characters; a parent's name is repeated in each child's row
)

// A parameterTable gathers the rows of one capability.
type parameterTable struct {
	schemaReader
	rows []parameter
	// isCut is set if the capability takes more than the rows show.
	isCut bool
}

// parametersOf lists the inputs of an MCP tool, an MCP prompt or an OpenAPI operation. The document
// is that of the capability's part, if it has one.
func parametersOf(capability surface.Capability, definition map[string]any, document any) (rows []parameter, isCut bool) {
	var t parameterTable
	switch capability.Kind {
	case surface.Operation, surface.Webhook:
		t.root = document
		t.addOperation(definition, pathItemOf(capability, document))
	case surface.Prompt:
		t.addArguments(definition)
	default:
		t.root = definition["inputSchema"]
		t.addMembers(t.read(t.root, []string{"#"}, 0), place{depth: maxToolDepth})
	}
	return t.rows, t.isCut || t.isExhausted()
}

// A place is where in a capability's input some rows belong.
type place struct {
	path string // the name of the parent, or ""
	note string // such as "in query" or "only in Cat", or ""
	// depth is how many more levels of properties are listed.
	depth   int
	nesting int // of arrays and alternatives since the parent's row
}

func (p place) child(name string) string {
	if p.path == "" {
		return name
	}
	return p.path + "." + name
}

// hasRoom reports whether another row may be added, and notes it if not.
func (t *parameterTable) hasRoom() bool {
	if len(t.rows) >= maxParameters || t.isExhausted() {
		t.isCut = true
		return false
	}
	return true
}

// addRow adds a row whose name, and perhaps description and note, are set, and then its members.
func (t *parameterTable) addRow(row parameter, s schema, members place) {
	if !t.hasRoom() {
		return
	}
	// Pydantic writes an optional value as an anyOf with null, and puts its limits in the other option.
	keywords := s.keywords
	options := withoutNull(t.alternatives(s, 0))
	if len(options) == 1 {
		keywords = mergeKeywords(options[0].keywords, keywords)
	}
	row.Type = t.typeOf(s, 0)
	row.Description = cmp.Or(row.Description, schematree.Text(keywords, "description"))
	row.Limits = joinNonEmpty(", ", row.Limits, limitsOf(keywords))
	t.rows = append(t.rows, row)
	t.addMembers(s, members)
}

// addMembers adds the properties of an object, those of an array's items or a map's values, and
// those of each alternative.
func (t *parameterTable) addMembers(s schema, at place) {
	t.addOwnMembers(s, at)
	options := withoutNull(t.alternatives(s, at.nesting))
	for i, option := range options {
		within := at
		within.nesting++
		if len(options) > 1 {
			label := cmp.Or(option.name, schematree.Text(option.keywords, "title"), "option "+strconv.Itoa(i+1))
			within.note = joinNonEmpty(", ", at.note, "only in "+cut(label, maxValueLength))
		}
		t.addOwnMembers(option, within)
	}
}

func (t *parameterTable) addOwnMembers(s schema, at place) {
	t.addProperties(s, at)
	inner := at
	inner.nesting++
	if items := valueAt[map[string]any](s.keywords, "items"); items != nil {
		inner.path = at.path + "[]"
		t.addMembers(t.read(items, s.trail, inner.nesting), inner)
	}
	if values := valueAt[map[string]any](s.keywords, "additionalProperties"); values != nil {
		inner.path = at.child("*")
		t.addMembers(t.read(values, s.trail, inner.nesting), inner)
	}
}

// addProperties lists the required properties first.
func (t *parameterTable) addProperties(s schema, at place) {
	properties := valueAt[map[string]any](s.keywords, "properties")
	if len(properties) == 0 {
		return
	}
	if at.depth == 0 {
		t.isCut = true
		return
	}
	isRequired := map[string]bool{}
	for _, value := range valueAt[[]any](s.keywords, "required") {
		if name, ok := value.(string); ok {
			isRequired[name] = true
		}
	}
	names := slices.Sorted(maps.Keys(properties))
	for _, wantRequired := range []bool{true, false} {
		for _, name := range names {
			if isRequired[name] != wantRequired || !t.hasRoom() {
				continue
			}
			row := parameter{Name: at.child(name), Required: wantRequired, Limits: at.note}
			members := place{path: at.child(cut(name, maxParentNameLength)), depth: at.depth - 1}
			t.addRow(row, t.read(properties[name], s.trail, 0), members)
		}
	}
}

func (t *parameterTable) addArguments(definition map[string]any) {
	for _, argument := range valueAt[[]any](definition, "arguments") {
		row := parameter{
			Name:        schematree.Text(argument, "name"),
			Description: schematree.Text(argument, "description"),
			Required:    valueAt[bool](argument, "required"),
		}
		t.addRow(row, schema{keywords: map[string]any{"type": "string"}}, place{})
	}
}

// pathItemOf returns what an operation shares with the others of its path.
func pathItemOf(operation surface.Capability, document any) any {
	member := "paths"
	if operation.Kind == surface.Webhook {
		member = "webhooks"
	}
	_, path, _ := strings.Cut(operation.Key, " ")
	return valueAt[any](document, member, path)
}

// addOperation lists the parameters of the path, then the operation's own, and then its body. An
// operation's parameter replaces the path's of the same name and location (OpenAPI 3.1, section 4.8.10).
func (t *parameterTable) addOperation(definition map[string]any, pathItem any) {
	var keys [][2]string
	byKey := map[[2]string]map[string]any{}
	for _, item := range slices.Concat(valueAt[[]any](pathItem, "parameters"), valueAt[[]any](definition, "parameters")) {
		declared := t.read(item, nil, 0).keywords
		key := [2]string{schematree.Text(declared, "name"), schematree.Text(declared, "in")}
		if key[0] == "" {
			t.isCut = true // It is a reference that could not be followed.
			continue
		}
		if byKey[key] == nil {
			keys = append(keys, key)
		}
		byKey[key] = declared
	}
	for _, key := range keys {
		t.addInput(key[0], "in "+cut(key[1], maxValueLength), byKey[key])
	}

	if definition["requestBody"] != nil {
		t.addInput("body", "", t.read(definition["requestBody"], nil, 0).keywords)
	}
}

// addInput adds a parameter or a request body of OpenAPI. Of several media types, it shows the schema
// of JSON, or else of the first.
func (t *parameterTable) addInput(name, note string, declared map[string]any) {
	value := declared["schema"]
	content := valueAt[map[string]any](declared, "content")
	if len(content) > 0 {
		mediaType := "application/json"
		if content[mediaType] == nil {
			mediaType = slices.Min(slices.Collect(maps.Keys(content)))
		}
		value = valueAt[any](content, mediaType, "schema")
		note = joinNonEmpty(", ", note, "as "+cut(mediaType, maxValueLength))
		t.isCut = t.isCut || len(content) > 1
	}
	row := parameter{
		Name:        name,
		Description: schematree.Text(declared, "description"),
		Required:    valueAt[bool](declared, "required"),
		Limits:      note,
	}
	t.addRow(row, t.read(value, nil, 0), place{path: cut(name, maxParentNameLength), depth: maxOperationDepth})
}
