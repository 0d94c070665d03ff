package pages

import (
	"html/template"
	"strings"

	"github.com/passport/passport/internal/model/change"
)

// These methods write the markup that a site repeats most. A template would take several times as long
// over it. The end tags of cells, rows and list items are optional, and are left out to save room.

// HintTags returns the capability's hints, each with a space before it.
func (item itemView) HintTags() template.HTML {
	var html strings.Builder
	writeHints(&html, item.Hints)
	return template.HTML(html.String())
}

func writeHints(html *strings.Builder, hints []hintView) {
	for _, hint := range hints {
		html.WriteString(` <span class="` + joinNonEmpty(" ", "hint", string(hint.Tone)) + `">` + hint.Words + `</span>`)
	}
}

// ParameterRows returns the rows of the capability's table.
func (item itemView) ParameterRows() template.HTML {
	var html strings.Builder
	for _, row := range item.Parameters {
		html.WriteString("\n<tr><td><code>" + string(foreignName(row.Name)) + "</code>")
		if row.Required {
			html.WriteString(" <b>required</b>")
		}
		html.WriteString("<td>" + string(foreignText(row.Type)))
		if row.Limits != "" {
			html.WriteString(" <small>" + string(foreignText(row.Limits)) + "</small>")
		}
		html.WriteString("<td>" + string(foreignText(row.Description)))
	}
	return template.HTML(html.String())
}

// IndexEntries returns a list item for each capability, with a link to it and its first hint. An anchor
// has no character that needs escaping.
func (list listView) IndexEntries() template.HTML {
	var html strings.Builder
	for _, item := range list.Items {
		html.WriteString("\n<li><a href=\"#" + item.Anchor + `">` + string(foreignName(item.Key)) + "</a>")
		writeHints(&html, item.Hints[:min(1, len(item.Hints))])
	}
	return template.HTML(html.String())
}

// NameLinks returns the names of the entry's capabilities. Each that the passport still has links to it.
func (e changeEntry) NameLinks() template.HTML {
	names := make([]string, len(e.Names))
	for i, item := range e.Names {
		names[i] = "<code>" + string(foreignName(item.Name)) + "</code>"
		if item.Anchor != "" {
			names[i] = `<a href="../index.html#` + item.Anchor + `">` + names[i] + "</a>"
		}
	}
	return template.HTML(strings.Join(names, ", "))
}

// MarkedWords returns the entry's text, with the words that were deleted and inserted marked.
func (e changeEntry) MarkedWords() template.HTML {
	var html strings.Builder
	for _, span := range e.WordDiff {
		words := string(foreignText(span.Text))
		switch span.Op {
		case change.Delete:
			words = "<del>" + words + "</del>"
		case change.Insert:
			words = "<ins>" + words + "</ins>"
		}
		html.WriteString(words)
	}
	return template.HTML(html.String())
}

// Rule returns the entry's code and reason.
func (e changeEntry) Rule() template.HTML {
	return "<code>" + foreignText(e.Code) + "</code> · <code>" + foreignName(string(e.Reason)) + "</code>"
}
