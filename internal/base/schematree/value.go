package schematree

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Clone returns a copy that shares nothing with v.
func Clone(v any) any {
	switch v := v.(type) {
	case map[string]any:
		clone := make(map[string]any, len(v))
		for name, member := range v {
			clone[name] = Clone(member)
		}
		return clone
	case []any:
		clone := make([]any, len(v))
		for i, item := range v {
			clone[i] = Clone(item)
		}
		return clone
	default:
		return v
	}
}

// At returns the value at a path, and whether there is one.
func At(doc any, path ...string) (any, bool) {
	for _, token := range path {
		next, found := child(doc, token)
		if !found {
			return nil, false
		}
		doc = next
	}
	return doc, true
}

// child returns the member of an object, or the item of a list, that a token names.
func child(parent any, token string) (any, bool) {
	switch parent := parent.(type) {
	case map[string]any:
		member, found := parent[token]
		return member, found
	case []any:
		index, err := strconv.Atoi(token)
		// RFC 6901 gives an index one spelling, with no sign or leading zero.
		if err != nil || strconv.Itoa(index) != token {
			return nil, false
		}
		if index < 0 || index >= len(parent) {
			return nil, false
		}
		return parent[index], true
	default:
		return nil, false
	}
}

// AtPointer is [At] for a JSON Pointer.
func AtPointer(doc any, pointer string) (any, bool) {
	if pointer != "" && pointer[0] != '/' {
		return nil, false
	}
	return At(doc, slices.Collect(jsontext.Pointer(pointer).Tokens())...)
}

// Text returns the string at a path, or "" if there is no string there.
func Text(doc any, path ...string) string {
	value, _ := At(doc, path...)
	s, _ := value.(string)
	return s
}

// Pointer spells a path as a JSON Pointer.
func Pointer(path ...string) string {
	var pointer jsontext.Pointer
	for _, token := range path {
		pointer = pointer.AppendToken(token)
	}
	return string(pointer)
}

// EachString visits every string within a value, and the name of every member, in the order of the names.
func EachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, item := range value {
			EachString(item, visit)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			visit(name)
			EachString(value[name], visit)
		}
	}
}
