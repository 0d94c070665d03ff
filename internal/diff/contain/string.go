package contain

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// samples has a value of each format that the validator knows, and is also where
// values for patterns that cannot be analysed are sought.
var samples = []any{
	"a@example.com", "https://example.com/", "example.com", "2026-01-01T00:00:00Z", "2026-01-01", "00:00:00Z", "P1D",
	"2026-01-01T00:00:00Z/P1D", "192.0.2.1", "2001:db8::1", "00000000-0000-4000-8000-000000000000", "1.0.0", "/a", "0", "Aa1!Aa1!Aa1!", `\{ (`,
}

// solveString is exact for lengths, excluded values and regular patterns. Formats
// and other patterns are only tested on what those, or the samples, give.
func (s *solver) solveString(facts []*formula) (any, Answer) {
	const attempts = 8
	length, all := sizes(facts), s.and(facts...)
	if length.least > length.most {
		return nil, None
	}
	var rules []rule
	var excluded []string
	for _, f := range facts {
		switch atom, positive := f.positive(); {
		case atom.op == opEnum:
			for _, v := range atom.values {
				excluded = append(excluded, v.(string))
			}
		case atom.op == opPattern && atom.pattern.program != nil && (positive || atom.pattern.regular != nil):
			rules = append(rules, rule{atom.pattern.program, positive})
		}
	}
	s.spend(len(excluded) + length.least/16)
	plain := strings.Repeat("a", max(length.least, 1))
	if v, answer := s.firstThatFits(all, plain, plain+strconv.Itoa(len(excluded))); answer == Found {
		return v, answer
	}
	if slices.ContainsFunc(facts, untestable) {
		candidates := slices.Clone(samples)
		for _, sample := range samples[:2] { // these two can grow
			candidates = append(candidates, strings.Replace(sample.(string), "a@", plain+"@", 1), sample.(string)+plain)
		}
		if v, answer := s.firstThatFits(all, candidates...); answer == Found {
			return v, answer
		}
	}
	for answer, attempt := None, 0; attempt < attempts; attempt++ {
		v, found := s.shortestString(append(slices.Clip(rules), rule{s.literals(excluded), false}), length)
		if !found {
			return nil, answer
		}
		if answer = either(answer, s.fits(all, v)); answer == Found {
			return v, answer
		}
		excluded = append(excluded, v)
	}
	return nil, Unknown
}

// untestable reports whether a fact is beyond the automaton.
func untestable(f *formula) bool {
	atom, _ := f.positive()
	return atom.op == opFormat || atom.op == opPattern && atom.pattern.regular == nil
}

// literals returns a program that matches exactly these strings.
func (s *solver) literals(values []string) *syntax.Prog {
	choice := &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{{Op: syntax.OpNoMatch}}}
	for _, v := range values {
		s.spend(len(v))
		choice.Sub = append(choice.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(v)})
	}
	program, _ := syntax.Compile(&syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, choice, {Op: syntax.OpEndText}}}) // it never fails
	return program
}
