package openapi

import (
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// An objectKind says what an object of a document is, by the member of "components" that can hold one.
type objectKind string

const (
	otherKind     objectKind = ""
	schemaKind    objectKind = "schemas"
	parameterKind objectKind = "parameters"
	responseKind  objectKind = "responses"
	headerKind    objectKind = "headers"
	bodyKind      objectKind = "requestBodies"
)

// mapMembers hold objects under names that the author chose, and this has the kind of those objects.
// Such a name, as of a header called "schema", must not be taken for a word of the specification.
var mapMembers = map[string]objectKind{
	"schemas": schemaKind, "parameters": parameterKind, "responses": responseKind, "headers": headerKind,
	"requestBodies": bodyKind,
	"paths":         otherKind, "webhooks": otherKind, "content": otherKind, "callbacks": otherKind, "encoding": otherKind,
	"additionalOperations": otherKind, "pathItems": otherKind, "mediaTypes": otherKind,
}

// A position says what a value of a document is.
type position struct {
	kind objectKind
	// isMap means that the value holds objects of that kind by name.
	isMap bool
}

// A walker visits the objects that the specification defines, and the root of each schema.
type walker struct {
	visitObject func(object, position) // may be nil; it is called after all within the object was visited
	visitSchema func(any)
}

func (w walker) walk(value any, at position) {
	members, isObject := value.(object)
	switch {
	case at.kind == schemaKind && !at.isMap:
		w.visitSchema(value)
		return
	case !isObject:
		for _, item := range format.As[[]any](value) {
			w.walk(item, position{kind: at.kind})
		}
		return
	}

	for name, member := range members {
		if at.isMap {
			w.walk(member, position{kind: at.kind})
		} else {
			w.walkMember(name, member)
		}
	}
	if w.visitObject != nil {
		w.visitObject(members, at)
	}
}

func (w walker) walkMember(name string, member any) {
	kind, isMap := mapMembers[name]
	switch {
	case name == "schema", name == "itemSchema":
		w.visitSchema(member)
	case name == "example", name == "examples", name == "links", name == "description", isExtension(name):
		// These hold the author's own data, which must stay as it is.
	case name == "requestBody":
		w.walk(member, position{kind: bodyKind})
	default:
		w.walk(member, position{kind: kind, isMap: isMap})
	}
}

// unorderedMembers are the lists outside schemas whose order means nothing.
var unorderedMembers = []string{"parameters", "tags", "security"}

// pointsIntoList matches a reference to an item of a list that would be sorted.
var pointsIntoList = regexp.MustCompile(`/(allOf|anyOf|oneOf|parameters)/\d`)

// sortUnorderedLists keeps a reordering from changing the fingerprint. If any reference depends on
// the position of an item, nothing is sorted.
func (d *document) sortUnorderedLists(references []reference) {
	if slices.ContainsFunc(references, func(r reference) bool { return pointsIntoList.MatchString(r.ref) }) {
		return
	}
	sortMembers := func(o object, at position) {
		for _, name := range unorderedMembers {
			if !at.isMap {
				schematree.Sort(o[name])
			}
		}
	}
	walker{visitObject: sortMembers, visitSchema: schematree.Normalize}.walk(d.root, position{})
}
