package change

import "slices"

// A Hint is one of the four claims that an MCP tool can make about its effects.
type Hint struct {
	Name    string
	Default bool
	// Gained and Lost are the reasons of a hint that becomes true or false.
	Gained, Lost Reason
	// True and False say each value in words.
	True, False string
}

// The names of the hints.
const (
	ReadOnlyHint    = "readOnlyHint"
	DestructiveHint = "destructiveHint"
	IdempotentHint  = "idempotentHint"
	OpenWorldHint   = "openWorldHint"
)

// Hints has every hint, with the default that MCP specifies.
var Hints = []Hint{
	{Name: ReadOnlyHint, Gained: ReasonNowReadOnly, Lost: ReasonNoLongerReadOnly, True: "read-only", False: "not read-only"},
	{
		Name: DestructiveHint, Default: true, Gained: ReasonNowDestructive, Lost: ReasonNoLongerDestructive,
		True: "destructive", False: "not destructive",
	},
	{Name: IdempotentHint, Gained: ReasonNowIdempotent, Lost: ReasonNoLongerIdempotent, True: "idempotent", False: "not idempotent"},
	{
		Name: OpenWorldHint, Default: true, Gained: ReasonNowOpenWorld, Lost: ReasonNoLongerOpenWorld,
		True: "open-world", False: "closed-world",
	},
}

// HintsOf returns the hints in the member "annotations" of a tool.
func HintsOf(annotations any) map[string]bool {
	members, _ := annotations.(map[string]any)
	declared := map[string]bool{}
	for _, hint := range Hints {
		if value, ok := members[hint.Name].(bool); ok {
			declared[hint.Name] = value
		}
	}
	return declared
}

// In returns what a client takes the hint to be, given those that a tool declares. A tool that is
// read-only is not destructive, whatever else it says.
func (h Hint) In(declared map[string]bool) bool {
	if h.Name == DestructiveHint && declared[ReadOnlyHint] {
		return false
	}
	if value, ok := declared[h.Name]; ok {
		return value
	}
	return h.Default
}

// HintNamed returns the hint of a name, and whether there is one.
func HintNamed(name string) (Hint, bool) {
	i := slices.IndexFunc(Hints, func(h Hint) bool { return h.Name == name })
	if i < 0 {
		return Hint{}, false
	}
	return Hints[i], true
}

// HintWords returns the hints that a tool declares, in words.
func HintWords(declared map[string]bool) []string {
	var words []string
	for _, hint := range Hints {
		value, ok := declared[hint.Name]
		switch {
		case value:
			words = append(words, hint.True)
		case ok:
			words = append(words, hint.False)
		}
	}
	return words
}

// IsHintFlip reports whether a hint of a tool has taken the other value.
func (c Change) IsHintFlip() bool {
	return slices.ContainsFunc(Hints, func(h Hint) bool { return c.Reason == h.Gained || c.Reason == h.Lost })
}

// broaderReasons has, for a reason that singles out some edits, the reason that covers all of their kind.
var broaderReasons = map[Reason][]Reason{
	ReasonObjectClosed:          {ReasonAdditionalPropertiesRestricted},
	ReasonSafeIntegerBoundAdded: {ReasonLowerBoundRaised, ReasonUpperBoundLowered},
}

// IsCalled reports whether a policy that names a code or a reason means this change.
func (c Change) IsCalled(name string) bool {
	reason := Reason(name)
	destructive, _ := HintNamed(DestructiveHint)
	switch {
	case name == string(c.Code), reason == c.Reason, slices.Contains(broaderReasons[c.Reason], reason):
		return true
	case reason == ReasonAnnotationChanged:
		return c.IsHintFlip()
	case reason == ReasonNowDestructive:
		// A tool that stops being read-only is destructive unless it says otherwise.
		return c.Reason == ReasonNoLongerReadOnly && destructive.In(c.Hints)
	}
	return false
}
