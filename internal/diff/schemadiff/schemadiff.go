// Package schemadiff says what a change to a JSON Schema means for those who relied on the old one.
//
// Package [contain] decides whether anything breaks. This package finds the edits that are to
// blame, and names them. It works in four steps:
//
//  1. It lists the edits, which are the places in which the two schemas differ (edit.go).
//  2. It reports the edits of annotations, which no validator sees but a model reads
//     (annotation.go).
//  3. It asks whether the other edits break anything, first all together and then one by one
//     (blame.go).
//  4. It gives each of those edits a reason, by its keyword (reason.go).
//
// For an input, a break is a value that the old schema accepts and the new one refuses. For an
// output it is the reverse: a value that may now be returned, and that old callers would refuse.
package schemadiff

import (
	"reflect"
	"slices"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

const (
	// sharedBudget is the steps that all the schemas of one comparison share, so that a few bad
	// schemas cannot take up unbounded time.
	sharedBudget = 4 * contain.Budget
	// minimumBudget is what each schema still gets once the shared budget is spent, so that a few
	// bad schemas cannot keep the rest from being judged.
	minimumBudget = 50_000
)

// A Judge compares the schemas of one comparison. Its zero value is ready to use.
type Judge struct {
	// Strict judges by pure containment. Otherwise callers and servers are taken not to send a
	// property before their own side declares it.
	Strict bool

	stepsSpent int
	// previous is the last pair that needed a checker. One schema is often both a request and
	// its response, and compiling it is most of the work.
	previous *schemaPair
}

// A schemaPair is the state of comparing one schema with its successor.
type schemaPair struct {
	old, current any
	direction    change.Direction
	strict       bool

	edits   []edit
	changes []change.Change // the result so far

	checker *contain.Checker

	// These are nil until they are first needed.
	compiledOld, compiledCurrent *contain.Schema
	added                        *addedContent
	delegatingSchemas            map[string]bool // see isDelegated
}

// Inputs returns the changes to a schema of what callers send. The changes lack a code and an
// entity, and their paths are within the schema.
func (j *Judge) Inputs(old, current any) []change.Change {
	return j.compare(old, current, change.Input)
}

// Outputs is like [Judge.Inputs], for a schema of what callers receive.
func (j *Judge) Outputs(old, current any) []change.Change {
	return j.compare(old, current, change.Output)
}

func (j *Judge) compare(old, current any, direction change.Direction) []change.Change {
	p := &schemaPair{
		old:       old,
		current:   current,
		direction: direction,
		strict:    j.Strict,
		edits:     findEdits(old, current),
	}
	constraintEdits := p.reportAnnotations()

	// Another dialect can give the same keywords another meaning.
	dialectChanged := slices.ContainsFunc(p.edits, func(e edit) bool { return e.keyword == "$schema" })
	if len(constraintEdits) == 0 && !dialectChanged {
		return p.changes
	}

	budget := min(sharedBudget-j.stepsSpent, contain.Budget)
	budget = max(budget, minimumBudget)
	j.assignChecker(p, budget)
	p.reportConstraints(constraintEdits)
	j.stepsSpent += budget - p.checker.Left()
	return p.changes
}

// assignChecker gives a pair a checker with some budget. If the previous pair had the same two
// schemas, it takes over that pair's checker and compiled schemas.
func (j *Judge) assignChecker(p *schemaPair, budget int) {
	previous := j.previous
	j.previous = p

	sameSchemas := previous != nil &&
		reflect.DeepEqual(previous.old, p.old) &&
		reflect.DeepEqual(previous.current, p.current)
	if sameSchemas && previous.checker.Refill(budget) {
		p.checker = previous.checker
		p.compiledOld = previous.compiledOld
		p.compiledCurrent = previous.compiledCurrent
		return
	}
	p.checker = contain.NewChecker(budget)
}

// report records an edit as a change. The result is valid until the next report.
func (p *schemaPair) report(e edit, class change.Class, reason change.Reason, message string) *change.Change {
	c := change.Change{Class: class, Reason: reason, Message: message}
	c.At(e.newPath...).Show(e.before, e.after)
	p.changes = append(p.changes, c)
	return &p.changes[len(p.changes)-1]
}
