package contain

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// maxAutomatonRuns is how many strings the automaton may propose for one set of literals.
const maxAutomatonRuns = 8

const (
	sampleEmail = "a@example.com"
	sampleURL   = "https://example.com/"
)

// samples has a value of each format that the validator knows. The last two are for patterns that
// cannot be analysed: a password of many kinds of character, and a text that few formats accept.
var samples = []any{
	sampleEmail, sampleURL, "example.com",
	"2026-01-01T00:00:00Z", "2026-01-01", "00:00:00Z", "P1D", "2026-01-01T00:00:00Z/P1D",
	"192.0.2.1", "2001:db8::1", "00000000-0000-4000-8000-000000000000", "1.0.0", "/a", "0",
	"Aa1!Aa1!Aa1!", `\{ (`,
}

// solveString is the theory of strings. It is exact for lengths, excluded values and regular
// patterns. A format, or a pattern that is not regular, can only be tested on a candidate.
//
// It first guesses, since that is cheap and gives readable examples. Then it asks an automaton for
// the shortest string that meets the exact literals. If that string fails one of the others, it is
// excluded and the automaton is asked again.
func (s *solver) solveString(literals []*formula) (any, Answer) {
	length := allowedSizes(literals)
	goal := s.and(literals...)
	if length.isEmpty() {
		return nil, None
	}
	constraints, excluded := regularConstraints(literals)

	s.spend(len(excluded) + length.min/16)
	filler := s.filler(max(length.min, 1))
	model, answer := s.firstModel(goal, filler)
	if answer != Found {
		model, answer = s.firstModel(goal, filler+strconv.Itoa(len(excluded)))
	}
	if answer == Found {
		return model, Found
	}
	if slices.ContainsFunc(literals, isBeyondAutomaton) {
		model, answer = s.firstModel(goal, samplesPaddedWith(filler)...)
		if answer == Found {
			return model, Found
		}
	}

	answer = None
	for range maxAutomatonRuns {
		notExcluded := regularConstraint{program: s.programForStrings(excluded), mustMatch: false}
		candidate, found := s.shortestString(append(slices.Clip(constraints), notExcluded), length)
		if !found {
			return nil, answer
		}
		answer = answer.or(s.check(goal, candidate))
		if answer == Found {
			return candidate, Found
		}
		excluded = append(excluded, candidate)
	}
	return nil, Unknown
}

// filler returns a string of so many letters. All share one array, since a bound may be megabytes.
func (s *solver) filler(length int) string {
	if len(s.letters) < length {
		s.letters = strings.Repeat("a", length)
	}
	return s.letters[:length]
}

// regularConstraints returns what an automaton can enforce of some literals: patterns, and the
// strings that a negated enum excludes. No string that satisfies the literals is ruled out.
func regularConstraints(literals []*formula) (constraints []regularConstraint, excluded []string) {
	for _, literal := range literals {
		atom, positive := literal.split()
		switch atom.op {
		case opEnum:
			for _, value := range atom.values {
				excluded = append(excluded, value.(string))
			}
		case opPattern:
			// A program that matches too much may be required, but must not be forbidden.
			isExact := atom.pattern.regular != nil
			if atom.pattern.program != nil && (positive || isExact) {
				constraints = append(constraints, regularConstraint{program: atom.pattern.program, mustMatch: positive})
			}
		}
	}
	return constraints, excluded
}

// isBeyondAutomaton reports whether a literal is about a format, or a pattern that is not regular.
func isBeyondAutomaton(literal *formula) bool {
	atom, _ := literal.split()
	if atom.op == opPattern {
		return atom.pattern.regular == nil
	}
	return atom.op == opFormat
}

// samplesPaddedWith returns the samples, and longer forms of the two that stay valid as they grow.
func samplesPaddedWith(filler string) []any {
	longMailbox := filler + strings.TrimPrefix(sampleEmail, "a")
	return append(slices.Clone(samples), longMailbox, sampleEmail+filler, sampleURL, sampleURL+filler)
}

// programForStrings returns a program that matches exactly the given strings.
func (s *solver) programForStrings(texts []string) *syntax.Prog {
	alternatives := []*syntax.Regexp{{Op: syntax.OpNoMatch}}
	for _, text := range texts {
		s.spend(len(text))
		alternatives = append(alternatives, &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(text)})
	}
	anchored := &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{
		{Op: syntax.OpBeginText},
		{Op: syntax.OpAlternate, Sub: alternatives},
		{Op: syntax.OpEndText},
	}}
	program, _ := syntax.Compile(anchored) // Compile never returns an error.
	return program
}
