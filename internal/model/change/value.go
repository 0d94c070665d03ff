package change

import (
	"maps"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// A Value is one side of a change: a value from [canon.Decode], or none. Unlike a bare any, it
// tells a member that is null from one that is absent.
type Value struct {
	V       any
	Present bool
}

// Is returns a value that is present.
func Is(v any) Value {
	return Value{V: v, Present: true}
}

// Member returns a member of an object, which may be absent.
func Member(object map[string]any, name string) Value {
	v, present := object[name]
	return Value{V: v, Present: present}
}

// Equal reports whether both values are absent, or both are the same.
func (v Value) Equal(other Value) bool {
	return v.Present == other.Present && reflect.DeepEqual(v.V, other.V)
}

// text returns a string as it is, any other value as JSON, and "" for an absent value.
func (v Value) text() string {
	text, isString := v.V.(string)
	if isString || !v.Present {
		return text
	}
	return string(canon.Encode(v.V))
}

// Names returns the keys that are in either map, sorted.
func Names[V any](a, b map[string]V) []string {
	names := slices.Collect(maps.Keys(a))
	names = slices.AppendSeq(names, maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// EachMember calls visit for each member in which two objects differ, in the order of their names.
// It passes the given path with the member's name added. Where a member is an object on both sides,
// it goes on into that object, until it is depth levels down.
//
// A side that is nil counts as an empty object. If a side is any other value, the two sides are
// compared as wholes, at the given path.
func EachMember(before, after any, path []string, depth int, visit func(path []string, before, after Value)) {
	if !isObjectOrNil(before) || !isObjectOrNil(after) {
		if !reflect.DeepEqual(before, after) {
			visit(path, Is(before), Is(after))
		}
		return
	}

	beforeObject, _ := before.(map[string]any)
	afterObject, _ := after.(map[string]any)
	for _, name := range Names(beforeObject, afterObject) {
		memberPath := append(slices.Clip(path), name)
		beforeMember := Member(beforeObject, name)
		afterMember := Member(afterObject, name)
		if depth > 1 && isObject(beforeMember.V) && isObject(afterMember.V) {
			EachMember(beforeMember.V, afterMember.V, memberPath, depth-1, visit)
		} else if !beforeMember.Equal(afterMember) {
			visit(memberPath, beforeMember, afterMember)
		}
	}
}

func isObject(v any) bool {
	_, ok := v.(map[string]any)
	return ok
}

func isObjectOrNil(v any) bool {
	return v == nil || isObject(v)
}
