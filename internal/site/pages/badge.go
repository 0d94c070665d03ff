package pages

import (
	"bytes"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// badgeColours has no colour of approval.
var badgeColours = map[tone]string{
	plainTone: "#2b5797",
	quietTone: "#59626d",
	warnTone:  "#8a5a00",
	stopTone:  "#a12622",
}

// badge returns an SVG image that says what was established about a subject, and on which day.
// It has no words that the subject wrote.
func badge(s summary) []byte {
	// The textLength attribute makes any monospaced font fit this width of a character.
	const characterWidth = 7
	const margin = 7
	const label = "passport"

	message := badgeText(s)
	labelWidth := characterWidth * len(label)
	messageWidth := characterWidth * utf8.RuneCountInString(message)
	divider := labelWidth + 2*margin
	width := divider + messageWidth + 2*margin
	message = html.EscapeString(message)
	title := label + ": " + message

	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" role="img" aria-label="%s">`, width, title)
	fmt.Fprintf(&svg, `<title>%s</title>`, title)
	fmt.Fprintf(&svg, `<rect width="%d" height="20" rx="3" fill="%s"/>`, width, badgeColours[s.Tone])
	fmt.Fprintf(&svg, `<path d="M3 0H%dV20H3Q0 20 0 17V3Q0 0 3 0" fill="#2d333b"/>`, divider)
	svg.WriteString(`<g fill="#fff" font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="11.5">`)
	fmt.Fprintf(&svg, `<text x="%d" y="14" textLength="%d">%s</text>`, margin, labelWidth, label)
	fmt.Fprintf(&svg, `<text x="%d" y="14" textLength="%d">%s</text>`, divider+margin, messageWidth, message)
	svg.WriteString("</g></svg>\n")
	return svg.Bytes()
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
	if s.Change != "" {
		facts = append(facts, "changed "+s.ChangeDay)
	}
	if s.unknownBefore != "" {
		facts = append(facts, "changes before "+s.unknownBefore+" not known")
	}
	return strings.Join(facts, " · ")
}
