package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/model/change"
)

// These lengths are in characters.
const (
	maxValueLength   = 400  // of a name or a value
	maxEditLength    = 2000 // of a deleted or inserted run of words
	maxContextLength = 40   // of the unchanged words on each side of such a run
)

// maxOtherNames is how many names a group shows after its first.
const maxOtherNames = 12

// A quoteFunc makes a server's text safe to show in some medium.
type quoteFunc func(string) string

// onlyPlainWords matches a message that needs no quoting. Any other may repeat a server's text.
var onlyPlainWords = regexp.MustCompile(`^[A-Za-z0-9 ,;:'()-]*$`)

// heading returns the first line of an entry, which says what changed and how.
func (e Entry) heading(quote quoteFunc) string {
	subject := e.Noun()
	if e.Name() != "" {
		subject += " " + quote(truncate(e.Name(), maxValueLength))
	}
	message := e.Message
	if !onlyPlainWords.MatchString(message) {
		message = quote(message)
	}
	return subject + ": " + message
}

// details returns the further lines of an entry. Each begins with a label.
func (e Entry) details(quote quoteFunc) []string {
	var lines []string
	if e.Others != nil {
		lines = append(lines, "names: "+e.groupNames(quote))
	}
	if e.Within() != "" {
		lines = append(lines, "in: "+quote(e.Within()))
	}
	if e.RenamedTo != "" {
		lines = append(lines, "perhaps renamed to: "+quote(truncate(e.RenamedTo, maxValueLength)))
	}
	if e.Path != "" {
		lines = append(lines, "at: "+quote(e.Path))
	}
	if e.WordDiff != nil {
		lines = append(lines, "words: "+quote(formatWordDiff(e.WordDiff)))
	} else if e.Before != nil || e.After != nil {
		lines = append(lines, "from: "+formatValue(e.Before, quote)+" to "+formatValue(e.After, quote))
	}
	if e.Example != nil {
		lines = append(lines, "example: "+formatValue(e.Example, quote)+" "+e.ExampleMeaning())
	}
	return append(lines, fmt.Sprintf("codes: %s, %s", e.Code, e.Reason))
}

// groupNames lists the first names of a group, and counts the rest.
func (e Entry) groupNames(quote quoteFunc) string {
	shown := e.Others[:min(len(e.Others), maxOtherNames)]
	names := []string{quote(truncate(e.EntityID, maxValueLength))}
	for _, name := range shown {
		names = append(names, quote(truncate(name, maxValueLength)))
	}
	if len(shown) < len(e.Others) {
		names = append(names, fmt.Sprintf("and %d more", len(e.Others)-len(shown)))
	}
	return strings.Join(names, ", ")
}

func formatValue(value json.RawMessage, quote quoteFunc) string {
	if value == nil {
		return "absent"
	}
	return quote(truncate(string(value), maxValueLength))
}

// formatWordDiff writes a word diff as git does, with [-deleted-] and {+inserted+} words.
func formatWordDiff(spans []change.Span) string {
	var b strings.Builder
	for i, span := range spans {
		switch span.Op {
		case change.Delete:
			b.WriteString("[-" + truncate(span.Text, maxEditLength) + "-]")
		case change.Insert:
			b.WriteString("{+" + truncate(span.Text, maxEditLength) + "+}")
		default:
			b.WriteString(abridgeContext(span.Text, i > 0, i < len(spans)-1))
		}
	}
	return b.String()
}

// abridgeContext shortens a long run of unchanged words to the ends of it that touch an edit.
func abridgeContext(words string, followsEdit, precedesEdit bool) string {
	runes := []rune(words)
	if len(runes) <= 2*maxContextLength {
		return words
	}
	abridged := "…"
	if followsEdit {
		abridged = string(runes[:maxContextLength]) + abridged
	}
	if precedesEdit {
		abridged += string(runes[len(runes)-maxContextLength:])
	}
	return abridged
}

// truncate cuts a text to a number of characters, and marks the cut.
func truncate(s string, length int) string {
	if utf8.RuneCountInString(s) <= length {
		return s
	}
	return fmt.Sprintf("%.*s…", length, s)
}
