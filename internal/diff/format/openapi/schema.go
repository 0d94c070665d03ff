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
}

// compareSchema adds two schemas to the comparison, either of which may be nil. What changed in them is
// reported once all are known.
func (c *comparer) compareSchema(d format.Diff, f flow, m schemadiff.Message) {
	isInputBody := !f.isOutput() && !m.IsArguments
	switch {
	case c.same(m.Old, m.Current):
		return
	case m.Old == nil && f.isOutput():
		d.Add(f.code, change.NonBreaking, change.ReasonOutputSchemaAdded, "it now declares what it returns").At(m.Path...)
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
	c.schemas.Add(m)
	c.messages = append(c.messages, message{Message: m, diff: d, code: f.code})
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
		first.diff.Schema(first.code, nil, []change.Change{finding.Change})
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
