package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Visible spells out, as <U+202E>, every character that has no glyph or that
// steers a terminal or the direction of text. Line breaks are among them, so
// the result cannot pose as a second line of output.
func Visible(s string) string {
	if !strings.ContainsFunc(s, Invisible) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Invisible(r) {
			fmt.Fprintf(&b, "<U+%04X>", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// VisibleMarkdown is [Visible] for Markdown. It keeps line breaks and tabs, and writes ⟨U+202E⟩,
// since ASCII angle brackets would be taken for a tag.
func VisibleMarkdown(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && Invisible(r) {
			fmt.Fprintf(&b, "⟨U+%04X⟩", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// VisibleJSON is [Visible] for a JSON document, whose value it leaves the same.
func VisibleJSON(doc string) string {
	var b strings.Builder
	for _, r := range doc {
		// In valid JSON, a character below the space can only be white space between tokens.
		if r < ' ' || !Invisible(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Invisible reports whether [Visible] spells a character out.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	const blankBraille = '\u2800'
	if r == utf8.RuneError || r == blankBraille || !unicode.IsGraphic(r) {
		return true
	}
	// Unicode counts these as graphic, but they show nothing.
	return unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
