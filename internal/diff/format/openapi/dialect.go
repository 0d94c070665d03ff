package openapi

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// translateSchemas rewrites each schema, in its place, as plain JSON Schema 2020-12.
func (d *document) translateSchemas() {
	from30 := is30(d.root)
	translate := func(_ []string, schema object) {
		if from30 {
			dropSiblingsOfReference(schema)
			translateNullable(schema)
			translateExclusiveBound(schema, "exclusiveMinimum", "minimum")
			translateExclusiveBound(schema, "exclusiveMaximum", "maximum")
		}
		translateExample(schema)
		translateIntegerFormat(schema)
	}
	walker{visitSchema: func(root any) { schematree.Walk(root, translate) }}.walk(d.root)
}

// constrains reports whether a keyword of JSON Schema is known to be more than an annotation.
func constrains(keyword string) bool {
	return schematree.RoleOf(keyword) > schematree.Annotation
}

// dropSiblingsOfReference removes the constraints beside a $ref, which 3.0 ignores.
func dropSiblingsOfReference(schema object) {
	if schema["$ref"] == nil {
		return
	}
	for keyword := range schema {
		if keyword != "$ref" && constrains(keyword) {
			delete(schema, keyword)
		}
	}
}

// translateNullable adds "null" to the type. Without a type, "nullable: true" stays as a keyword
// that is not known: the specification gives it no effect there, but authors mean it to have one.
func translateNullable(schema object) {
	typeName, hasType := schema["type"].(string)
	switch {
	case schema["nullable"] == true && hasType:
		schema["type"] = []any{typeName, "null"}
		schematree.Sort(schema["type"])
		delete(schema, "nullable")
	case schema["nullable"] == false:
		delete(schema, "nullable")
	}
}

// translateExclusiveBound turns the flag of 3.0, which qualifies a bound, into a bound of its own.
func translateExclusiveBound(schema object, exclusive, inclusive string) {
	isExclusive, isFlag := schema[exclusive].(bool)
	if !isFlag {
		return
	}
	delete(schema, exclusive)
	if isExclusive && schema[inclusive] != nil {
		schema[exclusive] = schema[inclusive]
		delete(schema, inclusive)
	}
}

func translateExample(schema object) {
	if example, ok := schema["example"]; ok && schema["examples"] == nil {
		schema["examples"] = []any{example}
		delete(schema, "example")
	}
}

type integerRange struct {
	minimum json.Number
	maximum json.Number
}

var integerFormats = map[string]integerRange{
	"int32": {minimum: "-2147483648", maximum: "2147483647"},
	"int64": {minimum: "-9223372036854775808", maximum: "9223372036854775807"},
}

// translateIntegerFormat replaces "int32" or "int64" with its bounds, so that a move from one to the
// other can be judged. A tighter bound of the schema's own stays.
func translateIntegerFormat(schema object) {
	bounds, ok := integerFormats[format.As[string](schema["format"])]
	if !ok {
		return
	}
	isInteger := schema["type"] == "integer" || slices.Contains(format.As[[]any](schema["type"]), "integer")
	if !isInteger {
		return
	}

	delete(schema, "format")
	minimum := asRat(schema["minimum"])
	if minimum == nil || minimum.Cmp(asRat(bounds.minimum)) < 0 {
		schema["minimum"] = bounds.minimum
	}
	maximum := asRat(schema["maximum"])
	if maximum == nil || maximum.Cmp(asRat(bounds.maximum)) > 0 {
		schema["maximum"] = bounds.maximum
	}
}

// asRat returns the exact value of a JSON number, or nil for anything else.
func asRat(value any) *big.Rat {
	return canon.Rat(string(format.As[json.Number](value)))
}
