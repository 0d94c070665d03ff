package change

import (
	"maps"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// A Value is a member of a JSON document, which may be absent.
type Value struct {
	V       any
	Present bool
}

// Is returns a value that is present.
func Is(v any) Value { return Value{v, true} }

// Member returns a member of an object.
func Member(object map[string]any, name string) Value {
	v, present := object[name]
	return Value{v, present}
}

// Equal reports whether both are absent, or both the same.
func (a Value) Equal(b Value) bool { return a.Present == b.Present && reflect.DeepEqual(a.V, b.V) }

// Names returns the keys of either map, sorted.
func Names[V any](a, b map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.Compact(all)
}

// EachMember visits the members in which two values differ, down to some depth.
func EachMember(before, after any, path []string, depth int, visit func(path []string, before, after Value)) {
	a, ok1 := before.(map[string]any)
	b, ok2 := after.(map[string]any)
	if !ok1 && before != nil || !ok2 && after != nil {
		if !reflect.DeepEqual(before, after) {
			visit(path, Is(before), Is(after))
		}
		return
	}
	for _, name := range Names(a, b) {
		x, y, at := Member(a, name), Member(b, name), append(slices.Clip(path), name)
		_, object1 := x.V.(map[string]any)
		_, object2 := y.V.(map[string]any)
		if depth > 1 && object1 && object2 {
			EachMember(x.V, y.V, at, depth-1, visit)
		} else if !x.Equal(y) {
			visit(at, x, y)
		}
	}
}

// Show gives a change its two sides, and a word diff if it needs review.
func (c *Change) Show(before, after Value) *Change {
	if before.Present {
		c.Before = canon.Encode(before.V)
	}
	if after.Present {
		c.After = canon.Encode(after.V)
	}
	if c.Class != Indeterminate {
		return c
	}
	words := func(side Value) string {
		if s, isText := side.V.(string); isText || !side.Present {
			return s
		}
		return string(canon.Encode(side.V))
	}
	if a, b := words(before), words(after); a != b {
		c.WordDiff = Words(a, b)
	} else {
		c.WordDiff = Words(string(c.Before), string(c.After))
	}
	return c
}

// At gives a change its place in a definition.
func (c *Change) At(path ...string) *Change {
	c.Path = canon.Path(path...)
	return c
}
