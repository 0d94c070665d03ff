package openapi

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
)

// A bundler makes schemas that stand alone, with what they refer to under $defs.
type bundler struct {
	// omit is "readOnly" for a request and "writeOnly" for a response. A property
	// that is marked so is no part of it.
	omit string
	// unchanged, if set, tells the references that are the same in both documents.
	// Their definitions are shared by both bundles.
	unchanged func(ref string) bool
	// lazy leaves those as unknowns where only optional properties have them. That
	// keeps a bundle small, and can cost a verdict but never falsify one.
	lazy bool
	left int // subschemas; below zero, the bundles are of no use

	shared   object
	expanded map[string]bool
}

// bundle returns one for each document and schema.
func (b *bundler) bundle(documents []*document, schemas ...any) []any {
	b.shared, b.expanded = object{}, map[string]bool{}
	bundles, own := make([]any, len(schemas)), make([]object, len(schemas))
	for i, d := range documents {
		own[i] = object{}
		bundles[i] = b.copy(d, own[i], schemas[i], false)
	}
	for i, d := range documents {
		root := format.As[object](bundles[i])
		if maps.Copy(own[i], b.shared); root != nil && len(own[i]) > 0 {
			root["$defs"] = own[i]
		}
		if dialect := format.As[string](d.root["jsonSchemaDialect"]); root != nil && dialect != "" && root["$schema"] == nil {
			root["$schema"] = dialect
		}
		if strings.HasPrefix(format.As[string](root["$schema"]), "https://spec.openapis.org/") {
			delete(root, "$schema") // it adds only annotations to 2020-12
		}
	}
	return bundles
}

var escape = strings.NewReplacer("~", "~0", "/", "~1")

func (b *bundler) copy(d *document, own object, v any, optional bool) any {
	if list, isList := v.([]any); isList {
		copied := make([]any, len(list))
		for i, item := range list {
			copied[i] = b.copy(d, own, item, optional)
		}
		return copied
	}
	schema, isObject := v.(object)
	if b.left--; !isObject || b.left < 0 {
		return v
	}
	copied := make(object, len(schema))
	for keyword, member := range schema {
		named, isNamed := member.(object)
		switch role := schematree.RoleOf(keyword); {
		case slices.Contains([]string{"$id", "$anchor", "$defs", "definitions"}, keyword): // what refers to them gets a definition
		case role == schematree.Applicator:
			copied[keyword] = b.copy(d, own, member, optional)
		case role == schematree.Named && isNamed && keyword != "properties":
			entries := object{}
			for name, sub := range named {
				entries[name] = b.copy(d, own, sub, optional)
			}
			copied[keyword] = entries
		default:
			copied[keyword] = member
		}
	}
	b.properties(d, own, copied)
	if schema["required"] != nil || schema["allOf"] != nil {
		omitted := map[string]bool{}
		// Past the limit, a copy shares its branches with the document.
		if b.findOmitted(d, schema, omitted, maxHops); b.left >= 0 {
			unrequire(copied, omitted)
		}
	}
	if ref, refers := reference(schema); refers {
		copied["$ref"] = b.define(d, own, ref, optional)
	}
	return copied
}

// properties replaces those of a schema, which it still shares with the document.
func (b *bundler) properties(d *document, own, schema object) {
	declared, isObject := schema["properties"].(object)
	if !isObject {
		return
	}
	required, kept := map[string]bool{}, object{}
	for _, name := range format.As[[]any](schema["required"]) {
		required[format.As[string](name)] = true
	}
	for name, sub := range declared {
		if d.resolve(sub)[b.omit] != true {
			kept[name] = b.copy(d, own, sub, !required[name])
		}
	}
	schema["properties"] = kept
}

// findOmitted adds the properties that are no part of a schema, or of its allOf.
func (b *bundler) findOmitted(d *document, schema object, omitted map[string]bool, depth int) {
	for name, sub := range format.As[object](schema["properties"]) {
		if d.resolve(sub)[b.omit] == true {
			omitted[name] = true
		}
	}
	for _, branch := range format.As[[]any](schema["allOf"]) {
		if b.left--; b.left >= 0 && depth > 0 {
			b.findOmitted(d, d.resolve(branch), omitted, depth-1)
		}
	}
}

// unrequire takes names out of a copied schema's "required", and its allOf's.
func unrequire(schema object, names map[string]bool) {
	if required, isList := schema["required"].([]any); isList && len(names) > 0 {
		schema["required"] = slices.DeleteFunc(slices.Clone(required), func(v any) bool { return names[format.As[string](v)] })
	}
	for _, branch := range format.As[[]any](schema["allOf"]) {
		unrequire(format.As[object](branch), names)
	}
}

// define returns what a reference becomes.
func (b *bundler) define(d *document, own object, ref string, optional bool) string {
	target, name := d.target(ref), strings.TrimPrefix(ref, "#/components/schemas/")
	switch unchanged := b.unchanged != nil && b.unchanged(ref); {
	case target == nil && strings.HasPrefix(ref, "#"):
		return "#/missing/" + url.PathEscape(ref)
	case target == nil:
		return ref
	case unchanged && b.expanded[name]:
	case unchanged && optional && b.lazy:
		b.shared[name] = contain.Unread(ref)
	case unchanged:
		b.expanded[name] = true
		b.shared[name] = b.copy(d, own, target, false)
	case own[name] == nil:
		own[name] = true // so that recursion ends
		own[name] = b.copy(d, own, target, false)
	}
	return "#/$defs/" + url.PathEscape(escape.Replace(name))
}
