package surface

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// An MCPList says how one kind of MCP capability is listed.
type MCPList struct {
	Name CapabilityKind
	// AdvertisedAs is the member of the server's capabilities that announces the list.
	AdvertisedAs string
	Method       string
	// Member is the member of the method's result that holds the items.
	Member string
	// Key is the member of each item that names it.
	Key string
}

// MCPLists has every list of MCP, in the order in which an inventory has them.
var MCPLists = []MCPList{
	{Name: Tool, AdvertisedAs: "tools", Method: "tools/list", Member: "tools", Key: "name"},
	{Name: Resource, AdvertisedAs: "resources", Method: "resources/list", Member: "resources", Key: "uri"},
	{
		Name:         Template,
		AdvertisedAs: "resources",
		Method:       "resources/templates/list",
		Member:       "resourceTemplates",
		Key:          "uriTemplate",
	},
	{Name: Prompt, AdvertisedAs: "prompts", Method: "prompts/list", Member: "prompts", Key: "name"},
}

// A Server is what an MCP server says of itself.
type Server struct {
	Identity     Fact `json:"identity"`
	Capabilities Fact `json:"capabilities"`
	Instructions Fact `json:"instructions"`
}

// Advertises reports whether the server's capabilities announce a list.
func (s Server) Advertises(list MCPList) bool {
	capabilities, _ := s.Capabilities.Decoded().(map[string]any)
	announced := capabilities[list.AdvertisedAs]
	return announced != nil && announced != false
}

// AddListed is [Section.Add] for the items that an MCP server sent.
func (s *Section) AddListed(mcpList MCPList, list List, items []json.RawMessage) {
	capabilities := make([]Capability, len(items))
	for i, raw := range items {
		capabilities[i] = mcpList.capability(raw)
	}
	list.Kind = mcpList.Name
	s.Add(list, capabilities)
}

// capability makes a capability of one item of the list. No item is refused, however malformed it
// is, because a change to it must still change the fingerprint.
func (l MCPList) capability(raw json.RawMessage) Capability {
	c := Capability{Kind: l.Name, Key: l.keyOf(raw), Evidence: Declared}
	if hasCanonicalForm(raw) {
		c.Definition = raw
		normal := c.Normal()
		c.Digest = canon.Hash(canon.Encode(normal))
		c.annotate(normal)
	} else {
		c.DefinitionText = escapeBytes(raw)
		c.Digest = canon.Hash(raw)
		c.Notes = []string{"it has bad Unicode, a repeated name or too many levels, so only its bytes are compared"}
	}
	if c.Key == "" {
		c.Key = "#" + c.Digest[:12]
		c.Notes = append(c.Notes, "it has no "+l.Key)
	}
	return c
}

// keyOf returns the name of an item, or "" if it has none that is a well-formed string.
func (l MCPList) keyOf(raw json.RawMessage) string {
	var members map[string]json.RawMessage
	if err := canon.ExtractLoosely(raw, &members); err != nil {
		return ""
	}
	var key string
	if err := canon.Extract(members[l.Key], &key); err != nil {
		return ""
	}
	return key
}

// appPaths are the places where a tool names its MCP Apps resource. The later one wins.
var appPaths = [][]string{{"_meta", "ui/resourceUri"}, {"_meta", "ui", "resourceUri"}}

// annotate sets the members that follow from the normal form of a definition.
func (c *Capability) annotate(normal any) {
	if hasBigNumber(normal) {
		c.Notes = append(c.Notes, "it has a number that a 64-bit float cannot hold, which is kept as written")
	}
	if c.Kind != Tool {
		return
	}
	for _, path := range appPaths {
		if uri, ok := schematree.At(normal, path...); ok {
			c.App = Fact{Evidence: Declared, Value: canon.Encode(uri)}
		}
	}
	inputSchema, _ := schematree.At(normal, "inputSchema")
	if !hasValidHeaders(inputSchema) {
		c.Notes = append(c.Notes, "its x-mcp-header is invalid, so clients of revision 2026-07-28 leave it out")
	}
	if !IsObjectSchema(inputSchema) {
		c.Notes = append(c.Notes, "its input schema is not an object schema, so official clients refuse it")
	}
}

// IsObjectSchema reports whether a tool's input schema has the type that MCP requires of it.
func IsObjectSchema(inputSchema any) bool {
	return schematree.Text(inputSchema, "type") == "object"
}

// headerName is the form of an HTTP field's name (RFC 9110, section 5.1).
var headerName = regexp.MustCompile("^[0-9A-Za-z!#$%&'*+.^_`|~-]+$")

// hasValidHeaders reports whether each x-mcp-header in a schema is on a string, an integer or a
// boolean, and names a header that no other does.
func hasValidHeaders(inputSchema any) bool {
	valid := true
	seen := map[string]bool{}
	schematree.Walk(inputSchema, func(_ []string, schema map[string]any) {
		header, annotated := schema["x-mcp-header"]
		if !annotated {
			return
		}
		name, _ := header.(string)
		isPrimitive := schema["type"] == "string" || schema["type"] == "integer" || schema["type"] == "boolean"
		if !isPrimitive || !headerName.MatchString(name) || seen[strings.ToLower(name)] {
			valid = false
		}
		seen[strings.ToLower(name)] = true
	})
	return valid
}

// hasBigNumber reports whether a value holds a number that RFC 8785 would round.
func hasBigNumber(v any) bool {
	switch v := v.(type) {
	case json.Number:
		_, exact := canon.Respell(string(v))
		return !exact
	case []any:
		return slices.ContainsFunc(v, hasBigNumber)
	case map[string]any:
		for _, member := range v {
			if hasBigNumber(member) {
				return true
			}
		}
	}
	return false
}
