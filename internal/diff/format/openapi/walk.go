package openapi

import (
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
)

// mapMembers hold objects under names that the author chose. Such a name, as of a header called
// "schema", must not be taken for a word of the specification.
var mapMembers = []string{
	"paths", "webhooks", "responses", "content", "headers", "callbacks", "encoding",
	"additionalOperations", "parameters", "requestBodies", "pathItems", "mediaTypes",
}

// A walker visits the objects that the specification defines, and the root of each schema.
type walker struct {
	visitObject func(object) // may be nil; it is called after all within the object was visited
	visitSchema func(any)
}

func (w walker) walk(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			w.walk(item)
		}
	case object:
		for name, member := range value {
			w.walkMember(name, member)
		}
		if w.visitObject != nil {
			w.visitObject(value)
		}
	}
}

func (w walker) walkMember(name string, member any) {
	byName, isObject := member.(object)
	switch {
	case name == "schema", name == "itemSchema":
		w.visitSchema(member)
	case name == "schemas":
		for _, schema := range byName {
			w.visitSchema(schema)
		}
	case name == "example", name == "examples", name == "links", isExtension(name):
		// These hold the author's own data, which must stay as it is.
	case isObject && slices.Contains(mapMembers, name):
		for _, item := range byName {
			w.walk(item)
		}
	default:
		w.walk(member)
	}
}

// unorderedMembers are the lists outside schemas whose order means nothing.
var unorderedMembers = []string{"parameters", "tags", "security"}

// pointsIntoList matches a reference to an item of a list that would be sorted.
var pointsIntoList = regexp.MustCompile(`/(allOf|anyOf|oneOf|parameters)/\d`)

// sortUnorderedLists keeps a reordering from changing the fingerprint. If any reference depends on
// the position of an item, nothing is sorted.
func (d *document) sortUnorderedLists() {
	if slices.ContainsFunc(referencesIn(d.root), pointsIntoList.MatchString) {
		return
	}
	sortMembers := func(o object) {
		for _, name := range unorderedMembers {
			schematree.Sort(o[name])
		}
	}
	walker{visitObject: sortMembers, visitSchema: schematree.Normalize}.walk(d.root)
}
