// Package schematree knows the shape of a JSON Schema document: which keywords hold other schemas,
// which constrain a value, and which only describe it. It works on values from [canon.Decode].
package schematree

import (
	"bytes"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
)

// A Role is what a keyword does.
type Role int

// The roles of keywords.
const (
	Unknown    Role = iota
	Annotation      // It is for people and models to read.
	Assertion       // It constrains a value, or says where a schema is.
	Applicator      // It holds a schema, or a list of them.
	Named           // It holds schemas by name.
)

// keywordsByRole has the keywords of the drafts from 04 to 2020-12.
var keywordsByRole = map[Role][]string{
	Annotation: {
		"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment",
		"contentEncoding", "contentMediaType", "contentSchema",
	},
	Assertion: {
		"type", "enum", "const", "required", "dependentRequired",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "format",
		"minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties",
		"$schema", "$id", "id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor",
		"$recursiveRef", "$recursiveAnchor", "$vocabulary",
	},
	Applicator: {
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
	},
	Named: {"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"},
}

var roles = indexRoles()

func indexRoles() map[string]Role {
	byKeyword := map[string]Role{}
	for role, keywords := range keywordsByRole {
		for _, keyword := range keywords {
			byKeyword[keyword] = role
		}
	}
	return byKeyword
}

// RoleOf returns a keyword's role.
func RoleOf(keyword string) Role { return roles[keyword] }

// Walk visits each schema that is an object, after the schemas within it. The path is valid only
// during the visit.
func Walk(doc any, visit func(path []string, schema map[string]any)) { walk(doc, nil, visit) }

func walk(doc any, path []string, visit func([]string, map[string]any)) {
	schema, ok := doc.(map[string]any)
	if !ok {
		return
	}
	for tokens, subschema := range Subschemas(schema) {
		walk(subschema, append(path, tokens...), visit)
	}
	visit(path, schema)
}

// Subschemas yields each schema that a schema directly holds, with its path from there, in a set order.
func Subschemas(schema map[string]any) iter.Seq2[[]string, any] {
	return func(yield func([]string, any) bool) {
		var keywords []string
		for keyword := range schema {
			if roles[keyword] >= Applicator {
				keywords = append(keywords, keyword)
			}
		}
		slices.Sort(keywords)
		for _, keyword := range keywords {
			if !yieldSubschemas(keyword, schema[keyword], yield) {
				return
			}
		}
	}
}

func yieldSubschemas(keyword string, value any, yield func([]string, any) bool) bool {
	if roles[keyword] == Named {
		byName, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if !yield([]string{keyword, name}, byName[name]) {
				return false
			}
		}
		return true
	}
	list, isList := value.([]any)
	if !isList {
		return yield([]string{keyword}, value)
	}
	for i, item := range list {
		if !yield([]string{keyword, strconv.Itoa(i)}, item) {
			return false
		}
	}
	return true
}

// These keywords hold lists whose order means nothing.
var (
	setKeywords    = []string{"required", "enum", "type"}
	branchKeywords = []string{"allOf", "anyOf", "oneOf"}
	// Each of these holds such lists by name.
	dependencyKeywords = []string{"dependencies", "dependentRequired"}
)

// Normalize sorts, in place, each list whose order means nothing. If any reference points into a
// branch, all branches keep their order, since the reference names its branch by number.
func Normalize(doc any) {
	sortBranches := !refersIntoBranch(doc)
	Each(doc, func(schema map[string]any) {
		for _, keyword := range setKeywords {
			Sort(schema[keyword])
		}
		if sortBranches {
			for _, keyword := range branchKeywords {
				Sort(schema[keyword])
			}
		}
		for _, keyword := range dependencyKeywords {
			byName, _ := schema[keyword].(map[string]any)
			for _, list := range byName {
				Sort(list)
			}
		}
	})
}

var branchInPointer = regexp.MustCompile(`/(all|any|one)Of/`)

func refersIntoBranch(doc any) bool {
	found := false
	Each(doc, func(schema map[string]any) {
		ref, _ := schema["$ref"].(string)
		if branchInPointer.MatchString(ref) {
			found = true
		}
	})
	return found
}

// Sort orders a list, in place, by the canonical bytes of its items. It does nothing to other values.
func Sort(v any) {
	list, _ := v.([]any)
	if len(list) < 2 {
		return
	}

	// Each item is encoded once, and not once for each comparison.
	type encodedItem struct {
		encoded []byte
		value   any
	}
	items := make([]encodedItem, len(list))
	for i, value := range list {
		items[i] = encodedItem{encoded: canon.Encode(value), value: value}
	}
	slices.SortFunc(items, func(a, b encodedItem) int { return bytes.Compare(a.encoded, b.encoded) })
	for i, item := range items {
		list[i] = item.value
	}
}

// Each is [Walk] in no set order and without paths, which is several times as fast.
func Each(doc any, visit func(schema map[string]any)) {
	schema, ok := doc.(map[string]any)
	if !ok {
		return
	}
	for keyword, value := range schema {
		switch roles[keyword] {
		case Applicator:
			list, _ := value.([]any)
			for _, item := range list {
				Each(item, visit)
			}
			Each(value, visit)
		case Named:
			byName, _ := value.(map[string]any)
			for _, subschema := range byName {
				Each(subschema, visit)
			}
		}
	}
	visit(schema)
}
