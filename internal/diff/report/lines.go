package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
)

// These lengths are in characters.
const (
	maxValueLength   = 400  // of a name or a value
	maxEditLength    = 2000 // of a deleted or inserted run of words
	maxContextLength = 40   // of the unchanged words on each side of such a run
)

// maxNames is how many names of a group, or operations of a component, are shown.
const maxNames = 13

// An example describes a string or a list that is longer than these.
const (
	maxExampleString = 80
	maxExampleItems  = 10
)

// A quoteFunc makes a server's text safe to show in some medium.
type quoteFunc func(string) string

// onlyPlainWords matches a message that needs no quoting. Any other may repeat a server's text.
var onlyPlainWords = regexp.MustCompile(`^[A-Za-z0-9 ,;:'()-]*$`)

// A writer makes the lines of entries for one medium.
type writer struct {
	quote quoteFunc
	// all leaves nothing out of a text or a list.
	all bool
}

// heading returns the first line of an entry, which says what changed and how.
func (w writer) heading(e Entry) string {
	subject := e.Noun()
	if e.Name() != "" {
		subject += " " + w.quote(truncate(e.Name(), maxValueLength))
	}
	message := e.Message
	if !onlyPlainWords.MatchString(message) {
		message = w.quote(message)
	}
	if e.Unreviewed {
		message += ", unreviewed"
	}
	codes := fmt.Sprintf("%s, %s", e.Code, e.Reason)
	if e.Reason == change.ReasonNowPresent || e.Reason == change.ReasonNowAbsent {
		codes = string(e.Code)
	}
	return fmt.Sprintf("%s: %s (%s)", subject, message, codes)
}

// details returns the further lines of an entry. Each begins with a label.
func (w writer) details(e Entry) []string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	if e.Others != nil {
		add("names", w.list(slices.Concat([]string{e.EntityID}, e.Others), 0, maxNames))
	}
	add("in", w.text(e.Within(), maxValueLength))
	add("perhaps renamed to", w.text(e.RenamedTo, maxValueLength))
	if e.ShowsValues() {
		if !slices.Contains(obviousPaths, e.Path) {
			add("at", w.text(e.Path, maxEditLength))
		}
		// A new property is told by its path and its text.
		isNewProperty := e.Reason == change.ReasonOptionalPropertyAdded && e.Description != ""
		switch {
		case e.WordDiff != nil:
			add("words", w.quote(lineBreaks.Replace(w.wordDiff(e.WordDiff))))
		case (e.Before != nil || e.After != nil) && (w.all || !isNewProperty):
			add("from", w.value(e.Before)+" to "+w.value(e.After))
		}
	}
	add("says", w.text(lineBreaks.Replace(e.Description), maxEditLength))
	add("new text", w.text(lineBreaks.Replace(strings.Join(e.NewText, " | ")), maxEditLength))
	add("hints", e.HintWords())
	if e.Operations != nil && (w.all || e.Class == change.Breaking) {
		add("reaches", w.list(e.Operations, e.MoreOperations, maxNames))
	}
	if e.Example != nil {
		add("example", w.example(e))
	}
	return lines
}

// lineBreaks keeps prose on one line, and easier to read than with the code of each break.
var lineBreaks = strings.NewReplacer("\r\n", "↵", "\n", "↵")

// obviousPaths are those that the message of a change has already said.
var obviousPaths = []string{"$", "$.description", "$.title", "$.annotations.title", "$.instructions", "$.summary"}

// text quotes a text. If it cuts one short, it says how much is not shown.
func (w writer) text(s string, length int) string {
	if s == "" {
		return ""
	}
	return w.quote(w.cut(s, length))
}

func (w writer) cut(s string, length int) string {
	rest := utf8.RuneCountInString(s) - length
	if w.all || rest <= 0 {
		return s
	}
	return fmt.Sprintf("%s (%d more characters)", truncate(s, length), rest)
}

// list names the first of some things, and counts the rest.
func (w writer) list(names []string, unlisted, limit int) string {
	if w.all {
		limit = len(names)
	}
	var shown []string
	for _, name := range names[:min(len(names), limit)] {
		shown = append(shown, w.quote(truncate(name, maxValueLength)))
	}
	if rest := len(names) + unlisted - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(shown, ", ")
}

func (w writer) example(e Entry) string {
	value, _ := canon.Decode(e.Example) // A stored comparison is valid JSON.
	shown, _ := change.Abridge(value, maxExampleString, maxExampleItems)
	line := w.text(string(canon.Encode(shown)), maxEditLength) + " " + e.ExampleMeaning()
	if owner := e.ExampleOwner(); owner != "" {
		line = "for " + w.text(owner, maxValueLength) + ", " + line
	}
	return line
}

func (w writer) value(value json.RawMessage) string {
	if value == nil {
		return "absent"
	}
	return w.text(string(value), maxValueLength)
}

// wordDiff writes a word diff as git does, with [-deleted-] and {+inserted+} words.
func (w writer) wordDiff(spans []change.Span) string {
	var b strings.Builder
	for i, span := range spans {
		switch span.Op {
		case change.Delete:
			b.WriteString("[-" + w.cut(span.Text, maxEditLength) + "-]")
		case change.Insert:
			b.WriteString("{+" + w.cut(span.Text, maxEditLength) + "+}")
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
