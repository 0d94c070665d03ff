package contain

import "github.com/santhosh-tekuri/jsonschema/v6"

// Budget is the usual number of steps for one [Checker].
const Budget = 5_000_000

// maxDepth bounds recursion, which a cycle of references would otherwise not end.
const maxDepth = 5000

// Left returns how many steps remain.
func (c *Checker) Left() int {
	return max(c.solver.stepsLeft, 0)
}

// Refill sets how many steps remain, and reports whether it could. A checker that has spent its
// budget is of no further use, because it was stopped with its caches half written.
func (c *Checker) Refill(steps int) bool {
	if c.solver.stepsLeft < 0 {
		return false
	}
	c.solver.stepsLeft = steps
	return true
}

// budgetSpent is the value of the panic that ends a search. It is a panic and no error, because
// it must also unwind the validator, whose callbacks have no way to stop it.
type budgetSpent struct{}

// onBudgetSpent recovers from a [budgetSpent] panic, and then calls setResult. Every exported
// method that spends steps defers it.
func onBudgetSpent(setResult func()) {
	cause := recover()
	if cause == nil {
		return
	}
	if _, ok := cause.(budgetSpent); !ok {
		panic(cause)
	}
	setResult()
}

// spend takes steps from the budget, and ends the search if there were too few.
func (s *solver) spend(steps int) {
	s.stepsLeft -= steps
	if s.stepsLeft < 0 {
		panic(budgetSpent{})
	}
}

// giveUp spends the whole budget, and so ends the search.
func (s *solver) giveUp() {
	s.spend(s.stepsLeft + 1)
}

// enter charges for one level of recursion. The caller defers [solver.leave].
func (s *solver) enter() {
	s.spend(1)
	if s.depth == maxDepth {
		s.giveUp()
	}
	s.depth++
}

func (s *solver) leave() {
	s.depth--
}

// A validatorMeter is an extension that is added to every compiled schema. The validator can take
// exponential time, and through the meter it draws on the budget too.
type validatorMeter struct {
	solver *solver
}

// Validate charges for the validation of one value against one subschema. It refuses nothing.
func (m validatorMeter) Validate(_ *jsonschema.ValidatorContext, value any) {
	items, _ := value.([]any)
	members, _ := value.(map[string]any)
	m.solver.spend(5 + len(items) + len(members))
}
