package surface

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// The kinds of capability.
const (
	Tool      = "mcp.tool"
	Resource  = "mcp.resource"
	Template  = "mcp.resource_template"
	Prompt    = "mcp.prompt"
	Skill     = "a2a.skill"
	Operation = "openapi.operation"
	Webhook   = "openapi.webhook"
	Form      = "webmcp.tool"
)

// A Kind says how one kind of MCP capability is listed.
type Kind struct {
	Name         string
	AdvertisedAs string // a member of the server's capabilities
	Method       string
	Member, Key  string // of the method's result, and of each item
}

// Kinds is those of MCP, in the order of an inventory.
var Kinds = []Kind{
	{Tool, "tools", "tools/list", "tools", "name"},
	{Resource, "resources", "resources/list", "resources", "uri"},
	{Template, "resources", "resources/templates/list", "resourceTemplates", "uriTemplate"},
	{Prompt, "prompts", "prompts/list", "prompts", "name"},
}

var nouns = map[string]string{
	Tool: "tool", Resource: "resource", Template: "resource template", Prompt: "prompt",
	Skill: "skill", Operation: "operation", Webhook: "webhook", Form: "form",
	A2A: "A2A card", ARD: "ARD catalog", MCP: "MCP server", ServerCard: "MCP server card", OpenAPI: "OpenAPI document", WebMCP: "page",
}

// Noun returns what people call a kind of capability, or a part of a protocol.
func Noun(name string) string { return cmp.Or(nouns[name], name) }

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
	Pages int      `json:"pages,omitzero"`
	Notes []string `json:"notes,omitempty"`
}

// An Extent says whether something is whole, so that absence from it means something.
type Extent struct {
	Complete        bool   `json:"complete"`
	TruncatedReason string `json:"truncatedReason,omitempty"`
}

// AddListed is [Section.Add] for the items that an MCP server sent.
func (s *Section) AddListed(k Kind, l List, items []json.RawMessage) {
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
	l.Evidence = map[string]Evidence{Complete: Observed, Incomplete: Observed, NotAdvertised: Declared, Unsupported: NotObserved}[l.Status]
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
