package contain

import (
	"fmt"
	"slices"
)

// An arraySearch is the theory of arrays.
//
// It first finds a layout, which is a formula for each item, and then a value for each formula.
// Every opContains literal is a counter of the items that satisfy its formula. A positive literal
// needs its counter to reach a count, and a negative one needs it to stay below. The layout is
// found by a breadth-first search that chooses, item by item, which counters the item adds to.
//
// Past the last index that a literal singles out, and past the least length, only the counters
// tell two layouts apart. They are bounded, so the search ends.
type arraySearch struct {
	*solver
	size sizeRange

	// byIndex has what the item at each index must satisfy, if it is present.
	byIndex map[int][]*formula
	// counters has the opContains literals.
	counters []*formula
	// uniformFrom is the index from which the literals treat all items alike.
	uniformFrom int
}

// A layout is a node of the search: a linked list of the formulas of items, from the last.
type layout struct {
	parent *layout // nil for the empty array
	last   *formula
	length int
	counts []int // the value of each counter
}

func (l *layout) items() []*formula {
	items := make([]*formula, l.length)
	for node := l; node.parent != nil; node = node.parent {
		items[node.length-1] = node.last
	}
	return items
}

func (s *solver) solveArray(literals []*formula) (any, Answer) {
	a := &arraySearch{solver: s, size: allowedSizes(literals), byIndex: map[int][]*formula{}}
	var unique, duplicates bool
	for _, literal := range literals {
		atom, positive := literal.split()
		switch atom.op {
		case opItemAt:
			item := s.not(atom.args[0])
			if positive {
				item = atom.args[0]
				a.size.min = max(a.size.min, atom.index+1)
			}
			a.byIndex[atom.index] = append(a.byIndex[atom.index], item)
			a.uniformFrom = max(a.uniformFrom, atom.index+1)
		case opContains:
			a.counters = append(a.counters, literal)
			a.uniformFrom = max(a.uniformFrom, atom.index)
		case opDuplicates:
			duplicates = positive
			unique = !positive
		}
	}

	if duplicates {
		return a.solveWithDuplicates()
	}
	items, answer := a.shortestLayout()
	if answer != Found {
		return nil, answer
	}
	return a.chooseValues(items, unique)
}

// shortestLayout returns the formulas of the items of a shortest array that meets the literals.
// Each formula has a model. Whether items are equal is not considered.
func (a *arraySearch) shortestLayout() ([]*formula, Answer) {
	if a.size.isEmpty() {
		return nil, None
	}
	answer := None
	seen := map[string]bool{}
	queue := []*layout{{counts: make([]int, len(a.counters))}}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]
		if a.isComplete(current) {
			return current.items(), Found
		}
		if current.length == a.size.max {
			continue
		}

		enqueue := func(item *formula, counts []int) {
			a.spend(4 + len(counts))
			length := current.length + 1
			state := fmt.Sprint(min(length, max(a.uniformFrom, a.size.min)), counts)
			if seen[state] {
				return
			}
			_, itemAnswer := a.solve(item)
			if itemAnswer != Found {
				answer = answer.or(itemAnswer)
				return
			}
			seen[state] = true
			queue = append(queue, &layout{parent: current, last: item, length: length, counts: counts})
		}
		nextItem := a.and(a.byIndex[current.length]...)
		a.splitOnCounters(nextItem, current.length, current.counts, 0, enqueue)
	}
	return nil, answer
}

// isComplete reports whether a layout is long enough, and has reached every count that it must.
func (a *arraySearch) isComplete(l *layout) bool {
	for i, literal := range a.counters {
		atom, positive := literal.split()
		if positive && l.counts[i] != atom.count {
			return false
		}
	}
	return l.length >= a.size.min
}

// splitOnCounters visits each way in which the item at an index can add, or not add, to the
// counters from the given one on. It passes visit the item's formula and the counts that result.
func (a *arraySearch) splitOnCounters(item *formula, index int, counts []int, counter int, visit func(*formula, []int)) {
	a.spend(1)
	if item == a.never {
		return
	}
	if counter == len(a.counters) {
		visit(item, counts)
		return
	}

	atom, positive := a.counters[counter].split()
	reached := positive && counts[counter] == atom.count
	if index < atom.index || reached {
		a.splitOnCounters(item, index, counts, counter+1, visit)
		return
	}

	counted := atom.args[0]
	mayAdd := positive || counts[counter]+1 < atom.count
	if mayAdd {
		raised := slices.Clone(counts)
		raised[counter]++
		a.splitOnCounters(a.and(item, counted), index, raised, counter+1, visit)
	}
	a.splitOnCounters(a.and(item, a.not(counted)), index, counts, counter+1, visit)
}

// layoutIsForced reports whether there is only one layout of each length. That is so if every
// counter must stay at zero, as the counter of "items" must.
func (a *arraySearch) layoutIsForced() bool {
	for _, literal := range a.counters {
		atom, positive := literal.split()
		if positive || atom.count > 1 {
			return false
		}
	}
	return true
}

// chooseValues finds a value for each item of a layout.
//
// Unique values are chosen greedily. A failure of that is a proof only if the layout is forced and
// all items have the same formula. Otherwise another choice might have succeeded.
func (a *arraySearch) chooseValues(items []*formula, unique bool) (any, Answer) {
	values := []any{}
	for _, item := range items {
		if unique {
			item = a.and(item, a.not(a.enum(values...)))
		}
		value, answer := a.solve(item)
		if answer == None && a.layoutIsForced() && a.uniformFrom == 0 {
			return nil, None
		}
		if answer != Found {
			return nil, Unknown
		}
		values = append(values, value)
	}
	return values, Found
}

// solveWithDuplicates tries ever longer layouts, until two items of one can be equal. It stops
// soon after the items have become alike, since further items would bring nothing new.
func (a *arraySearch) solveWithDuplicates() (any, Answer) {
	shortest := max(a.size.min, 2)
	longest := max(shortest, a.uniformFrom) + 2

	shorterAnswer := None // the answer for the lengths that have been tried
	for length := shortest; length <= longest; length++ {
		a.size.min = length
		items, answer := a.shortestLayout()
		if answer != Found {
			return nil, shorterAnswer.or(answer)
		}
		answer = a.equateTwoItems(items)
		if answer == Found {
			return a.chooseValues(items, false)
		}
		shorterAnswer = shorterAnswer.or(answer)
		if !a.layoutIsForced() {
			shorterAnswer = Unknown // Another layout of this length might have done.
		}
	}
	return nil, Unknown
}

// equateTwoItems looks for two items of a layout that can have the same value. If it finds them, it
// narrows both formulas to that value.
func (a *arraySearch) equateTwoItems(items []*formula) Answer {
	answer := None
	for j := range items {
		for i := range j {
			value, pairAnswer := a.solve(a.and(items[i], items[j]))
			if pairAnswer == Found {
				items[i] = a.enum(value)
				items[j] = a.enum(value)
				return Found
			}
			answer = answer.or(pairAnswer)
		}
	}
	return answer
}
