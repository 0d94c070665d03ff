package openapi

import (
	"maps"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Shared components can multiply the work of a comparison and the size of its report, so both are
// bounded. Past either bound, each further operation needs review.
const (
	maxWork          = 200_000_000 // values looked at
	maxReportedBytes = 32 << 20
	// bytesPerChange is about what a change takes besides its path and values.
	bytesPerChange = 256
)

// A comparer is the state of one comparison of two documents.
type comparer struct {
	old     *document
	current *document

	// usedRefs has the references that an operation of either document leads to.
	usedRefs map[string]bool
	// changedRefs has those of them that lead, in any number of steps, to a difference.
	changedRefs map[string]bool
	// sawRewrite is set once some operation is found to be written in another way.
	sawRewrite bool
	// verdicts has what was found in each pair of schemas that has been judged.
	verdicts map[schemaPair][]change.Change

	work              int
	bundledSubschemas int
	// reportedBytes is the size of this comparison's changes before the index nextToCount.
	reportedBytes int
	nextToCount   int
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	firstChange := len(*d.Changes)
	c := &comparer{
		old:         reassemble(old),
		current:     reassemble(current),
		usedRefs:    map[string]bool{},
		changedRefs: map[string]bool{},
		verdicts:    map[schemaPair][]change.Change{},
		nextToCount: firstChange,
	}
	c.traceReferences(c.old)
	c.traceReferences(c.current)

	for _, kind := range kinds {
		d.List(c.listRules(kind), old, current)
	}

	// A rewrite that no rule explains must not pass in silence, unless a new version of OpenAPI
	// accounts for it.
	foundNothing := len(*d.Changes) == firstChange
	if c.sawRewrite && foundNothing && old.Revision == current.Revision {
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonDocumentRewritten,
			"an operation is written in another way, and no rule finds that it means something else")
	}
	c.compareOutsideOperations(d)
}

// traceReferences adds the references of one document's operations to usedRefs and changedRefs.
func (c *comparer) traceReferences(doc *document) {
	graph := doc.referenceGraph(referencesIn(doc.root["paths"], doc.root["webhooks"]))
	for ref := range graph {
		c.usedRefs[ref] = true
	}
	targetChanged := func(ref string) bool {
		return !reflect.DeepEqual(c.old.target(ref), c.current.target(ref))
	}
	maps.Copy(c.changedRefs, graph.leadingTo(targetChanged))
}

func (c *comparer) listRules(kind surface.CapabilityKind) format.List {
	return format.List{
		Kind: kind,
		Both: c.compareOperation,
		// A caller never sends the name of a path variable, so renaming one makes no new operation.
		Identity: func(key string) string {
			return pathVariable.ReplaceAllString(key, "{}")
		},
		Hidden: func(key string) bool {
			_, path := splitKey(key)
			return c.old.hidesOperations(kind, path) || c.current.hidesOperations(kind, path)
		},
		Added:   func(addition *change.Change) { addition.Code = change.CodeOpenAPIOperationAdded },
		Removed: func(removal *change.Change) { removal.Code = change.CodeOpenAPIOperationRemoved },
	}
}

// overBudget reports whether the comparison is past one of its bounds.
func (c *comparer) overBudget(d format.Diff) bool {
	for _, found := range (*d.Changes)[c.nextToCount:] {
		c.reportedBytes += bytesPerChange + len(found.Path) + len(found.Before) + len(found.After) + len(found.Example)
	}
	c.nextToCount = len(*d.Changes)
	return c.work > maxWork || c.reportedBytes > maxReportedBytes
}

// same reports whether two values are equal, and so is all that they refer to. It counts its work.
func (c *comparer) same(old, current any) bool {
	c.work++
	switch old := old.(type) {
	case object:
		currentObject, ok := current.(object)
		return ok && c.sameObject(old, currentObject)
	case []any:
		currentList, ok := current.([]any)
		return ok && slices.EqualFunc(old, currentList, c.same)
	}
	return old == current
}

func (c *comparer) sameObject(old, current object) bool {
	if len(old) != len(current) {
		return false
	}
	if ref, ok := referenceOf(old); ok && c.changedRefs[ref] {
		return false
	}
	// The loop does not stop at a difference. If it did, the work, and so the point at which the
	// budget runs out, would depend on the order of a map.
	equal := true
	for name, oldMember := range old {
		currentMember, present := current[name]
		if !c.same(oldMember, currentMember) || !present {
			equal = false
		}
	}
	return equal
}

// compareMembers is [format.Diff.Members] for objects that may have references within them.
func (c *comparer) compareMembers(d format.Diff, path []string, old, current object, except ...string) {
	for _, name := range change.Names(old, current) {
		if slices.Contains(except, name) {
			continue
		}
		before := change.Member(old, name)
		after := change.Member(current, name)
		switch {
		case !before.Equal(after):
			d.Member(format.Extend(path, name), before, after)
		case !c.same(before.V, after.V):
			d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged,
				"something that it refers to changed").At(format.Extend(path, name)...)
		}
	}
}

// resolveChanged resolves both sides of a component that has changed. It returns false if there is
// nothing more to compare: the sides are the same, the budget is spent, or a side is behind a
// reference that was not read. It reports that last case itself.
func (c *comparer) resolveChanged(d format.Diff, path []string, before, after any) (old, current object, ok bool) {
	if c.overBudget(d) || c.same(before, after) {
		return nil, nil, false
	}
	old = c.old.resolveComponent(before)
	current = c.current.resolveComponent(after)
	if old["$ref"] != nil || current["$ref"] != nil {
		reportUnresolved(d, path, absentIfNil(before), absentIfNil(after))
		return nil, nil, false
	}
	return old, current, true
}

func absentIfNil(value any) change.Value {
	return change.Value{V: value, Present: value != nil}
}

func reportUnresolved(d format.Diff, path []string, before, after change.Value) {
	d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonRemoteRefNotResolved,
		"a part that changed is behind a reference that was not read").At(path...).Show(before, after)
}

// addedOrRemoved is the word for something that only one side has.
func addedOrRemoved(isPresentNow bool) string {
	if isPresentNow {
		return "added"
	}
	return "removed"
}
