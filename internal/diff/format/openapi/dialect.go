package openapi

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
)

// translateSchemas rewrites each schema, in its place, as JSON Schema 2020-12. Only "nullable" and
// the formats of integers are left, which package schemadiff reads itself.
func (d *document) translateSchemas() {
	from30 := is30(d.root)
	var discriminated, flagged []object
	translate := func(schema object) {
		if from30 {
			schemadiff.DropSiblingsOfReference(schema)
		}
		// Documents that have moved to 3.1 often keep these flags.
		schemadiff.TranslateExclusiveBounds(schema)
		if _, isFlag := schema["required"].(bool); isFlag {
			flagged = append(flagged, schema)
		}
		if len(flagged) > 0 {
			translateRequiredFlags(schema)
		}
		if schema["discriminator"] != nil {
			discriminated = append(discriminated, schema)
		}
	}
	walker{visitSchema: func(root any) { schematree.Each(root, translate) }}.walk(d.root, position{})
	for _, schema := range flagged {
		if _, isFlag := schema["required"].(bool); isFlag {
			delete(schema, "required")
		}
	}

	for name, schema := range d.schemas() {
		translateRecursion(schema, componentRef("schemas", name))
	}
	d.translateDiscriminators(discriminated)
}

// schemas returns the schemas among the document's components.
func (d *document) schemas() object {
	return objectAt(d.root, "components", "schemas")
}

// translateRequiredFlags lists in "required" the properties that say "required: true" themselves, as
// draft-03 had it. No version of OpenAPI allows that, but it is a common slip and its meaning is plain.
func translateRequiredFlags(schema object) {
	required := format.As[[]any](schema["required"])
	listed := len(required)
	for name, property := range format.As[object](schema["properties"]) {
		if format.As[object](property)["required"] == true && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
	}
	if len(required) > listed {
		schematree.Sort(required)
		schema["required"] = required
	}
}

// translateRecursion turns the way in which 2019-09 lets a component refer to itself into a $ref.
func translateRecursion(component any, ref string) {
	if format.As[object](component)["$recursiveAnchor"] != true {
		return
	}
	schematree.Each(component, func(schema object) {
		if schema["$recursiveRef"] == "#" {
			schema["$ref"] = strings.ReplaceAll(ref, "%", "%25")
			delete(schema, "$recursiveRef")
		}
	})
}

// forSchemas returns the document as package schemadiff reads it.
func (d *document) forSchemas() *schemadiff.Document {
	type target struct {
		value any
		path  []string
	}
	targets := map[string]target{}
	resolve := func(ref string) (any, []string) {
		found, ok := targets[ref]
		if !ok {
			found = target{value: d.target(unescape(ref)), path: pathOf(withoutSubtypes(unescape(ref)))}
			targets[ref] = found
		}
		return found.value, found.path
	}
	return &schemadiff.Document{Root: d.root, Resolve: resolve, IsOpenAPI: true, Dialect: format.As[string](d.root["jsonSchemaDialect"])}
}
