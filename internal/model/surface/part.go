package surface

import (
	"slices"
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

// A Status says how the attempt to read a part, or a whole service, went.
type Status string

// The statuses of a part.
const (
	Valid              Status = "valid"
	Truncated          Status = "truncated"    // some list is incomplete
	Seen               Status = "observed"     // a page has forms, though it may have more tools
	NotDetected        Status = "not_detected" // none was seen, which proves nothing
	Invalid            Status = "invalid"
	NotFound           Status = "not_found"
	TooLarge           Status = "too_large"
	UnsupportedVersion Status = "unsupported_version"
	NotFetched         Status = "declared_not_fetched"
	NotProbed          Status = "declared_not_probed"
	AuthRequired       Status = "auth_required"
	Forbidden          Status = "forbidden"
	PaymentRequired    Status = "payment_required"
	NotMCP             Status = "not_mcp"
	ProtocolError      Status = "protocol_error"
	Blocked            Status = "blocked"
	Unreachable        Status = "unreachable"
)

var (
	walls = []Status{AuthRequired, Forbidden, PaymentRequired}
	// faults are the statuses that say more of the attempt than of the service.
	faults = []Status{ProtocolError, Blocked, Unreachable, Truncated, TooLarge}
	// Failures are the statuses under which an endpoint gave nothing.
	Failures = slices.Concat(walls, faults, []Status{NotMCP, UnsupportedVersion})
)

// Open is the access of a part that was read.
const Open Status = "open"

// A Protocol is how one attempt to read one went.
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
}

// Answered reports whether it was read.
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

// Failed reports whether another attempt might show more of the part. A document
// that is closed to us is not counted, since many hosts refuse any unknown path.
func (p Part) Failed() bool {
	return slices.Contains(faults, p.Status) || p.Name == MCP && p.Access == "" && slices.Contains(walls, p.Status)
}

// Unread reports whether the part is there, or is declared to be, and was tried in
// vain. Unless it has [Part.Failed], another attempt would end the same way.
func (p Part) Unread() bool {
	expected := p.Location == "" || len(p.DeclaredBy) > 0 && !p.NotContacted() || p.Status == Invalid || p.Status == UnsupportedVersion
	return p.Failed() || expected && !p.Answered()
}

// NotContacted reports whether the part was declared, and is not ours to contact.
func (p Part) NotContacted() bool { return p.Status == NotFetched || p.Status == NotProbed }

// List returns the list of a kind, or the zero List.
func (p Part) List(kind CapabilityKind) List {
	if i := slices.IndexFunc(p.Lists, func(l List) bool { return l.Kind == kind }); i >= 0 {
		return p.Lists[i]
	}
	return List{}
}

// A Server is what an MCP server says of itself.
type Server struct {
	Identity     Fact `json:"identity"`
	Capabilities Fact `json:"capabilities"`
	Instructions Fact `json:"instructions"`
}

// Advertises reports whether the server's capabilities include a kind.
func (s Server) Advertises(k MCPList) bool {
	capabilities, _ := s.Capabilities.Decoded().(map[string]any)
	return capabilities[k.AdvertisedAs] != nil && capabilities[k.AdvertisedAs] != false
}

// A Signature is what came of checking that of an agent card.
type Signature struct {
	Status string `json:"status"` // "verified", "unverified" or "invalid"
	Reason string `json:"reason,omitempty"`
	Key    string `json:"keyThumbprint,omitempty"` // RFC 7638, if it is verified
}

// A Section is a part with its capabilities.
type Section struct {
	Part
	Capabilities []Capability
}

// Of returns the capabilities of a kind.
func (s *Section) Of(kind CapabilityKind) []Capability {
	return slices.DeleteFunc(slices.Clone(s.Capabilities), func(c Capability) bool { return c.Kind != kind })
}

// Finalize derives what follows from the rest.
func (s *Section) Finalize() {
	s.ID = PartID(s.Name, s.Location)
	switch {
	case s.Access != "", s.Status == Invalid, s.Status == NotFound && s.Evidence == Observed:
		s.Evidence = Observed
	default:
		s.Evidence = NotObserved
	}
	switch {
	case !s.Answered():
		*s = Section{Part: Part{ID: s.ID, Protocol: s.Protocol, Location: s.Location, DeclaredBy: s.DeclaredBy, DeclaredAs: s.DeclaredAs}}
	case slices.ContainsFunc(s.Lists, func(l List) bool { return l.Status == Incomplete }):
		s.Status = Truncated
	case s.Name != WebMCP:
		s.Status = Valid
	case len(s.Capabilities) > 0:
		s.Status = Seen
	default:
		s.Status, s.Evidence = NotDetected, NotObserved
	}
	for i := range s.Capabilities {
		s.Capabilities[i].Part = s.ID
	}
	s.Digest = s.digest()
}

// HasEvidence reports whether the part showed anything that could be lost.
func (p Part) HasEvidence() bool {
	return p.Access != "" && (p.Status != NotDetected || p.Document.Value != nil)
}
