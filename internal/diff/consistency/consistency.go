// Package consistency checks the parts of a service against each other. For example, a server card
// and the endpoint that it names should give the same version.
//
// Each check gives a [surface.Finding]: a match, a mismatch, indeterminate if something that the
// check needs was not read, or not applicable. A finding follows from the observation alone, so
// anyone can derive it again.
package consistency

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// A checkName says which check made a finding.
type checkName string

const (
	declaredDocumentValid checkName = "declared_document_valid"
	advertisedListWorks   checkName = "advertised_list_works"

	cardRemoteSpeaksMCP checkName = "card_remote_speaks_mcp"
	cardNameAgrees      checkName = "card_name_agrees"
	cardVersionAgrees   checkName = "card_version_agrees"

	openAPIServerOnOrigin checkName = "openapi_server_on_origin"

	sharedIDInputEquivalent  checkName = "shared_id_input_equivalent"
	sharedIDOutputEquivalent checkName = "shared_id_output_equivalent"
)

// A check is one check of one thing, before its result is known.
type check struct {
	name  checkName
	part  string // the id of the part that is checked
	about string // which of several things in that part, if there are several
}

// finding returns the check with a result and a message.
func (c check) finding(result surface.Result, format string, args ...any) surface.Finding {
	return surface.Finding{
		Check:   string(c.name),
		Part:    c.part,
		About:   c.about,
		Result:  result,
		Message: fmt.Sprintf(format, args...),
	}
}

// Of makes every check that applies to an observation. The findings are sorted by their keys.
func Of(o *surface.Observation) surface.Consistency {
	sections := o.Sections()
	cards := map[string]*surface.Section{}
	for _, section := range sections {
		if section.Name == surface.ServerCard && section.Answered() {
			cards[section.ID] = section
		}
	}

	var findings []surface.Finding
	for _, section := range sections {
		if section.Name == surface.MCP {
			findings = append(findings, checkEndpoint(section, cards)...)
			continue
		}
		if len(section.DeclaredBy) > 0 {
			findings = append(findings, checkDeclaredDocument(section))
		}
		if section.Name == surface.OpenAPI && section.Answered() {
			findings = append(findings, checkServers(section, o.Subject)...)
		}
	}
	findings = append(findings, checkSharedIDs(sections)...)

	slices.SortStableFunc(findings, func(a, b surface.Finding) int { return cmp.Compare(a.Key(), b.Key()) })
	return surface.Tally(findings)
}

// checkDeclaredDocument checks that a document that another part declares is there, and is valid.
func checkDeclaredDocument(document *surface.Section) surface.Finding {
	c := check{name: declaredDocumentValid, part: document.ID}
	title := known.Protocols.Title(document.Part)
	switch {
	case document.Answered():
		return c.finding(surface.Match, "the %s is declared, and is valid", title)
	case document.Status == surface.Invalid, document.Status == surface.NotFound:
		status := strings.ReplaceAll(string(document.Status), "_", " ")
		return c.finding(surface.Mismatch, "the %s is declared, and is %s", title, status)
	default:
		return c.finding(surface.Indeterminate, "the %s is declared, and was not read", title)
	}
}
