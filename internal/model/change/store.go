package change

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxStoredSize bounds a comparison as it is stored, with its indentation.
const MaxStoredSize = 16 << 20

const (
	// maxValueDepth is how deeply a stored value may nest. It leaves room for the files that hold
	// the value.
	maxValueDepth = 100
	// reservedSize is set aside for the summary, and for the notes that say what was left out.
	reservedSize = 1 << 10
)

// Storable returns as much of the comparison as fits in limit bytes of compact JSON, and in
// [MaxStoredSize]. Its counts stay whole, and its notes say what was left out. Listing every change
// comes before showing the values of any, and a higher class comes before a lower one.
func (c Comparison) Storable(limit int) *Comparison {
	budget := sizeBudget{compact: limit - reservedSize, indented: MaxStoredSize - reservedSize}
	stored := &Comparison{Summary: c.Summary}

	var originals []Change // the whole form of each stored change
	for _, original := range c.Changes {
		bare := original.withoutValues()
		if budget.take(bare) {
			originals = append(originals, original)
			stored.Changes = append(stored.Changes, bare)
		}
	}
	for _, note := range c.Notes {
		if budget.take(note) {
			stored.Notes = append(stored.Notes, note)
		}
	}
	abridged := 0
	for i, original := range originals {
		if !budget.restoreValues(&stored.Changes[i], original) {
			abridged++
		}
	}

	omitted := len(c.Changes) - len(stored.Changes)
	if omitted > 0 {
		message := text.Count(omitted, "more change") + " counted but not listed"
		stored.Notes = append(stored.Notes, Note{Code: NoteChangesOmitted, Message: message})
	}
	if abridged > 0 {
		message := "values too large or deep to store are left out of " + text.Count(abridged, "change") +
			"; both inventories are kept whole"
		stored.Notes = append(stored.Notes, Note{Code: NoteValuesOmitted, Message: message})
	}
	return stored
}

func (c Change) withoutValues() Change {
	c.Before = nil
	c.After = nil
	c.Example = nil
	c.WordDiff = nil
	c.Description = ""
	c.NewText = nil
	c.Operations = nil
	return c
}

// A sizeBudget is how many bytes are left, both as a comparison is served and as it is stored.
type sizeBudget struct {
	compact  int
	indented int
}

// take charges for an object if it fits, and reports whether it did.
func (b *sizeBudget) take(object any) bool {
	// In two lists, the object is indented as deeply as a change is in its file. The lists and the
	// object itself add three levels to the depth of a value.
	data, err := canon.MarshalExact([]any{[]any{object}})
	if err != nil || len(data) > b.compact {
		return false
	}
	if err := canon.CheckDepth(data, maxValueDepth+3); err != nil {
		return false
	}
	indented := canon.IndentedSize(data)
	if indented > b.indented {
		return false
	}
	b.compact -= len(data)
	b.indented -= indented
	return true
}

// restoreValues gives a bare change each value of its original that fits, and reports whether all
// did. The two sides are restored together, because a side that is left out reads as absent.
func (b *sizeBudget) restoreValues(bare *Change, original Change) bool {
	complete := true
	if original.Example != nil {
		if b.take(map[string]json.RawMessage{"example": original.Example}) {
			bare.Example = original.Example
		} else {
			complete = false
		}
	}
	if original.Description != "" || original.NewText != nil || original.Operations != nil {
		if b.take(Change{Description: original.Description, NewText: original.NewText, Operations: original.Operations}) {
			bare.Description = original.Description
			bare.NewText = original.NewText
			bare.Operations = original.Operations
		} else {
			complete = false
		}
	}
	if original.WordDiff != nil {
		if b.take(map[string][]Span{"wordDiff": original.WordDiff}) {
			bare.WordDiff = original.WordDiff
		} else {
			complete = false
		}
	}
	if original.Before != nil || original.After != nil {
		if b.take(map[string]json.RawMessage{"before": original.Before, "after": original.After}) {
			bare.Before = original.Before
			bare.After = original.After
		} else {
			complete = false
		}
	}
	return complete
}
