package contain

import (
	"math"
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// maxDepth bounds recursion, which a reference cycle would otherwise not end.
const maxDepth = 5000

type solver struct {
	steps, depth  int
	always, never *formula
	formulas      map[string]*formula
	projections   map[projection]*formula
	patterns      map[string]*pattern

	solved map[*formula]solution
	// refuted lists, in order, the formulas that were found to have no value.
	// Those after a goal that is still open may have assumed the same of it.
	refuted []*formula

	doubts int           // how often something that cannot be judged was met
	doubt  change.Reason // why, the last time
}

type projection struct {
	*formula
	onto kind
}

type solution struct {
	value   any
	answer  Answer
	assumed bool          // the goal was open, and something took it to have no value
	doubt   change.Reason // why the answer is unknown
}

func newSolver(steps int) *solver {
	s := &solver{
		steps: Budget, formulas: map[string]*formula{}, projections: map[projection]*formula{},
		patterns: map[string]*pattern{}, solved: map[*formula]solution{},
	}
	s.always = s.and()
	s.never, s.steps = s.not(s.always), steps
	return s
}

// overBudget unwinds a search. The solver is of no further use after it.
type overBudget struct{}

func (s *solver) spend(steps int) {
	if s.steps -= steps; s.steps < 0 {
		panic(overBudget{})
	}
}

func (s *solver) giveUp() { s.spend(s.steps + 1) }

// withinBudget is deferred by each entry point, and calls spent if the budget was.
func (s *solver) withinBudget(spent func()) {
	if r := recover(); r == (overBudget{}) {
		spent()
	} else if r != nil {
		panic(r)
	}
}

func (s *solver) descend() (ascend func()) {
	if s.spend(1); s.depth == maxDepth {
		s.giveUp()
	}
	s.depth++
	return func() { s.depth-- }
}

// either combines the answers of two alternatives, the first of which found nothing.
func either(first, second Answer) Answer {
	if second == None {
		return first
	}
	return second
}

// solve finds a value in f.
//
// If f comes up again for a part of that value, it is taken to have none. That
// loses nothing, since the smallest value in f has no part that is in f too, and
// it is what ends the search on recursive schemas.
func (s *solver) solve(f *formula) (value any, answer Answer) {
	defer s.descend()()
	if known, seen := s.solved[f]; seen {
		if s.solved[f] = (solution{known.value, known.answer, true, known.doubt}); known.answer == Unknown {
			s.doubt = known.doubt
		}
		return known.value, known.answer
	}
	start := len(s.refuted)
	s.solved[f], answer = solution{answer: None}, None
	for k := stringKind; k <= arrayKind && answer != Found; k++ {
		goal := s.project(f, k)
		v, a := (&search{solver: s, kind: k, goal: goal, known: map[*formula]bool{}}).assume(goal)
		value, answer = v, either(answer, a)
	}
	if answer == None {
		s.refuted = append(s.refuted, f)
	} else if s.solved[f].assumed {
		for _, g := range s.refuted[start:] {
			delete(s.solved, g)
		}
		s.refuted = s.refuted[:start]
	}
	s.solved[f] = solution{value: value, answer: answer, doubt: s.doubt}
	return value, answer
}

// project simplifies f for values of one kind.
func (s *solver) project(f *formula, k kind) (p *formula) {
	defer s.descend()()
	if p := s.projections[projection{f, k}]; p != nil {
		return p
	}
	switch p = f; {
	case f.kind != anyKind && f.kind != k:
		p = s.never
	case f.op == opKind:
		p = s.always
	case f.op == opRef:
		p = s.project(f.args[0], k)
	case f.op == opNot:
		p = s.not(s.project(f.args[0], k))
	case f.op == opEnum:
		p = s.enum(slices.DeleteFunc(slices.Clone(f.values), func(v any) bool { return kindOf(v) != k })...)
	case f.op == opAnd:
		args := make([]*formula, len(f.args))
		for i, arg := range f.args {
			args[i] = s.project(arg, k)
		}
		p = s.and(args...)
	}
	s.projections[projection{f, k}] = p
	return p
}

// A search looks for a value of one kind. It builds one from the plain facts
// alone, and splits only on an alternative that this value fails, so alternatives
// that have no bearing on the answer are never multiplied out.
type search struct {
	*solver
	kind  kind
	goal  *formula
	known map[*formula]bool
	trail []*formula // what is known, in order
}

func (s *search) assume(f *formula) (any, Answer) {
	defer s.descend()()
	defer func(start int) {
		for _, g := range s.trail[start:] {
			delete(s.known, g)
		}
		s.trail = s.trail[:start]
	}(len(s.trail))
	if !s.learn(f) {
		return nil, None
	}
	facts, choices, consistent := s.propagate()
	if !consistent {
		return nil, None
	}
	if i := slices.IndexFunc(facts, func(f *formula) bool { return f.op == opEnum }); i >= 0 {
		return s.firstThatFits(s.goal, facts[i].values...)
	}
	value, answer := s.theory(facts)
	if answer == None || answer == Found && s.fits(s.goal, value) == Found {
		return value, answer
	}

	var options []*formula
	for _, choice := range choices {
		met := answer == Found && slices.ContainsFunc(choice, func(option *formula) bool { return s.fits(option, value) == Found })
		if !met && (options == nil || len(choice) < len(options)) {
			options = choice
		}
	}
	if options == nil {
		return nil, Unknown
	}
	answer = None
	for _, option := range options {
		v, a := s.assume(option)
		if answer = either(answer, a); a == Found {
			return v, a
		}
	}
	return nil, answer
}

// learn adds a formula and its parts to what is known, unless that contradicts it.
func (s *search) learn(f *formula) bool {
	if s.spend(1); f == s.never || s.known[f.negation] {
		return false
	} else if s.known[f] {
		return true
	}
	s.known[f], s.trail = true, append(s.trail, f)
	var parts []*formula
	switch atom, positive := f.positive(); {
	case f.op == opAnd:
		parts = f.args
	case !positive && atom.op == opEnum && s.kind >= objectKind:
		for _, v := range atom.values {
			parts = append(parts, s.not(s.project(s.spelledOut(v), s.kind)))
		}
	}
	return !slices.ContainsFunc(parts, func(part *formula) bool { return !s.learn(part) })
}

// propagate takes each alternative that has only one option left. It returns the
// plain facts, and the options of the alternatives that are still open.
func (s *search) propagate() (facts []*formula, choices [][]*formula, consistent bool) {
	for i := 0; i < len(s.trail); i++ {
		s.spend(1)
		atom, positive := s.trail[i].positive()
		if atom.op != opAnd {
			facts = append(facts, s.trail[i])
			continue
		} else if positive {
			continue
		}
		s.spend(len(atom.args))
		var options []*formula
		for _, arg := range atom.args {
			if !s.known[arg] {
				options = append(options, s.not(arg))
			}
		}
		switch {
		case slices.ContainsFunc(options, func(option *formula) bool { return s.known[option] }):
		case len(options) > 1:
			choices = append(choices, options)
		case len(options) == 0 || !s.learn(options[0]):
			return nil, nil, false
		}
	}
	return facts, choices, true
}

// firstThatFits answers None only about the values given.
func (s *solver) firstThatFits(f *formula, values ...any) (any, Answer) {
	answer := None
	for _, v := range values {
		if answer = either(answer, s.fits(f, v)); answer == Found {
			return v, Found
		}
	}
	return nil, answer
}

// theory builds a value from facts. Its None is a proof, and its value a proposal.
func (s *search) theory(facts []*formula) (any, Answer) {
	switch s.kind {
	case stringKind:
		return s.solveString(facts)
	case numberKind:
		return s.solveNumber(facts)
	case objectKind:
		return s.solveObject(facts)
	case arrayKind:
		return s.solveArray(facts)
	case booleanKind:
		return s.firstThatFits(s.and(facts...), true, false)
	}
	return s.firstThatFits(s.and(facts...), nil)
}

// A span is the sizes that some facts allow.
type span struct{ least, most int }

func sizes(facts []*formula) span {
	allowed := span{0, math.MaxInt}
	for _, f := range facts {
		if atom, positive := f.positive(); atom.op == opSize && positive {
			allowed.least = max(allowed.least, atom.n)
		} else if atom.op == opSize {
			allowed.most = min(allowed.most, atom.n-1)
		}
	}
	return allowed
}
