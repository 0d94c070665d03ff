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

// Consistency says whether the parts of a service agree with each other. All of it
// is derived from them.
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
	Check   string `json:"check"`
	Part    string `json:"part"`
	About   string `json:"about,omitempty"` // which of several in that part
	Result  Result `json:"result"`
	Message string `json:"message"` // for people; its wording may change
}

// Key is the same for the same check in two observations.
func (f Finding) Key() string { return f.Check + "\x00" + f.Part + "\x00" + f.About }

// Decided reports whether the check came out one way or the other.
func (f Finding) Decided() bool { return f.Result == Match || f.Result == Mismatch }

// Tally counts findings.
func Tally(findings []Finding) Consistency {
	n := map[Result]int{}
	for _, f := range findings {
		n[f.Result]++
	}
	return Consistency{len(findings), n[Match], n[Mismatch], n[Indeterminate], n[NotApplicable], findings}
}
