package contain

// This file reads the keywords of a compiled schema whose form differs between dialects, or that
// the validator keeps in a map.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// itemSchemas returns the schemas of an array's first items, and that of all further items. The
// latter is a *jsonschema.Schema, a bool, or nil if there is none.
func itemSchemas(schema *jsonschema.Schema) (prefix []*jsonschema.Schema, rest any) {
	switch items := schema.Items.(type) {
	case []*jsonschema.Schema:
		return items, schema.AdditionalItems
	case *jsonschema.Schema:
		return nil, items
	}
	if schema.Items2020 == nil {
		return schema.PrefixItems, nil
	}
	return schema.PrefixItems, schema.Items2020
}

// propertyPatterns returns the patterns of "patternProperties", sorted.
func propertyPatterns(schema *jsonschema.Schema) []jsonschema.Regexp {
	bySource := func(a, b jsonschema.Regexp) int { return cmp.Compare(a.String(), b.String()) }
	return slices.SortedFunc(maps.Keys(schema.PatternProperties), bySource)
}

// A dependency is what an object must also satisfy if it has a member of some name.
type dependency struct {
	name string
	// needs is a []string of further names that are required, or a *jsonschema.Schema.
	needs any
}

// subschema returns the schema that the dependency needs, or nil if it needs names.
func (d dependency) subschema() *jsonschema.Schema {
	schema, _ := d.needs.(*jsonschema.Schema)
	return schema
}

// dependencies returns the entries of "dependencies", "dependentRequired" and "dependentSchemas".
func dependencies(schema *jsonschema.Schema) []dependency {
	var all []dependency
	for _, name := range sortedKeys(schema.Dependencies) {
		all = append(all, dependency{name: name, needs: schema.Dependencies[name]})
	}
	for _, name := range sortedKeys(schema.DependentRequired) {
		all = append(all, dependency{name: name, needs: schema.DependentRequired[name]})
	}
	for _, name := range sortedKeys(schema.DependentSchemas) {
		all = append(all, dependency{name: name, needs: schema.DependentSchemas[name]})
	}
	return all
}

// enumeratedValues returns a list that includes every value that a schema accepts, if "const" or
// "enum" gives one, in the schema itself or in each of its alternatives.
func enumeratedValues(schema *jsonschema.Schema) ([]any, bool) {
	switch {
	case schema == nil:
		return nil, false
	case schema.Const != nil:
		return []any{*schema.Const}, true
	case schema.Enum != nil:
		return schema.Enum.Values, true
	}

	alternatives := slices.Concat(schema.AnyOf, schema.OneOf)
	var all []any
	for _, alternative := range alternatives {
		values, ok := enumeratedValues(alternative)
		if !ok {
			return nil, false
		}
		all = append(all, values...)
	}
	return all, len(alternatives) > 0
}
