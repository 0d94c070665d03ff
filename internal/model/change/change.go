// Package change is the result of comparing two observations. Its names follow
// InterfaceDelta's where the meaning is the same. Package compare has the rules.
package change

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A Class says what a change means for an existing caller. It is no rating of
// severity or safety.
type Class string

// The classes.
const (
	Breaking      Class = "breaking"
	Indeterminate Class = "indeterminate"
	NonBreaking   Class = "non_breaking"
	Informational Class = "informational"
)

// Classes is all of them, highest first.
var Classes = []Class{Breaking, Indeterminate, NonBreaking, Informational}

// AtLeast reports whether c is a class that ranks as high as another.
func (c Class) AtLeast(other Class) bool {
	rank := slices.Index(Classes, c)
	return rank >= 0 && rank <= slices.Index(Classes, other)
}

// Words returns what people are shown.
func (c Class) Words() string {
	if c == Indeterminate {
		return "needs review"
	}
	return strings.ReplaceAll(string(c), "_", "-")
}

// MarshalJSON writes null for no class.
func (c Class) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return canon.Marshal(string(c))
}

// A State says whether a comparison found a change.
type State string

// The states of a comparison.
const (
	Baseline  State = "baseline" // there was nothing to compare with
	Unchanged State = "unchanged"
	Changed   State = "changed"
)

// A Summary is a comparison without its changes.
type Summary struct {
	State       State  `json:"state"`
	RuleVersion string `json:"ruleVersion"`
	Counts      Counts `json:"counts"`
	Highest     Class  `json:"highestClassification"`
}

// Counts is how many changes there are of each class.
type Counts struct {
	Breaking      int `json:"breaking"`
	NonBreaking   int `json:"nonBreaking"`
	Informational int `json:"informational"`
	Indeterminate int `json:"indeterminate"`
}

func (n *Counts) of(c Class) *int {
	return map[Class]*int{Breaking: &n.Breaking, Indeterminate: &n.Indeterminate, NonBreaking: &n.NonBreaking, Informational: &n.Informational}[c]
}

// String returns, for example, "1 breaking, 2 needs review".
func (s Summary) String() string {
	var parts []string
	for _, c := range Classes {
		if n := *s.Counts.of(c); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", c.Words()))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), string(s.State))
}

// A Comparison is every change between two observations, the highest class first.
type Comparison struct {
	Summary
	Changes []Change `json:"changes"`
	Notes   []Note   `json:"notes"`
}

// A Note is a remark on a comparison as a whole.
type Note struct {
	Code    NoteCode `json:"code"`
	Message string   `json:"message"`
}

// A Change is one difference.
type Change struct {
	Code       Code                   `json:"code"`
	Class      Class                  `json:"classification"`
	EntityKind EntityKind             `json:"entityKind"`
	EntityID   string                 `json:"entityId"`
	Kind       surface.CapabilityKind `json:"capabilityKind,omitempty"`
	// Part is the id of the endpoint or document, unless the user named that one.
	Part   string `json:"part,omitempty"`
	Path   string `json:"path,omitempty"`
	Reason Reason `json:"reasonCode"`
	// Message is for people; its wording may change.
	Message string          `json:"message"`
	Before  json.RawMessage `json:"before,omitzero"`
	After   json.RawMessage `json:"after,omitzero"`
	// Example is a value that one schema accepts and the other refuses: the old one
	// accepts it if Direction is [Input], and the new one if that is [Output].
	Example   json.RawMessage `json:"example,omitzero"`
	Direction Direction       `json:"direction,omitempty"`
	WordDiff  []Span          `json:"wordDiff,omitempty"`
	RenamedTo string          `json:"renamedTo,omitempty"` // a hint; it stays a removal
}

// A Direction says whether callers send or receive the values of a schema.
type Direction string

// Which way the values of a schema go, as the service sees it.
const (
	Input  Direction = "input"
	Output Direction = "output"
)

// Unobserved reports whether a change says only that something could not be read.
func (c Change) Unobserved() bool {
	return c.Reason == ReasonCurrentObservationInconclusive || c.Reason == ReasonCurrentDocumentUnreadable
}

// New sums up changes under a version of the rules.
func New(ruleVersion string, changes []Change) *Comparison {
	c := &Comparison{Summary: Summary{State: Unchanged, RuleVersion: ruleVersion}, Changes: changes}
	slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(Classes, a.Class) - slices.Index(Classes, b.Class) })
	for _, ch := range changes {
		*c.Counts.of(ch.Class)++
	}
	if len(changes) > 0 {
		c.State, c.Highest = Changed, changes[0].Class
	}
	return c
}
