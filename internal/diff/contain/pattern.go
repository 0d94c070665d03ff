package contain

import (
	"regexp"
	"regexp/syntax"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/passport/passport/internal/model/change"
)

const (
	// matchTimeout stops a pattern that backtracks without end. It is the one limit that is
	// timed, and reaching it spends the whole budget.
	matchTimeout = 250 * time.Millisecond
	// backtrackingCost is the flat charge for a match by backtracking, whose true cost is unknown.
	backtrackingCost = Budget / 2000
)

// A pattern is an ECMA-262 regular expression. The solver and the validator both use it.
type pattern struct {
	solver *solver
	source string

	// regular is set if package regexp can run the pattern. Otherwise backtracking is set, as
	// for a lookaround. Neither is set for a pattern that is invalid or of another dialect.
	regular      *regexp.Regexp
	backtracking *regexp2.Regexp

	// program is for the automaton. If regular is set, it matches the same strings. Otherwise it
	// matches at least the strings that the pattern does, or it is nil.
	program *syntax.Prog
}

// compilePattern never fails. A pattern that it cannot read makes each match undecided.
func (s *solver) compilePattern(source string) *pattern {
	if p, ok := s.patterns[source]; ok {
		return p
	}
	s.spend(10 * len(source))
	p := &pattern{solver: s, source: source}
	s.patterns[source] = p
	if otherDialect.MatchString(source) {
		return p
	}

	expr := ecmaToGo(source)
	regular, err := regexp.Compile(expr)
	if err == nil {
		p.regular = regular
		p.program = s.compileProgram(expr)
		return p
	}

	backtracking, err := regexp2.Compile(source, regexp2.ECMAScript)
	if err != nil {
		return p
	}
	backtracking.MatchTimeout = matchTimeout
	p.backtracking = backtracking
	p.program = s.compileProgram(withoutLookarounds(expr))
	return p
}

// compileProgram returns the program of an expression in Go's syntax, or nil if it has none.
func (s *solver) compileProgram(expr string) *syntax.Prog {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil
	}
	program, _ := syntax.Compile(tree.Simplify()) // Compile never returns an error.
	s.spend(len(program.Inst))
	return program
}

// lookaroundToken matches a lookaround that holds no group. It also matches an escape and a class,
// so that a parenthesis within those is not taken for the start of a lookaround.
var lookaroundToken = regexp.MustCompile(`\\.` +
	`|\[(?:\\.|[^\\\]])*\]` +
	`|\(\?<?[=!](?:\\.|[^\\()\[]|\[(?:\\.|[^\\\]])*\])*\)`)

// withoutLookarounds returns an expression that matches at least what expr does, since a
// lookaround only ever narrows a match.
func withoutLookarounds(expr string) string {
	return lookaroundToken.ReplaceAllStringFunc(expr, func(token string) string {
		if token[0] == '(' {
			return "(?:)"
		}
		return token
	})
}

// String returns the pattern as the schema has it.
func (p *pattern) String() string {
	return p.source
}

// MatchString reports whether the pattern matches anywhere in text.
func (p *pattern) MatchString(text string) bool {
	switch {
	case p.regular != nil:
		p.solver.spend(1 + len(text)*len(p.program.Inst)/256)
		return p.regular.MatchString(text)
	case p.backtracking != nil:
		p.solver.spend(backtrackingCost)
		matches, err := p.backtracking.MatchString(text)
		if err != nil {
			p.solver.giveUp()
		}
		return matches
	default:
		p.solver.noteUndecided(change.ReasonUnsupportedSchemaKeyword)
		return true
	}
}
