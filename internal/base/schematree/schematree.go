// Package schematree knows the shape of a JSON Schema document: which keywords
// hold other schemas, and which only describe. It takes values from [canon.Decode].
package schematree

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/canon"
)

// A Role is what a keyword does.
type Role int

// The roles of the keywords of draft-04 to 2020-12.
const (
	Unknown    Role = iota
	Annotation      // it is for people and models to read
	Assertion       // it constrains a value, or says where a schema is
	Applicator      // it holds a schema, or a list of them
	Named           // it holds schemas by name
)

var roles = func() map[string]Role {
	m := map[string]Role{}
	for role, keywords := range map[Role]string{
		Annotation: "title description default examples deprecated readOnly writeOnly $comment contentEncoding contentMediaType contentSchema",
		Assertion: `type enum const required dependentRequired minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
			pattern format minItems maxItems uniqueItems minContains maxContains minProperties maxProperties
			$schema $id id $ref $anchor $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor $vocabulary`,
		Applicator: `allOf anyOf oneOf not if then else items prefixItems additionalItems unevaluatedItems contains
			additionalProperties unevaluatedProperties propertyNames`,
		Named: "properties patternProperties dependentSchemas dependencies $defs definitions",
	} {
		for keyword := range strings.FieldsSeq(keywords) {
			m[keyword] = role
		}
	}
	return m
}()

// RoleOf returns a keyword's role.
func RoleOf(keyword string) Role { return roles[keyword] }

// Walk visits each schema that is an object, after those within it. The path is
// valid only during the visit.
func Walk(doc any, visit func(path []string, schema map[string]any)) { walk(doc, nil, visit) }

func walk(doc any, path []string, visit func([]string, map[string]any)) {
	schema, ok := doc.(map[string]any)
	if !ok {
		return
	}
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		list, isList := schema[keyword].([]any)
		named, _ := schema[keyword].(map[string]any)
		switch role := roles[keyword]; {
		case role == Applicator && isList:
			for i, sub := range list {
				walk(sub, append(path, keyword, strconv.Itoa(i)), visit)
			}
		case role == Applicator:
			walk(schema[keyword], append(path, keyword), visit)
		case role == Named:
			for _, name := range slices.Sorted(maps.Keys(named)) {
				walk(named[name], append(path, keyword, name), visit)
			}
		}
	}
	visit(path, schema)
}

var intoBranches = regexp.MustCompile(`/(all|any|one)Of/`)

// Normalize sorts, in place, each list whose order means nothing. Branches keep
// their order if a reference points into any of them.
func Normalize(doc any) {
	unordered := []string{"required", "enum", "type", "allOf", "anyOf", "oneOf"}
	Walk(doc, func(_ []string, schema map[string]any) {
		if ref, _ := schema["$ref"].(string); intoBranches.MatchString(ref) {
			unordered = unordered[:3]
		}
	})
	Walk(doc, func(_ []string, schema map[string]any) {
		for _, keyword := range unordered {
			Sort(schema[keyword])
		}
		for _, keyword := range []string{"dependencies", "dependentRequired"} {
			named, _ := schema[keyword].(map[string]any)
			for _, names := range named {
				Sort(names)
			}
		}
	})
}

// Sort orders a list by the bytes of its items. It does nothing to other values.
func Sort(v any) {
	list, _ := v.([]any)
	if len(list) < 2 {
		return
	}
	type keyed struct {
		key  []byte
		item any
	}
	items := make([]keyed, len(list))
	for i, item := range list {
		items[i] = keyed{canon.Encode(item), item}
	}
	slices.SortFunc(items, func(a, b keyed) int { return bytes.Compare(a.key, b.key) })
	for i := range list {
		list[i] = items[i].item
	}
}

// Clone returns a copy that shares nothing with v.
func Clone(v any) any {
	switch v := v.(type) {
	case map[string]any:
		c := make(map[string]any, len(v))
		for name, member := range v {
			c[name] = Clone(member)
		}
		return c
	case []any:
		c := make([]any, len(v))
		for i, item := range v {
			c[i] = Clone(item)
		}
		return c
	}
	return v
}

// AtPointer is [At] for a JSON Pointer.
func AtPointer(doc any, pointer string) (any, bool) {
	if pointer != "" && pointer[0] != '/' {
		return nil, false
	}
	return At(doc, slices.Collect(jsontext.Pointer(pointer).Tokens())...)
}

// At returns the value at a path, and whether there is one.
func At(doc any, path ...string) (any, bool) {
	for _, token := range path {
		found := false
		switch v := doc.(type) {
		case map[string]any:
			doc, found = v[token]
		case []any:
			i, err := strconv.Atoi(token)
			if found = err == nil && 0 <= i && i < len(v) && strconv.Itoa(i) == token; found {
				doc = v[i]
			}
		}
		if !found {
			return nil, false
		}
	}
	return doc, true
}

// Text returns the string at a path, or "" if there is something else.
func Text(doc any, path ...string) string {
	found, _ := At(doc, path...)
	s, _ := found.(string)
	return s
}
