package openapi

// A discriminator says that the value of one property, the tag, selects a schema. This file says the
// same in JSON Schema, by having each alternative require its own tags.

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

func (d *document) translateDiscriminators(schemas []object) {
	if len(schemas) == 0 {
		return
	}
	d.gatherSubtypes()

	// No branch is changed until all are read, since one union may be a branch of another.
	var edits []func()
	for _, schema := range slices.Concat(schemas, d.subtypeUnions()) {
		property := schematree.Text(schema, "discriminator", "propertyName")
		tags := mappedTags(schema)
		for _, branch := range slices.Concat(format.As[[]any](schema["oneOf"]), format.As[[]any](schema["anyOf"])) {
			own := d.tagsOf(format.As[object](branch), property, tags)
			if len(own) > 0 && property != "" {
				edits = append(edits, func() { requireTags(format.As[object](branch), property, own) })
			}
		}
		if property != "" {
			edits = append(edits, func() { delete(schema, "discriminator") })
		}
	}
	for _, edit := range edits {
		edit()
	}
}

// mappedTags returns the tags in the mapping of a schema's discriminator, by the reference that they select.
func mappedTags(schema object) map[string][]any {
	tags := map[string][]any{}
	mapping := objectAt(schema, "discriminator", "mapping")
	for _, tag := range slices.Sorted(maps.Keys(mapping)) {
		ref := format.As[string](mapping[tag])
		if isComponentName(ref) {
			ref = componentRef("schemas", ref)
		}
		tags[unescape(ref)] = append(tags[unescape(ref)], tag)
	}
	return tags
}

// tagsOf returns the tags that select a branch. Without a mapping, that is the name of its component.
// But a branch that lists the values of the property itself is taken at its word, as generators do.
func (d *document) tagsOf(branch object, property string, mapped map[string][]any) []any {
	ref, ok := referenceOf(branch)
	if !ok || mapped[ref] != nil {
		return mapped[ref]
	}
	if d.listsValues(branch, property, map[string]bool{}) {
		return nil
	}
	path := pathOf(ref)
	return []any{path[len(path)-1]}
}

// listsValues reports whether a schema, or one that it is made of, lists the values of a property.
func (d *document) listsValues(schema object, property string, followed map[string]bool) bool {
	declared := d.resolve(objectAt(schema, "properties", property))
	for _, keyword := range []string{"enum", "const", "allOf", "anyOf", "oneOf"} {
		if declared[keyword] != nil {
			return true
		}
	}
	parts := slices.Concat(format.As[[]any](schema["allOf"]), format.As[[]any](schema["anyOf"]), format.As[[]any](schema["oneOf"]))
	if ref, ok := referenceOf(schema); ok && !followed[ref] {
		followed[ref] = true
		parts = append(parts, d.target(ref))
	}
	return slices.ContainsFunc(parts, func(part any) bool { return d.listsValues(format.As[object](part), property, followed) })
}

func requireTags(branch object, property string, tags []any) {
	tagged := object{"required": []any{property}, "properties": object{property: object{"enum": tags}}}
	if branch["required"] == nil && branch["properties"] == nil {
		maps.Copy(branch, tagged)
		return
	}
	branch["allOf"] = append(format.As[[]any](branch["allOf"]), tagged)
}

// subtypesPath is where, within a base schema, [document.gatherSubtypes] puts the union of its subtypes.
var subtypesPath = []string{"$defs", "subtypes"}

// gatherSubtypes handles a discriminator on a base schema, which has no alternatives of its own. Its
// subtypes are those in its mapping, and those that extend it with "allOf". Every other reference to the
// base is made to lead to the union of them.
func (d *document) gatherSubtypes() {
	heirs := map[string][]string{} // by the reference to what they extend
	for _, name := range slices.Sorted(maps.Keys(d.schemas())) {
		for _, part := range format.As[[]any](objectAt(d.schemas(), name)["allOf"]) {
			if ref, ok := referenceOf(format.As[object](part)); ok {
				heirs[ref] = append(heirs[ref], componentRef("schemas", name))
			}
		}
	}

	unions := map[string]object{} // by the reference to the base
	for name := range d.schemas() {
		base := objectAt(d.schemas(), name)
		if base["discriminator"] == nil || base["oneOf"] != nil || base["anyOf"] != nil || base["$defs"] != nil {
			continue
		}
		ref := componentRef("schemas", name)
		if branches := subtypesOf(base, ref, heirs); len(branches) > 0 {
			unions[ref] = object{"anyOf": branches, "discriminator": base["discriminator"]}
		}
	}
	if len(unions) == 0 {
		return
	}

	extensions := map[uintptr]bool{}
	for name := range d.schemas() {
		for _, part := range format.As[[]any](objectAt(d.schemas(), name)["allOf"]) {
			extensions[addressOf(format.As[object](part))] = true
		}
	}
	for _, r := range referencesIn(d.root, position{}) {
		if unions[r.ref] != nil && !extensions[addressOf(r.holder)] {
			r.holder["$ref"] = format.As[string](r.holder["$ref"]) + schematree.Pointer(subtypesPath...)
		}
	}
	for ref, union := range unions {
		format.As[object](d.target(ref))[subtypesPath[0]] = object{subtypesPath[1]: union}
	}
}

// subtypesOf returns a reference to each subtype of a base schema.
func subtypesOf(base object, ref string, heirs map[string][]string) []any {
	isSubtype := map[string]bool{}
	for mapped := range mappedTags(base) {
		isSubtype[mapped] = true
	}
	isVisited := map[string]bool{ref: true}
	for queue := slices.Clone(heirs[ref]); len(queue) > 0; queue = queue[1:] {
		if !isVisited[queue[0]] {
			isVisited[queue[0]] = true
			isSubtype[queue[0]] = true
			queue = append(queue, heirs[queue[0]]...)
		}
	}
	var branches []any
	for _, subtype := range slices.Sorted(maps.Keys(isSubtype)) {
		branches = append(branches, object{"$ref": subtype})
	}
	return branches
}

func (d *document) subtypeUnions() []object {
	var unions []object
	for _, schema := range d.schemas() {
		if union := objectAt(schema, subtypesPath...); union["discriminator"] != nil {
			unions = append(unions, union)
		}
	}
	return unions
}
