package verify

// A Verdict sums up the checks.
type Verdict string

const (
	// Valid means that everything the passport claims was checked and holds. A
	// passport that claims no seal or no anchor can be valid.
	Valid Verdict = "valid"
	// Invalid means that a check failed.
	Invalid Verdict = "invalid"
	// Unknown means that nothing failed, but that the passport claims something
	// which the options gave no means to check.
	Unknown Verdict = "unknown"
)

// A Status is the outcome of one check.
type Status string

// A check that was not made, or made for only some receipts, is NotChecked.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotChecked Status = "not_checked"
)

// The names of the checks, in the order of [Result.Checks].
const (
	CheckFormat    = "format"    // the file is a passport
	CheckIssuer    = "issuer"    // every receipt names the expected issuer
	CheckSubject   = "subject"   // every receipt names the expected subject
	CheckSignature = "signature" // every receipt is as it was signed
	CheckKey       = "key"       // each key was entitled to sign what it signed
	CheckInclusion = "inclusion" // each receipt is in the log that the checkpoint signs
	CheckAnchor    = "anchor"    // an outside log has seen each receipt
	CheckDisplay   = "display"   // the rest of the file follows from the receipts
	CheckComplete  = "complete"  // the passport leaves out no receipt that its checkpoint requires
	// CheckWitnesses is listed only with [Options.WitnessPolicy].
	CheckWitnesses = "witnesses"
	// CheckExtensions is listed only if a receipt has optional additions, and is never passed.
	CheckExtensions = "extensions"
)

// A Check is one thing that was, or was not, established.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Detail is for people; its wording may change. It has no control characters.
	Detail string `json:"detail"`
}

// A Result is the outcome of verifying a passport.
type Result struct {
	Valid    bool     `json:"valid"` // whether Verdict is [Valid]
	Verdict  Verdict  `json:"verdict"`
	Checks   []Check  `json:"checks"`
	Warnings []string `json:"warnings"`
	// Claims is nil unless the passport is valid.
	Claims *Claims `json:"claims"`
}

// Check returns the check with this name, or the zero Check.
func (r *Result) Check(name string) Check {
	for _, check := range r.Checks {
		if check.Name == name {
			return check
		}
	}
	return Check{}
}

// result sums up the checks. Only a valid passport's claims reach the caller.
func (v *passportVerifier) result() *Result {
	result := &Result{Verdict: v.verdict(), Checks: v.checks()}
	if result.Verdict == Valid {
		result.Valid = true
		result.Warnings = v.warnings
		result.Claims = v.claims()
	}
	return result
}
