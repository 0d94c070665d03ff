package contain

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/model/change"
)

// NotYetDeclared returns a schema that refuses, at any depth, each property that other declares
// and own does not. Most objects are open, so own accepts such a property with any value, but
// someone who goes by own has no reason to send it.
func (c *Checker) NotYetDeclared(own, other *Schema) (schema *Schema) {
	defer onBudgetSpent(func() { schema = &Schema{failure: change.ReasonSchemaAnalysisLimitReached} })

	w := &declarationWalker{solver: c.solver, visited: map[string]*formula{}}
	f := w.forbidUndeclared([]*jsonschema.Schema{own.validator}, []*jsonschema.Schema{other.validator})
	return &Schema{formula: f}
}

// A declarationWalker descends into two schemas side by side, by property and by item.
type declarationWalker struct {
	*solver
	visited map[string]*formula // by the ids of the two sides' declarations
}

// The declarations for one place in a value are all that the schemas that may apply there say of
// its members and items. Alternatives are merged, so a property counts as declared if any of them
// declares it.
type declarations struct {
	id string // the same for the same set of schemas

	// properties has a nil schema for a name that is only listed in "required".
	properties           map[string][]*jsonschema.Schema
	patterns             []jsonschema.Regexp
	additionalProperties []*jsonschema.Schema

	prefixItems map[int][]*jsonschema.Schema
	items       []*jsonschema.Schema
}

// forbidUndeclared returns the formula of [Checker.NotYetDeclared] for one place in a value, given
// the schemas that each side has for that place.
func (w *declarationWalker) forbidUndeclared(ownSchemas, otherSchemas []*jsonschema.Schema) *formula {
	w.enter()
	defer w.leave()

	if len(ownSchemas) == 0 || len(otherSchemas) == 0 {
		return w.always
	}
	own := w.collect(ownSchemas)
	other := w.collect(otherSchemas)

	// Recursive schemas come back to the same pair, and then find this reference.
	key := own.id + other.id
	if f, ok := w.visited[key]; ok {
		return f
	}
	self := w.newRef()
	w.visited[key] = self

	var conjuncts []*formula
	for _, name := range sortedKeys(other.properties) {
		if declared, ok := own.properties[name]; ok {
			conjuncts = append(conjuncts, w.memberIfPresent(name, w.forbidUndeclared(declared, other.properties[name])))
		} else if !own.coversAsMapKey(name) {
			conjuncts = append(conjuncts, w.memberIfPresent(name, w.never))
		}
	}
	otherNames := w.not(w.stringEnum(sortedKeys(own.properties)))
	mapValue := w.forbidUndeclared(own.additionalProperties, other.additionalProperties)
	conjuncts = append(conjuncts, w.everyMember(otherNames, mapValue))

	for i := range len(own.prefixItems) {
		conjuncts = append(conjuncts, w.itemIfPresent(i, w.forbidUndeclared(own.prefixItems[i], other.prefixItems[i])))
	}
	conjuncts = append(conjuncts, w.everyItem(len(own.prefixItems), w.forbidUndeclared(own.items, other.items)))

	f := w.and(conjuncts...)
	self.args = []*formula{f}
	w.visited[key] = f
	return f
}

// coversAsMapKey reports whether the object is a map in which a name may be a key. Callers then
// have reason to send the name, although it is no declared property.
func (d *declarations) coversAsMapKey(name string) bool {
	if len(d.additionalProperties) > 0 {
		return true
	}
	return slices.ContainsFunc(d.patterns, func(p jsonschema.Regexp) bool { return p.MatchString(name) })
}

// collect merges the declarations of some schemas, and of all that may apply to the same value.
func (w *declarationWalker) collect(schemas []*jsonschema.Schema) *declarations {
	merged := &declarations{
		properties:  map[string][]*jsonschema.Schema{},
		prefixItems: map[int][]*jsonschema.Schema{},
	}
	seen := map[*jsonschema.Schema]bool{}
	var locations []string

	queue := slices.Clone(schemas)
	for len(queue) > 0 {
		schema := queue[0]
		queue = queue[1:]
		w.spend(1)
		if schema == nil || seen[schema] {
			continue
		}
		seen[schema] = true
		locations = append(locations, schema.Location)
		queue = appendInPlaceSubschemas(queue, schema)

		w.spend(len(schema.Properties) + len(schema.Required))
		merged.add(schema)
	}
	slices.Sort(locations)
	merged.id = fmt.Sprint(locations)
	return merged
}

// appendInPlaceSubschemas appends the subschemas that may describe the same value as a schema
// does. It appends nil for some that are absent.
func appendInPlaceSubschemas(list []*jsonschema.Schema, schema *jsonschema.Schema) []*jsonschema.Schema {
	list = append(list, schema.Ref, schema.RecursiveRef, schema.Then, schema.Else)
	list = append(list, schema.AllOf...)
	list = append(list, schema.AnyOf...)
	list = append(list, schema.OneOf...)
	if schema.DynamicRef != nil {
		list = append(list, schema.DynamicRef.Ref)
	}
	for _, dep := range dependencies(schema) {
		list = append(list, dep.subschema())
	}
	return list
}

// add merges in what one schema declares by its own keywords.
func (d *declarations) add(schema *jsonschema.Schema) {
	for name, property := range schema.Properties {
		d.properties[name] = append(d.properties[name], property)
	}
	for _, name := range schema.Required {
		d.properties[name] = append(d.properties[name], nil)
	}
	d.patterns = append(d.patterns, propertyPatterns(schema)...)
	additional, ok := schema.AdditionalProperties.(*jsonschema.Schema)
	if ok && describesMapValues(additional) {
		d.additionalProperties = append(d.additionalProperties, additional)
	}

	prefix, rest := itemSchemas(schema)
	for i, item := range prefix {
		d.prefixItems[i] = append(d.prefixItems[i], item)
	}
	if item, ok := rest.(*jsonschema.Schema); ok {
		d.items = append(d.items, item)
	}
}

// describesMapValues reports whether the schema of "additionalProperties" says what the values of
// a map are. One that does not, such as {}, is only a way to say that the object is open.
func describesMapValues(schema *jsonschema.Schema) bool {
	asserts := schema.Types != nil || schema.Enum != nil || schema.Const != nil || schema.Properties != nil
	composes := schema.Ref != nil || schema.AnyOf != nil || schema.OneOf != nil || schema.AllOf != nil
	return asserts || composes
}
