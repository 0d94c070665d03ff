package openapi

// This file finds the text that comes with a new part of a document.

import (
	"slices"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// markNewText gives a change the text of a value that is new with it, and marks it if there is any.
func (c *comparer) markNewText(found *change.Change, value any, kind objectKind) {
	for _, s := range c.newTextIn(value, kind) {
		found.Unreviewed = true
		if s != found.Description && !slices.Contains(found.NewText, s) {
			found.NewText = append(found.NewText, s)
		}
	}
	c.schemas.MarkShown(found.NewText)
	c.schemas.MarkShown([]string{found.Description})
}

// newTextIn returns the text that the old document has nowhere, of a current value and of the new
// components that it leads to.
func (c *comparer) newTextIn(value any, kind objectKind) []string {
	var words []string
	var schemas []any
	followed := map[string]bool{}
	queue := []reference{{holder: format.As[object](value), at: position{kind: kind}}}
	follow := func(o object, at position) {
		ref, ok := referenceOf(o)
		if ok && !followed[ref] && c.old.target(ref) == nil {
			followed[ref] = true
			queue = append(queue, reference{holder: format.As[object](c.current.target(ref)), at: at})
		}
	}
	visitObject := func(o object, at position) {
		c.schemas.Charge(len(o))
		follow(o, at)
		if at.isMap {
			return
		}
		for _, name := range []string{"description", "summary"} {
			schematree.EachString(o[name], func(s string) { words = append(words, s) })
		}
		for _, name := range []string{"name", "example", "examples", "links", "value"} {
			words = append(words, schemadiff.TextsIn(o[name])...)
		}
		for _, entry := range entriesOf(o) {
			follow(entry, position{})
		}
	}
	w := walker{visitObject: visitObject, visitSchema: func(schema any) { schemas = append(schemas, schema) }}
	for ; len(queue) > 0; queue = queue[1:] {
		w.walk(queue[0].holder, queue[0].at)
	}
	return c.schemas.NewText(words, schemas)
}
