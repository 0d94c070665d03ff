package contain

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/passport/passport/internal/model/change"
)

// noteUndecided records that an evaluation met something that it cannot judge, and guessed. A
// caller learns of the guess by reading undecidedCount before and after.
func (s *solver) noteUndecided(reason change.Reason) {
	s.undecidedCount++
	s.undecidedReason = reason
}

// check says whether a value is a model of f: [Found] if it is, [None] if it is not, and
// [Unknown] if the evaluation had to guess.
func (s *solver) check(f *formula, value any) Answer {
	undecidedBefore := s.undecidedCount
	holds := s.evaluate(f, value)
	switch {
	case s.undecidedCount != undecidedBefore:
		return Unknown
	case holds:
		return Found
	default:
		return None
	}
}

// firstModel returns the first candidate that is a model of f. Its [None] speaks of the
// candidates alone.
func (s *solver) firstModel(f *formula, candidates ...any) (any, Answer) {
	answer := None
	for _, candidate := range candidates {
		answer = answer.or(s.check(f, candidate))
		if answer == Found {
			return candidate, Found
		}
	}
	return nil, answer
}

// evaluate reports whether f holds for a value. It takes an atom that it cannot judge as true, and
// calls [solver.noteUndecided].
func (s *solver) evaluate(f *formula, value any) bool {
	s.enter()
	defer s.leave()

	if f.typ != anyType && f.typ != typeOf(value) {
		return false
	}
	switch f.op {
	case opAnd:
		for _, conjunct := range f.args {
			if !s.evaluate(conjunct, value) {
				return false
			}
		}
		return true
	case opNot:
		return !s.evaluate(f.args[0], value)
	case opRef:
		return s.evaluateReference(f, value)
	case opEnum:
		return f.valueKeys[s.valueKey(value)]
	case opOpaque:
		s.noteUndecided(opaqueReason(f.text))
		return true
	case opType:
		return true
	}

	// What remains is an atom about the value's own type.
	switch value := value.(type) {
	case string:
		return s.evaluateString(f, value)
	case []any:
		return s.evaluateArray(f, value)
	case map[string]any:
		return s.evaluateObject(f, value)
	default:
		return evaluateNumber(f, s.rational(value.(json.Number)))
	}
}

// An evaluation is a reference with an object, which is known by its address. No object is changed once
// it has been evaluated.
type evaluation struct {
	reference *formula
	object    unsafe.Pointer
}

// evaluateReference remembers its answers for objects. A search checks each object again as part of
// every object around it, and many formulas lead to one reference.
func (s *solver) evaluateReference(f *formula, value any) bool {
	if _, isObject := value.(map[string]any); !isObject {
		return s.evaluate(s.referent(f), value)
	}
	key := evaluation{reference: f, object: reflect.ValueOf(value).UnsafePointer()}
	if holds, ok := s.evaluations[key]; ok {
		return holds
	}
	undecidedBefore := s.undecidedCount
	holds := s.evaluate(s.referent(f), value)
	if s.undecidedCount == undecidedBefore {
		s.evaluations[key] = holds
	}
	return holds
}

func evaluateNumber(atom *formula, number *big.Rat) bool {
	switch atom.op {
	case opMultipleOf:
		return isMultiple(number, atom.number)
	case opMinimum:
		return number.Cmp(atom.number) >= 0
	default: // opExclusiveMinimum
		return number.Cmp(atom.number) > 0
	}
}

func (s *solver) evaluateString(atom *formula, text string) bool {
	if atom.op == opMinSize {
		return len(text) >= atom.count && s.length(text) >= atom.count
	}
	s.spend(len(text) / 64)
	if atom.op == opPattern {
		return atom.pattern.MatchString(text)
	}
	return atom.format.Validate(text) == nil
}

// length counts the characters of a string. A filler is measured again for each object around it, and
// needs no counting.
func (s *solver) length(text string) int {
	if strings.HasPrefix(s.letters, text) {
		return len(text)
	}
	s.spend(len(text) / 64)
	return utf8.RuneCountInString(text)
}

func (s *solver) evaluateArray(atom *formula, items []any) bool {
	switch atom.op {
	case opMinSize:
		return len(items) >= atom.count
	case opItemAt:
		return atom.index < len(items) && s.evaluate(atom.args[0], items[atom.index])
	case opDuplicates:
		distinct := s.enum(items...).values
		return len(distinct) < len(items)
	default: // opContains
		missing := atom.count
		for i := atom.index; i < len(items) && missing > 0; i++ {
			if s.evaluate(atom.args[0], items[i]) {
				missing--
			}
		}
		return missing == 0
	}
}

func (s *solver) evaluateObject(atom *formula, members map[string]any) bool {
	switch atom.op {
	case opMinSize:
		return len(members) >= atom.count
	case opMember:
		value, present := members[atom.text]
		return present && s.evaluate(atom.args[0], value)
	default: // opSomeMember
		s.spend(len(members))
		for _, name := range sortedKeys(members) {
			if s.evaluate(atom.args[1], name) && s.evaluate(atom.args[0], members[name]) {
				return true
			}
		}
		return false
	}
}
