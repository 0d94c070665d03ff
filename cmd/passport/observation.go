package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/surface"
)

func printObservation(o *surface.Observation, address string) {
	rows := [][]string{{"Subject", cmp.Or(o.Subject.InputURL+text.ShellWords(o.Subject.Command...), address)}, {"State", string(o.Status)}}
	sections := o.Sections()
	if len(sections) == 1 {
		rows = append(rows, partRows(sections[0].Part)...)
	}
	if table(append(rows, []string{"Fingerprint", o.Fingerprints.Passport.Value})); len(sections) == 1 {
		printLists(sections[0])
	} else {
		printParts(sections)
	}
	c := o.Consistency
	if len(sections) > 1 && c.Checks > 0 || c.Mismatches > 0 {
		fmt.Println()
		sayf("Consistency: %d match, %d mismatch, %d undecided, %d not applicable", c.Matches, c.Mismatches, c.Indeterminate, c.NotApplicable)
	}
	for _, f := range c.Findings {
		if f.Result == surface.Mismatch {
			sayf("-  mismatch: %s", report.Plain(f.Message))
		}
	}
}

func printParts(sections []*surface.Section) {
	var rows [][]string
	for _, s := range sections {
		rows = append(rows, []string{known.Protocols.PartNoun(s.Name), firstLine(s.Location), string(s.Status), report.Plain(s.Reason)})
	}
	fmt.Println()
	table(rows)
	for _, s := range sections {
		if s.Found() || len(s.Challenges) > 0 {
			fmt.Println()
			sayf("== %s", report.Plain(known.Protocols.Title(s.Part)))
			table(partRows(s.Part))
			printLists(s)
		}
	}
}

func partRows(p surface.Part) (rows [][]string) {
	add := func(label, value string) {
		if strings.TrimSpace(value) != "" {
			rows = append(rows, []string{label, value})
		}
	}
	identity := p.Server.Identity.Decoded()
	if p.Name != surface.MCP {
		add("Format", string(p.Name)+" "+firstLine(p.Revision))
		identity = p.Document.Decoded()
	} else if p.Answered() {
		add("Protocol", strings.TrimSuffix(firstLine(p.Revision)+" over "+firstLine(p.Transport), " over "))
	}
	add("Declares", firstLine(identity, "name")+firstLine(identity, "info", "title")+" "+firstLine(identity, "version")+firstLine(identity, "info", "version"))
	if entries, _ := schematree.At(identity, "entries"); p.Name == surface.ARD && p.Answered() {
		list, _ := entries.([]any)
		add("Entries", fmt.Sprint(len(list)))
	}
	add("Instructions", firstLine(p.Server.Instructions.Decoded()))
	if p.Signature != nil {
		add("Signature", report.Plain(p.Signature.Status+": "+cmp.Or(p.Signature.Reason, "key "+p.Signature.Key)))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Challenges)) {
		add(name, p.Challenges[name])
	}
	for _, note := range p.Notes {
		add("Note", report.Plain(note))
	}
	return rows
}

func printLists(s *surface.Section) {
	for _, l := range s.Lists {
		if l.Kind == surface.Webhook && l.Count == 0 && l.Complete {
			continue
		}
		fmt.Println()
		switch noun := known.Protocols.CapabilityNoun(l.Kind); {
		case l.Status == surface.NotAdvertised:
			sayf("No %ss are advertised.", noun)
		case l.Status == surface.Unsupported:
			sayf("The %ss were not observed: they are advertised, but cannot be listed.", noun)
		case l.Status == surface.Incomplete:
			sayf("At least %s; the list stopped short (%s)", text.Count(l.Count, noun), firstLine(l.TruncatedReason))
		case l.Kind == surface.Form:
			sayf("%s in the HTML; a script may offer more tools", text.Count(l.Count, noun))
		case slices.ContainsFunc(s.Of(l.Kind), func(c surface.Capability) bool { return !c.Inventory.Complete }):
			sayf("%s, not all read whole", text.Count(l.Count, noun))
		default:
			sayf("%s, complete", text.Count(l.Count, noun))
		}
		var rows [][]string
		for _, c := range s.Of(l.Kind) {
			definition, notes := c.Normal(), c.Notes
			rows = append(rows, []string{"-", firstLine(c.Key), cmp.Or(firstLine(definition, "summary"), firstLine(definition, "description"))})
			if offers := c.Offers(); offers != nil {
				notes = append(notes, "it declares payment: "+strings.Join(offers, ", "))
			}
			if l.Complete && !c.Inventory.Complete {
				notes = append(notes, "it refers to something that was not read")
			}
			for _, note := range notes {
				rows = append(rows, []string{"", "", "note: " + report.Plain(note)})
			}
		}
		table(rows)
	}
}

// firstLine returns the start of a text within a value.
func firstLine(v any, path ...string) string {
	const most = 70
	found, _ := schematree.At(v, path...)
	whole, _ := found.(string)
	if number, isNumber := found.(json.Number); isNumber { // as YAML makes of a version
		whole = string(number)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(whole), "\n")
	if line = fmt.Sprintf("%.*s", most, line); line != strings.TrimSpace(whole) {
		line += "…"
	}
	return report.Plain(line)
}
