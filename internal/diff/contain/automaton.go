package contain

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A rule is a pattern that a string must match, or must not.
type rule struct {
	program *syntax.Prog
	match   bool
}

// A state is where all the rules are after some prefix of a string.
type state struct {
	threads [][]uint32 // for each rule, the instructions that wait for a character
	matched []bool
	last    rune // stands for the previous character, as anchors see it
	next    []*state
	checked bool
	accepts bool
}

// An automaton is the product of some rules, built as far as it is explored.
type automaton struct {
	*solver
	rules    []rule
	alphabet []rune
	states   map[string]*state
}

// shortestString searches breadth first, so if it finds none, there is none.
func (s *solver) shortestString(rules []rule, length span) (string, bool) {
	type visit struct {
		*state
		length int
	}
	type path struct {
		visit
		last   rune
		parent *path
	}
	a := &automaton{s, rules, s.alphabet(rules), map[string]*state{}}
	seen := map[visit]bool{}
	queue := []*path{{visit: visit{state: &state{threads: make([][]uint32, len(rules)), matched: make([]bool, len(rules)), last: -1}}}}
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if p.length >= length.least && a.accepts(p.state) {
			runes := make([]rune, p.length)
			for ; p.parent != nil; p = p.parent {
				runes[p.length-1] = p.last
			}
			return string(runes), true
		}
		if p.length == length.most {
			continue
		}
		for i, next := range a.successors(p.state) {
			// Past the least length, a longer way to the same state gains nothing.
			if v := (visit{next, min(p.length+1, length.least)}); next != nil && !seen[v] {
				seen[v], queue = true, append(queue, &path{visit{next, p.length + 1}, a.alphabet[i], p})
			}
		}
		s.spend(len(a.alphabet))
	}
	return "", false
}

// alphabet returns one character of each range that no rule tells apart, the
// most readable first.
func (s *solver) alphabet(rules []rule) []rune {
	starts := []rune{0, '\n', '\n' + 1, ' ', '!', '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1, 0xE000}
	for _, r := range rules {
		for _, inst := range r.program.Inst {
			s.spend(len(inst.Rune))
			for i, c := range inst.Rune {
				starts = append(starts, c+rune(i%2))
			}
			if len(inst.Rune) == 1 {
				for c := unicode.SimpleFold(inst.Rune[0]); c != inst.Rune[0] && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; c = unicode.SimpleFold(c) {
					starts = append(starts, c, c+1)
				}
				starts = append(starts, inst.Rune[0]+1)
			}
		}
	}
	slices.Sort(starts)
	starts = slices.DeleteFunc(slices.Compact(starts), func(c rune) bool { return !utf8.ValidRune(c) })
	rank := func(c rune) int {
		return slices.Index([]bool{'a' <= c && c <= 'z', c < utf8.RuneSelf && syntax.IsWordChar(c), '!' <= c && c <= '~', unicode.IsGraphic(c), true}, true)
	}
	slices.SortStableFunc(starts, func(a, b rune) int { return rank(a) - rank(b) })
	return starts
}

// advance returns the instructions of a rule that wait after c, and whether it has
// matched before c. A match may begin anywhere. At the end of the string c is -1.
func (a *automaton) advance(st *state, i int, c rune) (waiting []uint32, matched bool) {
	if st.matched[i] {
		return nil, true
	}
	program, context := a.rules[i].program, syntax.EmptyOpContext(st.last, c)
	seen := map[uint32]bool{}
	for stack := append(slices.Clone(st.threads[i]), uint32(program.Start)); len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		a.spend(1)
		switch inst := &program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if c >= 0 && inst.MatchRune(c) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	slices.Sort(waiting)
	return slices.Compact(waiting), false
}

func (a *automaton) accepts(st *state) bool {
	if !st.checked {
		st.checked, st.accepts = true, true
		for i, r := range a.rules {
			_, matched := a.advance(st, i, -1)
			st.accepts = st.accepts && matched == r.match
		}
	}
	return st.accepts
}

// successors returns the state after each character, or nil where a rule is lost.
func (a *automaton) successors(st *state) []*state {
	for _, c := range a.alphabet[len(st.next):] {
		st.next = append(st.next, a.after(st, c))
	}
	return st.next
}

func (a *automaton) after(st *state, c rune) *state {
	next := &state{last: ' '}
	if syntax.IsWordChar(c) {
		next.last = 'a'
	} else if c == '\n' {
		next.last = c
	}
	key := []byte{byte(next.last)}
	for i, r := range a.rules {
		waiting, matched := a.advance(st, i, c)
		if anchored := r.program.StartCond()&syntax.EmptyBeginText != 0; matched && !r.match || r.match && !matched && anchored && len(waiting) == 0 {
			return nil
		}
		next.threads, next.matched = append(next.threads, waiting), append(next.matched, matched)
		if key = binary.AppendUvarint(key, uint64(len(waiting))); matched {
			key = append(key, 1)
		} else {
			key = append(key, 0)
		}
		for _, pc := range waiting {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	if a.states[string(key)] == nil {
		a.states[string(key)] = next
	}
	return a.states[string(key)]
}
