package compare

import (
	"maps"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
)

// A value is a member of a JSON document, which may be absent.
type value struct {
	v       any
	present bool
}

func member(object map[string]any, name string) value {
	v, present := object[name]
	return value{v, present}
}

func (a value) equal(b value) bool { return a.present == b.present && reflect.DeepEqual(a.v, b.v) }

func names[V any](a, b map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.Compact(all)
}

// eachMember visits the members in which two values differ, down to some depth.
func eachMember(before, after any, path []string, depth int, visit func(path []string, before, after value)) {
	a, ok1 := before.(map[string]any)
	b, ok2 := after.(map[string]any)
	if !ok1 && before != nil || !ok2 && after != nil {
		if !reflect.DeepEqual(before, after) {
			visit(path, value{before, true}, value{after, true})
		}
		return
	}
	for _, name := range names(a, b) {
		x, y, at := member(a, name), member(b, name), append(slices.Clip(path), name)
		_, object1 := x.v.(map[string]any)
		_, object2 := y.v.(map[string]any)
		if depth > 1 && object1 && object2 {
			eachMember(x.v, y.v, at, depth-1, visit)
		} else if !x.equal(y) {
			visit(at, x, y)
		}
	}
}

// show gives a change its two sides.
func show(ch *change.Change, before, after value) {
	if before.present {
		ch.Before = canon.Encode(before.v)
	}
	if after.present {
		ch.After = canon.Encode(after.v)
	}
	if ch.Class != change.Indeterminate {
		return
	}
	words := func(side value) string {
		if s, isText := side.v.(string); isText || !side.present {
			return s
		}
		return string(canon.Encode(side.v))
	}
	if a, b := words(before), words(after); a != b {
		ch.WordDiff = change.Words(a, b)
	} else {
		ch.WordDiff = change.Words(string(ch.Before), string(ch.After))
	}
}
