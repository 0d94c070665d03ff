// Package report lays out a comparison for a terminal or as Markdown. Every name
// and value in one is a server's text, and stays text.
package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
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
		return strings.Join([]string{string(c.Code), string(c.Class), string(c.Kind), string(c.EntityKind), c.Part, string(c.Reason), c.Path, c.RenamedTo, string(c.Before), string(c.After), string(c.Example)}, "\x00")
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
	name, _, _ := strings.Cut(cmp.Or(e.Part, e.EntityID), " ")
	protocol := surface.ProtocolName(name)
	noun := known.Protocols.CapabilityNoun(e.Kind)
	switch {
	case e.Kind != "":
	case e.named(), e.EntityKind == change.EntityService:
		noun = string(e.EntityKind)
	case e.EntityKind == change.EntityConsistency:
		noun = "finding"
	case e.EntityKind == change.EntityInventory:
		noun = "list"
	case protocol != surface.MCP && e.EntityKind != change.EntityEndpoint:
		noun = known.Protocols.PartNoun(protocol)
	default:
		noun = "server"
	}
	if e.Others != nil {
		return strings.Replace(text.Count(len(e.Others)+1, noun), "entrys", "entries", 1)
	}
	return noun
}

// named reports whether what changed is one of several things that a document names.
func (e Entry) named() bool {
	return e.EntityKind == change.EntityEntry || e.EntityKind == change.EntityInterface || e.EntityKind == change.EntityExtension
}

// Name says which one changed, or is "" if the noun says enough.
func (e Entry) Name() string {
	switch {
	case e.Others != nil:
		return ""
	case e.Kind != "", e.named():
		return e.EntityID
	case e.Part == e.EntityID:
		_, location, _ := strings.Cut(e.Part, " ")
		return location
	}
	return ""
}

// Within returns the part that holds what changed, or "" if that needs no saying.
func (e Entry) Within() string {
	if e.Part == e.EntityID {
		return ""
	}
	return e.Part
}

// ExampleMeaning says which side accepts the example.
func (e Entry) ExampleMeaning() string {
	if e.Direction == change.Output {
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

var plainWords = regexp.MustCompile(`^[A-Za-z0-9 ,;:'()-]*$`)

// lines returns an entry's heading and details, with quote applied to a server's text.
func (e Entry) lines(quote func(string) string) []string {
	heading := e.Noun()
	if e.Name() != "" {
		heading += " " + quote(cut(e.Name(), valueLength))
	}
	message := e.Message
	if !plainWords.MatchString(message) { // it quotes something
		message = quote(message)
	}
	lines := []string{heading + ": " + message}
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
	if e.Within() != "" {
		add("in", quote(e.Within()))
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
	add("codes", string(e.Code)+", "+string(e.Reason))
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
