package openapi

// This file is about examples and links. Each is the author's own data, or a reference to a component
// that holds such data.

import (
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// entryMembers are the members that hold examples or links by name.
var entryMembers = []string{"examples", "links"}

// entriesOf returns the examples and links of an object.
func entriesOf(o object) []object {
	var entries []object
	for _, member := range entryMembers {
		for _, entry := range format.As[object](o[member]) {
			entries = append(entries, format.As[object](entry))
		}
	}
	return entries
}

// holdsEntries reports whether a member of an object has examples or links by name, or is absent.
func holdsEntries(o object, name string) bool {
	_, isObject := o[name].(object)
	return slices.Contains(entryMembers, name) && (isObject || o[name] == nil)
}

// compareEntries compares the examples or the links of an object, each where it is written.
func (c *comparer) compareEntries(d format.Diff, parent []string, old, current object) {
	resolved := func(doc *document, entries object, name string) change.Value {
		entry := change.Member(entries, name)
		if _, isObject := entry.V.(object); isObject {
			entry.V = doc.resolveComponent(entry.V)
		}
		return entry
	}
	for _, name := range change.Names(old, current) {
		if c.overBudget(d) || c.same(old[name], current[name]) {
			continue
		}
		before := resolved(c.old, old, name)
		after := resolved(c.current, current, name)
		path := sharedPath(format.Extend(parent, name), old[name], current[name])
		switch {
		case before.Equal(after):
		case parent[len(parent)-1] == "examples":
			c.reportExample(d, path, before, after)
		default:
			d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged,
				"a link changed").At(path...).Show(before, after)
		}
	}
}

func (c *comparer) reportExample(d format.Diff, path []string, before, after change.Value) {
	d.Schema(change.CodeCapabilityAnnotationsChanged, path, []change.Change{c.schemas.ExampleChange(before, after)})
}
