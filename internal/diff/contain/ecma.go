package contain

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// These are ECMA-262's \s and \S, as the inside of a class. Each has a class of Go's at
// either end, so that a hyphen beside it begins no range.
const (
	spaces    = `\s\v\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}\s`
	notSpaces = `\d\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}\d`
)

var (
	// An escape is matched whole, so that an escaped backslash begins no other.
	escape = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\(?s:.)`)
	token  = regexp.MustCompile(escape.String() + `|\[(?:\\(?s:.)|[^\\\]])*\]|\.`)
	// foreign is a POSIX class, a quotation or the flag s. Its author's engine gives the
	// brackets and dots around it another meaning.
	foreign = regexp.MustCompile(`\[:\^?[a-z]+:\]|\\Q|\(\?[a-zA-Z]*s`)

	inClass  = map[string]string{`\s`: spaces, `\S`: notSpaces}
	byItself = map[string]string{`\s`: "[" + spaces + "]", `\S`: "[" + notSpaces + "]", ".": `[^\n\r\x{2028}\x{2029}]`, "[^]": `(?s:.)`, "[]": `[^\d\D]`}
)

// fromECMA rewrites what package regexp would read otherwise, or not at all.
func fromECMA(source string) (expr string, ok bool) {
	return token.ReplaceAllStringFunc(source, func(t string) string {
		if t[0] != '[' || byItself[t] != "" {
			return respell(t, byItself)
		}
		return escape.ReplaceAllStringFunc(t, func(e string) string { return respell(e, inClass) })
	}), !foreign.MatchString(source)
}

func respell(t string, spellings map[string]string) string {
	digits, isCode := strings.CutPrefix(t, `\u`)
	switch high, low, isPair := strings.Cut(digits, `\u`); {
	case spellings[t] != "":
		return spellings[t]
	case isPair:
		a, _ := strconv.ParseUint(high, 16, 16) // each is four digits
		b, _ := strconv.ParseUint(low, 16, 16)
		return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(rune(a), rune(b)))
	case isCode && digits != "":
		return `\x{` + strings.Trim(digits, "{}") + `}`
	}
	return t
}
