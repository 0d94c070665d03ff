package pages

import (
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

const (
	// maxShownText limits one text on a page, in bytes of HTML.
	maxShownText = 48 << 10
	// maxPlainText is a length of text that is within maxShownText however it is escaped.
	maxPlainText = maxShownText / 6
	// maxShownDefinition limits one definition on a page, in bytes of JSON.
	maxShownDefinition = 256 << 10
)

// foreignText shows a text that someone else wrote, so that the text can neither hide characters
// nor change the direction of the text around it. Invisible characters, and the note that a long
// text was cut, appear in a box that typed text cannot mimic.
func foreignText(value any) template.HTML {
	rest, isString := value.(string)
	if !isString {
		rest = fmt.Sprint(value)
	}
	rest = strings.ReplaceAll(rest, "\x00", "\uFFFD")

	// Most text is plain ASCII, which has no direction to isolate.
	if len(rest) <= maxPlainText && !strings.ContainsFunc(rest, needsIsolation) {
		return template.HTML(template.HTMLEscapeString(rest))
	}

	var html strings.Builder
	html.WriteString("<bdi>")
	for rest != "" && html.Len() < maxShownText {
		first, _ := utf8.DecodeRuneInString(rest)
		switch {
		case first == '\n':
			html.WriteString("<br>")
			rest = rest[1:]
		case text.Invisible(first):
			rest = writeInvisibleRun(&html, rest)
		default:
			rest = writeVisibleRun(&html, rest)
		}
	}
	html.WriteString("</bdi>")

	if rest != "" {
		omitted := text.Count(utf8.RuneCountInString(rest), "more character")
		fmt.Fprintf(&html, `<span class="point">%s not shown</span>`, omitted)
	}
	return template.HTML(html.String())
}

func needsIsolation(r rune) bool {
	return r < ' ' || r > '~'
}

// minBreakableName is the length from which a name may not fit a phone's line, or a table's column.
const minBreakableName = 20

// foreignName is [foreignText] for the name of a tool or a parameter. It lets a line break between the
// words of a long name, so that a browser need not break one within a word.
func foreignName(name string) template.HTML {
	const maxLength = 200
	if len(name) < minBreakableName || len(name) > maxLength || strings.ContainsFunc(name, needsIsolation) {
		return foreignText(name)
	}
	var html strings.Builder
	start := 0
	for i := 1; i < len(name); i++ {
		if startsWord(rune(name[i-1]), rune(name[i])) {
			html.WriteString(template.HTMLEscapeString(name[start:i]) + "<wbr>")
			start = i
		}
	}
	html.WriteString(template.HTMLEscapeString(name[start:]))
	return template.HTML(html.String())
}

func startsWord(before, first rune) bool {
	if strings.ContainsRune("_./", before) {
		return unicode.IsLetter(first) || first == '{'
	}
	return unicode.IsLower(before) && unicode.IsUpper(first)
}

// maxInlineValue is the size of the largest JSON value that is shown on one line.
const maxInlineValue = 60

// foreignValue shows one side of a change: a short value on a line, and an object or a list indented.
func foreignValue(raw json.RawMessage) (template.HTML, error) {
	isNested := raw[0] == '{' || raw[0] == '['
	if len(raw) <= maxInlineValue || !isNested || canon.IndentedSize(raw) > maxShownText {
		return "<code>" + foreignText(string(raw)) + "</code>", nil
	}
	indented, err := foreignJSON(raw)
	return `<pre tabindex="0"><code>` + indented + "</code></pre>", err
}

// writeInvisibleRun spells out the first character of s and how often it repeats, as "U+200B × 3".
func writeInvisibleRun(html *strings.Builder, s string) (rest string) {
	first, size := utf8.DecodeRuneInString(s)
	rest = strings.TrimLeft(s, s[:size])
	repeats := utf8.RuneCountInString(s[:len(s)-len(rest)])

	fmt.Fprintf(html, `<span class="point">U+%04X`, first)
	if repeats > 1 {
		fmt.Fprintf(html, " × %d", repeats)
	}
	html.WriteString("</span>")
	return rest
}

// writeVisibleRun writes s up to its first invisible character. It stops after about a kilobyte,
// so that its caller can check the limit of size.
func writeVisibleRun(html *strings.Builder, s string) (rest string) {
	const maxRun = 1 << 10
	end := len(s)
	for i, r := range s {
		if i >= maxRun || text.Invisible(r) {
			end = i
			break
		}
	}
	html.WriteString(template.HTMLEscapeString(s[:end]))
	return s[end:]
}

// foreignJSON shows JSON that someone else wrote, indented and with no invisible characters.
func foreignJSON(raw json.RawMessage) (template.HTML, error) {
	if len(raw) > maxShownDefinition || canon.IndentedSize(raw) > maxShownDefinition {
		return `<span class="point">too long to show; it is in passport.json</span>`, nil
	}
	indented, err := canon.Indent(raw)
	if err != nil {
		return "", err
	}
	visible := text.VisibleJSON(strings.TrimSpace(string(indented)))
	return template.HTML(template.HTMLEscapeString(visible)), nil
}
