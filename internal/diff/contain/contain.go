// Package contain decides whether one JSON Schema accepts every value that
// another does, and finds a value that shows it if not.
//
// Schemas become formulas of a small logic (formula.go), in which equal parts are
// one node, so that what did not change cancels without being understood. The
// solver (solve.go) then looks for a value that fits one schema and not the
// other. It splits by type and on alternatives, and hands each set of plain
// facts to the theory of that type, which builds a value or shows there is none.
//
// The two answers rest on different grounds. "There is no such value" is the
// solver's proof. "Here is one" is believed only once an independent validator
// has confirmed it. Anything else is unknown, with a reason.
package contain

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// Budget is how many steps one [Checker] may take. Steps are counted, not timed,
// so the same schemas give the same answer on any machine.
const Budget = 5_000_000

// An Answer says whether a value exists. The zero Answer is [Unknown].
type Answer int

// The answers.
const (
	Unknown Answer = iota
	None           // proven
	Found
)

// A Result is the outcome of a search.
type Result struct {
	Answer  Answer
	Example any           // if Found
	Reason  change.Reason // if Unknown
}

// A Checker compiles schemas and searches, all within one budget. It is not for
// concurrent use.
type Checker struct {
	// Dialect is that of a schema that names none, as a $schema URL. If it is
	// empty, that is 2020-12, or draft-07 for what is valid only as draft-07.
	Dialect string
	s       *solver
}

// NewChecker returns a checker that may take so many steps.
func NewChecker(steps int) *Checker { return &Checker{s: newSolver(steps)} }

// Left returns how many steps remain.
func (c *Checker) Left() int { return max(c.s.steps, 0) }

// Refill sets how many steps remain, and reports whether it could: a checker that
// has spent its budget is of no further use.
func (c *Checker) Refill(steps int) bool {
	if c.s.steps < 0 {
		return false
	}
	c.s.steps = steps
	return true
}

// Find looks for a value that all of accept accept and all of refuse refuse.
func (c *Checker) Find(accept, refuse []*Schema) (r Result) {
	defer c.s.withinBudget(func() { r = Result{Reason: change.ReasonSchemaAnalysisLimitReached} })
	all := slices.Concat(accept, refuse)
	if i := slices.IndexFunc(all, func(s *Schema) bool { return s.failure != "" }); i >= 0 {
		return Result{Reason: all[i].failure}
	}
	c.s.doubt = ""
	if listed, ok := accept[0].listed(); ok {
		return c.firstConfirmed(listed, accept, refuse)
	}
	var parts []*formula
	for i, s := range all {
		if parts = append(parts, s.formula); i >= len(accept) {
			parts[i] = c.s.not(s.formula)
		}
	}
	value, answer := c.s.solve(c.s.and(parts...))
	if answer == Found && c.firstConfirmed([]any{value}, accept, refuse).Answer == Found {
		return Result{Answer: Found, Example: value}
	}
	if slices.ContainsFunc(all, func(s *Schema) bool { return s.inexact }) {
		return Result{Reason: change.ReasonUnsupportedSchemaKeyword}
	}
	if answer == None {
		return Result{Answer: None}
	}
	return Result{Reason: cmp.Or(c.s.doubt, change.ReasonNoProofOrExample)}
}

// firstConfirmed asks the validator about each value. Its None is about those alone.
func (c *Checker) firstConfirmed(values []any, accept, refuse []*Schema) Result {
	r := Result{Answer: None}
	for _, v := range values {
		accepts := func(s *Schema) bool { return c.s.validate(s, v) }
		refuses := func(s *Schema) bool { return !accepts(s) }
		switch fits, sure := c.s.surely(func() bool { return !slices.ContainsFunc(accept, refuses) && !slices.ContainsFunc(refuse, accepts) }); {
		case !sure:
			r = Result{Reason: c.s.doubt}
		case fits:
			return Result{Answer: Found, Example: v}
		}
	}
	return r
}

// Counterexample looks for a value that sub accepts and super refuses, by the
// rules of their dialects alone.
//
// From 2019-09 on, "format" asserts nothing unless a validator chooses that it
// should, and many do. Where that choice decides, the answer is unknown. A schema
// that lists its values is taken at its word, since it means them to be accepted.
func (c *Checker) Counterexample(sub, super any) Result {
	if reflect.DeepEqual(sub, super) {
		return Result{Answer: None}
	}
	r := c.counterexample(sub, super)
	if c.Dialect == "" && (dependsOnDialect(sub) || dependsOnDialect(super)) {
		if older := (&Checker{draft7, c.s}).counterexample(sub, super); older.Answer != r.Answer {
			return Result{Reason: change.ReasonSchemaDialectUnstated}
		}
	}
	return r
}

func (c *Checker) counterexample(sub, super any) Result {
	one := func(s *Schema) []*Schema { return []*Schema{s} }
	a, b := c.Compile(sub), c.Compile(super)
	if !a.hasFormat && !b.hasFormat || a.assertsFormat && b.assertsFormat {
		return c.Find(one(a), one(b))
	}
	plainA, plainB := a, c.compile(super, false)
	if !a.assertsFormat {
		plainA = c.compile(sub, false)
	}
	if r := c.Find([]*Schema{plainA, a}, []*Schema{plainB, b}); r.Answer == Found {
		return r
	}
	r := c.Find(one(plainA), one(plainB))
	if _, listed := plainA.listed(); r.Answer == None && !listed && c.Find(one(a), one(b)).Answer != None {
		return Result{Reason: change.ReasonFormatMayBeAsserted}
	}
	return r
}
