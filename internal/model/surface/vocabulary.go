package surface

import (
	"slices"

	"github.com/passport/passport/internal/base/text"
)

// A Term is what this package needs to know of one protocol.
type Term struct {
	Protocol ProtocolName
	// Noun is what people call a part of the protocol.
	Noun string
	// Capabilities has what people call each kind of capability that such a part lists.
	Capabilities map[CapabilityKind]string
}

// A Vocabulary is the protocols that a program reads, sorted by name. This package has no
// list of its own, so a new protocol needs no change here.
type Vocabulary []Term

// MCPTerm is the term of an MCP endpoint, which is the one kind of part that is not a document.
var MCPTerm = Term{
	Protocol: MCP,
	Noun:     "MCP server",
	Capabilities: map[CapabilityKind]string{
		Tool:     "tool",
		Resource: "resource",
		Template: "resource template",
		Prompt:   "prompt",
	},
}

// Knows reports whether the vocabulary has a protocol.
func (v Vocabulary) Knows(protocol ProtocolName) bool {
	return slices.ContainsFunc(v, func(term Term) bool { return term.Protocol == protocol })
}

// PartNoun returns what people call a part of a protocol.
func (v Vocabulary) PartNoun(protocol ProtocolName) string {
	for _, term := range v {
		if term.Protocol == protocol {
			return term.Noun
		}
	}
	return string(protocol)
}

// CapabilityNoun returns what people call a kind of capability.
func (v Vocabulary) CapabilityNoun(kind CapabilityKind) string {
	for _, term := range v {
		if noun, found := term.Capabilities[kind]; found {
			return noun
		}
	}
	return string(kind)
}

// Title returns what people call one part.
func (v Vocabulary) Title(part Part) string {
	if part.Location == "" {
		return v.PartNoun(part.Name)
	}
	return v.PartNoun(part.Name) + " " + text.Quote(part.Location)
}
