// Package consistency checks the parts of a service against each other. A finding
// follows from the observation alone, so anyone can derive it again.
package consistency

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// The checks.
const (
	DeclaredDocument = "declared_document_valid"
	CardRemote       = "card_remote_speaks_mcp"
	CardName         = "card_name_agrees"
	CardVersion      = "card_version_agrees"
	AdvertisedList   = "advertised_list_works"
	ServerOrigin     = "openapi_server_on_origin"
	SharedInput      = "shared_id_input_equivalent"
	SharedOutput     = "shared_id_output_equivalent"
)

// maxServers bounds the servers of one OpenAPI document that are checked.
const maxServers = 100

type checker struct{ findings []surface.Finding }

func (c *checker) add(check, part, about string, result surface.Result, format string, args ...any) {
	c.findings = append(c.findings, surface.Finding{Check: check, Part: part, About: about, Result: result, Message: fmt.Sprintf(format, args...)})
}

// Of makes every check that applies to an observation.
func Of(o *surface.Observation) surface.Consistency {
	c, sections := new(checker), o.Sections()
	cards := map[string]*surface.Section{}
	for _, s := range sections {
		if s.Name == surface.ServerCard && s.Answered() {
			cards[s.ID] = s
		}
	}
	for _, s := range sections {
		if s.Name != surface.MCP && len(s.DeclaredBy) > 0 {
			c.document(s)
		}
		if s.Name == surface.OpenAPI && s.Answered() {
			c.servers(s, o.Subject)
		}
		if s.Name != surface.MCP {
			continue
		}
		c.lists(s)
		for _, id := range s.DeclaredBy {
			if cards[id] != nil {
				c.card(cards[id], s)
			}
		}
	}
	c.shared(sections)
	slices.SortStableFunc(c.findings, func(a, b surface.Finding) int { return cmp.Compare(a.Key(), b.Key()) })
	return surface.Tally(c.findings)
}

func (c *checker) document(s *surface.Section) {
	switch {
	case s.Answered():
		c.add(DeclaredDocument, s.ID, "", surface.Match, "the %s is declared, and is valid", known.Protocols.Title(s.Part))
	case s.Status == surface.Invalid, s.Status == surface.NotFound:
		c.add(DeclaredDocument, s.ID, "", surface.Mismatch, "the %s is declared, and is %s", known.Protocols.Title(s.Part), strings.ReplaceAll(string(s.Status), "_", " "))
	default:
		c.add(DeclaredDocument, s.ID, "", surface.Indeterminate, "the %s is declared, and was not read", known.Protocols.Title(s.Part))
	}
}

func (c *checker) lists(s *surface.Section) {
	for _, l := range s.Lists {
		switch noun := known.Protocols.CapabilityNoun(l.Kind); {
		case l.Status == surface.Complete:
			c.add(AdvertisedList, s.ID, string(l.Kind), surface.Match, "the %s lists its %ss", known.Protocols.Title(s.Part), noun)
		case l.Status == surface.Unsupported && l.Kind == surface.Template: // no server can advertise these apart from resources
			c.add(AdvertisedList, s.ID, string(l.Kind), surface.NotApplicable, "the %s has no list of %ss", known.Protocols.Title(s.Part), noun)
		case l.Status == surface.Unsupported && s.Server.Capabilities.Value != nil:
			c.add(AdvertisedList, s.ID, string(l.Kind), surface.Mismatch, "the %s advertises %ss, and does not list them", known.Protocols.Title(s.Part), noun)
		case l.Status == surface.Incomplete:
			c.add(AdvertisedList, s.ID, string(l.Kind), surface.Indeterminate, "the %ss of the %s were not read whole", noun, known.Protocols.Title(s.Part))
		}
	}
}

func (c *checker) card(card, endpoint *surface.Section) {
	switch {
	case endpoint.Status == surface.NotMCP:
		c.add(CardRemote, card.ID, endpoint.ID, surface.Mismatch, "the card names the %s, which does not speak MCP", known.Protocols.Title(endpoint.Part))
		return
	case !endpoint.Answered():
		c.add(CardRemote, card.ID, endpoint.ID, surface.Indeterminate, "the card names the %s, which was not read", known.Protocols.Title(endpoint.Part))
		return
	}
	c.add(CardRemote, card.ID, endpoint.ID, surface.Match, "the card names the %s, which speaks MCP", known.Protocols.Title(endpoint.Part))
	declared, live := format.As[format.Object](card.Document.Decoded()), format.As[format.Object](endpoint.Server.Identity.Decoded())
	for check, member := range map[string]string{CardName: "name", CardVersion: "version"} {
		a, b, result := format.As[string](declared[member]), format.As[string](live[member]), surface.Mismatch
		switch {
		case a == b:
			result = surface.Match
		case b == "", check == CardName && strings.HasSuffix(a, "/"+b): // a server often leaves out its namespace
			result = surface.Indeterminate
		}
		c.add(check, card.ID, endpoint.ID, result, "the card's %s is %s, and the server's is %s", member, text.Quote(a), text.Quote(b))
	}
}

func (c *checker) servers(s *surface.Section, subject surface.Target) {
	var doc struct {
		Servers []any `json:"servers"`
	}
	_ = canon.Extract(s.Document.Value, &doc) // servers that are no list are none
	origin, _ := safehttp.ParseURL(subject.Origin)
	seen := map[string]bool{}
	for _, item := range doc.Servers[:min(len(doc.Servers), maxServers)] {
		server := format.As[format.Object](item)
		written := format.As[string](server["url"])
		if seen[written] || len(written) > 2000 {
			continue
		}
		seen[written] = true
		var defaults []string
		for name, variable := range format.As[format.Object](server["variables"]) {
			if value := format.As[string](format.As[format.Object](variable)["default"]); len(value) < 2000 {
				defaults = append(defaults, "{"+name+"}", value)
			}
		}
		address := strings.NewReplacer(defaults...).Replace(written)
		switch u, err := url.Parse(address); {
		case origin == nil:
			c.add(ServerOrigin, s.ID, written, surface.NotApplicable, "the document has no origin to compare the server %s with", text.Quote(written))
		case err != nil || written == "" || strings.HasPrefix(address, "{"):
			c.add(ServerOrigin, s.ID, written, surface.Indeterminate, "the server %s has no clear origin", text.Quote(written))
		case safehttp.SameOrigin(origin.ResolveReference(u), origin):
			c.add(ServerOrigin, s.ID, written, surface.Match, "the server %s is on this origin", text.Quote(written))
		default:
			c.add(ServerOrigin, s.ID, written, surface.Mismatch, "the server %s is on another origin", text.Quote(written))
		}
	}
}
