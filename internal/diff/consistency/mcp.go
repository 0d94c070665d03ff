package consistency

import (
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// checkEndpoint checks an MCP endpoint against what it advertises, and against each server card that
// names it. The cards that were read are given by their ids.
func checkEndpoint(endpoint *surface.Section, cards map[string]*surface.Section) []surface.Finding {
	findings := checkAdvertisedLists(endpoint)
	for _, id := range endpoint.DeclaredBy {
		if card, ok := cards[id]; ok {
			findings = append(findings, checkCard(card, endpoint)...)
		}
	}
	return findings
}

// checkAdvertisedLists checks that an endpoint lists each kind of capability that it advertises.
func checkAdvertisedLists(endpoint *surface.Section) []surface.Finding {
	title := known.Protocols.Title(endpoint.Part)
	var findings []surface.Finding
	for _, list := range endpoint.Lists {
		c := check{name: advertisedListWorks, part: endpoint.ID, about: string(list.Kind)}
		noun := known.Protocols.CapabilityNoun(list.Kind)

		var finding surface.Finding
		switch {
		case list.Status == surface.Complete:
			finding = c.finding(surface.Match, "the %s lists its %ss", title, noun)
		case list.Status == surface.Incomplete:
			finding = c.finding(surface.Indeterminate, "the %ss of the %s were not read whole", noun, title)
		case list.Status == surface.Unsupported && list.Kind == surface.Template:
			// A server cannot advertise resources without advertising templates too.
			finding = c.finding(surface.NotApplicable, "the %s has no list of %ss", title, noun)
		case list.Status == surface.Unsupported && endpoint.Server.Capabilities.Value != nil:
			finding = c.finding(surface.Mismatch, "the %s advertises %ss, and does not list them", title, noun)
		default:
			continue
		}
		findings = append(findings, finding)
	}
	return findings
}

// checkCard checks that the endpoint that a server card names speaks MCP, and that it gives the
// card's name and version.
func checkCard(card, endpoint *surface.Section) []surface.Finding {
	remote := check{name: cardRemoteSpeaksMCP, part: card.ID, about: endpoint.ID}
	title := known.Protocols.Title(endpoint.Part)
	if endpoint.Status == surface.NotMCP {
		return []surface.Finding{remote.finding(surface.Mismatch, "the card names the %s, which does not speak MCP", title)}
	}
	if !endpoint.Answered() {
		return []surface.Finding{remote.finding(surface.Indeterminate, "the card names the %s, which was not read", title)}
	}

	cardIdentity := format.As[format.Object](card.Document.Decoded())
	serverIdentity := format.As[format.Object](endpoint.Server.Identity.Decoded())
	checkMember := func(name checkName, member string) surface.Finding {
		onCard := format.As[string](cardIdentity[member])
		onServer := format.As[string](serverIdentity[member])
		c := check{name: name, part: card.ID, about: endpoint.ID}
		return c.finding(agreement(name, onCard, onServer),
			"the card's %s is %s, and the server's is %s", member, text.Quote(onCard), text.Quote(onServer))
	}
	return []surface.Finding{
		remote.finding(surface.Match, "the card names the %s, which speaks MCP", title),
		checkMember(cardNameAgrees, "name"),
		checkMember(cardVersionAgrees, "version"),
	}
}

// agreement compares the name or the version on a card with the one that the server gives.
func agreement(name checkName, onCard, onServer string) surface.Result {
	// A card's name has a namespace, as in "com.example/weather", which a server often leaves out.
	lacksOnlyNamespace := name == cardNameAgrees && strings.HasSuffix(onCard, "/"+onServer)
	switch {
	case onCard == onServer:
		return surface.Match
	case onServer == "" || lacksOnlyNamespace:
		return surface.Indeterminate
	default:
		return surface.Mismatch
	}
}
