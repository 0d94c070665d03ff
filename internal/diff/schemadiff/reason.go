package schemadiff

import (
	"encoding/json"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

const restricted, relaxed = "SCHEMA_RESTRICTED", "SCHEMA_RELAXED"

var bounds = map[string]string{
	"minimum": "LOWER_BOUND", "exclusiveMinimum": "LOWER_BOUND", "maximum": "UPPER_BOUND", "exclusiveMaximum": "UPPER_BOUND",
	"minLength": "MIN_LENGTH", "maxLength": "MAX_LENGTH", "minItems": "MIN_ITEMS", "maxItems": "MAX_ITEMS",
	"minProperties": "MIN_PROPERTIES", "maxProperties": "MAX_PROPERTIES", "minContains": "MIN_CONTAINS", "maxContains": "MAX_CONTAINS",
}

var constraints = map[string]string{
	"type": "TYPE_SET", "additionalProperties": "ADDITIONAL_PROPERTIES", "unevaluatedProperties": "ADDITIONAL_PROPERTIES",
	"properties": "PROPERTY_SCHEMA", "patternProperties": "PATTERN_PROPERTIES", "propertyNames": "PROPERTY_NAMES",
	"items": "ARRAY_ITEMS", "prefixItems": "ARRAY_ITEMS", "additionalItems": "ARRAY_ITEMS", "unevaluatedItems": "ARRAY_ITEMS", "contains": "ARRAY_ITEMS",
	"pattern": "PATTERN", "format": "FORMAT", "multipleOf": "MULTIPLE_OF", "uniqueItems": "UNIQUE_ITEMS",
	"dependencies": "DEPENDENCIES", "dependentRequired": "DEPENDENCIES", "dependentSchemas": "DEPENDENCIES",
	"anyOf": "ALTERNATIVES", "oneOf": "ALTERNATIVES",
}

// name gives an edit its reason code, and that in words. Tighter says which way it
// went, for keywords whose two sides do not show that.
func (p *schemaPair) name(e edit, tighter bool) (reason, message string) {
	_, hasDefault := schematree.At(e.siblings, "properties", e.name, "default")
	if oneSided := e.before.Present != e.after.Present; oneSided && constraints[e.keyword] != "" && e.keyword != "anyOf" && e.keyword != "oneOf" && e.keyword != "type" {
		tighter = e.after.Present && e.after.V != true || e.after.Present && e.keyword == "uniqueItems"
	}
	switch {
	case e.keyword == "required" && e.named && e.after.Present:
		reason = pick(hasDefault, "REQUIRED_PROPERTY_WITH_DEFAULT_ADDED", "REQUIRED_PROPERTY_ADDED")
		return reason, "a property is now required" + pick(hasDefault, ", though it has a default", "")
	case e.keyword == "required" && e.named:
		return "REQUIRED_PROPERTY_REMOVED", "a property is no longer required"
	case e.keyword == "properties" && e.named:
		return pick(e.after.Present, "OPTIONAL_PROPERTY_ADDED", "PROPERTY_REMOVED"), "a property was " + pick(e.after.Present, "added", "removed")
	case e.keyword == "enum" || e.keyword == "const":
		reason = pick(tighter, "ENUM_NARROWED", "ENUM_WIDENED")
	case bounds[e.keyword] != "":
		reason = bounds[e.keyword] + pick(raised(e), "_RAISED", "_LOWERED")
	case constraints[e.keyword] != "":
		reason = constraints[e.keyword] + pick(tighter, "_RESTRICTED", "_RELAXED")
	default:
		reason = pick(tighter, restricted, relaxed)
	}
	return reason, strings.ToLower(strings.ReplaceAll(reason, "_", " "))
}

// raised takes an absent bound as infinitely far out.
func raised(e edit) bool {
	before, ok1 := e.before.V.(json.Number)
	after, ok2 := e.after.V.(json.Number)
	if a, b := canon.Rat(string(before)), canon.Rat(string(after)); ok1 && ok2 && a != nil && b != nil {
		return b.Cmp(a) > 0
	}
	return strings.Contains(strings.ToLower(e.keyword), "min") == e.after.Present
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
