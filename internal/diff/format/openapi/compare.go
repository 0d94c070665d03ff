package openapi

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// Shared components can multiply the size of a report, so it is bounded, as the work of making it is.
// Past either bound, each further operation needs review.
const (
	maxReportedBytes = 32 << 20
	// bytesPerChange is about what a change takes besides its path and values.
	bytesPerChange = 256
)

// A comparer is the state of one comparison of two documents.
type comparer struct {
	old     *document
	current *document

	schemas *schemadiff.Comparison
	// messages has what is known of each message that was added to schemas, by its number.
	messages []message
	// sawRewrite is set once some operation is found to be written in another way.
	sawRewrite bool

	// reportedBytes is the size of this comparison's changes before the index nextToCount.
	reportedBytes int
	nextToCount   int
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	firstChange := len(*d.Changes)
	c := &comparer{nextToCount: firstChange}
	var reassembling sync.WaitGroup
	reassembling.Go(func() { c.old = reassemble(old) })
	c.current = reassemble(current)
	reassembling.Wait()
	c.schemas = d.Compare(c.old.forSchemas(), c.current.forSchemas())

	for _, kind := range kinds {
		d.List(c.listRules(kind), c.old.sections[kind], c.current.sections[kind])
	}
	c.reportSchemas()
	c.mergeShared(d, firstChange)
	c.compareOutsideOperations(d)

	// Every member of an operation has been compared, so what is left is how it is spelt. A new version
	// of OpenAPI accounts for that by itself.
	foundNothing := len(*d.Changes) == firstChange
	isRewritten := c.sawRewrite || !bytes.Equal(old.Document.Value, current.Document.Value)
	if isRewritten && foundNothing && old.Revision == current.Revision {
		d.Add(change.CodeOpenAPIDocumentChanged, change.Informational, change.ReasonDocumentRewritten,
			"it is written in another way, and says the same")
	}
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
		Added: func(addition *change.Change) {
			addition.Code = change.CodeOpenAPIOperationAdded
			c.markNewText(addition, c.current.operations[operationID{kind: kind, key: addition.EntityID}], otherKind)
		},
		Removed: func(removal *change.Change) { removal.Code = change.CodeOpenAPIOperationRemoved },
	}
}

// overBudget reports whether the comparison is past one of its bounds.
func (c *comparer) overBudget(d format.Diff) bool {
	for _, found := range (*d.Changes)[c.nextToCount:] {
		c.reportedBytes += bytesPerChange + len(found.Path) + len(found.Before) + len(found.After) + len(found.Example)
		for _, s := range found.NewText {
			c.reportedBytes += len(s)
		}
	}
	c.nextToCount = len(*d.Changes)
	return c.schemas.IsOverBudget() || c.reportedBytes > maxReportedBytes
}

// same reports whether two values are equal, and so is all that they refer to.
func (c *comparer) same(old, current any) bool {
	return c.schemas.Same(old, current)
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
		case holdsEntries(old, name) && holdsEntries(current, name):
			c.compareEntries(d, format.Extend(path, name), objectAt(old, name), objectAt(current, name))
		case name == "example" && !before.Equal(after):
			c.reportExample(d, format.Extend(path, name), before, after)
		case !before.Equal(after):
			reportMember(d, format.Extend(path, name), before, after)
		case !isExtension(name) && !c.same(before.V, after.V):
			d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged,
				"something that it refers to changed").At(format.Extend(path, name)...)
		}
	}
}

// falseByDefault are the flags that mean the same whether they are false or absent.
var falseByDefault = []string{"deprecated", "allowEmptyValue", "allowReserved"}

// reportMember is [format.Diff.Member] with the rules that OpenAPI adds.
func reportMember(d format.Diff, path []string, before, after change.Value) {
	name := path[len(path)-1]
	switch {
	case isExtension(name):
		d.Add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonExtensionChanged,
			"an extension changed").At(path...).Show(before, after)
	case slices.Contains(falseByDefault, name) && before.V != true && after.V != true:
		d.AtDefault(path, before, after)
	default:
		d.Member(path, before, after)
	}
}

// sharedPath returns the path of the component that both sides refer to, or else the given path.
func sharedPath(path []string, before, after any) []string {
	ref, ok := referenceOf(format.As[object](after))
	oldRef, _ := referenceOf(format.As[object](before))
	isBare := len(format.As[object](before)) == 1 && len(format.As[object](after)) == 1
	if ok && isBare && ref == oldRef && strings.HasPrefix(ref, "#/components/") {
		return pathOf(ref)
	}
	return path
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
