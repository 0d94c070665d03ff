package openapi

// A discriminator says that the value of one property, the tag, selects a schema. This file says the
// same in JSON Schema, by having each alternative require its own tags.

import (
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

func (d *document) translateDiscriminators(schemas []object) {
	if len(schemas) == 0 {
		return
	}
	unions := d.gatherSubtypes()

	// No branch is changed until all are read, since one union may be a branch of another.
	var edits []func()
	for _, schema := range slices.Concat(schemas, unions) {
		property := schematree.Text(schema, "discriminator", "propertyName")
		if property == "" {
			continue
		}
		u := union{property: property, mapped: mappedTags(schema), names: map[string]bool{}}
		for _, branch := range branchesOf(schema) {
			u.names[plainName(componentNameOf(branch))] = true
		}
		for _, branch := range branchesOf(schema) {
			if tags := d.tagsOf(branch, u); len(tags) > 0 {
				edits = append(edits, func() { requireTags(branch, property, tags) })
			}
		}
		edits = append(edits, func() { delete(schema, "discriminator") })
	}
	for _, edit := range edits {
		edit()
	}
}

// A union is what the branches under one discriminator have in common.
type union struct {
	property string
	mapped   map[string][]any
	// names has the [plainName] of each branch's component.
	names map[string]bool
}

func branchesOf(schema object) []object {
	var branches []object
	for _, branch := range slices.Concat(format.As[[]any](schema["oneOf"]), format.As[[]any](schema["anyOf"])) {
		branches = append(branches, format.As[object](branch))
	}
	return branches
}

// componentNameOf returns the name of the component that a branch refers to, or "".
func componentNameOf(branch object) string {
	ref, _ := referenceOf(branch)
	path := pathOf(withoutSubtypes(ref))
	return path[len(path)-1]
}

var nameSeparators = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")

// plainName returns what "HouseCat" and "house_cat" have in common.
func plainName(name string) string {
	return strings.ToLower(nameSeparators.Replace(name))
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
// But a branch that lists values of its own for the property is taken at its word, as generators do.
// A list that it inherits, or that names its siblings too, has the tags of the whole union.
func (d *document) tagsOf(branch object, u union) []any {
	ref, ok := referenceOf(branch)
	base := withoutSubtypes(ref)
	if !ok || u.mapped[base] != nil {
		return u.mapped[base]
	}
	if ref != base && schematree.Text(d.target(ref), "discriminator", "propertyName") == u.property {
		return nil // Each of its subtypes has its own tag.
	}
	for _, extension := range []string{"x-discriminator-value", "x-ms-discriminator-value"} {
		if tag := schematree.Text(d.target(base), extension); tag != "" {
			return []any{tag}
		}
	}

	name := componentNameOf(branch)
	listed := &listedValues{document: d, property: u.property, followed: map[string]bool{}}
	listed.addSchema(d.resolve(branch), true)
	if len(listed.all) == 0 {
		return []any{name}
	}
	namesSibling := slices.ContainsFunc(listed.own, func(value any) bool {
		tag, isText := value.(string)
		return isText && u.names[plainName(tag)] && plainName(tag) != plainName(name)
	})
	if listed.inAlternatives || len(listed.own) > 0 && !namesSibling {
		return nil
	}
	if slices.Contains(listed.all, any(name)) {
		return []any{name}
	}
	for _, value := range listed.all {
		if plainName(format.As[string](value)) == plainName(name) {
			return []any{value}
		}
	}
	return nil
}

// listedValues gathers the values that a schema, and those that it is made of, list for a property.
type listedValues struct {
	*document
	property string
	followed map[string]bool

	// own has those of all the values that the schema lists without a reference.
	all, own []any
	// inAlternatives means that the schema is itself a union, whose branches list values.
	inAlternatives bool
}

func (l *listedValues) addSchema(schema object, isOwn bool) {
	l.addValues(objectAt(schema, "properties", l.property), isOwn)
	for _, part := range format.As[[]any](schema["allOf"]) {
		l.addSchema(format.As[object](part), isOwn)
	}
	for _, branch := range branchesOf(schema) {
		known := len(l.all)
		l.addSchema(branch, isOwn)
		l.inAlternatives = l.inAlternatives || len(l.all) > known
	}
	if target := l.followOnce(schema); target != nil {
		l.addSchema(target, false)
	}
}

// addValues adds the values that the schema of the property lists.
func (l *listedValues) addValues(schema object, isOwn bool) {
	values := format.As[[]any](schema["enum"])
	if constant, ok := schema["const"]; ok {
		values = []any{constant}
	}
	l.all = append(l.all, values...)
	if isOwn {
		l.own = append(l.own, values...)
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, part := range format.As[[]any](schema[keyword]) {
			l.addValues(format.As[object](part), isOwn)
		}
	}
	if target := l.followOnce(schema); target != nil {
		l.addValues(target, false)
	}
}

// followOnce returns what a schema refers to, unless that has been visited.
func (l *listedValues) followOnce(schema object) object {
	ref, ok := referenceOf(schema)
	if !ok || l.followed[ref] {
		return nil
	}
	l.followed[ref] = true
	return format.As[object](l.target(ref))
}

func requireTags(branch object, property string, tags []any) {
	tagged := object{"required": []any{property}, "properties": object{property: object{"enum": tags}}}
	if branch["required"] == nil && branch["properties"] == nil {
		maps.Copy(branch, tagged)
		return
	}
	branch["allOf"] = append(format.As[[]any](branch["allOf"]), tagged)
}
