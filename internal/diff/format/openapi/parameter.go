package openapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// ignoredHeaders are declared elsewhere in a document. The specification ignores them as parameters.
var ignoredHeaders = []string{"accept", "content-type", "authorization"}

// fields are the parameters of a request or the headers of a response, by name. The specification
// gives the two the same shape.
type fields map[string]object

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
			if slices.Contains(ignoredHeaders, name) {
				continue
			}
		}
		resolved[location+"."+name] = parameter
	}
	return resolved, unresolved
}

// headers returns the headers of a response by their lowercase names.
func (d *document) headers(value any) fields {
	written := format.As[object](value)
	resolved := fields{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		resolved[strings.ToLower(name)] = d.resolveComponent(written[name])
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
		maps.DeleteFunc(oldFields, func(name string, _ object) bool { return currentFields[name] == nil })
		maps.DeleteFunc(currentFields, func(name string, _ object) bool { return oldFields[name] == nil })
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
	for _, name := range change.Names(old, current) {
		if c.overBudget(d) {
			return
		}
		if old[name] == nil || current[name] == nil {
			continue
		}
		valueJudged := c.compareField(d, f, format.Extend(path, name), old[name], current[name])
		if valueJudged {
			// The property accepts anything on both sides, so that its change is not reported twice.
			format.As[object](oldSchema["properties"])[name] = object{}
			format.As[object](currentSchema["properties"])[name] = object{}
		}
	}
	c.compareSchema(d, f, path, oldSchema, currentSchema)
}

// compareField compares what a property of a schema cannot express of a field that both sides have.
// It reports whether that has also judged the field's value.
func (c *comparer) compareField(d format.Diff, f flow, path []string, old, current object) (valueJudged bool) {
	c.compareMembers(d, path, old, current, "name", "in", "required", "schema", "content")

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
	c.compareRetyped(d, f, path, oldSchema, currentSchema)
	return true
}

// asSchema returns the schema of an object that has the fields as its properties.
func (f fields) asSchema() object {
	properties := object{}
	required := []any{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		field := f[name]
		properties[name] = orEmptySchema(field["schema"])
		if field["required"] == true || field["in"] == "path" {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required}
}
