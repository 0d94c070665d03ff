package schemadiff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/passport/passport/internal/base/schematree"
)

// reversed returns the edit that undoes e.
func (e edit) reversed() edit {
	e.oldPath, e.newPath = e.newPath, e.oldPath
	e.before, e.after = e.after, e.before
	return e
}

// applyAlone returns a copy of the schema from, with only this one of the edits that lead to the
// schema to. The copy also gets the definitions that only to has, since the edit may refer to them.
func (e edit) applyAlone(from, to any) any {
	if len(e.oldPath) == 0 {
		return to
	}
	root := schematree.Clone(from).(map[string]any)
	last := len(e.oldPath) - 1
	e.applyIn(ensurePath(root, e.oldPath[:last]), e.oldPath[last])
	addMissingDefinitions(root, to)
	return root
}

// ensurePath returns what is at a path. It makes an empty object where there is nothing, as when
// an edit adds the first property to a schema that has no "properties".
func ensurePath(root any, path []string) any {
	node := root
	for _, token := range path {
		child, found := schematree.At(node, token)
		if !found {
			child = map[string]any{}
			node.(map[string]any)[token] = child
		}
		node = child
	}
	return node
}

// applyIn makes the edit in the list or object that directly holds it, under an index or a name.
func (e edit) applyIn(container any, token string) {
	if list, ok := container.([]any); ok {
		index, _ := strconv.Atoi(token) // The token is from compareBranches.
		list[index] = e.after.V
		return
	}

	object := container.(map[string]any)
	switch {
	case e.isRequiredName():
		oldNames, _ := object[token].([]any)
		names := append([]any{}, oldNames...)
		names = slices.DeleteFunc(names, func(name any) bool { return name == e.entryName })
		if e.after.Present {
			names = append(names, e.entryName)
		}
		object[token] = names
	case e.after.Present:
		object[token] = e.after.V
	default:
		delete(object, token)
	}
}

// addMissingDefinitions gives a schema the definitions that only another schema has.
func addMissingDefinitions(schema map[string]any, other any) {
	for _, keyword := range []string{"$defs", "definitions"} {
		theirs, _ := schematree.At(other, keyword)
		merged, ok := schematree.Clone(theirs).(map[string]any)
		if !ok {
			continue
		}
		own, _ := schema[keyword].(map[string]any)
		maps.Copy(merged, own)
		schema[keyword] = merged
	}
}
