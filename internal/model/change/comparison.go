package change

import (
	"fmt"
	"slices"
	"strings"
)

// A Comparison is every change between two observations, with the highest class first.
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

// A Summary is a comparison without its changes.
type Summary struct {
	State       State  `json:"state"`
	RuleVersion string `json:"ruleVersion"`
	Counts      Counts `json:"counts"`
	Highest     Class  `json:"highestClassification"` // empty if there is no change
}

// A State says whether a comparison found a change.
type State string

// The states of a comparison.
const (
	Baseline  State = "baseline" // there was nothing to compare with
	Unchanged State = "unchanged"
	Changed   State = "changed"
)

// Counts says how many changes there are of each class.
type Counts struct {
	Breaking      int `json:"breaking"`
	NonBreaking   int `json:"nonBreaking"`
	Informational int `json:"informational"`
	Indeterminate int `json:"indeterminate"`
}

// counter returns the field that counts a class, which must be one of [Classes].
func (n *Counts) counter(class Class) *int {
	switch class {
	case Breaking:
		return &n.Breaking
	case Indeterminate:
		return &n.Indeterminate
	case NonBreaking:
		return &n.NonBreaking
	case Informational:
		return &n.Informational
	default:
		panic(fmt.Sprintf("change: %q is no class", class))
	}
}

// New sums up the changes that one version of the rules found. It sorts them in place by class,
// and keeps their order within each class.
func New(ruleVersion string, changes []Change) *Comparison {
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Class.rank() - b.Class.rank() })

	summary := Summary{State: Unchanged, RuleVersion: ruleVersion}
	for _, c := range changes {
		*summary.Counts.counter(c.Class)++
	}
	if len(changes) > 0 {
		summary.State = Changed
		summary.Highest = changes[0].Class
	}
	return &Comparison{Summary: summary, Changes: changes}
}

// String returns the counts, as in "1 breaking, 2 needs review", or the state if there are none.
func (s Summary) String() string {
	var phrases []string
	for _, class := range Classes {
		count := *s.Counts.counter(class)
		if count > 0 {
			phrases = append(phrases, fmt.Sprintf("%d %s", count, class.Words()))
		}
	}
	if len(phrases) == 0 {
		return string(s.State)
	}
	return strings.Join(phrases, ", ")
}

// With returns a comparison that has some further changes, and the same notes.
func (c *Comparison) With(changes ...Change) *Comparison {
	extended := New(c.RuleVersion, slices.Concat(changes, c.Changes))
	extended.Notes = c.Notes
	return extended
}
