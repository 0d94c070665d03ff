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

// printObservation prints what a service exposes. The address names one that was read from a file.
func printObservation(observation *surface.Observation, address string) {
	subject := observation.Subject.InputURL + text.ShellWords(observation.Subject.Command...)
	rows := [][]string{
		{"Subject", cmp.Or(subject, address)},
		{"State", string(observation.Status)},
	}
	if observation.Package != nil {
		rows = append(rows, packageRows(observation.Package)...)
	}
	sections := observation.Sections()
	if len(sections) == 1 {
		rows = append(rows, partRows(sections[0].Part)...)
	}
	if len(observation.Observer.Scopes) > 0 {
		rows = append(rows, []string{"Scopes granted", report.Plain(strings.Join(observation.Observer.Scopes, " "))})
	}
	rows = append(rows, []string{"Fingerprint", observation.Fingerprints.Passport.Value})
	printTable(rows)

	if len(sections) == 1 {
		printLists(sections[0])
	} else {
		printParts(sections)
	}

	consistency := observation.Consistency
	if consistency.Mismatches > 0 || (len(sections) > 1 && consistency.Checks > 0) {
		fmt.Println()
		sayf("Consistency: %d match, %d mismatch, %d undecided, %d not applicable",
			consistency.Matches, consistency.Mismatches, consistency.Indeterminate, consistency.NotApplicable)
	}
	for _, finding := range consistency.Findings {
		if finding.Result == surface.Mismatch {
			sayf("-  mismatch: %s", report.Plain(finding.Message))
		}
	}
}

func packageRows(observed *surface.Package) [][]string {
	release := observed.Version
	if observed.PublishedAt != "" {
		release += ", published on " + dateOf(string(observed.PublishedAt))
	}
	if observed.Status != surface.Listed {
		release += ", " + string(observed.Status)
	}
	return [][]string{
		{"Release", release},
		{"Digest", string(cmp.Or(observed.Integrity, "none"))},
		{"Runtime", observed.Runtime.String()},
		{"Sandbox", string(observed.Sandbox)},
	}
}

// printParts prints a table of all parts, and then each part that has something to show.
func printParts(sections []*surface.Section) {
	var rows [][]string
	for _, section := range sections {
		noun := known.Protocols.PartNoun(section.Name)
		rows = append(rows, []string{noun, firstLine(section.Location), string(section.Status), report.Plain(section.Reason)})
	}
	fmt.Println()
	printTable(rows)

	for _, section := range sections {
		if section.Found() || len(section.Challenges) > 0 {
			fmt.Println()
			sayf("== %s", report.Plain(known.Protocols.Title(section.Part)))
			printTable(partRows(section.Part))
			printLists(section)
		}
	}
}

// partRows returns a label and a value for each fact that a part has.
func partRows(part surface.Part) [][]string {
	var rows [][]string
	add := func(label, value string) {
		if strings.TrimSpace(value) != "" {
			rows = append(rows, []string{label, value})
		}
	}

	identity := part.Server.Identity.Decoded()
	if part.Name != surface.MCP {
		identity = part.Document.Decoded()
		add("Format", string(part.Name)+" "+firstLine(part.Revision))
	} else if part.Answered() {
		add("Protocol", strings.TrimSuffix(firstLine(part.Revision)+" over "+firstLine(part.Transport), " over "))
	}

	// OpenAPI keeps its name and version under "info", and the other formats at the top.
	name := firstLine(identity, "name") + firstLine(identity, "info", "title")
	version := firstLine(identity, "version") + firstLine(identity, "info", "version")
	add("Declares", name+" "+version)

	if part.Name == surface.ARD && part.Answered() {
		entries, _ := schematree.At(identity, "entries")
		list, _ := entries.([]any)
		add("Entries", fmt.Sprint(len(list)))
	}
	add("Instructions", firstLine(part.Server.Instructions.Decoded()))
	if part.Signature != nil {
		detail := cmp.Or(part.Signature.Reason, "key "+part.Signature.Key)
		add("Signature", report.Plain(part.Signature.Status+": "+detail))
	}
	for _, header := range slices.Sorted(maps.Keys(part.Challenges)) {
		add(header, part.Challenges[header])
	}
	if published := part.Authorization; published.IsOAuth() {
		add("OAuth metadata", report.Plain(string(published.Metadata)+" "+published.MetadataURL))
		add("Resource", report.Plain(published.Resource))
		add("Issuers", report.Plain(strings.Join(published.Issuers, " ")))
		add("Scopes asked for", report.Plain(strings.Join(published.AskedScopes(), " ")))
		add("Scopes offered", report.Plain(strings.Join(published.ScopesSupported, " ")))
	}
	for _, note := range part.Notes {
		add("Note", report.Plain(note))
	}
	return rows
}

func printLists(section *surface.Section) {
	for _, list := range section.Lists {
		// Few descriptions have webhooks, so their absence is not worth a line.
		if list.Kind == surface.Webhook && list.Count == 0 && list.Complete {
			continue
		}
		capabilities := section.Of(list.Kind)
		fmt.Println()
		sayf("%s", describeList(list, capabilities))

		var rows [][]string
		for _, capability := range capabilities {
			rows = append(rows, capabilityRows(capability, list.Complete)...)
		}
		printTable(rows)
	}
}

func describeList(list surface.List, capabilities []surface.Capability) string {
	noun := known.Protocols.CapabilityNoun(list.Kind)
	count := text.Count(list.Count, noun)
	isReadInPart := func(capability surface.Capability) bool { return !capability.Inventory.Complete }
	switch {
	case list.Status == surface.NotAdvertised:
		return fmt.Sprintf("No %ss are advertised.", noun)
	case list.Status == surface.Unsupported:
		return fmt.Sprintf("The %ss were not observed: they are advertised, but cannot be listed.", noun)
	case list.Status == surface.Incomplete:
		return fmt.Sprintf("At least %s; the list stopped short (%s)", count, firstLine(list.TruncatedReason))
	case list.Kind == surface.Form:
		return count + " in the HTML; a script may offer more tools"
	case slices.ContainsFunc(capabilities, isReadInPart):
		return count + ", not all read whole"
	}
	return count + ", complete"
}

// capabilityRows returns a capability's own row, and then one for each note on it.
func capabilityRows(capability surface.Capability, listIsComplete bool) [][]string {
	notes := slices.Clone(capability.Notes)
	offers := capability.Offers()
	if offers != nil {
		notes = append(notes, "it declares payment: "+strings.Join(offers, ", "))
	}
	if listIsComplete && !capability.Inventory.Complete {
		notes = append(notes, "it refers to something that was not read")
	}

	definition := capability.Normal()
	summary := cmp.Or(firstLine(definition, "summary"), firstLine(definition, "description"))
	rows := [][]string{{"-", firstLine(capability.Key), summary}}
	for _, note := range notes {
		rows = append(rows, []string{"", "", "note: " + report.Plain(note)})
	}
	return rows
}

// firstLine returns the start of the text at a path within a JSON value, or "" if there is none.
func firstLine(value any, path ...string) string {
	const maxLength = 70
	found, _ := schematree.At(value, path...)
	var whole string
	switch found := found.(type) {
	case string:
		whole = strings.TrimSpace(found)
	case json.Number: // YAML reads a version such as 1.0 as a number.
		whole = string(found)
	}

	line, _, _ := strings.Cut(whole, "\n")
	line = fmt.Sprintf("%.*s", maxLength, line)
	if line != whole {
		line += "…"
	}
	return report.Plain(line)
}
