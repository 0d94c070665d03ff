package compare

import (
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// compareAnnotations compares the members of "annotations", one by one.
func compareAnnotations(m memberDiff, isTool bool) {
	changesBefore := len(*m.Changes)
	change.EachMember(m.before.V, m.after.V, m.path, 1, func(path []string, before, after change.Value) {
		member := memberDiff{Diff: m.Diff, path: path, before: before, after: after}
		hint, isHint := change.HintNamed(member.name())
		switch {
		case isTool && isHint && isFlag(before) && isFlag(after):
			compareHint(member, hint, change.HintsOf(m.after.V))
		case member.name() == "lastModified":
			member.report(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged,
				"its date changed")
		case member.name() == "title":
			member.report(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged,
				"its title changed")
		default:
			member.report(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged,
				"a hint about it changed")
		}
	})
	if len(*m.Changes) == changesBefore {
		m.AtDefault(m.path, m.before, m.after) // One side is empty, and the other is absent.
	}
}

// isFlag reports whether a hint is true, false or not given.
func isFlag(hint change.Value) bool {
	_, isBool := hint.V.(bool)
	return isBool || hint.V == nil
}

// compareHint compares one hint of a tool, given all that the tool declares now.
func compareHint(m memberDiff, hint change.Hint, declared map[string]bool) {
	valueOf := func(side change.Value) bool {
		if value, ok := side.V.(bool); ok {
			return value
		}
		return hint.Default
	}
	if valueOf(m.before) == valueOf(m.after) {
		m.AtDefault(m.path, m.before, m.after)
		return
	}

	reason := hint.Lost
	message := "it now counts as " + hint.False
	if valueOf(m.after) {
		reason = hint.Gained
		message = "it now counts as " + hint.True
	}
	// To claim that a read-only tool destroys nothing, or can be repeated, is to claim nothing more.
	class := change.Indeterminate
	if declared[change.ReadOnlyHint] && (reason == change.ReasonNoLongerDestructive || reason == change.ReasonNowIdempotent) {
		class = change.Informational
	}
	flip := m.Add(change.CodeCapabilityAnnotationsChanged, class, reason, message)
	flip.At(m.path...).Show(m.before, m.after)
	flip.WordDiff = nil
	flip.Hints = declared
}

// isDefaultExecution reports whether a tool's "execution" says no more than its absence does.
func isDefaultExecution(execution any) bool {
	members, isObject := execution.(format.Object)
	for name, value := range members {
		if name != "taskSupport" || value != "forbidden" {
			return false
		}
	}
	return isObject || execution == nil
}
