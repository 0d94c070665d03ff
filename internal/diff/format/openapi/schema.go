package openapi

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

// Once a comparison has bundled maxBundled subschemas, each further pair may have leastBundled.
const maxBundled, leastBundled = 1_000_000, 300

func (f flow) omits() string {
	if f.request {
		return "readOnly"
	}
	return "writeOnly"
}

// schema judges each distinct pair once, however many operations share it.
func (c *comparer) schema(d format.Diff, f flow, path []string, before, after any) {
	if c.same(before, after) {
		return
	}
	key := canon.Hash(fmt.Append(canon.Encode([]any{before, after}), f))
	if _, judged := c.verdicts[key]; !judged {
		c.verdicts[key] = c.judge(d, f, before, after)
	}
	d.Schema(f.code, path, c.verdicts[key])
}

func (c *comparer) judge(d format.Diff, f flow, before, after any) (found []change.Change) {
	only := func(class change.Class, reason change.Reason, message string) []change.Change {
		return []change.Change{{Class: class, Reason: reason, Message: message}}
	}
	a, b := c.old.resolve(before), c.current.resolve(after)
	switch {
	case before == nil && f.output:
		return only(change.NonBreaking, change.ReasonOutputSchemaAdded, "it now declares what it returns")
	case !f.output && f.code != change.CodeOpenAPIParameterSchemaChanged && schemadiff.Collapsed(a, b):
		return only(change.Indeterminate, change.ReasonSchemaCollapsed, "its schema no longer says anything, so callers cannot tell what to send")
	}
	// A component that was renamed, or moved into its place, is compared with what it was.
	x, y := format.As[object](before), format.As[object](after)
	if len(x) == 1 && x["$ref"] != nil && !sameName(x, y) {
		before = a
	}
	if len(y) == 1 && y["$ref"] != nil && !sameName(x, y) {
		after = b
	}
	for _, side := range []*any{&before, &after} {
		if *side == nil {
			*side = object{}
		}
	}
	for _, lazy := range []bool{true, false} {
		size := contain.MaxSubschemas
		if c.bundled > maxBundled {
			size = leastBundled
		}
		bundler := &bundler{omit: f.omits(), unchanged: func(ref string) bool { return !c.changed[ref] }, lazy: lazy, left: size}
		bundles := bundler.bundle([]*document{c.old, c.current}, before, after)
		if c.bundled += size - max(bundler.left, 0); bundler.left < 0 && lazy {
			return only(change.Indeterminate, change.ReasonSchemaAnalysisLimitReached, "its schema changed, and "+schemadiff.Doubt(change.ReasonSchemaAnalysisLimitReached))
		} else if bundler.left < 0 {
			break
		}
		if f.output {
			found = d.Outputs(bundles[0], bundles[1])
		} else {
			found = d.Inputs(bundles[0], bundles[1])
		}
		undecided := slices.ContainsFunc(found, func(ch change.Change) bool {
			return ch.Reason == change.ReasonRemoteRefNotResolved || ch.Reason == change.ReasonNoProofOrExample
		})
		if !undecided || len(bundler.shared) == len(bundler.expanded) {
			break
		}
	}
	return found
}

func sameName(a, b object) bool {
	return format.As[string](a["$ref"]) == format.As[string](b["$ref"])
}
