package contain

import (
	"encoding/json"
	"math/big"
)

const (
	// baseRounds is how many steps to each side are tried on a grid. Each excluded value adds one.
	baseRounds = 64
	// maxGrids is how many grids are tried when no literal fixes one.
	maxGrids = 60
)

// A numberRange is what some literals say of a number, roughly. It ignores whether a bound is
// exclusive, since each candidate is checked against the literals themselves.
type numberRange struct {
	low, high *big.Rat // nil if there is no such bound
	// multipleOf is the least common multiple of the required divisors, or nil if there are none.
	multipleOf *big.Rat
	// notMultipleOf has the divisors that the number must not have.
	notMultipleOf []*big.Rat
	// excluded counts the single values that the number must not be.
	excluded int
}

func newNumberRange(literals []*formula) numberRange {
	var r numberRange
	for _, literal := range literals {
		atom, positive := literal.split()
		switch atom.op {
		case opEnum:
			r.excluded += len(atom.values)
		case opMultipleOf:
			if positive {
				r.multipleOf = leastCommonMultiple(r.multipleOf, atom.number)
			} else {
				r.notMultipleOf = append(r.notMultipleOf, atom.number)
			}
		case opMinimum, opExclusiveMinimum:
			if positive && (r.low == nil || atom.number.Cmp(r.low) > 0) {
				r.low = atom.number
			}
			if !positive && (r.high == nil || atom.number.Cmp(r.high) < 0) {
				r.high = atom.number
			}
		}
	}
	return r
}

// solveNumber is the theory of numbers. Its arithmetic is exact.
//
// It tries the points of a grid, which are the multiples of some spacing. If the literals require
// a divisor, that is the spacing, and a model can lie nowhere else. Otherwise it tries the integers
// and then ever finer grids, so that an example is as short as it can be.
func (s *solver) solveNumber(literals []*formula) (any, Answer) {
	r := newNumberRange(literals)
	goal := s.and(literals...)

	// If the bounds meet or cross, at most one number lies within them.
	if r.low != nil && r.high != nil && r.low.Cmp(r.high) >= 0 {
		return s.firstModel(goal, decimal(r.low))
	}

	if r.multipleOf != nil {
		for _, divisor := range r.notMultipleOf {
			if isMultiple(r.multipleOf, divisor) {
				return nil, None // Every point of the grid has the forbidden divisor.
			}
		}
		return s.searchGrid(goal, r, r.multipleOf)
	}

	// The spacings are 1, 0.5, 0.1, 0.05, 0.01 and so on.
	divisors := []int64{2, 5}
	spacing := big.NewRat(1, 1)
	for i := range maxGrids {
		model, answer := s.searchGrid(goal, r, spacing)
		if answer == Found {
			return model, Found
		}
		spacing = new(big.Rat).Quo(spacing, big.NewRat(divisors[i%2], 1))
	}
	return nil, Unknown
}

// searchGrid tries the multiples of spacing within a range, outwards from the one nearest to zero.
// It answers [None] only if it has tried them all.
func (s *solver) searchGrid(goal *formula, r numberRange, spacing *big.Rat) (any, Answer) {
	start := new(big.Rat)
	if r.low != nil && r.low.Sign() > 0 {
		start = floorToMultiple(r.low, spacing)
	} else if r.high != nil && r.high.Sign() < 0 {
		start = floorToMultiple(r.high, spacing)
	}

	answer := None
	up := start
	down := start
	for round := range baseRounds + r.excluded {
		var candidates []any
		if r.high == nil || up.Cmp(r.high) <= 0 {
			candidates = append(candidates, decimal(up))
		}
		if round > 0 && (r.low == nil || down.Cmp(r.low) >= 0) {
			candidates = append(candidates, decimal(down))
		}
		if round > 0 && len(candidates) == 0 {
			return nil, answer // Both directions have left the range.
		}

		model, roundAnswer := s.firstModel(goal, candidates...)
		if roundAnswer == Found {
			return model, Found
		}
		answer = answer.or(roundAnswer)
		up = new(big.Rat).Add(up, spacing)
		down = new(big.Rat).Sub(down, spacing)
	}
	return nil, Unknown
}

func isMultiple(x, divisor *big.Rat) bool {
	return new(big.Rat).Quo(x, divisor).IsInt()
}

// floorToMultiple returns the greatest multiple of spacing that is not above x.
func floorToMultiple(x, spacing *big.Rat) *big.Rat {
	quotient := new(big.Rat).Quo(x, spacing)
	floor := new(big.Int).Div(quotient.Num(), quotient.Denom())
	return new(big.Rat).Mul(new(big.Rat).SetInt(floor), spacing)
}

// leastCommonMultiple returns that of two positive numbers, or b if a is nil. If a/b is p/q in
// lowest terms, it is a·q.
func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	q := new(big.Rat).Quo(a, b).Denom()
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(q))
}

// decimal writes a number exactly. It can, because every number here is made from decimals, halves
// and fifths.
func decimal(x *big.Rat) json.Number {
	digits, _ := x.FloatPrec()
	return json.Number(x.FloatString(digits))
}
