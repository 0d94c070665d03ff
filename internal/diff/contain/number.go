package contain

import (
	"encoding/json"
	"math/big"
	"slices"
)

// solveNumber tries the multiples of a step, from the one nearest to zero
// outwards. If no step is required, it tries ever finer ones.
func (s *solver) solveNumber(facts []*formula) (any, Answer) {
	var low, high, step *big.Rat
	var barred []*big.Rat // divisors
	tries := 64
	for _, f := range facts {
		switch atom, positive := f.positive(); {
		case atom.op == opEnum:
			tries += len(atom.values)
		case atom.op == opUnknown:
		case atom.op == opMultiple && positive:
			step = commonMultiple(step, atom.num)
		case atom.op == opMultiple:
			barred = append(barred, atom.num)
		case positive && (low == nil || atom.num.Cmp(low) > 0):
			low = atom.num
		case !positive && (high == nil || atom.num.Cmp(high) < 0):
			high = atom.num
		}
	}
	all := s.and(facts...)
	if low != nil && high != nil && low.Cmp(high) >= 0 {
		return s.firstThatFits(all, decimal(low))
	}
	if step != nil {
		if slices.ContainsFunc(barred, func(d *big.Rat) bool { return new(big.Rat).Quo(step, d).IsInt() }) {
			return nil, None
		}
		return s.firstMultiple(all, step, low, high, tries)
	}
	const finest = 60
	step = big.NewRat(1, 1)
	for i := range finest {
		if v, answer := s.firstMultiple(all, step, low, high, tries); answer == Found {
			return v, answer
		}
		step = new(big.Rat).Quo(step, big.NewRat([]int64{2, 5}[i%2], 1))
	}
	return nil, Unknown
}

// firstMultiple answers None if it has tried every multiple within the bounds.
func (s *solver) firstMultiple(f *formula, step, low, high *big.Rat, tries int) (any, Answer) {
	start := new(big.Rat)
	if low != nil && low.Sign() > 0 {
		start = floorTo(low, step)
	} else if high != nil && high.Sign() < 0 {
		start = floorTo(high, step)
	}
	answer := None
	up, down := start, start
	for range tries {
		var candidates []any
		if high == nil || up.Cmp(high) <= 0 {
			candidates = append(candidates, decimal(up))
		}
		if down != up && (low == nil || down.Cmp(low) >= 0) {
			candidates = append(candidates, decimal(down))
		}
		v, a := s.firstThatFits(f, candidates...)
		if answer = either(answer, a); a == Found || len(candidates) == 0 && down != up {
			return v, answer
		}
		up, down = new(big.Rat).Add(up, step), new(big.Rat).Sub(down, step)
	}
	return nil, Unknown
}

func floorTo(x, step *big.Rat) *big.Rat {
	q := new(big.Rat).Quo(x, step)
	return q.Mul(q.SetInt(new(big.Int).Div(q.Num(), q.Denom())), step)
}

// commonMultiple returns the least one. With a/b = p/q in lowest terms, it is a·q.
func commonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	q := new(big.Rat).SetInt(new(big.Rat).Quo(a, b).Denom())
	return q.Mul(q, a)
}

// decimal is exact, since every number here is made from decimals, halves and fifths.
func decimal(x *big.Rat) json.Number {
	digits, _ := x.FloatPrec()
	return json.Number(x.FloatString(digits))
}
