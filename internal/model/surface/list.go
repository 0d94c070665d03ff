package surface

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// A CapabilityKind says what a capability is, such as a tool or an operation.
type CapabilityKind string

// The kinds of capability.
const (
	Tool      CapabilityKind = "mcp.tool"
	Resource  CapabilityKind = "mcp.resource"
	Template  CapabilityKind = "mcp.resource_template"
	Prompt    CapabilityKind = "mcp.prompt"
	Skill     CapabilityKind = "a2a.skill"
	Operation CapabilityKind = "openapi.operation"
	Webhook   CapabilityKind = "openapi.webhook"
	Form      CapabilityKind = "webmcp.tool"
)

// An MCPList says how one kind of MCP capability is listed.
type MCPList struct {
	Name         CapabilityKind
	AdvertisedAs string // a member of the server's capabilities
	Method       string
	Member, Key  string // of the method's result, and of each item
}

// MCPLists is those of MCP, in the order of an inventory.
var MCPLists = []MCPList{
	{Tool, "tools", "tools/list", "tools", "name"},
	{Resource, "resources", "resources/list", "resources", "uri"},
	{Template, "resources", "resources/templates/list", "resourceTemplates", "uriTemplate"},
	{Prompt, "prompts", "prompts/list", "prompts", "name"},
}

// A ListStatus says whether a list was read whole.
type ListStatus string

// The statuses of a list.
const (
	Complete      ListStatus = "complete"
	NotAdvertised ListStatus = "not_advertised" // the server says that it has none
	Unsupported   ListStatus = "unsupported"    // it is advertised, and the method is refused
	Incomplete    ListStatus = "incomplete"
)

// A List says how much of one kind was read.
type List struct {
	Kind     CapabilityKind `json:"kind"`
	Status   ListStatus     `json:"status"`
	Evidence Evidence       `json:"evidence"`
	Extent
	Count int      `json:"count"`
	Pages int      `json:"pages,omitzero"`
	Notes []string `json:"notes,omitempty"`
}

// An Extent says whether something is whole, so that absence from it means something.
type Extent struct {
	Complete        bool   `json:"complete"`
	TruncatedReason string `json:"truncatedReason,omitempty"`
}

// AddListed is [Section.Add] for the items that an MCP server sent.
func (s *Section) AddListed(k MCPList, l List, items []json.RawMessage) {
	all := make([]Capability, len(items))
	for i, raw := range items {
		all[i] = listed(k, raw)
	}
	l.Kind = k.Name
	s.Add(l, all)
}

// Add appends a list and its items. An item that is listed twice is kept once;
// different items with one key get "#2" and so on, in the order of their digests.
// An item that has no reason of its own to be incomplete is as whole as its list.
func (s *Section) Add(l List, all []Capability) {
	slices.SortStableFunc(all, func(a, b Capability) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Digest, b.Digest)) })
	all = slices.CompactFunc(all, func(a, b Capability) bool { return a.Key == b.Key && a.Digest == b.Digest })
	l.Count, l.Complete = len(all), l.Status == Complete || l.Status == NotAdvertised
	l.Evidence = map[ListStatus]Evidence{Complete: Observed, Incomplete: Observed, NotAdvertised: Declared, Unsupported: NotObserved}[l.Status]
	uses := map[string]int{}
	for _, c := range all {
		uses[c.Key] = 0
	}
	for _, c := range all {
		for key := c.Key; ; {
			if uses[key]++; uses[key] == 1 {
				break
			}
			c.Key = fmt.Sprintf("%s#%d", key, uses[key])
			if _, taken := uses[c.Key]; !taken {
				c.Notes = append(c.Notes, "another item has the same name")
				break
			}
		}
		if c.Kind = l.Kind; c.Inventory.TruncatedReason == "" {
			c.Inventory = l.Extent
		}
		s.Capabilities = append(s.Capabilities, c)
	}
	s.Lists = append(s.Lists, l)
}
