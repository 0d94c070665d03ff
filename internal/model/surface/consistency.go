package surface

// A Result is how a consistency check came out.
type Result string

// The results of a consistency check.
const (
	Match         Result = "match"
	Mismatch      Result = "mismatch"
	Indeterminate Result = "indeterminate"
	NotApplicable Result = "not_applicable"
)

// Consistency says whether the parts of a service agree with each other. It is derived from the
// parts, and adds no evidence of its own.
type Consistency struct {
	Checks        int       `json:"checks"`
	Matches       int       `json:"matches"`
	Mismatches    int       `json:"mismatches"`
	Indeterminate int       `json:"indeterminate"`
	NotApplicable int       `json:"notApplicable"`
	Findings      []Finding `json:"findings"`
}

// A Finding is the result of one check.
type Finding struct {
	Check string `json:"check"`
	Part  string `json:"part"`
	// About says what was checked, where one check applies to several things in the part.
	About  string `json:"about,omitempty"`
	Result Result `json:"result"`
	// Message is for people, and its wording may change.
	Message string `json:"message"`
}

// Key returns what two observations have in common for the same check, whatever its result.
func (f Finding) Key() string { return f.Check + "\x00" + f.Part + "\x00" + f.About }

// Decided reports whether the check came out one way or the other.
func (f Finding) Decided() bool { return f.Result == Match || f.Result == Mismatch }

// Tally counts findings by their results.
func Tally(findings []Finding) Consistency {
	counts := map[Result]int{}
	for _, finding := range findings {
		counts[finding.Result]++
	}
	return Consistency{
		Checks:        len(findings),
		Matches:       counts[Match],
		Mismatches:    counts[Mismatch],
		Indeterminate: counts[Indeterminate],
		NotApplicable: counts[NotApplicable],
		Findings:      findings,
	}
}
