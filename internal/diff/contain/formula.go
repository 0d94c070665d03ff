package contain

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// An operator says what a formula asserts. The comment on each names the fields that it uses.
type operator uint8

// The first three operators are connectives.
const (
	opAnd operator = iota // all of args hold; with no args, it is true
	opNot                 // args[0] does not hold
	opRef                 // args[0] or link holds; it may contain this formula, as a recursive schema does

	// The rest are atoms. Each asserts that something is there, so every upper bound and every
	// "for all" is the negation of an atom.

	opOpaque // something that cannot be judged; text is the name of its mask
	opEnum   // the value is one of values
	opType   // the value is of the formula's type

	opMinimum          // a number >= number
	opExclusiveMinimum // a number > number
	opMultipleOf       // a multiple of number

	opMinSize // a string, array or object with at least count characters, items or members

	opPattern // a string that matches pattern
	opFormat  // a string that has format

	opItemAt     // an array whose item at index satisfies args[0]
	opContains   // an array with at least count items, at index or later, that satisfy args[0]
	opDuplicates // an array with two equal items

	opMember     // an object whose member called text satisfies args[0]
	opSomeMember // an object with a member that satisfies args[0], and whose name satisfies args[1]
)

// A formula is a set of JSON values. Formulas are made only by [solver.intern], so two that are
// written alike are the same pointer.
type formula struct {
	// These fields identify the formula.
	op    operator
	typ   jsonType // unless this is anyType, the formula is false for values of any other type
	args  []*formula
	count int
	index int
	text  string

	// These fields are what text stands for, in the atoms that have them.
	number    *big.Rat
	values    []any
	valueKeys map[string]bool
	pattern   *pattern
	format    *jsonschema.Format
	link      *linkState

	id       int      // how many formulas were made before this one
	negation *formula // nil until it is first needed
}

// split returns a formula without its outer negation, and whether it had none.
func (f *formula) split() (inner *formula, positive bool) {
	if f.op == opNot {
		return f.args[0], false
	}
	return f, true
}

// intern returns the one formula that is written as f is.
func (s *solver) intern(f formula) *formula {
	s.spend(2 + len(f.args) + len(f.text)/64)

	key := []byte{byte(f.op), byte(f.typ)}
	key = appendKeyNumber(key, f.count)
	key = appendKeyNumber(key, f.index)
	for _, arg := range f.args {
		key = appendKeyNumber(key, arg.id)
	}
	key = append(key, ' ')
	key = append(key, f.text...)

	if existing, ok := s.formulas[string(key)]; ok {
		return existing
	}
	f.id = len(s.formulas)
	s.formulas[string(key)] = &f
	return &f
}

func appendKeyNumber(key []byte, n int) []byte {
	key = strconv.AppendInt(key, int64(n), 36)
	return append(key, ',')
}

// newRef returns a reference that equals no other formula. The caller sets its args once it has
// made the formula that the reference stands for.
func (s *solver) newRef() *formula {
	return s.intern(formula{op: opRef, text: strconv.Itoa(len(s.formulas))})
}

// not returns the negation of f. The negation of that is f again.
func (s *solver) not(f *formula) *formula {
	if f.negation == nil {
		f.negation = s.intern(formula{op: opNot, args: []*formula{f}})
		f.negation.negation = f
	}
	return f.negation
}

// and returns a conjunction in a normal form: flat, sorted and with no conjunct twice. It is
// false at once if it holds both a formula and its negation.
func (s *solver) and(conjuncts ...*formula) *formula {
	var args []*formula
	for _, f := range conjuncts {
		if f.op == opAnd {
			args = append(args, f.args...)
		} else {
			args = append(args, f)
		}
	}
	slices.SortFunc(args, compareIDs)
	args = slices.Compact(args)

	for _, f := range args {
		if f == s.never {
			return s.never
		}
		if f.op != opNot {
			continue
		}
		if _, contradicted := slices.BinarySearchFunc(args, f.negation, compareIDs); contradicted {
			return s.never
		}
	}
	if len(args) == 1 {
		return args[0]
	}
	return s.intern(formula{op: opAnd, args: args})
}

func compareIDs(a, b *formula) int {
	return a.id - b.id
}

// or returns a disjunction, which by De Morgan's law is a negated conjunction.
func (s *solver) or(disjuncts ...*formula) *formula {
	negated := make([]*formula, len(disjuncts))
	for i, f := range disjuncts {
		negated[i] = s.not(f)
	}
	return s.not(s.and(negated...))
}

func (s *solver) implies(condition, consequence *formula) *formula {
	return s.not(s.and(condition, s.not(consequence)))
}

func (s *solver) ifElse(condition, then, otherwise *formula) *formula {
	if then == otherwise {
		return then
	}
	return s.and(s.implies(condition, then), s.or(condition, otherwise))
}

// atLeastTwo holds if two or more of some formulas do: two in one half of the list, or one in
// each half. Naming every pair would make a formula of quadratic size.
func (s *solver) atLeastTwo(formulas []*formula) *formula {
	if len(formulas) < 2 {
		return s.never
	}
	left := formulas[:len(formulas)/2]
	right := formulas[len(formulas)/2:]
	twoOnLeft := s.atLeastTwo(left)
	twoOnRight := s.atLeastTwo(right)
	oneOnEach := s.and(s.or(left...), s.or(right...))
	return s.or(twoOnLeft, twoOnRight, oneOnEach)
}
