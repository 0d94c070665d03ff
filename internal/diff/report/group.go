package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Rank says how soon a reader should see a change.
type Rank int

// The ranks, from the first to the last.
const (
	Break    Rank = iota
	NewPower      // something new that a model reads, or a hint that flipped
	Reworded      // whatever else needs review
	Minor         // A report counts these, and lists them only if it is asked to.
)

// RankOf returns the rank of a change.
func RankOf(c change.Change) Rank {
	switch {
	case c.Class == change.Breaking:
		return Break
	case c.Unreviewed, c.IsHintFlip() && c.Class == change.Indeterminate:
		return NewPower
	case c.Class == change.Indeterminate:
		return Reworded
	}
	return Minor
}

// groupKeyOf returns what the changes of one group have in common. Nothing that a reviewer must read is
// left out of it, so a group hides no text.
func groupKeyOf(c change.Change) string {
	common := change.Change{
		Code: c.Code, Class: c.Class, Reason: c.Reason, Message: c.Message,
		EntityKind: c.EntityKind, Kind: c.Kind, Part: c.Part, Path: c.Path, RenamedTo: c.RenamedTo,
		Unreviewed: c.Unreviewed, Description: c.Description, NewText: c.NewText, Operations: c.Operations,
	}
	switch {
	case c.IsHintFlip():
	case isWhole(c):
		if c.Class != change.Breaking {
			common.Hints = c.Hints
		}
	case c.WordDiff != nil:
		common.WordDiff = slices.DeleteFunc(slices.Clone(c.WordDiff), func(span change.Span) bool { return span.Op == change.Equal })
	default:
		common.Before = c.Before
		common.After = c.After
	}
	return string(canon.Encode(common))
}

// isWhole reports whether the values of a change are a whole definition, which is too long to show.
func isWhole(c change.Change) bool {
	cameOrWent := c.EntityKind == change.EntityCapability && c.Path == ""
	return cameOrWent || c.Reason == change.ReasonInputSchemaMended || c.Reason == change.ReasonOutputSchemaAdded
}

// Group gathers the same edit of several entities into one entry, and orders the entries by rank.
func Group(changes []change.Change) []Entry {
	var entries []Entry
	indexes := map[string]int{}
	for _, c := range changes {
		key := groupKeyOf(c)
		if i, ok := indexes[key]; ok && entries[i].EntityID != c.EntityID {
			entries[i].Others = append(entries[i].Others, c.EntityID)
			continue
		}
		indexes[key] = len(entries)
		entries = append(entries, Entry{Change: c})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(RankOf(a.Change), RankOf(b.Change)) })
	return entries
}

// ShowsValues reports whether a reader needs the path and the two sides of the entry.
func (e Entry) ShowsValues() bool {
	return !isWhole(e.Change) && !e.IsHintFlip()
}

// HintWords returns the hints of a tool that was added or is forbidden, in words. It is "" for any other entry.
func (e Entry) HintWords() string {
	isAboutWholeTool := e.Code == change.CodeCapabilityAdded || e.Code == change.CodeToolForbidden
	if !isAboutWholeTool || e.Kind != surface.Tool {
		return ""
	}
	words := change.HintWords(e.Hints)
	_, statesDestructive := e.Hints[change.DestructiveHint]
	if !e.Hints[change.ReadOnlyHint] && !statesDestructive {
		words = append(words, "destructive by default")
	}
	return strings.Join(words, ", ")
}
