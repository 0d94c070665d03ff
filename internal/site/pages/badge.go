package pages

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

func badgeText(s summary) string {
	facts := []string{s.State, s.Day}
	switch {
	case s.Unobserved:
		facts[1] = "last on " + s.Day
	case s.market != "":
		facts[0] += " on " + s.market
	}
	if s.adverse != "" {
		facts = append(facts, s.adverse)
	}
	if s.Change != "" {
		facts = append(facts, "changed "+s.ChangeDay)
	}
	if s.unknownBefore != "" {
		facts = append(facts, "changes before "+s.unknownBefore+" not known")
	}
	return strings.Join(facts, " · ")
}

// badge returns an image that says what was established and on which day. It has no
// word of the subject's own, and no colour of approval.
func badge(s summary) []byte {
	fact := badgeText(s)
	// textLength makes any monospaced font fit.
	const label, character, margin = "passport", 7, 7
	labelWidth, factWidth := character*len(label), character*len([]rune(fact))
	left, right := labelWidth+2*margin, factWidth+2*margin
	colour := cmp.Or(map[tone]string{warnTone: "#8a5a00", stopTone: "#a12622", quietTone: "#59626d"}[s.Tone], "#2b5797")
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="%[2]s: %[3]s"><title>%[2]s: %[3]s</title>`+
		`<rect width="%[1]d" height="20" rx="3" fill="%[4]s"/><path d="M3 0H%[5]dV20H3Q0 20 0 17V3Q0 0 3 0" fill="#2d333b"/>`+
		`<g fill="#fff" font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="11.5">`+
		`<text x="%[6]d" y="14" textLength="%[7]d">%[2]s</text><text x="%[8]d" y="14" textLength="%[9]d">%[3]s</text></g></svg>`+"\n",
		left+right, label, html.EscapeString(fact), colour, left, margin, labelWidth, left+margin, factWidth)
}
