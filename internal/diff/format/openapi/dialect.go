package openapi

import (
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
)

// translateSchemas rewrites each schema, in its place, as JSON Schema 2020-12. Only "nullable" and
// the formats of integers are left, which package schemadiff reads itself.
func (d *document) translateSchemas() {
	from30 := is30(d.root)
	var discriminated []object
	translate := func(schema object) {
		if from30 {
			schemadiff.DropSiblingsOfReference(schema)
		}
		// Documents that have moved to 3.1 often keep these flags.
		schemadiff.TranslateExclusiveBounds(schema)
		translateExample(schema)
		if schema["discriminator"] != nil {
			discriminated = append(discriminated, schema)
		}
	}
	walker{visitSchema: func(root any) { schematree.Each(root, translate) }}.walk(d.root, position{})

	for name, schema := range d.schemas() {
		translateRecursion(schema, componentRef("schemas", name))
	}
	d.translateDiscriminators(discriminated)
}

// schemas returns the schemas among the document's components.
func (d *document) schemas() object {
	return objectAt(d.root, "components", "schemas")
}

// constrains reports whether a keyword of JSON Schema is known to be more than an annotation.
func constrains(keyword string) bool {
	return schematree.RoleOf(keyword) > schematree.Annotation
}

func translateExample(schema object) {
	if example, ok := schema["example"]; ok && schema["examples"] == nil {
		schema["examples"] = []any{example}
		delete(schema, "example")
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
			found = target{value: d.target(unescape(ref)), path: pathOf(unescape(ref))}
			targets[ref] = found
		}
		return found.value, found.path
	}
	return &schemadiff.Document{Root: d.root, Resolve: resolve, IsOpenAPI: true, Dialect: format.As[string](d.root["jsonSchemaDialect"])}
}
