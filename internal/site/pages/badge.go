package pages

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
)

// badgeColours has no colour of approval.
var badgeColours = map[tone]string{
	plainTone: "#2b5797",
	quietTone: "#59626d",
	warnTone:  "#8a5a00",
	stopTone:  "#a12622",
}

// recentBreak is how long a badge shows a break in place of any later change.
const recentBreak = 30 * oneDay

// A badgeSegment is one coloured part of a badge.
type badgeSegment struct {
	text   string
	colour string
}

// badge returns an SVG image that says what was established about a subject, on which day, and how it
// last changed. It has no words that the subject wrote.
func badge(s summary) []byte {
	// The textLength attribute makes any monospaced font fit this width of a character.
	const characterWidth = 7
	const margin = 7

	segments := []badgeSegment{{text: "passport", colour: "#2d333b"}, {text: badgeText(s), colour: badgeColours[s.Tone]}}
	title := "passport: " + badgeText(s)
	if s.lastChange != nil {
		changed := changeSegment(s)
		segments = append(segments, changed)
		title += " · " + changed.text
	}

	var boxes, texts bytes.Buffer
	width := 0
	for _, segment := range segments {
		textWidth := characterWidth * utf8.RuneCountInString(segment.text)
		fmt.Fprintf(&boxes, `<rect x="%d" width="%d" height="20" fill="%s"/>`, width, textWidth+2*margin, segment.colour)
		fmt.Fprintf(&texts, `<text x="%d" y="14" textLength="%d">%s</text>`, width+margin, textWidth, html.EscapeString(segment.text))
		width += textWidth + 2*margin
	}
	title = html.EscapeString(title)

	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" role="img" aria-label="%s">`, width, title)
	fmt.Fprintf(&svg, `<title>%s</title>`, title)
	fmt.Fprintf(&svg, `<clipPath id="c"><rect width="%d" height="20" rx="3"/></clipPath><g clip-path="url(#c)">%s</g>`, width, &boxes)
	svg.WriteString(`<g fill="#fff" font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="11.5">`)
	fmt.Fprintf(&svg, "%s</g></svg>\n", &texts)
	return svg.Bytes()
}

// changeSegment gives the class of a service's newest change, or of a break that is still recent.
func changeSegment(s summary) badgeSegment {
	shown := s.lastChange
	if s.lastBreak != nil {
		brokeAt, err := canon.ParseTime(datingOf(s.lastBreak).At)
		checkedAt, _ := canon.ParseTime(s.At) // A receipt's times have been checked.
		if err == nil && checkedAt.Sub(brokeAt) <= recentBreak {
			shown = s.lastBreak
		}
	}
	class := shown.Observed().Comparison.Highest
	words := class.Words() + " change"
	if class == change.Indeterminate {
		words = "change to review"
	}
	colour := badgeColours[classTone(class)]
	if classTone(class) == plainTone {
		colour = badgeColours[quietTone]
	}
	return badgeSegment{text: joinNonEmpty(" ", words, day(datingOf(shown).At)), colour: colour}
}

func badgeText(s summary) string {
	state := s.State
	date := s.Day
	if s.Unobserved {
		date = "last on " + s.Day
	} else if s.market != "" {
		state += " on " + s.market
	}

	facts := []string{state, date}
	if s.adverseResult != "" {
		facts = append(facts, s.adverseResult)
	}
	if s.unknownBefore != "" {
		facts = append(facts, "changes before "+s.unknownBefore+" not known")
	}
	return strings.Join(facts, " · ")
}
