// Package report lays out a comparison for a terminal or as Markdown. Every name
// and value in one is a server's text, and stays text.
package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

const (
	// groupFrom is how many like changes are shown as one entry.
	groupFrom = 6
	// A value, and the unchanged words around an edit, are cut to so many characters.
	valueLength, contextLength, editLength = 400, 40, 2000
)

// An Entry is a change, or many that differ only in what they happened to.
type Entry struct {
	change.Change
	Others []string
}

// Group gathers like changes, as when a release removes a hundred resources.
func Group(changes []change.Change) (entries []Entry) {
	key := func(c change.Change) string {
		return strings.Join([]string{c.Code, string(c.Class), c.Kind, c.Reason, c.Path, c.RenamedTo, string(c.Before), string(c.After), string(c.Example)}, "\x00")
	}
	counts, first := map[string]int{}, map[string]int{}
	for _, c := range changes {
		counts[key(c)]++
	}
	for _, c := range changes {
		if i, seen := first[key(c)]; seen && counts[key(c)] >= groupFrom {
			entries[i].Others = append(entries[i].Others, c.EntityID)
		} else {
			first[key(c)], entries = len(entries), append(entries, Entry{Change: c})
		}
	}
	return entries
}

// Noun says what kind of thing changed.
func (e Entry) Noun() string {
	if e.Others != nil {
		return text.Count(len(e.Others)+1, surface.Noun(e.Kind))
	} else if e.Kind != "" {
		return surface.Noun(e.Kind)
	}
	return "server"
}

// ExampleMeaning says which side accepts the example.
func (e Entry) ExampleMeaning() string {
	if strings.Contains(e.Code, "OUTPUT") {
		return "may now be returned, and was not valid before"
	}
	return "was accepted, and is now refused"
}

func cut(s string, most int) string {
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*s…", most, s)
	}
	return s
}

// marked writes a word diff as git does.
func marked(spans []change.Span) string {
	var b strings.Builder
	for i, s := range spans {
		runes := []rune(s.Text)
		switch {
		case s.Op == change.Delete:
			b.WriteString("[-" + cut(s.Text, editLength) + "-]")
		case s.Op == change.Insert:
			b.WriteString("{+" + cut(s.Text, editLength) + "+}")
		case len(runes) <= 2*contextLength:
			b.WriteString(s.Text)
		default:
			if i > 0 {
				b.WriteString(string(runes[:contextLength]))
			}
			if b.WriteString("…"); i < len(spans)-1 {
				b.WriteString(string(runes[len(runes)-contextLength:]))
			}
		}
	}
	return b.String()
}

// lines returns an entry's heading and details, with quote applied to a server's text.
func (e Entry) lines(quote func(string) string) []string {
	heading := e.Noun()
	if e.Kind != "" && e.Others == nil {
		heading += " " + quote(cut(e.EntityID, valueLength))
	}
	lines := []string{heading + ": " + e.Message}
	add := func(label, value string) { lines = append(lines, label+": "+value) }
	if e.Others != nil {
		const most = 12
		names := append([]string{e.EntityID}, e.Others[:min(most, len(e.Others))]...)
		for i, name := range names {
			names[i] = quote(cut(name, valueLength))
		}
		if len(e.Others) > most {
			names = append(names, fmt.Sprintf("and %d more", len(e.Others)-most))
		}
		add("names", strings.Join(names, ", "))
	}
	if e.RenamedTo != "" {
		add("perhaps renamed to", quote(cut(e.RenamedTo, valueLength)))
	}
	if e.Path != "" {
		add("at", quote(e.Path))
	}
	side := func(raw []byte) string {
		if raw == nil {
			return "absent"
		}
		return quote(cut(string(raw), valueLength))
	}
	if e.WordDiff != nil {
		add("words", quote(marked(e.WordDiff)))
	} else if e.Before != nil || e.After != nil {
		add("from", side(e.Before)+" to "+side(e.After))
	}
	if e.Example != nil {
		add("example", side(e.Example)+" "+e.ExampleMeaning())
	}
	add("codes", e.Code+", "+e.Reason)
	return lines
}

// Plain is [text.Visible], and also breaks the one command of GitHub's runner that
// works in the middle of a line.
func Plain(s string) string { return strings.ReplaceAll(text.Visible(s), "##[", "##<U+005B>") }

// Terminal returns the changes, without a summary. Every line begins with our own words.
func Terminal(changes []change.Change, notes []change.Note) string {
	var b strings.Builder
	for _, e := range Group(changes) {
		lines := e.lines(Plain)
		fmt.Fprintf(&b, "%-13s  %s\n", e.Class.Words(), lines[0])
		for _, line := range lines[1:] {
			fmt.Fprintf(&b, "%17s%s\n", "", line)
		}
	}
	for _, n := range notes {
		fmt.Fprintf(&b, "%-13s  %s\n", "note", Plain(cut(n.Message, valueLength)))
	}
	return b.String()
}

// Code returns text as a Markdown code span, in which nothing is markup.
func Code(s string) string {
	s, fence := text.Visible(s), "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + " " + s + " " + fence
}

// Markdown is [Terminal] for a pull request or a job summary.
func Markdown(changes []change.Change, notes []change.Note) string {
	var b strings.Builder
	for _, e := range Group(changes) {
		lines := e.lines(Code)
		fmt.Fprintf(&b, "- **%s**: %s\n", e.Class.Words(), lines[0])
		for _, line := range lines[1:] {
			fmt.Fprintf(&b, "  - %s\n", line)
		}
	}
	for _, n := range notes {
		fmt.Fprintf(&b, "- note: %s\n", Code(cut(n.Message, valueLength)))
	}
	return b.String()
}
