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

const authorizationField = "header.authorization"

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
	// Many documents ask for credentials with this parameter alone, whatever the specification says.
	if !sendsAuthorization(old.security) {
		oldFields.heed(authorizationField)
		currentFields.heed(authorizationField)
	}
	c.compareFields(d, f, path, oldFields, currentFields)
}

// sendsAuthorization reports whether every caller who meets some requirements sends that header.
func sendsAuthorization(security format.Security) bool {
	for _, requirement := range security.Requirements {
		usesHeader := false
		for name := range format.As[object](requirement) {
			scheme := objectAt(security.Schemes, name)
			isKeyInHeader := scheme["in"] == "header" && strings.EqualFold(format.As[string](scheme["name"]), "authorization")
			isToken := scheme["type"] == "http" || scheme["type"] == "oauth2" || scheme["type"] == "openIdConnect"
			usesHeader = usesHeader || isKeyInHeader || isToken
		}
		if !usesHeader {
			return false
		}
	}
	return len(security.Requirements) > 0
}

// heed makes a field count, though it is one of ignoredHeaders.
func (f fields) heed(name string) {
	if heeded, ok := f[name]; ok {
		heeded.isIgnored = false
		f[name] = heeded
	}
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
	newFields := fields{}
	for _, name := range change.Names(old, current) {
		if c.overBudget(d) {
			return
		}
		if old[name].isIgnored || current[name].isIgnored {
			c.compareIgnoredField(d, f, format.Extend(path, name), old[name].members, current[name].members)
			continue
		}
		if old[name].members == nil {
			newFields[name] = current[name]
		}
		if old[name].members == nil || current[name].members == nil {
			describeProperty(oldProperties, name, old[name])
			describeProperty(currentProperties, name, current[name])
			continue
		}
		at := sharedPath(format.Extend(path, name), old[name].written, current[name].written)
		valueJudged := c.compareField(d, f, at, old[name].members, current[name].members)
		schemaPath := format.Extend(at, "schema")
		switch {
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
	m := schemadiff.Message{Path: path, Old: oldSchema, Current: currentSchema, IsArguments: true, Carrier: schemadiff.AsText}
	c.compareSchema(d, f, message{Message: m, newFields: newFields})
}

// compareIgnoredField compares one of ignoredHeaders, which either side may lack.
func (c *comparer) compareIgnoredField(d format.Diff, f flow, path []string, old, current object) {
	edit := "changed"
	if old == nil || current == nil {
		edit = "was " + addedOrRemoved(current != nil)
	} else {
		c.compareMembers(d, path, old, current, "name", "required", "schema")
		if c.same(old["schema"], current["schema"]) && (old["required"] == true) == (current["required"] == true) {
			return
		}
	}
	found := d.Add(f.code, change.Informational, change.ReasonMetadataChanged,
		"a header that OpenAPI ignores as a parameter "+edit)
	c.markNewText(found.At(path...), current, parameterKind)
}

// placeInField moves a finding from the object that stands for some fields to the field that it is
// about. It also gives the finding of a new field the text that the field has outside its schema.
func (c *comparer) placeInField(finding *schemadiff.Finding, m message) {
	if len(finding.Location) <= len(m.Path) || !slices.Equal(finding.Location[:len(m.Path)], m.Path) {
		return
	}
	within := finding.Location[len(m.Path):]
	isOfFields := len(within) <= 2 && (within[0] == "properties" || within[0] == "required")
	switch {
	case finding.CameOrWent && isOfFields:
		finding.At(format.Extend(m.Path, finding.Property)...)
		c.markNewText(&finding.Change, m.newFields[finding.Property].members, parameterKind)
	case isOfFields && finding.Property != "":
		finding.At(format.Extend(m.Path, finding.Property, "required")...)
	case len(within) >= 2 && within[0] == "properties":
		finding.At(slices.Concat(m.Path, []string{within[1], "schema"}, within[2:])...)
	}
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
func (c *comparer) compareField(d format.Diff, f flow, path []string, old, current object) (valueJudged bool) {
	c.compareMembers(d, path, old, current, "name", "in", "required", "schema", "content", "style", "explode")
	types, _ := c.typesOf(f, path, old, current)
	compareSerialization(d, f, path, old, current, types)

	hadContent := old["content"] != nil
	hasContent := current["content"] != nil
	if hadContent != hasContent {
		found := d.Add(f.code, change.Indeterminate, change.ReasonSerializationChanged, "its value is written in another way")
		c.markNewText(found.At(path...), current, parameterKind)
		return true
	}
	if !c.same(old["content"], current["content"]) {
		c.compareContent(d, f, f.code, path, old["content"], current["content"])
		return true
	}
	return false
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
