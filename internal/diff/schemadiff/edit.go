package schemadiff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// An edit is one place in which two schemas differ.
type edit struct {
	// The paths differ only where branches have moved within a list.
	oldPath, newPath []string
	keyword          string // the last on the path
	before, after    change.Value
	// name is set for one name of "required", whose sides are then that name,
	// and for an entry that "properties" or its kin gains or loses.
	name  string
	named bool
	// siblings is the new schema that has the keyword.
	siblings map[string]any
}

type differ struct{ edits []edit }

func with(path []string, token string) []string { return append(slices.Clip(path), token) }

func (e edit) into(token string, before, after change.Value) edit {
	e.oldPath, e.newPath, e.before, e.after = with(e.oldPath, token), with(e.newPath, token), before, after
	return e
}

// schemas adds the edits between the two sides of e, which are schemas.
func (d *differ) schemas(e edit) {
	a, ok1 := e.before.V.(map[string]any)
	b, ok2 := e.after.V.(map[string]any)
	if !ok1 || !ok2 {
		if !e.before.Equal(e.after) {
			d.edits = append(d.edits, e)
		}
		return
	}
	for _, keyword := range change.Names(a, b) {
		k := e.into(keyword, change.Member(a, keyword), change.Member(b, keyword))
		k.keyword, k.name, k.named, k.siblings = keyword, "", false, b
		list1, isList1 := k.before.V.([]any)
		list2, isList2 := k.after.V.([]any)
		named1, isMap1 := k.before.V.(map[string]any)
		named2, isMap2 := k.after.V.(map[string]any)
		switch role := schematree.RoleOf(keyword); {
		case role == schematree.Named && (isMap1 || !k.before.Present) && (isMap2 || !k.after.Present) && len(named1)+len(named2) > 0:
			for _, name := range change.Names(named1, named2) {
				entry := k.into(name, change.Member(named1, name), change.Member(named2, name))
				entry.name, entry.named = name, !entry.before.Present || !entry.after.Present
				d.schemas(entry)
			}
		case role == schematree.Applicator && isList1 && isList2:
			d.branches(k, list1, list2)
		case role == schematree.Applicator:
			d.schemas(k)
		case k.before.Equal(k.after):
		case keyword == "required" && (isList1 || !k.before.Present) && (isList2 || !k.after.Present) && d.required(k, list1, list2):
		default:
			d.edits = append(d.edits, k)
		}
	}
}

// required adds an edit for each name, and reports whether there was any.
func (d *differ) required(k edit, before, after []any) bool {
	set := func(list []any) map[string]any {
		m := map[string]any{}
		for _, item := range list {
			name, _ := item.(string)
			m[name] = name
		}
		return m
	}
	a, b, start := set(before), set(after), len(d.edits)
	for _, name := range change.Names(a, b) {
		if k.name, k.named, k.before, k.after = name, true, change.Member(a, name), change.Member(b, name); !k.before.Equal(k.after) {
			d.edits = append(d.edits, k)
		}
	}
	return len(d.edits) > start
}

// branches pairs up the schemas of two lists, if as many changed in each.
func (d *differ) branches(k edit, before, after []any) {
	// The items of a tuple pair by position, and other branches once the equal ones are set aside.
	unmatched := func(list, other []any) (indexes []int) {
		others := map[string]bool{}
		for _, branch := range other {
			others[string(canon.Encode(branch))] = k.keyword != "items" && k.keyword != "prefixItems"
		}
		for i, branch := range list {
			if !others[string(canon.Encode(branch))] {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	a, b := unmatched(before, after), unmatched(after, before)
	if len(a) != len(b) || len(before) != len(after) {
		d.edits = append(d.edits, k)
		return
	}
	for n := range a {
		e := k
		e.oldPath, e.before = with(k.oldPath, strconv.Itoa(a[n])), change.Is(before[a[n]])
		e.newPath, e.after = with(k.newPath, strconv.Itoa(b[n])), change.Is(after[b[n]])
		d.schemas(e)
	}
}

// reversed returns the edit that undoes e.
func (e edit) reversed() edit {
	e.oldPath, e.newPath, e.before, e.after = e.newPath, e.oldPath, e.after, e.before
	return e
}

// apply returns the old schema with this edit alone, and with any definitions that
// only the new one has, which the edit may refer to.
func (e edit) apply(old, current any) any {
	if len(e.oldPath) == 0 {
		return current
	}
	doc := schematree.Clone(old)
	parent, last := doc, e.oldPath[len(e.oldPath)-1]
	for _, token := range e.oldPath[:len(e.oldPath)-1] {
		child, found := schematree.At(parent, token)
		if !found { // a "properties" that the old schema lacks
			child = map[string]any{}
			parent.(map[string]any)[token] = child
		}
		parent = child
	}
	object, _ := parent.(map[string]any)
	switch list, isList := parent.([]any); {
	case isList:
		i, _ := strconv.Atoi(last)
		list[i] = e.after.V
	case e.keyword == "required" && e.named:
		required, _ := object[last].([]any)
		if required = slices.DeleteFunc(required, func(name any) bool { return name == e.name }); e.after.Present {
			required = append(required, e.name)
		}
		object[last] = append([]any{}, required...)
	case e.after.Present:
		object[last] = e.after.V
	default:
		delete(object, last)
	}
	root := doc.(map[string]any)
	for _, keyword := range []string{"$defs", "definitions"} {
		theirs, _ := schematree.At(current, keyword)
		if all, ok := schematree.Clone(theirs).(map[string]any); ok {
			ours, _ := root[keyword].(map[string]any)
			maps.Copy(all, ours)
			root[keyword] = all
		}
	}
	return doc
}
