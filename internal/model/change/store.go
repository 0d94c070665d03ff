package change

import (
	"encoding/json"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// MaxStoredSize bounds a comparison as it is stored, with its indentation.
const MaxStoredSize = 16 << 20

// maxValueDepth leaves room for the files that hold a value.
const maxValueDepth = 100

// Storable returns as much of the comparison as fits in limit bytes of compact JSON, and
// in [MaxStoredSize]. Its counts stay whole, and its notes say what was left out. Naming
// every change comes before showing the values of any, and a higher class before a lower.
func (c Comparison) Storable(limit int) *Comparison {
	const ownWords = 1 << 10 // for the summary and the notes below
	left := room{compact: limit - ownWords, indented: MaxStoredSize - ownWords}
	stored := &Comparison{Summary: c.Summary}

	var listed []Change
	for _, whole := range c.Changes {
		bare := whole.withoutValues()
		if left.take(bare) {
			listed = append(listed, whole)
			stored.Changes = append(stored.Changes, bare)
		}
	}
	for _, note := range c.Notes {
		if left.take(note) {
			stored.Notes = append(stored.Notes, note)
		}
	}
	abridged := 0
	for i, whole := range listed {
		if !left.restoreValues(&stored.Changes[i], whole) {
			abridged++
		}
	}

	if omitted := len(c.Changes) - len(listed); omitted > 0 {
		message := fmt.Sprintf("%s counted but not listed", text.Count(omitted, "more change"))
		stored.Notes = append(stored.Notes, Note{Code: NoteChangesOmitted, Message: message})
	}
	if abridged > 0 {
		message := fmt.Sprintf("values too large or deep to store are left out of %s; both inventories are kept whole", text.Count(abridged, "change"))
		stored.Notes = append(stored.Notes, Note{Code: NoteValuesOmitted, Message: message})
	}
	return stored
}

func (c Change) withoutValues() Change {
	c.Before = nil
	c.After = nil
	c.Example = nil
	c.WordDiff = nil
	return c
}

// A room is how many bytes are left, as an object is served and as it is stored.
type room struct {
	compact  int
	indented int
}

// take makes room for a value, and reports whether there was any.
func (r *room) take(value any) bool {
	data, err := canon.MarshalExact([]any{[]any{value}}) // at its depth in the file
	if err != nil || len(data) > r.compact || canon.CheckDepth(data, maxValueDepth+3) != nil {
		return false
	}
	indented := canon.IndentedSize(data)
	if indented > r.indented {
		return false
	}
	r.compact -= len(data)
	r.indented -= indented
	return true
}

// restoreValues gives a bare change each of its values that fits, and reports whether all did.
// The two sides come together, since a side that is left out reads as absent.
func (r *room) restoreValues(bare *Change, whole Change) bool {
	complete := true
	if whole.Example != nil {
		if r.take(map[string]json.RawMessage{"example": whole.Example}) {
			bare.Example = whole.Example
		} else {
			complete = false
		}
	}
	if whole.WordDiff != nil {
		if r.take(map[string][]Span{"wordDiff": whole.WordDiff}) {
			bare.WordDiff = whole.WordDiff
		} else {
			complete = false
		}
	}
	if whole.Before != nil || whole.After != nil {
		if r.take(map[string]json.RawMessage{"before": whole.Before, "after": whole.After}) {
			bare.Before = whole.Before
			bare.After = whole.After
		} else {
			complete = false
		}
	}
	return complete
}
