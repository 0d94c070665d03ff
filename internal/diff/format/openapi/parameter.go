package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// ignoredHeaders are declared elsewhere in a document. The specification ignores them as parameters.
var ignoredHeaders = []string{"accept", "content-type", "authorization"}

// fields are the parameters of a request or the headers of a response, by name. The specification
// gives the two the same shape.
type fields map[string]field

type field struct {
	members object
	// written is the field as it stands in its operation, which may be a reference.
	written any
	// isIgnored marks one of ignoredHeaders, of which only the words are compared.
	isIgnored bool
}

// parameters returns the parameters of an operation, under names such as "query.limit", and apart
// from them the ones that could not be read. The operation's own parameters override those of its
// path item.
//
// A caller knows a path parameter only by its position, so it takes the name that the given variables
// have at that position.
func (d *document) parameters(op operation, variables []string) (resolved fields, unresolved []any) {
	resolved = fields{}
	inherited := format.As[[]any](op.pathItem["parameters"])
	own := format.As[[]any](op.members["parameters"])
	for _, written := range slices.Concat(inherited, own) {
		parameter := d.resolveComponent(written)
		location := format.As[string](parameter["in"])
		if parameter["$ref"] != nil || location == "" {
			unresolved = append(unresolved, written)
			continue
		}

		name := format.As[string](parameter["name"])
		switch location {
		case "path":
			position := slices.Index(op.variables, "{"+name+"}")
			if position >= 0 && position < len(variables) {
				name = strings.Trim(variables[position], "{}")
			}
		case "header":
			name = strings.ToLower(name)
		}
		isIgnored := location == "header" && slices.Contains(ignoredHeaders, name)
		resolved[location+"."+name] = field{members: parameter, written: written, isIgnored: isIgnored}
	}
	return resolved, unresolved
}

// headers returns the headers of a response by their lowercase names.
func (d *document) headers(value any) fields {
	written := format.As[object](value)
	resolved := fields{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		resolved[strings.ToLower(name)] = field{members: d.resolveComponent(written[name]), written: written[name]}
	}
	return resolved
}

func (c *comparer) compareParameters(d format.Diff, f flow, old, current operation) {
	unchanged := slices.Equal(old.variables, current.variables) &&
		c.same(old.pathItem["parameters"], current.pathItem["parameters"]) &&
		c.same(old.members["parameters"], current.members["parameters"])
	if unchanged {
		return
	}

	path := []string{"parameters"}
	oldFields, oldUnresolved := c.old.parameters(old, current.variables)
	currentFields, currentUnresolved := c.current.parameters(current, current.variables)
	if !c.same(oldUnresolved, currentUnresolved) {
		reportUnresolved(d, path, change.Is(oldUnresolved), change.Is(currentUnresolved))
		// A parameter that seems to have come or gone may be the one behind the reference.
		maps.DeleteFunc(oldFields, func(name string, _ field) bool { return currentFields[name].members == nil })
		maps.DeleteFunc(currentFields, func(name string, _ field) bool { return oldFields[name].members == nil })
	}
	c.compareFields(d, f, path, oldFields, currentFields)
}

func (c *comparer) compareHeaders(d format.Diff, f flow, path []string, before, after any) {
	if c.same(before, after) {
		return
	}
	c.compareFields(d, f, path, c.old.headers(before), c.current.headers(after))
}

// compareFields compares parameters or headers as the properties of one object. That way the rules
// for schemas apply to them, and an example of a breaking change is a whole set of them.
func (c *comparer) compareFields(d format.Diff, f flow, path []string, old, current fields) {
	oldSchema := old.asSchema()
	currentSchema := current.asSchema()
	oldProperties := objectAt(oldSchema, "properties")
	currentProperties := objectAt(currentSchema, "properties")
	for _, name := range change.Names(old, current) {
		if c.overBudget(d) {
			return
		}
		if old[name].members == nil || current[name].members == nil {
			describeProperty(oldProperties, name, old[name])
			describeProperty(currentProperties, name, current[name])
			continue
		}
		at := sharedPath(format.Extend(path, name), old[name].written, current[name].written)
		valueJudged := c.compareField(d, f, at, name, old[name].members, current[name].members)
		schemaPath := format.Extend(at, "schema")
		switch {
		case current[name].isIgnored:
		case valueJudged:
			// The property accepts anything on both sides, so that its change is not reported twice.
			oldProperties[name] = object{}
			currentProperties[name] = object{}
		case objectAt(c.old.root, schemaPath...) != nil && objectAt(c.current.root, schemaPath...) != nil:
			// The reference lets the schema of a shared field be compared once, where it is written.
			oldProperties[name] = object{"$ref": "#" + url.PathEscape(schematree.Pointer(schemaPath...))}
			currentProperties[name] = oldProperties[name]
		}
	}
	c.compareSchema(d, f, schemadiff.Message{Path: path, Old: oldSchema, Current: currentSchema, IsArguments: true, IsText: true})
}

// describeProperty gives the property of a field that only one side has the field's own description.
func describeProperty(properties object, name string, f field) {
	schema := maps.Clone(objectAt(properties, name))
	if schema != nil && f.members["description"] != nil {
		schema["description"] = f.members["description"]
		properties[name] = schema
	}
}

// compareField compares what a property of a schema cannot express of a field that both sides have.
// It reports whether that has also judged the field's value.
func (c *comparer) compareField(d format.Diff, f flow, path []string, name string, old, current object) (valueJudged bool) {
	c.compareMembers(d, path, old, current, "name", "in", "required", "schema", "content", "style", "explode")
	c.compareSerialization(d, f, path, old, current)

	hadContent := old["content"] != nil
	hasContent := current["content"] != nil
	if hadContent != hasContent {
		d.Add(f.code, change.Indeterminate, change.ReasonSerializationChanged, "its value is written in another way").At(path...)
		return true
	}
	if !c.same(old["content"], current["content"]) {
		c.compareContent(d, f, f.code, path, old["content"], current["content"])
		return true
	}
	if f.isOutput() {
		return false
	}

	oldSchema := c.old.resolve(old["schema"])
	currentSchema := c.current.resolve(current["schema"])
	if !mayShareText(oldSchema, currentSchema) {
		return false
	}
	c.compareRetyped(d, f, path, name, oldSchema, currentSchema)
	return true
}

// asSchema returns the schema of an object that has the fields as its properties.
func (f fields) asSchema() object {
	properties := object{}
	required := []any{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if f[name].isIgnored {
			continue
		}
		field := f[name].members
		properties[name] = orEmptySchema(field["schema"])
		if field["required"] == true || field["in"] == "path" {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required}
}
