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

// Terminal returns changes and notes for a terminal, without a summary.
func Terminal(changes []change.Change, notes []change.Note) string {
	var b strings.Builder
	for _, entry := range Group(changes) {
		fmt.Fprintf(&b, "%-*s  %s\n", classWidth, entry.Class.Words(), entry.heading(Plain))
		for _, line := range entry.details(Plain) {
			fmt.Fprintf(&b, "%*s%s\n", detailIndent, "", line)
		}
	}
	for _, note := range notes {
		fmt.Fprintf(&b, "%-*s  %s\n", classWidth, "note", Plain(truncate(note.Message, maxValueLength)))
	}
	return b.String()
}

// Markdown is like [Terminal], for a pull request or a job summary.
func Markdown(changes []change.Change, notes []change.Note) string {
	var b strings.Builder
	for _, entry := range Group(changes) {
		fmt.Fprintf(&b, "- **%s**: %s\n", entry.Class.Words(), entry.heading(Code))
		for _, line := range entry.details(Code) {
			fmt.Fprintf(&b, "  - %s\n", line)
		}
	}
	for _, note := range notes {
		fmt.Fprintf(&b, "- note: %s\n", Code(truncate(note.Message, maxValueLength)))
	}
	return b.String()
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
