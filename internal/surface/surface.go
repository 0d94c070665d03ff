// Package surface is the record of what a service exposed when it was observed.
//
// Its names follow InterfaceDelta's passport schema 0.5.0 where the meaning is
// the same. Each fact says what kind of evidence it is, and each list whether it
// is whole, so that what was not seen is never mistaken for what is not there.
package surface

import (
	"encoding/json"
	"slices"
)

// SchemaVersion is the schemaVersion that this release writes and reads.
const SchemaVersion = "0.5.0"

// Evidence says how a fact is known.
type Evidence string

// The kinds of evidence.
const (
	Observed    Evidence = "observed"
	Declared    Evidence = "declared" // it was observed that the service says so
	Derived     Evidence = "derived"
	NotObserved Evidence = "not_observed"
)

// A Fact is a value, or the reason why there is none.
type Fact struct {
	Evidence Evidence        `json:"evidence"`
	Value    json.RawMessage `json:"value,omitzero"`
	Reason   string          `json:"reason,omitempty"`
}

// Unseen returns a fact that was not observed.
func Unseen(reason string) Fact { return Fact{Evidence: NotObserved, Reason: reason} }

// An Observation is one look at one service.
type Observation struct {
	SchemaVersion string     `json:"schemaVersion"`
	Subject       Target     `json:"subject"`
	InspectedAt   string     `json:"inspectedAt,omitempty"`
	Protocols     []Protocol `json:"protocols"`
	Inventory
	Fingerprints Fingerprints `json:"fingerprints"`
}

// A Target is the public name of what was observed. Variables stand in for secrets.
type Target struct {
	Origin        string   `json:"origin,omitempty"`
	Hostname      string   `json:"hostname,omitempty"`
	Scheme        string   `json:"scheme,omitempty"`
	EffectivePort int      `json:"effectivePort,omitzero"`
	InputURL      string   `json:"inputUrl,omitempty"`
	Command       []string `json:"command,omitempty"`
}

// The statuses under which there is an inventory. The others are those of [mcp.State].
const (
	Valid     = "valid"
	Truncated = "truncated" // some list is incomplete
)

// Open is the access of a service that answered.
const Open = "open"

// A Protocol is how an attempt to speak one went.
type Protocol struct {
	Protocol  string   `json:"protocol"`
	Status    string   `json:"status"`
	Evidence  Evidence `json:"evidence"`
	Reason    string   `json:"reason,omitempty"` // in our words, never the server's
	Revision  string   `json:"revision,omitempty"`
	Transport string   `json:"transport,omitempty"`
	// Access is [Open] or the status that refused us. It is empty if the attempt
	// shows nothing about access.
	Access     string            `json:"access,omitempty"`
	Challenges map[string]string `json:"challenges,omitempty"`
	Observer   Observer          `json:"observer"`
}

// An Observer is the point of view. A server may show each something else.
type Observer struct {
	Authenticated bool           `json:"authenticated"`
	Capabilities  map[string]any `json:"capabilities"`
}

// Answered reports whether there is an inventory.
func (p Protocol) Answered() bool { return p.Access == Open }

// MCP returns the attempt to speak MCP, which every observation has.
func (o *Observation) MCP() Protocol { return o.Protocols[0] }

// An Inventory is all that a server told us.
type Inventory struct {
	Server       Server       `json:"server"`
	Lists        []List       `json:"inventories"`
	Capabilities []Capability `json:"capabilities"` // by kind, and then key
}

// A Server is what one says of itself.
type Server struct {
	Identity     Fact `json:"identity"`
	Capabilities Fact `json:"capabilities"`
	Instructions Fact `json:"instructions"`
}

// The kinds of capability.
const (
	Tool     = "mcp.tool"
	Resource = "mcp.resource"
	Template = "mcp.resource_template"
	Prompt   = "mcp.prompt"
)

// A Kind says how one kind of capability is listed.
type Kind struct {
	Name, Noun   string
	AdvertisedAs string // a member of the server's capabilities
	Method       string
	Member, Key  string // of the method's result, and of each item
}

// Kinds is every kind, in the order of an inventory.
var Kinds = []Kind{
	{Tool, "tool", "tools", "tools/list", "tools", "name"},
	{Resource, "resource", "resources", "resources/list", "resources", "uri"},
	{Template, "resource template", "resources", "resources/templates/list", "resourceTemplates", "uriTemplate"},
	{Prompt, "prompt", "prompts", "prompts/list", "prompts", "name"},
}

// Noun returns what people call a kind, or the name itself if it is none.
func Noun(kind string) string {
	if i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == kind }); i >= 0 {
		return Kinds[i].Noun
	}
	return kind
}

// The statuses of a list.
const (
	Complete      = "complete"
	NotAdvertised = "not_advertised" // the server says that it has none
	Unsupported   = "unsupported"    // it is advertised, and the method is refused
	Incomplete    = "incomplete"
)

// A List says how much of one kind was read.
type List struct {
	Kind     string   `json:"kind"`
	Status   string   `json:"status"`
	Evidence Evidence `json:"evidence"`
	Extent
	Count int      `json:"count"`
	Pages int      `json:"pages"`
	Notes []string `json:"notes,omitempty"`
}

// An Extent says whether a list is whole, so that absence from it means something.
type Extent struct {
	Complete        bool   `json:"complete"`
	TruncatedReason string `json:"truncatedReason,omitempty"`
}

// A Capability is one tool, resource, template or prompt.
type Capability struct {
	Kind      string   `json:"kind"`
	Key       string   `json:"protocolKey"`
	Evidence  Evidence `json:"evidence"`
	Inventory Extent   `json:"inventory"`
	// Digest is the hash of [Capability.Normal], or of DefinitionText.
	Digest string `json:"digest"`
	// Definition is as it was received. If that has no canonical form, for bad
	// Unicode, a repeated name or its depth, DefinitionText holds its bytes, escaped.
	Definition     json.RawMessage `json:"definition,omitzero"`
	DefinitionText string          `json:"definitionText,omitempty"`
	// App is the MCP Apps resource that a tool declares. It is never fetched.
	App   Fact     `json:"app,omitzero"`
	Notes []string `json:"notes,omitempty"`
}

// List returns the list of a kind, or the zero List.
func (inv *Inventory) List(kind string) List {
	if i := slices.IndexFunc(inv.Lists, func(l List) bool { return l.Kind == kind }); i >= 0 {
		return inv.Lists[i]
	}
	return List{}
}

// Of returns the capabilities of a kind.
func (inv *Inventory) Of(kind string) []Capability {
	return slices.DeleteFunc(slices.Clone(inv.Capabilities), func(c Capability) bool { return c.Kind != kind })
}
