package contain

import "github.com/santhosh-tekuri/jsonschema/v6"

// hasLoop reports whether some subschema applies itself to the very value that it is judging, as
// {"allOf": [{"$ref": "#"}]} does. JSON Schema gives such a schema no meaning.
func (t *translator) hasLoop() bool {
	entered := map[*jsonschema.Schema]bool{}
	cleared := map[*jsonschema.Schema]bool{}

	var loops func(schema *jsonschema.Schema) bool
	loops = func(schema *jsonschema.Schema) bool {
		if schema == nil || cleared[schema] {
			return false
		}
		if entered[schema] {
			return true
		}
		entered[schema] = true
		for _, subschema := range inPlaceSubschemas(schema) {
			if loops(subschema) {
				return true
			}
		}
		cleared[schema] = true
		return false
	}

	for key := range t.translated {
		if loops(key.schema) {
			return true
		}
	}
	return false
}

// inPlaceSubschemas returns the subschemas that apply to the same value as a schema does, with nil
// for some that are absent.
func inPlaceSubschemas(schema *jsonschema.Schema) []*jsonschema.Schema {
	list := []*jsonschema.Schema{schema.Ref, schema.RecursiveRef, schema.Not, schema.If, schema.Then, schema.Else}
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
