package contain

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/passport/passport/internal/base/canon"
)

// A kind is a JSON type. They are in the order in which examples are sought.
type kind uint8

const (
	anyKind kind = iota
	stringKind
	numberKind
	booleanKind
	nullKind
	objectKind
	arrayKind
)

func kindOf(v any) kind {
	switch v.(type) {
	case string:
		return stringKind
	case json.Number:
		return numberKind
	case bool:
		return booleanKind
	case map[string]any:
		return objectKind
	case []any:
		return arrayKind
	}
	return nullKind
}

type op uint8

// A formula that has a kind is false for values of any other. Every upper bound
// and every "for all" is the negation of one of these.
const (
	opAnd        op = iota // of no arguments, it is true
	opNot                  //
	opRef                  // stands for args[0], which may contain it
	opUnknown              // something that cannot be judged; text says why
	opEnum                 // one of values
	opKind                 // any value of the kind
	opAtLeast              // a number >= num
	opAbove                // a number > num
	opMultiple             // of num
	opSize                 // at least n characters, items or members
	opPattern              //
	opFormat               //
	opAt                   // an item at index n that fits args[0]
	opCount                // at least n items, at index from or later, that fit args[0]
	opDuplicates           // two equal items
	opHas                  // a member called text that fits args[0]
	opSome                 // a member that fits args[0], whose name fits args[1]
)

// A formula is a set of JSON values. Equal formulas are the same pointer.
type formula struct {
	op      op
	kind    kind
	args    []*formula
	n, from int
	text    string
	num     *big.Rat
	values  []any
	keys    map[string]bool // of values
	pattern *pattern
	format  *jsonschema.Format

	id       int
	negation *formula
}

// positive returns a formula without its negation, and whether it had none.
func (f *formula) positive() (*formula, bool) {
	if f.op == opNot {
		return f.args[0], false
	}
	return f, true
}

func (s *solver) intern(f formula) *formula {
	s.spend(2 + len(f.args) + len(f.text)/64)
	key := []byte{byte(f.op), byte(f.kind)}
	for _, n := range []int{f.n, f.from} {
		key = append(strconv.AppendInt(key, int64(n), 36), ',')
	}
	for _, arg := range f.args {
		key = append(strconv.AppendInt(key, int64(arg.id), 36), ',')
	}
	key = append(append(key, ' '), f.text...)
	if known := s.formulas[string(key)]; known != nil {
		return known
	}
	f.id, s.formulas[string(key)] = len(s.formulas), &f
	return &f
}

func (s *solver) not(f *formula) *formula {
	if f.negation == nil {
		f.negation = s.intern(formula{op: opNot, args: []*formula{f}})
		f.negation.negation = f
	}
	return f.negation
}

func (s *solver) and(parts ...*formula) *formula {
	var args []*formula
	for _, f := range parts {
		if f.op == opAnd {
			args = append(args, f.args...)
		} else {
			args = append(args, f)
		}
	}
	byID := func(a, b *formula) int { return a.id - b.id }
	slices.SortFunc(args, byID)
	args = slices.Compact(args)
	for _, f := range args {
		if f == s.never {
			return f
		} else if f.op != opNot {
			continue
		}
		if _, both := slices.BinarySearchFunc(args, f.negation, byID); both {
			return s.never
		}
	}
	if len(args) == 1 {
		return args[0]
	}
	return s.intern(formula{op: opAnd, args: args})
}

func (s *solver) or(parts ...*formula) *formula {
	negated := make([]*formula, len(parts))
	for i, f := range parts {
		negated[i] = s.not(f)
	}
	return s.not(s.and(negated...))
}

func (s *solver) implies(a, b *formula) *formula { return s.not(s.and(a, s.not(b))) }

func (s *solver) ifElse(condition, then, otherwise *formula) *formula {
	if then == otherwise {
		return then
	}
	return s.and(s.implies(condition, then), s.or(condition, otherwise))
}

// atLeastTwo halves the list, since naming every pair would be quadratic.
func (s *solver) atLeastTwo(parts []*formula) *formula {
	if len(parts) < 2 {
		return s.never
	}
	left, right := parts[:len(parts)/2], parts[len(parts)/2:]
	return s.or(s.atLeastTwo(left), s.atLeastTwo(right), s.and(s.or(left...), s.or(right...)))
}

func (s *solver) is(k kind) *formula { return s.intern(formula{op: opKind, kind: k}) }

// when is a keyword that constrains values of one kind and ignores the rest.
func (s *solver) when(k kind, f *formula) *formula { return s.implies(s.is(k), f) }

func (s *solver) size(k kind, n int) *formula {
	if n <= 0 {
		return s.is(k)
	}
	return s.intern(formula{op: opSize, kind: k, n: n})
}

func (s *solver) number(o op, num *big.Rat) *formula {
	return s.intern(formula{op: o, kind: numberKind, num: num, text: num.RatString()})
}

func (s *solver) matches(p *pattern) *formula {
	return s.intern(formula{op: opPattern, kind: stringKind, pattern: p, text: p.source})
}

// within makes a formula about the members or items of a value.
func (s *solver) within(f formula) *formula {
	if slices.Contains(f.args, s.never) {
		return s.never
	}
	return s.intern(f)
}

func (s *solver) at(index int, item *formula) *formula {
	return s.within(formula{op: opAt, kind: arrayKind, n: index, args: []*formula{item}})
}

func (s *solver) count(from, n int, item *formula) *formula {
	if n == 0 || item == s.always {
		return s.size(arrayKind, from+n)
	}
	return s.within(formula{op: opCount, kind: arrayKind, from: from, n: n, args: []*formula{item}})
}

func (s *solver) has(name string, member *formula) *formula {
	return s.within(formula{op: opHas, kind: objectKind, text: name, args: []*formula{member}})
}

func (s *solver) some(name, member *formula) *formula {
	return s.within(formula{op: opSome, kind: objectKind, args: []*formula{member, name}})
}

func (s *solver) enum(values ...any) *formula {
	f := formula{op: opEnum, keys: map[string]bool{}}
	for _, v := range values {
		if key := s.key(v); !f.keys[key] {
			f.keys[key], f.values = true, append(f.values, v)
		}
	}
	if len(f.values) == 0 {
		return s.never
	}
	f.text = strings.Join(slices.Sorted(maps.Keys(f.keys)), ",")
	return s.intern(f)
}

func (s *solver) names(names []string) *formula {
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = name
	}
	return s.enum(values...)
}

// key returns a string that two values share only if they are equal.
func (s *solver) key(v any) string {
	s.spend(1)
	var parts []string
	switch v := v.(type) {
	case string:
		s.spend(len(v) / 64)
		return strconv.Quote(v)
	case json.Number:
		return s.rat(v).RatString()
	case []any:
		for _, item := range v {
			parts = append(parts, s.key(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, s.key(name)+":"+s.key(v[name]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprint(v)
}

func (s *solver) rat(n json.Number) *big.Rat {
	s.spend(3 + len(n)/8)
	r := canon.Rat(string(n))
	if r == nil {
		s.giveUp()
	}
	return r
}

// spelledOut says what one array or object is in terms of its parts.
func (s *solver) spelledOut(v any) *formula {
	var parts []*formula
	list, _ := v.([]any)
	for i, item := range list {
		parts = append(parts, s.at(i, s.enum(item)))
	}
	object, _ := v.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, s.has(name, s.enum(object[name])))
	}
	return s.and(append(parts, s.not(s.size(kindOf(v), len(parts)+1)))...)
}
