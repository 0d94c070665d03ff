package openapi

import (
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// A message is a pair of schemas that is being compared, with the operation that it belongs to.
type message struct {
	schemadiff.Message
	diff format.Diff
	code change.Code
	// newFields has the parameters or headers that only the current side has.
	newFields fields
}

// compareSchema adds two schemas to the comparison, either of which may be nil. What changed in them is
// reported once all are known.
func (c *comparer) compareSchema(d format.Diff, f flow, m message) {
	isInputBody := !f.isOutput() && !m.IsArguments
	switch {
	case c.same(m.Old, m.Current):
		return
	case m.Old == nil && f.isOutput():
		found := d.Add(f.code, change.NonBreaking, change.ReasonOutputSchemaAdded, "it now declares what it returns")
		c.markNewText(found.At(m.Path...), m.Current, schemaKind)
		return
	case isInputBody && schemadiff.Collapsed(c.old.resolve(m.Old), c.current.resolve(m.Current)):
		d.Add(f.code, change.Indeterminate, change.ReasonSchemaCollapsed,
			"its schema no longer says anything, so callers cannot tell what to send").At(m.Path...)
		return
	}

	m.Old = orEmptySchema(m.Old)
	m.Current = orEmptySchema(m.Current)
	m.IsRequest = f.isRequest
	m.IsResponse = !f.isRequest
	m.Direction = change.Input
	if f.isOutput() {
		m.Direction = change.Output
	}
	m.diff = d
	m.code = f.code
	c.schemas.Add(m.Message)
	c.messages = append(c.messages, m)
}

// reportSchemas reports each edit of a schema under the first operation that it reaches.
func (c *comparer) reportSchemas() {
	hasFinding := map[int]bool{}
	for _, finding := range c.schemas.Findings() {
		isListed := map[string]bool{}
		for _, number := range finding.Messages {
			hasFinding[number] = true
			key := c.messages[number].diff.About.EntityID
			if !isListed[key] {
				isListed[key] = true
				finding.Operations = append(finding.Operations, key)
			}
		}
		first := c.messages[finding.Messages[0]]
		if first.IsArguments {
			c.placeInField(&finding, first)
		}
		first.diff.Schema(first.code, nil, []change.Change{asWritten(finding.Change)})
	}

	for number, m := range c.messages {
		unexplained := c.schemas.Unexplained(m.Old, m.Current, m.Path)
		if hasFinding[number] || m.IsArguments {
			unexplained = slices.DeleteFunc(unexplained, func(found change.Change) bool { return !found.Unreviewed })
		}
		m.diff.Schema(m.code, nil, unexplained)
	}
}

// orEmptySchema turns a missing schema into the one that accepts anything.
func orEmptySchema(schema any) any {
	if schema == nil {
		return object{}
	}
	return schema
}

// typesOf is [schemadiff.Comparison.Types] for the "schema" of two objects at a path.
func (c *comparer) typesOf(f flow, path []string, old, current object, names ...string) (oldTypes, currentTypes []string) {
	m := schemadiff.Message{
		Old:        orEmptySchema(old["schema"]),
		Current:    orEmptySchema(current["schema"]),
		Path:       format.Extend(path, "schema"),
		IsRequest:  f.isRequest,
		IsResponse: !f.isRequest,
	}
	return c.schemas.Types(m, names...)
}
