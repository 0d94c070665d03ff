package surface

import (
	"strings"
)

// A ProtocolName names a kind of endpoint, document or page.
type ProtocolName string

// The protocols that other packages have rules about. A new one needs no constant here.
const (
	A2A        ProtocolName = "a2a"
	ARD        ProtocolName = "ard"
	MCP        ProtocolName = "mcp"
	ServerCard ProtocolName = "mcp-server-card"
	OpenAPI    ProtocolName = "openapi"
	WebMCP     ProtocolName = "webmcp"
)

// A Protocol says how the attempt to read one part went.
type Protocol struct {
	Name   ProtocolName `json:"protocol"`
	Status Status       `json:"status"`
	// Evidence is [Observed] for [NotFound] only if the server said so itself.
	Evidence  Evidence `json:"evidence"`
	Reason    string   `json:"reason,omitempty"` // in our words, never the server's
	Revision  string   `json:"revision,omitempty"`
	Transport string   `json:"transport,omitempty"`
	// Access is [Open], or the status with which an endpoint refused us. It is empty
	// if the attempt shows nothing about access.
	Access     Status            `json:"access,omitempty"`
	Challenges map[string]string `json:"challenges,omitempty"`
	// Authorization is nil unless the observer looked for it, which it does if an endpoint asks for a
	// sign-in or is given one.
	Authorization *Authorization `json:"authorization,omitzero"`
}

// Answered reports whether the part was read.
func (p Protocol) Answered() bool { return p.Access == Open }

// A Part is one endpoint, document or page of a service.
type Part struct {
	ID string `json:"id"` // the protocol, and then any location
	Protocol
	// Location is "" for what the user named, a path on its origin, a whole URL on
	// another, or "#" and the identifier of a catalog's entry that holds it inline.
	Location   string   `json:"location,omitempty"`
	DeclaredBy []string `json:"declaredBy,omitempty"` // the ids of other parts
	DeclaredAs []string `json:"declaredAs,omitempty"` // the identifiers of catalog entries
	Server     Server   `json:"server,omitzero"`
	Lists      []List   `json:"inventories,omitempty"`
	// Document is what a document holds besides its capabilities.
	Document  Fact       `json:"document,omitzero"`
	Signature *Signature `json:"signature,omitzero"`
	// Skipped has the digest of each declaration that could not be followed.
	Skipped []string `json:"skippedDeclarations,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Digest  string   `json:"digest"`
	// Received is the size of a document as it was fetched. It is 0 for any other part,
	// and in an observation that was saved.
	Received int `json:"-"`
	// Carried marks a part of a baseline that the newest observation did not show.
	Carried bool `json:"-"`
}

// PartID returns the id of a part.
func PartID(protocol ProtocolName, location string) string {
	return strings.TrimSuffix(string(protocol)+" "+location, " ")
}

// Found reports whether the part was read, and offers something.
func (p Part) Found() bool { return p.Answered() && p.Status != NotDetected }

// Failed reports whether another attempt might show more of the part. A document that is closed to
// us is not counted, since many hosts refuse any unknown path.
func (p Part) Failed() bool {
	// An endpoint's refusal that shows nothing about access may have come from a firewall.
	doubtfulRefusal := p.Name == MCP && p.Access == "" && p.Status.isRefusal()
	return p.Status.isFault() || doubtfulRefusal
}

// Unread reports whether the part is there, or is declared to be, and was tried in vain. Unless it
// has [Part.Failed], another attempt would end the same way.
func (p Part) Unread() bool {
	if p.Failed() {
		return true
	}
	if p.Answered() {
		return false
	}
	namedByUser := p.Location == ""
	declaredAndTried := len(p.DeclaredBy) > 0 && !p.NotContacted()
	presentButUnusable := p.Status == Invalid || p.Status == UnsupportedVersion
	return namedByUser || declaredAndTried || presentButUnusable
}

// HasEvidence reports whether the part showed anything that could be lost.
func (p Part) HasEvidence() bool {
	return p.Access != "" && (p.Status != NotDetected || p.Document.Value != nil)
}

// NotContacted reports whether the part was declared, and is not ours to contact.
func (p Part) NotContacted() bool { return p.Status == NotFetched || p.Status == NotProbed }

// List returns the list of a kind, or the zero List.
func (p Part) List(kind CapabilityKind) List {
	for _, list := range p.Lists {
		if list.Kind == kind {
			return list
		}
	}
	return List{}
}

// A Signature is the result of checking an agent card's signature.
type Signature struct {
	Status string `json:"status"` // "verified", "unverified" or "invalid"
	Reason string `json:"reason,omitempty"`
	Key    string `json:"keyThumbprint,omitempty"` // RFC 7638, if it is verified
}
