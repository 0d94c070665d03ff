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

// A property that one of these keywords marks is no part of the message.
const (
	omitFromRequest  = "readOnly"
	omitFromResponse = "writeOnly"
)

// A bundler makes schemas that stand alone, with all that they refer to under $defs. It is used once,
// for one schema or for one pair.
type bundler struct {
	// omit is omitFromRequest or omitFromResponse.
	omit string
	// budget is how many more subschemas may be copied. Below zero, the bundles are of no use.
	budget int
	// isUnchanged reports whether a reference leads to the same schema in both documents. Both bundles
	// share one definition for such a reference.
	isUnchanged func(ref string) bool
	// lazy leaves an unchanged definition unread if only optional properties refer to it. That keeps a
	// bundle small. It can leave a verdict open, but it can never make one false.
	lazy bool

	sharedDefs object
	// copiedShared has the names in sharedDefs that are real copies, and not left unread.
	copiedShared map[string]bool
}

func newBundler(omit string, budget int) *bundler {
	return &bundler{
		omit:         omit,
		budget:       budget,
		isUnchanged:  func(string) bool { return false },
		sharedDefs:   object{},
		copiedShared: map[string]bool{},
	}
}

func (b *bundler) exhausted() bool {
	return b.budget < 0
}

// leftSomethingOut reports whether a lazy bundler left any definition unread.
func (b *bundler) leftSomethingOut() bool {
	return len(b.sharedDefs) != len(b.copiedShared)
}

// bundleOne returns the bundle of one schema of a document.
func (b *bundler) bundleOne(doc *document, schema any) any {
	one := b.newBundle(doc)
	return one.finish(one.copySchema(schema, false))
}

// bundlePair copies both schemas before it finishes either, since each may add shared definitions.
func (b *bundler) bundlePair(oldDoc *document, before any, currentDoc *document, after any) (any, any) {
	old := b.newBundle(oldDoc)
	current := b.newBundle(currentDoc)
	oldRoot := old.copySchema(before, false)
	currentRoot := current.copySchema(after, false)
	return old.finish(oldRoot), current.finish(currentRoot)
}

// A bundle is one schema of one document, while a bundler copies it.
type bundle struct {
	*bundler
	doc  *document
	defs object // the definitions that are not shared
}

func (b *bundler) newBundle(doc *document) *bundle {
	return &bundle{bundler: b, doc: doc, defs: object{}}
}

// finish gives a copied schema its definitions and its dialect.
func (b *bundle) finish(schema any) any {
	root := format.As[object](schema)
	if root == nil {
		return schema
	}

	maps.Copy(b.defs, b.sharedDefs)
	if len(b.defs) > 0 {
		root["$defs"] = b.defs
	}

	dialect := format.As[string](b.doc.root["jsonSchemaDialect"])
	if dialect != "" && root["$schema"] == nil {
		root["$schema"] = dialect
	}
	// OpenAPI's own dialect adds only annotations to JSON Schema 2020-12.
	if strings.HasPrefix(format.As[string](root["$schema"]), "https://spec.openapis.org/") {
		delete(root, "$schema")
	}
	return root
}

// copySchema copies a schema, or a list of schemas, and defines what it refers to. It is optional if
// the nearest property around it is.
func (b *bundle) copySchema(value any, optional bool) any {
	if list, ok := value.([]any); ok {
		copied := make([]any, len(list))
		for i, item := range list {
			copied[i] = b.copySchema(item, optional)
		}
		return copied
	}

	b.budget--
	schema, isObject := value.(object)
	if !isObject || b.exhausted() {
		return value
	}

	copied := b.copyKeywords(schema, optional)
	if properties, ok := schema["properties"].(object); ok {
		copied["properties"] = b.copyProperties(properties, schema["required"])
	}
	if schema["required"] != nil || schema["allOf"] != nil {
		omitted := map[string]bool{}
		b.findOmitted(schema, omitted, maxHops)
		// Past the budget, a copy shares its branches with the document, which must not be changed.
		if !b.exhausted() {
			unrequire(copied, omitted)
		}
	}
	if ref, ok := referenceOf(schema); ok {
		copied["$ref"] = b.define(ref, optional)
	}
	return copied
}

// copyKeywords copies the subschemas of every keyword but "properties".
func (b *bundle) copyKeywords(schema object, optional bool) object {
	copied := make(object, len(schema))
	for keyword, value := range schema {
		switch keyword {
		case "$id", "$anchor", "$defs", "definitions":
			// These are dropped, since whatever refers to them gets a definition of its own.
			continue
		}

		role := schematree.RoleOf(keyword)
		byName, isObject := value.(object)
		switch {
		case role == schematree.Applicator:
			copied[keyword] = b.copySchema(value, optional)
		case role == schematree.Named && isObject && keyword != "properties":
			subschemas := object{}
			for name, subschema := range byName {
				subschemas[name] = b.copySchema(subschema, optional)
			}
			copied[keyword] = subschemas
		default:
			copied[keyword] = value
		}
	}
	return copied
}

// copyProperties copies the properties that are part of the message.
func (b *bundle) copyProperties(properties object, requiredNames any) object {
	required := map[string]bool{}
	for _, name := range format.As[[]any](requiredNames) {
		required[format.As[string](name)] = true
	}
	copied := object{}
	for name, property := range properties {
		if !b.isOmitted(property) {
			copied[name] = b.copySchema(property, !required[name])
		}
	}
	return copied
}

func (b *bundle) isOmitted(property any) bool {
	return b.doc.resolve(property)[b.omit] == true
}

// findOmitted adds to a set the omitted properties of a schema, and of its allOf down to some depth.
func (b *bundle) findOmitted(schema object, omitted map[string]bool, depth int) {
	for name, property := range format.As[object](schema["properties"]) {
		if b.isOmitted(property) {
			omitted[name] = true
		}
	}
	for _, branch := range format.As[[]any](schema["allOf"]) {
		b.budget--
		if !b.exhausted() && depth > 0 {
			b.findOmitted(b.doc.resolve(branch), omitted, depth-1)
		}
	}
}

// unrequire takes names out of the "required" of a copied schema, and of its allOf.
func unrequire(schema object, names map[string]bool) {
	if required, ok := schema["required"].([]any); ok && len(names) > 0 {
		// The list itself is still the document's.
		schema["required"] = slices.DeleteFunc(slices.Clone(required), func(name any) bool {
			return names[format.As[string](name)]
		})
	}
	for _, branch := range format.As[[]any](schema["allOf"]) {
		unrequire(format.As[object](branch), names)
	}
}

// define adds the target of a reference to the definitions, and returns the reference to it there.
func (b *bundle) define(ref string, optional bool) string {
	target := b.doc.target(ref)
	if target == nil {
		if isLocal(ref) {
			// The reference must dangle in the bundle too, and not find something there by chance.
			return "#/missing/" + url.PathEscape(ref)
		}
		return ref
	}

	name := strings.TrimPrefix(ref, "#/components/schemas/")
	switch {
	case b.isUnchanged(ref):
		b.defineShared(name, ref, target, optional)
	case b.defs[name] == nil:
		b.defs[name] = true // This stands in during the copy, so that a recursive schema ends.
		b.defs[name] = b.copySchema(target, false)
	}
	return "#/$defs/" + url.PathEscape(pointerEscaper.Replace(name))
}

func (b *bundle) defineShared(name, ref string, target any, optional bool) {
	if b.copiedShared[name] {
		return
	}
	if b.lazy && optional {
		b.sharedDefs[name] = contain.Unread(ref)
		return
	}
	b.copiedShared[name] = true
	b.sharedDefs[name] = b.copySchema(target, false)
}
