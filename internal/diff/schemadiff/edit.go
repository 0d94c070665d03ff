package schemadiff

import (
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// An edit is one place in which two schemas differ. The zero edit stands for the schema as a whole.
type edit struct {
	// The paths differ only where a branch has moved within a list such as "anyOf".
	oldPath, newPath []string
	before, after    change.Value

	// keyword is the last keyword on the path, and parent is the new schema that holds it.
	keyword string
	parent  map[string]any

	// isEntry marks an entry that a keyword gains or loses whole: a name in "required", or a
	// schema in "properties", "$defs" or the like. For "required", the path ends at the keyword
	// and the side that is present is the name.
	isEntry   bool
	entryName string
}

// isProperty reports whether the edit adds or removes an entry of "properties".
func (e edit) isProperty() bool {
	return e.keyword == "properties" && e.isEntry
}

// isRequiredName reports whether the edit adds or removes a name in "required".
func (e edit) isRequiredName() bool {
	return e.keyword == "required" && e.isEntry
}

// parentPath returns the path that holds the edit: for a property or a keyword, that of its schema.
func (e edit) parentPath() []string {
	if e.isProperty() {
		return e.newPath[:len(e.newPath)-2]
	}
	return e.newPath[:max(len(e.newPath)-1, 0)]
}

// child returns the place that is one member further down, given the objects on both sides.
func (e edit) child(name string, before, after map[string]any) edit {
	e.oldPath = extendPath(e.oldPath, name)
	e.newPath = extendPath(e.newPath, name)
	e.before = change.Member(before, name)
	e.after = change.Member(after, name)
	return e
}

// extendPath returns a longer path that shares no spare capacity with the given one.
func extendPath(path []string, token string) []string {
	return append(slices.Clip(path), token)
}

// findEdits returns the places in which two schemas differ, each as deep as it can be traced.
func findEdits(old, current any) []edit {
	var f editFinder
	f.compareSchemas(edit{before: change.Is(old), after: change.Is(current)})
	return f.edits
}

// An editFinder collects edits. Its methods take a place, which is an edit whose sides may yet turn
// out to be equal.
type editFinder struct {
	edits []edit
}

func (f *editFinder) addIfDifferent(place edit) {
	if !place.before.Equal(place.after) {
		f.edits = append(f.edits, place)
	}
}

// compareSchemas compares a place whose sides are schemas.
func (f *editFinder) compareSchemas(place edit) {
	before, wasObject := place.before.V.(map[string]any)
	after, isObject := place.after.V.(map[string]any)
	if !wasObject || !isObject {
		f.addIfDifferent(place)
		return
	}
	for _, keyword := range change.Names(before, after) {
		child := place.child(keyword, before, after)
		child.keyword = keyword
		child.parent = after
		child.isEntry = false
		child.entryName = ""
		f.compareKeyword(child)
	}
}

// compareKeyword compares a place whose sides are the values of one keyword.
func (f *editFinder) compareKeyword(place edit) {
	role := schematree.RoleOf(place.keyword)
	switch {
	case role == schematree.Named:
		f.compareNamedSchemas(place)
	case role == schematree.Applicator:
		before, wasList := place.before.V.([]any)
		after, isList := place.after.V.([]any)
		if wasList && isList {
			f.compareBranches(place, before, after)
		} else {
			f.compareSchemas(place)
		}
	case place.keyword == "required":
		f.compareRequired(place)
	default:
		f.addIfDifferent(place)
	}
}

// valueOrEmpty returns one side of a place as a T, or the zero T if the side is absent. It reports
// false if the side is of another type.
func valueOrEmpty[T any](side change.Value) (T, bool) {
	value, ok := side.V.(T)
	return value, ok || !side.Present
}

// compareNamedSchemas compares a keyword such as "properties", entry by entry.
func (f *editFinder) compareNamedSchemas(place edit) {
	before, beforeOK := valueOrEmpty[map[string]any](place.before)
	after, afterOK := valueOrEmpty[map[string]any](place.after)
	if !beforeOK || !afterOK || len(before)+len(after) == 0 {
		f.addIfDifferent(place)
		return
	}
	for _, name := range change.Names(before, after) {
		entry := place.child(name, before, after)
		entry.entryName = name
		entry.isEntry = !entry.before.Present || !entry.after.Present
		f.compareSchemas(entry)
	}
}

// compareRequired adds an edit for each name that "required" gains or loses. If the keyword
// differs in some other way, it adds one edit for the whole keyword.
func (f *editFinder) compareRequired(place edit) {
	beforeList, beforeOK := valueOrEmpty[[]any](place.before)
	afterList, afterOK := valueOrEmpty[[]any](place.after)
	if !beforeOK || !afterOK {
		f.addIfDifferent(place)
		return
	}

	editsBefore := len(f.edits)
	before := namesAsObject(beforeList)
	after := namesAsObject(afterList)
	for _, name := range change.Names(before, after) {
		entry := place
		entry.isEntry = true
		entry.entryName = name
		entry.before = change.Member(before, name)
		entry.after = change.Member(after, name)
		f.addIfDifferent(entry)
	}
	if len(f.edits) == editsBefore {
		f.addIfDifferent(place)
	}
}

// namesAsObject returns an object in which each name of a list is its own value.
func namesAsObject(list []any) map[string]any {
	object := map[string]any{}
	for _, item := range list {
		name, _ := item.(string)
		object[name] = name
	}
	return object
}

// compareBranches compares two lists of schemas. The items of a tuple are paired by position. In
// other lists the order means nothing, so equal branches are set aside and the rest are paired in
// order. If the lists cannot be paired, the whole keyword is one edit.
func (f *editFinder) compareBranches(place edit, before, after []any) {
	isTuple := place.keyword == "items" || place.keyword == "prefixItems"
	oldIndexes := indexesToPair(before, after, isTuple)
	newIndexes := indexesToPair(after, before, isTuple)
	if len(before) != len(after) || len(oldIndexes) != len(newIndexes) {
		f.edits = append(f.edits, place)
		return
	}
	for i, oldIndex := range oldIndexes {
		newIndex := newIndexes[i]
		branch := place
		branch.oldPath = extendPath(place.oldPath, strconv.Itoa(oldIndex))
		branch.newPath = extendPath(place.newPath, strconv.Itoa(newIndex))
		branch.before = change.Is(before[oldIndex])
		branch.after = change.Is(after[newIndex])
		f.compareSchemas(branch)
	}
}

// indexesToPair returns the indexes of the branches that the other list lacks, or every index of
// a tuple.
func indexesToPair(branches, other []any, isTuple bool) []int {
	inOther := map[string]bool{}
	for _, branch := range other {
		inOther[string(canon.Encode(branch))] = true
	}
	var indexes []int
	for i, branch := range branches {
		if isTuple || !inOther[string(canon.Encode(branch))] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
