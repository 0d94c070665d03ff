package contain

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/model/change"
)

// surely runs a test, and says whether it met nothing that cannot be judged.
func (s *solver) surely(test func() bool) (result, sure bool) {
	before := s.doubts
	result = test()
	return result, s.doubts == before
}

func (s *solver) doubtful(reason string) {
	s.doubts++
	name, _, _ := strings.Cut(reason, " ")
	s.doubt = change.Reason(name)
}

// fits says whether a value is in a formula: Found, None or Unknown.
func (s *solver) fits(f *formula, v any) Answer {
	switch holds, sure := s.surely(func() bool { return s.holds(f, v) }); {
	case !sure:
		return Unknown
	case holds:
		return Found
	}
	return None
}

// holds evaluates a formula. What it cannot judge it takes as true, and notes.
func (s *solver) holds(f *formula, v any) bool {
	defer s.descend()()
	if f.kind != anyKind && f.kind != kindOf(v) {
		return false
	}
	switch f.op {
	case opAnd:
		return !slices.ContainsFunc(f.args, func(arg *formula) bool { return !s.holds(arg, v) })
	case opNot:
		return !s.holds(f.args[0], v)
	case opRef:
		return s.holds(f.args[0], v)
	case opEnum:
		return f.keys[s.key(v)]
	case opUnknown:
		s.doubtful(f.text)
		return true
	case opKind:
		return true
	}
	switch v := v.(type) {
	case string:
		return s.stringHolds(f, v)
	case []any:
		return s.arrayHolds(f, v)
	case map[string]any:
		return s.objectHolds(f, v)
	}
	return numberHolds(f, s.rat(v.(json.Number)))
}

func numberHolds(f *formula, x *big.Rat) bool {
	if f.op == opMultiple {
		return new(big.Rat).Quo(x, f.num).IsInt()
	}
	order := x.Cmp(f.num)
	return order > 0 || order == 0 && f.op == opAtLeast
}

func (s *solver) stringHolds(f *formula, v string) bool {
	s.spend(len(v) / 64)
	switch f.op {
	case opSize:
		return utf8.RuneCountInString(v) >= f.n
	case opPattern:
		return f.pattern.MatchString(v)
	}
	return f.format.Validate(v) == nil
}

func (s *solver) arrayHolds(f *formula, v []any) bool {
	switch f.op {
	case opSize:
		return len(v) >= f.n
	case opAt:
		return f.n < len(v) && s.holds(f.args[0], v[f.n])
	case opDuplicates:
		return len(s.enum(v...).values) < len(v)
	}
	missing := f.n
	for i := f.from; i < len(v) && missing > 0; i++ {
		if s.holds(f.args[0], v[i]) {
			missing--
		}
	}
	return missing == 0
}

func (s *solver) objectHolds(f *formula, v map[string]any) bool {
	switch f.op {
	case opSize:
		return len(v) >= f.n
	case opHas:
		member, present := v[f.text]
		return present && s.holds(f.args[0], member)
	}
	// In order, so that the steps taken are the same in every run.
	s.spend(len(v))
	return slices.ContainsFunc(slices.Sorted(maps.Keys(v)), func(name string) bool { return s.holds(f.args[1], name) && s.holds(f.args[0], v[name]) })
}
