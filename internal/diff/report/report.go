// Package report lays out a comparison for people: for a terminal, or as Markdown. The site's pages
// use its entries too.
//
// Every name and value in a comparison is a server's text, and must stay text. So each is quoted for
// its medium, by [Plain] or [Code], and every line begins with words of our own.
package report

import (
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/change"
)

const (
	// classWidth is the width of a terminal's first column, which holds the longest class.
	classWidth = len("informational")
	// detailIndent puts the details of an entry two columns further in than its heading.
	detailIndent = classWidth + 4
)

// A Style says how a report is written. Its zero value is a short report for a terminal.
type Style struct {
	Markdown bool
	// Minor lists the minor changes too.
	Minor bool
	// All does so as well, and cuts no text short.
	All bool
}

// Quote makes someone else's text safe to show in the style's medium.
func (s Style) Quote(text string) string {
	if s.Markdown {
		return Code(text)
	}
	return Plain(text)
}

// Changes returns the report of some changes and notes, without a summary.
func (s Style) Changes(changes []change.Change, notes []change.Note) string {
	var b strings.Builder
	w := writer{quote: s.Quote, all: s.All}
	minor := 0
	for _, entry := range Group(changes) {
		if RankOf(entry.Change) == Minor && !s.All && !s.Minor {
			minor += 1 + len(entry.Others)
			continue
		}
		s.writeEntry(&b, entry.Class.Words(), w.heading(entry), w.details(entry))
	}
	if minor > 0 {
		s.writeEntry(&b, "not listed", text.Count(minor, "compatible change")+" with no new text; --all lists them", nil)
	}
	for _, note := range notes {
		s.writeEntry(&b, "note", s.Quote(truncate(note.Message, maxValueLength)), nil)
	}
	return b.String()
}

func (s Style) writeEntry(b *strings.Builder, label, heading string, details []string) {
	if s.Markdown {
		fmt.Fprintf(b, "- **%s**: %s\n", label, heading)
	} else {
		fmt.Fprintf(b, "%-*s  %s\n", classWidth, label, heading)
	}
	for _, line := range details {
		if s.Markdown {
			fmt.Fprintf(b, "  - %s\n", line)
		} else {
			fmt.Fprintf(b, "%*s%s\n", detailIndent, "", line)
		}
	}
}

// Plain makes text safe for a terminal or a job's log, as [text.Visible] does. It also breaks up
// "##[", which GitHub's runner takes for a command even in the middle of a line.
func Plain(s string) string {
	return strings.ReplaceAll(text.Visible(s), "##[", "##<U+005B>")
}

// Code returns text as a Markdown code span, in which nothing is markup.
func Code(s string) string {
	visible := text.Visible(s)
	fence := "`"
	for strings.Contains(visible, fence) {
		fence += "`"
	}
	return fence + " " + visible + " " + fence
}
