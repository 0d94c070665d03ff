package compare

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// A Direction says whether a schema describes what a service accepts or what it returns.
type Direction string

// The directions.
const (
	Input  Direction = "input"  // The new schema must accept all that the old one does.
	Output Direction = "output" // The old schema must accept all that the new one does.
)

// A SchemaAnswer is the result of comparing two bare schemas.
type SchemaAnswer struct {
	// Compatible is nil if there is neither a proof nor an example. Reason then says why.
	Compatible  *bool           `json:"compatible"`
	Example     json.RawMessage `json:"example,omitzero"`
	Reason      change.Reason   `json:"reasonCode,omitempty"`
	RuleVersion string          `json:"ruleVersion"`
}

// BareSchemas compares two parsed schemas by pure containment. The dialect is a value of
// [contain.Dialects] for a schema that names none, or "".
func BareSchemas(old, current any, direction Direction, dialect string) *SchemaAnswer {
	checker := contain.NewChecker(contain.Budget)
	checker.Dialect = dialect
	var result contain.Result
	if direction == Output {
		result = checker.Counterexample(current, old)
	} else {
		result = checker.Counterexample(old, current)
	}

	answer := &SchemaAnswer{RuleVersion: RuleVersion}
	switch result.Answer {
	case contain.None:
		answer.Compatible = new(true)
	case contain.Found:
		answer.Compatible = new(false)
		answer.Example = canon.Encode(result.Example)
	default:
		answer.Reason = result.Reason
	}
	return answer
}

// Err returns nil only if the schemas are proven to be compatible.
func (a *SchemaAnswer) Err() error {
	switch {
	case a.Compatible == nil:
		return problem.Unknownf("there is neither a proof nor an example")
	case !*a.Compatible:
		return problem.Invalidf("the change is breaking")
	}
	return nil
}
