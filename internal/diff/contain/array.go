package contain

import (
	"fmt"
	"slices"
)

// An arraySearch chooses, item by item, which of the counted formulas each item
// fits. Past the last index that a fact names, only those counts tell arrays
// apart, so the search ends.
type arraySearch struct {
	*solver
	size    span
	indexed map[int][]*formula // what the item at that index must fit
	counts  []*formula         // each a fact about opCount
	prefix  int                // the first index that no fact singles out
}

// A layout is the formula of each item of an array, last first.
type layout struct {
	item    *formula
	length  int
	tallies []int // for each of the counts
	parent  *layout
}

func (s *solver) solveArray(facts []*formula) (any, Answer) {
	a := &arraySearch{solver: s, size: sizes(facts), indexed: map[int][]*formula{}}
	var unique, repeats bool
	for _, f := range facts {
		switch atom, positive := f.positive(); atom.op {
		case opAt:
			item := s.not(atom.args[0])
			if positive {
				item, a.size.least = atom.args[0], max(a.size.least, atom.n+1)
			}
			a.indexed[atom.n], a.prefix = append(a.indexed[atom.n], item), max(a.prefix, atom.n+1)
		case opCount:
			a.counts, a.prefix = append(a.counts, f), max(a.prefix, atom.from)
		case opDuplicates:
			unique, repeats = !positive, positive
		}
	}
	if repeats {
		return a.withDuplicates()
	}
	items, answer := a.shortest()
	if answer != Found {
		return nil, answer
	}
	return a.fill(items, unique)
}

// forced reports whether the facts leave no choice of what any item fits.
func (a *arraySearch) forced() bool {
	return !slices.ContainsFunc(a.counts, func(f *formula) bool { return f.op != opNot || f.args[0].n > 1 })
}

func (a *arraySearch) shortest() ([]*formula, Answer) {
	answer, seen := None, map[string]bool{}
	if a.size.least > a.size.most {
		return nil, None
	}
	for queue := []*layout{{tallies: make([]int, len(a.counts))}}; len(queue) > 0; queue = queue[1:] {
		l := queue[0]
		complete := l.length >= a.size.least
		for i, f := range a.counts {
			complete = complete && (f.op == opNot || l.tallies[i] == f.n)
		}
		if complete {
			items := make([]*formula, l.length)
			for ; l.parent != nil; l = l.parent {
				items[l.length-1] = l.item
			}
			return items, Found
		}
		if l.length == a.size.most {
			continue
		}
		a.extend(a.and(a.indexed[l.length]...), l.length, l.tallies, 0, func(item *formula, tallies []int) {
			a.spend(4 + len(tallies))
			key := fmt.Sprint(min(l.length+1, max(a.prefix, a.size.least)), tallies)
			if seen[key] {
				return
			}
			if _, possible := a.solve(item); possible == Found {
				seen[key], queue = true, append(queue, &layout{item, l.length + 1, tallies, l})
			} else {
				answer = either(answer, possible)
			}
		})
	}
	return nil, answer
}

// extend visits each way in which an item can add, or not add, to the counts from i on.
func (a *arraySearch) extend(item *formula, index int, tallies []int, i int, visit func(*formula, []int)) {
	if a.spend(1); item == a.never {
		return
	} else if i == len(a.counts) {
		visit(item, tallies)
		return
	}
	atom, wanted := a.counts[i].positive()
	if index < atom.from || wanted && tallies[i] == atom.n {
		a.extend(item, index, tallies, i+1, visit)
		return
	}
	if wanted || tallies[i]+1 < atom.n {
		added := slices.Clone(tallies)
		added[i]++
		a.extend(a.and(item, atom.args[0]), index, added, i+1, visit)
	}
	a.extend(a.and(item, a.not(atom.args[0])), index, tallies, i+1, visit)
}

// fill gives each item a value. Choosing different ones greedily is sure to
// succeed, if anything does, only when all the items are alike.
func (a *arraySearch) fill(items []*formula, unique bool) (any, Answer) {
	values := []any{}
	for _, item := range items {
		if unique {
			item = a.and(item, a.not(a.enum(values...)))
		}
		value, answer := a.solve(item)
		if answer == None && a.forced() && a.prefix == 0 {
			return nil, None
		} else if answer != Found {
			return nil, Unknown
		}
		values = append(values, value)
	}
	return values, Found
}

// withDuplicates lengthens the array until two of its items can be equal.
func (a *arraySearch) withDuplicates() (any, Answer) {
	a.size.least = max(a.size.least, 2)
	for failure, longest := None, max(a.size.least, a.prefix)+2; a.size.least <= longest; a.size.least++ {
		items, answer := a.shortest()
		if answer != Found {
			return nil, either(failure, answer)
		}
		for j := range items {
			for i := range j {
				value, answer := a.solve(a.and(items[i], items[j]))
				if failure = either(failure, answer); answer == Found {
					items[i], items[j] = a.enum(value), a.enum(value)
					return a.fill(items, false)
				}
			}
		}
		if !a.forced() {
			failure = Unknown // another layout might have done
		}
	}
	return nil, Unknown
}
