package contain

import (
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// A solver owns the formulas of one [Checker], what is known of them, and the budget.
type solver struct {
	stepsLeft int
	depth     int

	// always and never are the formulas true and false.
	always, never *formula

	formulas    map[string]*formula // see intern
	patterns    map[string]*pattern // by their source
	links       map[*Link]*linkState
	projections map[projectionKey]*formula
	evaluations map[evaluation]bool
	solutions   map[*formula]solution

	// refuted lists the formulas that were found to have no model, in the order of that finding.
	// See solve for why a refutation may have to be taken back.
	refuted []*formula

	letters string // see filler

	// undecidedCount is how often an evaluation met something that it cannot judge, and
	// undecidedReason says what that was the last time.
	undecidedCount  int
	undecidedReason change.Reason
}

type projectionKey struct {
	formula *formula
	onto    jsonType
}

// A solution is the remembered outcome of solving a formula.
type solution struct {
	model  any
	answer Answer
	reason change.Reason // why the answer is unknown
	// consulted means that the entry was read. While the formula is still being solved, that
	// means that some inner search assumed it to have no model.
	consulted bool
}

func newSolver(steps int) *solver {
	s := &solver{
		stepsLeft:   Budget, // The two constants are not charged to the caller.
		formulas:    map[string]*formula{},
		patterns:    map[string]*pattern{},
		links:       map[*Link]*linkState{},
		projections: map[projectionKey]*formula{},
		evaluations: map[evaluation]bool{},
		solutions:   map[*formula]solution{},
	}
	s.always = s.and()
	s.never = s.not(s.always)
	s.stepsLeft = steps
	return s
}

// solve looks for a model of f, one type after another, and remembers the outcome.
//
// With a recursive schema, f can come up again for an item or a member of the value being built.
// There it is assumed to have no model, which ends the recursion. The assumption loses nothing: if
// f has a model, it has a smallest one, and no part of that one is a model of f too.
//
// Other formulas may be refuted under that assumption. If f is not refuted in the end, they may
// have models after all, so their refutations are forgotten.
func (s *solver) solve(f *formula) (any, Answer) {
	s.enter()
	defer s.leave()

	if known, ok := s.solutions[f]; ok {
		known.consulted = true
		s.solutions[f] = known
		if known.answer == Unknown {
			s.undecidedReason = known.reason
		}
		return known.model, known.answer
	}

	refutedBefore := len(s.refuted)
	s.solutions[f] = solution{answer: None}
	model, answer := s.solveByType(f)

	if answer == None {
		s.refuted = append(s.refuted, f)
	} else if s.solutions[f].consulted {
		for _, doubtful := range s.refuted[refutedBefore:] {
			delete(s.solutions, doubtful)
		}
		s.refuted = s.refuted[:refutedBefore]
	}
	s.solutions[f] = solution{model: model, answer: answer, reason: s.undecidedReason}
	return model, answer
}

// solveByType runs one search for each JSON type, until one finds a model.
func (s *solver) solveByType(f *formula) (any, Answer) {
	answer := None
	for typ := stringType; typ <= arrayType; typ++ {
		goal := s.project(f, typ)
		search := &dpll{solver: s, typ: typ, goal: goal, asserted: map[*formula]bool{}}
		model, typeAnswer := search.decide(goal)
		if typeAnswer == Found {
			return model, Found
		}
		answer = answer.or(typeAnswer)
	}
	return nil, answer
}

// project simplifies f for values of one type. The result has no reference and no atom about
// another type, except within the formulas of items and members.
func (s *solver) project(f *formula, typ jsonType) *formula {
	s.enter()
	defer s.leave()

	key := projectionKey{formula: f, onto: typ}
	if known, ok := s.projections[key]; ok {
		return known
	}

	projected := f
	switch {
	case f.typ != anyType && f.typ != typ:
		projected = s.never
	case f.op == opType:
		projected = s.always
	case f.op == opRef:
		projected = s.project(s.referent(f), typ)
	case f.op == opNot:
		projected = s.not(s.project(f.args[0], typ))
	case f.op == opEnum:
		ofOtherType := func(value any) bool { return typeOf(value) != typ }
		projected = s.enum(slices.DeleteFunc(slices.Clone(f.values), ofOtherType)...)
	case f.op == opAnd:
		conjuncts := make([]*formula, len(f.args))
		for i, conjunct := range f.args {
			conjuncts[i] = s.project(conjunct, typ)
		}
		projected = s.and(conjuncts...)
	}
	s.projections[key] = projected
	return projected
}
