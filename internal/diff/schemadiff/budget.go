package schemadiff

import (
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

const (
	// maxWork bounds the values that one [Comparison] looks at. A vertex counts as workPerVertex of
	// them, for the memory that it holds.
	maxWork       = 200_000_000
	workPerVertex = 500

	// maxSteps bounds the steps of all the searches of one [Judge].
	maxSteps = 40 * contain.Budget
	// Once maxExhausted searches have spent their whole budget, each further one gets smallBudget. A
	// few bad schemas then cannot keep the rest from being judged.
	maxExhausted = 4
	smallBudget  = 100_000
)

// A budget is what the searches of one judge have used.
type budget struct {
	steps     int
	exhausted int
}

// IsOverBudget reports whether the comparison has looked at as many values as it may.
func (c *Comparison) IsOverBudget() bool {
	return c.work > maxWork
}

// ask runs one search. Searches share a checker, and so what it has compiled and proven, until one of
// them spends its budget.
func (c *Comparison) ask(search func(*contain.Checker) contain.Result) contain.Result {
	if c.budget.steps > maxSteps || c.IsOverBudget() {
		return contain.Result{Answer: contain.Unknown, Reason: change.ReasonSchemaAnalysisLimitReached}
	}
	steps := contain.Budget
	if c.budget.exhausted >= maxExhausted {
		steps = smallBudget
	}
	if c.checker == nil || !c.checker.Refill(steps) {
		c.checker = contain.NewChecker(steps)
	}

	result := search(c.checker)
	c.budget.steps += steps - c.checker.Left()
	if c.checker.Left() == 0 {
		c.budget.exhausted++
	}
	return result
}

// find looks for a value that a schema accepts. The value is yet to be confirmed.
func (c *Comparison) find(schema any) contain.Result {
	return c.ask(func(checker *contain.Checker) contain.Result {
		return checker.Propose(checker.Compile(schema))
	})
}

// Charge counts work that the caller has done for the comparison.
func (c *Comparison) Charge(work int) {
	c.work += work
}
