package contain

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// An Answer says whether a value exists.
type Answer int

// The answers.
const (
	Unknown Answer = iota // there is neither a proof nor an example
	None                  // it is proven that there is no such value
	Found                 // there is such a value
)

// or combines the answers for two alternatives, of which the first was not [Found]. The result
// is [None] only if both alternatives were refuted.
func (first Answer) or(second Answer) Answer {
	if second == None {
		return first
	}
	return second
}

// A Result is the outcome of a search.
type Result struct {
	Answer  Answer
	Example any           // set if the answer is Found
	Reason  change.Reason // set if the answer is Unknown
}

func unknown(reason change.Reason) Result {
	return Result{Answer: Unknown, Reason: reason}
}

// A Checker compiles schemas and searches for values, all within one budget. It is not safe for
// concurrent use.
type Checker struct {
	// Dialect is the $schema URL to assume for a schema that names none. If it is empty, such a
	// schema is read as 2020-12, or as draft-07 if it is valid only in that dialect.
	Dialect string

	solver *solver
}

// NewChecker returns a checker with a budget of so many steps.
func NewChecker(steps int) *Checker {
	return &Checker{solver: newSolver(steps)}
}

// Find looks for a value that every schema in accept accepts and every schema in refuse refuses.
// There must be at least one schema in accept.
func (c *Checker) Find(accept, refuse []*Schema) (result Result) {
	defer onBudgetSpent(func() { result = unknown(change.ReasonSchemaAnalysisLimitReached) })
	s := c.solver

	all := slices.Concat(accept, refuse)
	for _, schema := range all {
		if schema.failure != "" {
			return unknown(schema.failure)
		}
	}
	s.undecidedReason = ""

	// If the first schema lists its values, the validator can simply try each.
	if values, ok := enumeratedValues(accept[0].validator); ok {
		return c.firstConfirmed(values, accept, refuse)
	}

	var conjuncts []*formula
	for _, schema := range accept {
		conjuncts = append(conjuncts, schema.formula)
	}
	for _, schema := range refuse {
		conjuncts = append(conjuncts, s.not(schema.formula))
	}
	model, answer := s.solve(s.and(conjuncts...))

	if answer == Found {
		confirmed := c.firstConfirmed([]any{model}, accept, refuse)
		if confirmed.Answer == Found {
			return confirmed
		}
	}
	if slices.ContainsFunc(all, func(schema *Schema) bool { return schema.inexact }) {
		return unknown(change.ReasonUnsupportedSchemaKeyword)
	}
	if answer == None {
		return Result{Answer: None}
	}
	return unknown(cmp.Or(s.undecidedReason, change.ReasonNoProofOrExample))
}

// Propose looks for a value that a schema accepts. Unlike [Checker.Find], it does not have the validator
// confirm the value, so the caller must do that before it relies on one.
func (c *Checker) Propose(schema *Schema) (result Result) {
	defer onBudgetSpent(func() { result = unknown(change.ReasonSchemaAnalysisLimitReached) })
	if schema.failure != "" || schema.inexact {
		return unknown(cmp.Or(schema.failure, change.ReasonUnsupportedSchemaKeyword))
	}
	s := c.solver
	s.undecidedReason = ""
	model, answer := s.solve(schema.formula)
	if answer == Unknown {
		return unknown(cmp.Or(s.undecidedReason, change.ReasonNoProofOrExample))
	}
	return Result{Answer: answer, Example: model}
}

// Confirms reports whether the validator confirms a value as an answer to [Checker.Find].
func (c *Checker) Confirms(value any, accept, refuse []*Schema) (confirmed bool) {
	defer onBudgetSpent(func() { confirmed = false })
	if slices.ContainsFunc(slices.Concat(accept, refuse), func(schema *Schema) bool { return schema.failure != "" }) {
		return false
	}
	return c.firstConfirmed([]any{value}, accept, refuse).Answer == Found
}

// firstConfirmed returns the first of some values that the validator confirms as an answer to
// [Checker.Find]. Its [None] speaks of those values alone.
func (c *Checker) firstConfirmed(values []any, accept, refuse []*Schema) Result {
	s := c.solver
	result := Result{Answer: None}
	for _, value := range values {
		undecidedBefore := s.undecidedCount
		confirmed := separates(value, accept, refuse)
		if s.undecidedCount != undecidedBefore {
			result = unknown(s.undecidedReason)
			continue
		}
		if confirmed {
			return Result{Answer: Found, Example: value}
		}
	}
	return result
}

// separates reports whether every schema in accept accepts a value, and none in refuse does.
func separates(value any, accept, refuse []*Schema) bool {
	for _, schema := range accept {
		if schema.validator.Validate(value) != nil {
			return false
		}
	}
	for _, schema := range refuse {
		if schema.validator.Validate(value) == nil {
			return false
		}
	}
	return true
}

// Counterexample looks for a value that sub accepts and super refuses, by the rules of their
// dialects alone. Both are values from canon.Decode.
//
// From 2019-09 on, "format" asserts nothing unless a validator chooses that it should, and many
// validators do. Where that choice decides, the answer is unknown. A schema that lists its values
// is taken at its word, since its author means them to be accepted.
func (c *Checker) Counterexample(sub, super any) Result {
	if reflect.DeepEqual(sub, super) {
		return Result{Answer: None}
	}
	result := c.counterexampleInDialect(sub, super)

	if c.Dialect == "" && (dependsOnDialect(sub) || dependsOnDialect(super)) {
		asDraft7 := &Checker{Dialect: draft7, solver: c.solver}
		if asDraft7.counterexampleInDialect(sub, super).Answer != result.Answer {
			return unknown(change.ReasonSchemaDialectUnstated)
		}
	}
	return result
}

// counterexampleInDialect is [Checker.Counterexample] for one reading of the dialect.
func (c *Checker) counterexampleInDialect(subDoc, superDoc any) Result {
	sub := c.compile(subDoc, assertFormats)
	super := c.compile(superDoc, assertFormats)
	noFormats := !sub.hasFormat && !super.hasFormat
	bothAssert := sub.dialectAssertsFormat && super.dialectAssertsFormat
	if noFormats || bothAssert {
		return c.findDifference(sub, super)
	}

	// The lax schemas are what a validator sees that asserts no format unless it must.
	laxSuper := c.compile(superDoc, ignoreFormats)
	laxSub := sub
	if !sub.dialectAssertsFormat {
		laxSub = c.compile(subDoc, ignoreFormats)
	}

	// The best counterexample is one under either choice.
	result := c.Find([]*Schema{laxSub, sub}, []*Schema{laxSuper, super})
	if result.Answer == Found {
		return result
	}

	result = c.findDifference(laxSub, laxSuper)
	_, listsValues := enumeratedValues(laxSub.validator)
	if result.Answer != None || listsValues {
		return result
	}

	// A proof must also hold for a validator that asserts formats.
	if c.findDifference(sub, super).Answer != None {
		return unknown(change.ReasonFormatMayBeAsserted)
	}
	return result
}

// findDifference looks for a value that sub accepts and super refuses.
func (c *Checker) findDifference(sub, super *Schema) Result {
	return c.Find([]*Schema{sub}, []*Schema{super})
}
