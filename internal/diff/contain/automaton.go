package contain

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// noRune stands for the edge of a string, as in [syntax.EmptyOpContext].
const noRune rune = -1

// A regularConstraint is a regular expression that a string must match, or must not.
type regularConstraint struct {
	program   *syntax.Prog // a nondeterministic automaton, as package regexp runs it
	mustMatch bool
}

// An automaton is a deterministic one that accepts the strings that meet some constraints. It is
// the product of the subset constructions of their programs, and is built only as far as it is
// explored.
type automaton struct {
	*solver
	constraints []regularConstraint
	alphabet    []rune
	states      map[string]*state // by their keys
}

// A state is where all the programs are after some prefix of a string.
type state struct {
	programs []programState // one for each constraint
	// previous stands for the last character, of which ^, $ and \b see only the class.
	previous rune

	// These are filled in when they are first needed.
	successors   []*state // one for each character of the alphabet
	acceptsKnown bool
	accepts      bool
}

// A programState is where one program is.
type programState struct {
	// threads has the instructions at which the program goes on, sorted.
	threads []uint32
	// matched means that the program has matched a part of the prefix, whatever follows.
	matched bool
}

// A stringPrefix is a node of the search: a linked list of characters, from the last.
type stringPrefix struct {
	parent *stringPrefix // nil for the empty string
	last   rune
	length int
	state  *state
}

func (p *stringPrefix) String() string {
	runes := make([]rune, p.length)
	for node := p; node.parent != nil; node = node.parent {
		runes[node.length-1] = node.last
	}
	return string(runes)
}

// shortestString returns a shortest string that meets some constraints and has an allowed length.
// The search is breadth first and exhaustive, so if it finds no string there is none.
func (s *solver) shortestString(constraints []regularConstraint, length sizeRange) (string, bool) {
	a := &automaton{
		solver:      s,
		constraints: constraints,
		alphabet:    s.representativeRunes(constraints),
		states:      map[string]*state{},
	}
	type visit struct {
		state  *state
		length int
	}
	seen := map[visit]bool{}

	initial := &state{programs: make([]programState, len(constraints)), previous: noRune}
	queue := []*stringPrefix{{state: initial}}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]
		if current.length >= length.min && a.isAccepting(current.state) {
			return current.String(), true
		}
		if current.length == length.max {
			continue
		}

		for i, next := range a.successorsOf(current.state) {
			// Past the least length, a longer way to the same state gains nothing.
			key := visit{state: next, length: min(current.length+1, length.min)}
			if next == nil || seen[key] {
				continue
			}
			seen[key] = true
			queue = append(queue, &stringPrefix{parent: current, last: a.alphabet[i], length: current.length + 1, state: next})
		}
		s.spend(len(a.alphabet))
	}
	return "", false
}

// representativeRunes cuts Unicode into ranges within which no constraint tells characters apart,
// and returns the first character of each range. The most readable come first.
func (s *solver) representativeRunes(constraints []regularConstraint) []rune {
	// These cuts set apart what anchors see, what is printable, and what follows the surrogates.
	starts := []rune{0, '\n', '\n' + 1, ' ', '!', '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1, 0xE000}
	for _, constraint := range constraints {
		for _, inst := range constraint.program.Inst {
			s.spend(len(inst.Rune))
			starts = appendRangeStarts(starts, inst)
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	starts = slices.DeleteFunc(starts, func(c rune) bool { return !utf8.ValidRune(c) })
	slices.SortStableFunc(starts, func(a, b rune) int { return readabilityRank(a) - readabilityRank(b) })
	return starts
}

// appendRangeStarts appends each character at which an instruction begins or ceases to match.
func appendRangeStarts(starts []rune, inst syntax.Inst) []rune {
	// An instruction has either pairs of inclusive bounds, or a single character.
	if len(inst.Rune) != 1 {
		for i := 0; i < len(inst.Rune); i += 2 {
			starts = append(starts, inst.Rune[i], inst.Rune[i+1]+1)
		}
		return starts
	}

	literal := inst.Rune[0]
	starts = append(starts, literal, literal+1)
	if syntax.Flags(inst.Arg)&syntax.FoldCase != 0 {
		for c := unicode.SimpleFold(literal); c != literal; c = unicode.SimpleFold(c) {
			starts = append(starts, c, c+1)
		}
	}
	return starts
}

// readabilityRank is lower for a character that reads better in an example.
func readabilityRank(c rune) int {
	switch {
	case 'a' <= c && c <= 'z':
		return 0
	case syntax.IsWordChar(c):
		return 1
	case '!' <= c && c <= '~':
		return 2
	case unicode.IsGraphic(c):
		return 3
	default:
		return 4
	}
}

// isAccepting reports whether a string that ends in a state meets every constraint.
func (a *automaton) isAccepting(st *state) bool {
	if st.acceptsKnown {
		return st.accepts
	}
	st.acceptsKnown = true
	st.accepts = true
	for i, constraint := range a.constraints {
		atEnd := a.stepProgram(constraint.program, st.programs[i], st.previous, noRune)
		if atEnd.matched != constraint.mustMatch {
			st.accepts = false
		}
	}
	return st.accepts
}

// successorsOf returns the result of [automaton.transition] for each character of the alphabet.
func (a *automaton) successorsOf(st *state) []*state {
	if st.successors == nil {
		for _, c := range a.alphabet {
			st.successors = append(st.successors, a.transition(st, c))
		}
	}
	return st.successors
}

// transition returns the state after a character, or nil if some constraint can no longer be met.
func (a *automaton) transition(from *state, c rune) *state {
	next := &state{previous: anchorClass(c)}
	for i, constraint := range a.constraints {
		after := a.stepProgram(constraint.program, from.programs[i], from.previous, c)
		if constraint.isViolatedForGood(after) {
			return nil
		}
		next.programs = append(next.programs, after)
	}

	key := next.key()
	if existing, ok := a.states[key]; ok {
		return existing
	}
	a.states[key] = next
	return next
}

// anchorClass returns one character for all that ^, $ and \b cannot tell from c.
func anchorClass(c rune) rune {
	switch {
	case syntax.IsWordChar(c):
		return 'a'
	case c == '\n':
		return '\n'
	default:
		return ' '
	}
}

// isViolatedForGood reports whether no continuation of a non-empty prefix can meet the constraint.
func (c regularConstraint) isViolatedForGood(st programState) bool {
	if st.matched {
		return !c.mustMatch
	}
	// A program that is not anchored at the start can still begin a match later.
	anchored := c.program.StartCond()&syntax.EmptyBeginText != 0
	return c.mustMatch && anchored && len(st.threads) == 0
}

// key returns a string that only equal states share.
func (st *state) key() string {
	key := []byte{byte(st.previous)}
	for _, program := range st.programs {
		key = binary.AppendUvarint(key, uint64(len(program.threads)))
		if program.matched {
			key = append(key, 1)
		} else {
			key = append(key, 0)
		}
		for _, pc := range program.threads {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	return string(key)
}

// stepProgram is one step of Thompson's simulation. It follows every instruction that reads no
// character, and keeps the threads that can then read c, which is noRune at the end of the string.
// A pattern may match anywhere in a string, so a new thread starts at every step.
func (a *automaton) stepProgram(program *syntax.Prog, from programState, previous, c rune) programState {
	if from.matched {
		return from
	}
	anchorsThatHold := syntax.EmptyOpContext(previous, c)

	var threads []uint32
	seen := map[uint32]bool{}
	stack := append(slices.Clone(from.threads), uint32(program.Start))
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		a.spend(1)

		inst := &program.Inst[pc]
		switch inst.Op {
		case syntax.InstMatch:
			return programState{matched: true}
		case syntax.InstFail:
			// The thread ends.
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^anchorsThatHold == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if c != noRune && inst.MatchRune(c) {
				threads = append(threads, inst.Out)
			}
		}
	}
	slices.Sort(threads)
	return programState{threads: slices.Compact(threads)}
}
