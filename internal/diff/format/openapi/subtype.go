package openapi

// A base schema that has a discriminator means two things. To the schemas that extend it with "allOf",
// it is what they have in common. To all others, it is the union of its subtypes. This file makes two
// schemas of it.

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// The union of a base schema's subtypes is in its "$defs", under a name that no author has reason to use.
const (
	subtypesName    = "(subtypes)"
	subtypesPointer = "/$defs/" + subtypesName
)

// withoutSubtypes turns a reference to a union of subtypes into the one that was written.
func withoutSubtypes(ref string) string {
	return strings.TrimSuffix(ref, subtypesPointer)
}

// asWritten returns a change whose values have their references as they were written.
func asWritten(found change.Change) change.Change {
	if found.Before != nil {
		found.Before = bytes.ReplaceAll(found.Before, []byte(subtypesPointer), nil)
	}
	if found.After != nil {
		found.After = bytes.ReplaceAll(found.After, []byte(subtypesPointer), nil)
	}
	for i, span := range found.WordDiff {
		found.WordDiff[i].Text = strings.ReplaceAll(span.Text, subtypesPointer, "")
	}
	return found
}

// gatherSubtypes gives each base schema the union of its subtypes, and returns those unions. Every
// reference to a base that does not extend it is made to lead to the union.
func (d *document) gatherSubtypes() []object {
	heirs := map[string][]string{} // by the reference to what they extend
	keepsTarget := map[uintptr]bool{}
	names := slices.Sorted(maps.Keys(d.schemas()))
	for _, name := range names {
		for _, part := range format.As[[]any](objectAt(d.schemas(), name)["allOf"]) {
			if ref, ok := referenceOf(format.As[object](part)); ok {
				heirs[ref] = append(heirs[ref], componentRef("schemas", name))
				keepsTarget[addressOf(format.As[object](part))] = true
			}
		}
	}

	var unions []object
	isBase := map[string]bool{}
	for _, name := range names {
		base := objectAt(d.schemas(), name)
		if base["discriminator"] == nil {
			continue
		}
		ref := componentRef("schemas", name)
		descendants := descendantsOf(ref, heirs)
		subtypes := object{"discriminator": base["discriminator"]}
		var keep []object
		switch {
		case len(branchesOf(base)) == 0:
			// Its subtypes are those in its mapping, and those that extend it.
			for mapped := range mappedTags(base) {
				descendants[mapped] = true
			}
			for _, subtype := range slices.Sorted(maps.Keys(descendants)) {
				branch := object{"$ref": subtype}
				subtypes["anyOf"] = append(format.As[[]any](subtypes["anyOf"]), branch)
				keep = append(keep, branch)
			}
		case slices.ContainsFunc(branchesOf(base), func(branch object) bool { return refersToAny(branch, descendants) }):
			// It lists its subtypes, which would be a loop if they extended the list too.
			moveMembers(subtypes, base, "oneOf", "anyOf", "nullable")
			common := object{"$ref": strings.ReplaceAll(ref, "%", "%25")}
			subtypes["allOf"] = []any{common}
			keep = append(keep, common)
		}
		if len(keep) == 0 {
			continue
		}
		for _, referrer := range keep {
			keepsTarget[addressOf(referrer)] = true
		}
		definitions := without(objectAt(base, "$defs"))
		definitions[subtypesName] = subtypes
		base["$defs"] = definitions
		isBase[ref] = true
		unions = append(unions, subtypes)
	}
	if len(unions) == 0 {
		return nil
	}

	for _, r := range referencesIn(d.root, position{}) {
		written := format.As[string](r.holder["$ref"])
		if isBase[r.ref] && !keepsTarget[addressOf(r.holder)] {
			r.holder["$ref"] = withoutSubtypes(written) + subtypesPointer
		}
	}
	return unions
}

// descendantsOf returns the references to the schemas that extend one, in any number of steps.
func descendantsOf(ref string, heirs map[string][]string) map[string]bool {
	descendants := map[string]bool{}
	for queue := slices.Clone(heirs[ref]); len(queue) > 0; queue = queue[1:] {
		if !descendants[queue[0]] && queue[0] != ref {
			descendants[queue[0]] = true
			queue = append(queue, heirs[queue[0]]...)
		}
	}
	return descendants
}

func refersToAny(schema object, refs map[string]bool) bool {
	ref, _ := referenceOf(schema)
	return refs[ref]
}
