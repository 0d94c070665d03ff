package contain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// These are ECMA-262's \s and \S, written as the inside of a class of Go's. Each has one of Go's
// own classes at either end, so that a hyphen beside it begins no range.
const (
	ecmaSpaces    = `\s\v\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}\s`
	ecmaNonSpaces = `\d\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}` +
		`\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}\d`
)

// escapeSyntax matches any escape whole, so that an escaped backslash begins no other escape.
const escapeSyntax = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}` + // a surrogate pair
	`|\\u[[:xdigit:]]{4}` +
	`|\\u\{[[:xdigit:]]+\}` +
	`|\\(?s:.)`

var (
	ecmaEscape = regexp.MustCompile(escapeSyntax)
	// ecmaToken matches all that may need rewriting: an escape, a class or a dot.
	ecmaToken = regexp.MustCompile(escapeSyntax + `|\[(?:\\(?s:.)|[^\\\]])*\]|\.`)

	// otherDialect matches a POSIX class, a quotation with \Q, or the flag s. A pattern with one
	// of these was written for another engine, in which its brackets and dots mean something else.
	otherDialect = regexp.MustCompile(`\[:\^?[a-z]+:\]|\\Q|\(\?[a-zA-Z]*s`)
)

// These have Go's spellings of the tokens whose meaning differs, inside a class and outside one.
var (
	spellingsInClass = map[string]string{
		`\s`: ecmaSpaces,
		`\S`: ecmaNonSpaces,
	}
	spellingsOutsideClass = map[string]string{
		`\s`:  "[" + ecmaSpaces + "]",
		`\S`:  "[" + ecmaNonSpaces + "]",
		`.`:   `[^\n\r\x{2028}\x{2029}]`,
		`[^]`: `(?s:.)`,
		`[]`:  `[^\d\D]`,
	}
)

// ecmaToGo rewrites the parts of an ECMA-262 pattern that package regexp would read in another
// way, or not at all.
func ecmaToGo(source string) string {
	return ecmaToken.ReplaceAllStringFunc(source, func(token string) string {
		if spelling, ok := spellingsOutsideClass[token]; ok {
			return spelling
		}
		if token[0] == '[' {
			return ecmaEscape.ReplaceAllStringFunc(token, rewriteEscapeInClass)
		}
		return rewriteUnicodeEscape(token)
	})
}

func rewriteEscapeInClass(escape string) string {
	if spelling, ok := spellingsInClass[escape]; ok {
		return spelling
	}
	return rewriteUnicodeEscape(escape)
}

// rewriteUnicodeEscape gives an escape with \u Go's form, \x{…}. It leaves other escapes alone.
func rewriteUnicodeEscape(escape string) string {
	digits, isUnicode := strings.CutPrefix(escape, `\u`)
	if !isUnicode || digits == "" {
		return escape
	}
	highDigits, lowDigits, isPair := strings.Cut(digits, `\u`)
	if !isPair {
		return `\x{` + strings.Trim(digits, "{}") + `}`
	}

	// By escapeSyntax, each half is four hexadecimal digits.
	high, _ := strconv.ParseUint(highDigits, 16, 16)
	low, _ := strconv.ParseUint(lowDigits, 16, 16)
	return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(rune(high), rune(low)))
}
