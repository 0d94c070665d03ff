package pages

import (
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// These bound one text and one definition on a page, in bytes of HTML and of JSON.
const (
	maxShownText       = 48 << 10
	maxShownDefinition = 256 << 10
)

// foreignText shows what someone else wrote so that it can neither hide characters nor
// change the direction of the text around it. An invisible character is spelt out in a
// form that typed text cannot mimic, and so is the end of a text that is cut.
func foreignText(v any) template.HTML {
	rest := strings.ReplaceAll(fmt.Sprint(v), "\x00", "\uFFFD")
	var html strings.Builder
	html.WriteString("<bdi>")
	for rest != "" && html.Len() < maxShownText {
		rest = writeForeign(&html, rest)
	}
	html.WriteString("</bdi>")
	if rest != "" {
		fmt.Fprintf(&html, `<span class="point">%s not shown</span>`, text.Count(utf8.RuneCountInString(rest), "more character"))
	}
	return template.HTML(html.String())
}

// writeForeign writes the start of a text as HTML, and returns the rest.
func writeForeign(html *strings.Builder, s string) (rest string) {
	first, size := utf8.DecodeRuneInString(s)
	if first == '\n' {
		html.WriteString("<br>")
		return s[size:]
	}
	if text.Invisible(first) {
		rest = strings.TrimLeft(s, s[:size])
		fmt.Fprintf(html, `<span class="point">U+%04X`, first)
		if repeats := utf8.RuneCountInString(s[:len(s)-len(rest)]); repeats > 1 {
			fmt.Fprintf(html, " × %d", repeats)
		}
		html.WriteString("</span>")
		return rest
	}
	const stride = 1 << 10
	end := len(s)
	for i, r := range s {
		if i >= stride || text.Invisible(r) {
			end = i
			break
		}
	}
	html.WriteString(template.HTMLEscapeString(s[:end]))
	return s[end:]
}

func prettyJSON(raw json.RawMessage) (template.HTML, error) {
	if len(raw) > maxShownDefinition || canon.IndentedSize(raw) > maxShownDefinition {
		return `<span class="point">too long to show; it is in passport.json</span>`, nil
	}
	data, err := canon.Indent(raw)
	if err != nil {
		return "", err
	}
	return template.HTML(template.HTMLEscapeString(text.VisibleJSON(strings.TrimSpace(string(data))))), nil
}
