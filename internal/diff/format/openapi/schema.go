package openapi

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// Once a comparison has bundled maxBundled subschemas, each further pair of schemas may have only
// smallBundle. Small changes are then still judged, however large the earlier ones were.
const (
	maxBundled  = 1_000_000
	smallBundle = 300
)

// A schemaPair identifies an old and a current schema in one kind of message.
type schemaPair struct {
	hash string
	flow flow
}

// compareSchema judges each distinct pair of schemas once, however many operations share it.
func (c *comparer) compareSchema(d format.Diff, f flow, path []string, before, after any) {
	if c.same(before, after) {
		return
	}
	pair := schemaPair{hash: canon.Hash(canon.Encode([]any{before, after})), flow: f}
	found, judged := c.verdicts[pair]
	if !judged {
		found = c.judgeSchemas(d, f, before, after)
		c.verdicts[pair] = found
	}
	d.Schema(f.code, path, found)
}

// judgeSchemas returns the changes between two schemas, either of which may be nil.
func (c *comparer) judgeSchemas(d format.Diff, f flow, before, after any) []change.Change {
	if before == nil && f.isOutput() {
		return oneChange(change.NonBreaking, change.ReasonOutputSchemaAdded, "it now declares what it returns")
	}
	isInputBody := !f.isOutput() && f.code != change.CodeOpenAPIParameterSchemaChanged
	if isInputBody && schemadiff.Collapsed(c.old.resolve(before), c.current.resolve(after)) {
		return oneChange(change.Indeterminate, change.ReasonSchemaCollapsed,
			"its schema no longer says anything, so callers cannot tell what to send")
	}

	// A component that was renamed, or written out in its place, is compared with what it was.
	if writtenReference(before) != writtenReference(after) {
		before = c.old.resolveBareReference(before)
		after = c.current.resolveBareReference(after)
	}
	return c.judgeBundled(d, f, orEmptySchema(before), orEmptySchema(after))
}

// judgeBundled judges lazy bundles first, which are small. It makes full ones only if the verdict is
// open and the lazy bundles left something out.
func (c *comparer) judgeBundled(d format.Diff, f flow, before, after any) []change.Change {
	lazy := c.newBundler(f)
	lazy.lazy = true
	found, ok := c.judgeWith(lazy, d, f, before, after)
	if !ok {
		const reason = change.ReasonSchemaAnalysisLimitReached
		return oneChange(change.Indeterminate, reason, "its schema changed, and "+schemadiff.Doubt(reason))
	}
	if !slices.ContainsFunc(found, isUndecided) || !lazy.leftSomethingOut() {
		return found
	}

	if foundInFull, ok := c.judgeWith(c.newBundler(f), d, f, before, after); ok {
		return foundInFull
	}
	return found
}

func (c *comparer) newBundler(f flow) *bundler {
	budget := contain.MaxSubschemas
	if c.bundledSubschemas > maxBundled {
		budget = smallBundle
	}
	omit := omitFromResponse
	if f.isRequest {
		omit = omitFromRequest
	}
	b := newBundler(omit, budget)
	b.isUnchanged = func(ref string) bool { return !c.changedRefs[ref] }
	return b
}

// judgeWith bundles two schemas and judges them. It returns false if the bundles are too large.
func (c *comparer) judgeWith(b *bundler, d format.Diff, f flow, before, after any) ([]change.Change, bool) {
	budget := b.budget
	oldBundle, currentBundle := b.bundlePair(c.old, before, c.current, after)
	c.bundledSubschemas += budget - max(b.budget, 0)
	if b.exhausted() {
		return nil, false
	}
	if f.isOutput() {
		return d.Outputs(oldBundle, currentBundle), true
	}
	return d.Inputs(oldBundle, currentBundle), true
}

// isUndecided reports whether a verdict may have been left open by what a lazy bundle lacks.
func isUndecided(found change.Change) bool {
	return found.Reason == change.ReasonRemoteRefNotResolved || found.Reason == change.ReasonNoProofOrExample
}

func oneChange(class change.Class, reason change.Reason, message string) []change.Change {
	return []change.Change{{Class: class, Reason: reason, Message: message}}
}

// writtenReference returns a schema's $ref as it was written, or "".
func writtenReference(schema any) string {
	return format.As[string](format.As[object](schema)["$ref"])
}

// resolveBareReference resolves a schema that is nothing but a $ref, and returns any other as it is.
func (d *document) resolveBareReference(schema any) any {
	keywords := format.As[object](schema)
	if len(keywords) == 1 && keywords["$ref"] != nil {
		return d.resolve(schema)
	}
	return schema
}

// orEmptySchema turns a missing schema into the one that accepts anything.
func orEmptySchema(schema any) any {
	if schema == nil {
		return object{}
	}
	return schema
}
