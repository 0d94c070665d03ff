package contain

import (
	"regexp"
	"regexp/syntax"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/passport/passport/internal/model/change"
)

// matchTimeout stops a pattern that backtracks without end. It is the one limit
// that is timed, and reaching it spends the whole budget.
const matchTimeout = 250 * time.Millisecond

// A pattern is an ECMA-262 regular expression, for the solver and the validator.
type pattern struct {
	s      *solver
	source string
	// Exactly one of these is set, unless the pattern is invalid or of another dialect.
	regular      *regexp.Regexp
	backtracking *regexp2.Regexp
	// program matches what regular does. For another pattern it matches at least
	// as much, or is nil.
	program *syntax.Prog
}

var lookaround = regexp.MustCompile(`\\.|\[(?:\\.|[^\\\]])*\]|\(\?<?[=!](?:\\.|[^\\()\[]|\[(?:\\.|[^\\\]])*\])*\)`)

func (s *solver) compilePattern(source string) *pattern {
	if p := s.patterns[source]; p != nil {
		return p
	}
	s.spend(10 * len(source))
	p := &pattern{s: s, source: source}
	s.patterns[source] = p
	expr, ok := fromECMA(source)
	if !ok {
		return p
	}
	var err error
	if p.regular, err = regexp.Compile(expr); err != nil {
		if p.backtracking, err = regexp2.Compile(source, regexp2.ECMAScript); err != nil {
			return p
		}
		p.backtracking.MatchTimeout = matchTimeout
		// A lookaround only ever narrows a match.
		expr = lookaround.ReplaceAllStringFunc(expr, func(part string) string {
			if part[0] == '(' {
				return "(?:)"
			}
			return part
		})
	}
	if tree, err := syntax.Parse(expr, syntax.Perl); err == nil {
		p.program, _ = syntax.Compile(tree.Simplify()) // it never fails
		s.spend(len(p.program.Inst))
	}
	return p
}

func (p *pattern) String() string { return p.source }

// MatchString reports whether the pattern matches anywhere in v.
func (p *pattern) MatchString(v string) bool {
	switch {
	case p.regular != nil:
		p.s.spend(1 + len(v)*len(p.program.Inst)/256)
		return p.regular.MatchString(v)
	case p.backtracking == nil:
		p.s.doubtful(string(change.ReasonUnsupportedSchemaKeyword))
		return true
	}
	p.s.spend(Budget / 2000) // there is no telling what it will cost
	matches, err := p.backtracking.MatchString(v)
	if err != nil {
		p.s.giveUp()
	}
	return matches
}
