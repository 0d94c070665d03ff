package contain

import (
	"math"
	"slices"
)

// A dpll is a backtracking search for a model of one JSON type, in the manner of DPLL(T).
//
// It works on the formula as it is, with no conversion to conjunctive normal form. Asserting a
// conjunction asserts each conjunct. A negated conjunction is a clause, of which some disjunct
// must hold. Anything else is a literal, and is left to the theory of the type.
//
// Decisions are guided by a model. The theory proposes a value from the literals alone, and the
// search branches only on a clause that this value fails. Clauses that have no bearing on the
// answer are therefore never multiplied out.
type dpll struct {
	*solver
	typ  jsonType
	goal *formula

	// trail has the formulas that are taken to hold, in order, and asserted has the same as a set.
	trail    []*formula
	asserted map[*formula]bool
}

// A clause is a disjunction. Its disjuncts may be any formulas.
type clause []*formula

// decide asserts a formula, and looks for a model of the goal under all that is then asserted. It
// leaves the trail as it found it.
func (d *dpll) decide(decision *formula) (any, Answer) {
	d.enter()
	defer d.leave()
	defer d.backtrack(len(d.trail))

	if !d.assert(decision) {
		return nil, None
	}
	literals, clauses, consistent := d.propagate()
	if !consistent {
		return nil, None
	}

	// An enum leaves only so many candidates, and each can be tried against the whole goal.
	for _, literal := range literals {
		if literal.op == opEnum {
			return d.firstModel(d.goal, literal.values...)
		}
	}

	proposal, answer := d.solveTheory(literals)
	if answer == None {
		return nil, None
	}
	if answer == Found && d.check(d.goal, proposal) == Found {
		return proposal, Found
	}

	// Branch on the shortest clause that the proposal fails, or the shortest of all if the theory
	// had no proposal.
	var shortest clause
	for _, c := range clauses {
		if answer == Found && d.satisfiesClause(proposal, c) {
			continue
		}
		if shortest == nil || len(c) < len(shortest) {
			shortest = c
		}
	}
	if shortest == nil {
		return nil, Unknown
	}
	return d.branch(shortest)
}

// branch decides each disjunct of a clause in turn, until one leads to a model.
func (d *dpll) branch(c clause) (any, Answer) {
	answer := None
	for _, disjunct := range c {
		model, branchAnswer := d.decide(disjunct)
		if branchAnswer == Found {
			return model, Found
		}
		answer = answer.or(branchAnswer)
	}
	return nil, answer
}

func (d *dpll) satisfiesClause(value any, c clause) bool {
	for _, disjunct := range c {
		if d.check(disjunct, value) == Found {
			return true
		}
	}
	return false
}

// backtrack cuts the trail back to an earlier length.
func (d *dpll) backtrack(length int) {
	for _, f := range d.trail[length:] {
		delete(d.asserted, f)
	}
	d.trail = d.trail[:length]
}

// assert puts a formula on the trail, with all that it plainly implies. It reports false on a
// conflict with what is there.
func (d *dpll) assert(f *formula) bool {
	d.spend(1)
	if f == d.never || d.asserted[f.negation] {
		return false
	}
	if d.asserted[f] {
		return true
	}
	d.asserted[f] = true
	d.trail = append(d.trail, f)

	for _, consequence := range d.consequences(f) {
		if !d.assert(consequence) {
			return false
		}
	}
	return true
}

// consequences returns the formulas that must be asserted along with f.
func (d *dpll) consequences(f *formula) []*formula {
	if f.op == opAnd {
		return f.args
	}
	atom, positive := f.split()
	isContainer := d.typ == objectType || d.typ == arrayType
	if positive || atom.op != opEnum || !isContainer {
		return nil
	}

	// An object or array that is outside an enum differs from each of its values in some part.
	var differences []*formula
	for _, value := range atom.values {
		equal := d.project(d.equalsByParts(value), d.typ)
		differences = append(differences, d.not(equal))
	}
	return differences
}

// propagate is unit propagation, in one pass over the trail: where a clause has one disjunct left,
// it asserts that disjunct. It returns the literals, and what is left of the clauses that are
// still open. It reports false on a conflict.
func (d *dpll) propagate() (literals []*formula, open []clause, consistent bool) {
	// The trail grows during the loop.
	for i := 0; i < len(d.trail); i++ {
		d.spend(1)
		inner, positive := d.trail[i].split()
		if inner.op != opAnd {
			literals = append(literals, d.trail[i])
			continue
		}
		if positive {
			continue // Its conjuncts are on the trail themselves.
		}

		remaining := d.remainingDisjuncts(inner)
		satisfied := slices.ContainsFunc(remaining, func(f *formula) bool { return d.asserted[f] })
		switch {
		case satisfied:
			continue
		case len(remaining) == 0:
			return nil, nil, false
		case len(remaining) == 1:
			if !d.assert(remaining[0]) {
				return nil, nil, false
			}
		default:
			open = append(open, remaining)
		}
	}
	return literals, open, true
}

// remainingDisjuncts returns the clause that negates a conjunction, without the disjuncts that
// the trail rules out.
func (d *dpll) remainingDisjuncts(conjunction *formula) clause {
	d.spend(len(conjunction.args))
	var remaining clause
	for _, conjunct := range conjunction.args {
		if !d.asserted[conjunct] {
			remaining = append(remaining, d.not(conjunct))
		}
	}
	return remaining
}

// solveTheory hands some literals to the theory of the search's type. A theory's [None] is a
// proof. Its value is only a proposal, which the caller must check.
func (d *dpll) solveTheory(literals []*formula) (any, Answer) {
	switch d.typ {
	case stringType:
		return d.solveString(literals)
	case numberType:
		return d.solveNumber(literals)
	case objectType:
		return d.solveObject(literals)
	case arrayType:
		return d.solveArray(literals)
	case booleanType:
		return d.firstModel(d.and(literals...), true, false)
	default: // nullType
		return d.firstModel(d.and(literals...), nil)
	}
}

// A sizeRange is an inclusive range of numbers of characters, items or members.
type sizeRange struct {
	min, max int
}

func (r sizeRange) isEmpty() bool {
	return r.min > r.max
}

// allowedSizes returns the sizes that some literals allow.
func allowedSizes(literals []*formula) sizeRange {
	allowed := sizeRange{min: 0, max: math.MaxInt}
	for _, literal := range literals {
		atom, positive := literal.split()
		if atom.op != opMinSize {
			continue
		}
		if positive {
			allowed.min = max(allowed.min, atom.count)
		} else {
			allowed.max = min(allowed.max, atom.count-1)
		}
	}
	return allowed
}
