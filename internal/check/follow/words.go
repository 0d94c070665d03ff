package follow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
)

const (
	// A headline has at most so many names, of at most so many characters. GitHub takes 256 in a title.
	maxHeadlineTools = 3
	maxNameLength    = 28

	repeatNotice = "An earlier run was stopped while it told this, so you may have seen it."
)

// notInAName matches all that could be a mention, a link, markup or shell in some reader of a headline.
var notInAName = regexp.MustCompile(`[^\p{L}\p{N}_.+-]+`)

// Headline says in one short line what happened, with the release and the first few tools. It is fit
// for a title or a chat, since the names in it keep only letters, digits and the characters "_.+-".
func (n *News) Headline() string {
	return n.headline(func(name string) string { return name })
}

// ChatLine is [News.Headline] with each name as code, which a chat does not make a link of.
func (n *News) ChatLine() string {
	return n.headline(func(name string) string { return "`" + name + "`" })
}

func (n *News) headline(quote func(string) string) string {
	name := func(foreign string) string {
		letters := []rune(notInAName.ReplaceAllString(foreign, "·"))
		if len(letters) > maxNameLength {
			letters = append(letters[:maxNameLength-1], '…')
		}
		return quote(cmp.Or(report.Plain(string(letters)), "·"))
	}

	line := cmp.Or(string(n.Subject), "the registry")
	if n.Release != "" {
		line += " " + name(string(n.Release))
	}
	line += ": " + events[n.Event].words
	if n.Comparison != nil && n.Event != NotObserved && n.Comparison.Highest.AtLeast(change.Informational) {
		line += ", " + n.Comparison.Highest.Words()
	}
	if len(n.Tools) == 0 {
		return line
	}

	var names []string
	for _, tool := range n.Tools[:min(len(n.Tools), maxHeadlineTools)] {
		names = append(names, name(tool))
	}
	line += ": " + strings.Join(names, ", ")
	if len(n.Tools) > maxHeadlineTools {
		line += fmt.Sprintf(" and %d more", len(n.Tools)-maxHeadlineTools)
	}
	return line
}

// Text returns the news for a terminal or a job's log.
func (n *News) Text() string {
	var b strings.Builder
	fmt.Fprintln(&b, n.Headline())
	fmt.Fprintf(&b, "receipt %s, dated %s: %s\n", receipt.Short(n.ID), n.ObservedAt, report.Plain(n.Summary))
	b.WriteString(n.changes(report.Style{}))
	if n.URL != "" {
		fmt.Fprintln(&b, n.URL)
	}
	if n.MaybeRepeated {
		fmt.Fprintln(&b, repeatNotice)
	}
	return b.String()
}

// Markdown returns the news under a heading. Other people's text is in code spans, where nothing is markup.
func (n *News) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n", n.ChatLine())
	source := "Receipt `" + receipt.Short(n.ID) + "`"
	if n.URL != "" {
		source = fmt.Sprintf("[%s](<%s>)", source, n.URL)
	}
	fmt.Fprintf(&b, "%s, dated %s by the registry: %s\n", source, n.ObservedAt, report.Code(n.Summary))
	if n.MaybeRepeated {
		fmt.Fprintf(&b, "\n%s\n", repeatNotice)
	}
	if n.Comparison != nil {
		fmt.Fprintf(&b, "\n%s", n.changes(report.Style{Markdown: true}))
	}
	// GitHub mentions nobody from a code span, but a bot that reads the source may obey its own name there.
	return strings.ReplaceAll(b.String(), "@", "＠")
}

func (n *News) changes(style report.Style) string {
	if n.Comparison == nil {
		return ""
	}
	shown := slices.DeleteFunc(slices.Clone(n.Comparison.Changes), hasOddVocabulary)
	notes := slices.Clone(n.Comparison.Notes)
	if len(shown) < len(n.Comparison.Changes) {
		notes = append(notes, change.Note{Message: "a change is left out, since its code or its kind is no plain name"})
	}
	style.Minor = true
	return style.Changes(shown, notes)
}

var plainWords = regexp.MustCompile(`^[A-Za-z0-9 _-]*$`)

// hasOddVocabulary looks at the words that a report takes for its own, and so does not quote. To a
// follower, the registry that signed them is a third party too.
func hasOddVocabulary(c change.Change) bool {
	noun := report.Entry{Change: c}.Noun()
	return !plainWords.MatchString(string(c.Class) + string(c.Code) + string(c.Reason) + noun)
}
