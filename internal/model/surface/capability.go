package surface

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// MaxDepth is how deeply a definition may nest and still be read. It leaves room
// for the documents that hold one.
const MaxDepth = 100

const onlyBytes = "it has no canonical form, so these are its bytes, escaped"

// Declare returns what a server said as a fact.
func Declare(raw json.RawMessage) Fact {
	switch {
	case raw == nil || string(raw) == "null":
		return Unseen("the server sent none")
	case canon.CheckDepth(raw, MaxDepth) != nil:
		return Fact{Evidence: Declared, Value: canon.Encode(escaped(raw)), Reason: onlyBytes}
	}
	return Fact{Evidence: Declared, Value: raw}
}

func escaped(raw []byte) string { return strconv.QuoteToASCII(string(raw)) }

// A Capability is one tool, resource, template, prompt, skill, operation or form.
type Capability struct {
	Kind      CapabilityKind `json:"kind"`
	Key       string         `json:"protocolKey"`
	Part      string         `json:"part"`
	Evidence  Evidence       `json:"evidence"`
	Inventory Extent         `json:"inventory"`
	// Digest is the hash of [Capability.Normal], or of DefinitionText.
	Digest string `json:"digest"`
	// An MCP server's Definition is as it was received. If that has no canonical form,
	// for bad Unicode, a repeated name or its depth, DefinitionText holds its bytes, escaped.
	Definition     json.RawMessage `json:"definition,omitzero"`
	DefinitionText string          `json:"definitionText,omitempty"`
	// App is the MCP Apps resource that a tool declares. It is never fetched.
	App Fact `json:"app,omitzero"`
	// Payment is a summary of the payment that an operation declares. Nothing is paid.
	Payment Fact     `json:"payment,omitzero"`
	Notes   []string `json:"notes,omitempty"`
}

// Define returns a capability of a document, whose unordered lists the caller has sorted.
func Define(key string, definition any) Capability {
	data := canon.Encode(definition)
	return Capability{Key: key, Evidence: Declared, Definition: data, Digest: canon.Hash(data)}
}

func listed(k MCPList, raw json.RawMessage) Capability {
	c := Capability{Kind: k.Name, Evidence: Declared, Definition: raw}
	var members map[string]json.RawMessage
	if canon.ExtractLoosely(raw, &members) != nil || canon.Extract(members[k.Key], &c.Key) != nil {
		c.Key = ""
	}
	if canon.CheckDepth(raw, MaxDepth) != nil {
		c.Definition, c.DefinitionText = nil, escaped(raw)
		c.Digest, c.Notes = canon.Hash(raw), []string{"it has bad Unicode, a repeated name or too many levels, so only its bytes are compared"}
	} else {
		normal := c.Normal()
		c.Digest = canon.Hash(canon.Encode(normal))
		c.annotate(normal)
	}
	if c.Key == "" {
		c.Key, c.Notes = "#"+c.Digest[:12], append(c.Notes, "it has no "+k.Key)
	}
	return c
}

// Normal returns the definition with every unordered list sorted and every number
// in one spelling, or nil if it could not be read.
func (c Capability) Normal() any {
	v, _ := canon.Decode(c.Definition)
	definition, _ := v.(map[string]any)
	switch c.Kind {
	case Tool:
		schematree.Normalize(definition["inputSchema"])
		schematree.Normalize(definition["outputSchema"])
	case Prompt:
		schematree.Sort(definition["arguments"])
	}
	return v
}

// Offers puts each way to pay that a capability declares into words.
func (c Capability) Offers() (offers []string) {
	found, _ := schematree.At(c.Payment.Decoded(), "offers")
	list, _ := found.([]any)
	for _, item := range list {
		var terms []string
		for _, name := range []string{"method", "intent", "currency", "pricingMode"} {
			term, _ := schematree.At(item, name)
			if s, declared := term.(string); declared {
				terms = append(terms, s)
			}
		}
		offers = append(offers, strings.Join(terms, " "))
	}
	if offers == nil && c.Payment.Value != nil {
		return []string{"in a shape that is not known"}
	}
	return offers
}

var headerName = regexp.MustCompile("^[0-9A-Za-z!#$%&'*+.^_`|~-]+$")

func (c *Capability) annotate(normal any) {
	if hasBigNumber(normal) {
		c.Notes = append(c.Notes, "it has a number that a 64-bit float cannot hold, which is kept as written")
	}
	if c.Kind != Tool {
		return
	}
	for _, path := range [][]string{{"_meta", "ui/resourceUri"}, {"_meta", "ui", "resourceUri"}} {
		if uri, declared := schematree.At(normal, path...); declared {
			c.App = Fact{Evidence: Declared, Value: canon.Encode(uri)}
		}
	}
	input, _ := schematree.At(normal, "inputSchema")
	seen, valid := map[string]bool{}, true
	schematree.Walk(input, func(_ []string, schema map[string]any) {
		if header, annotated := schema["x-mcp-header"]; annotated {
			name, _ := header.(string)
			primitive := schema["type"] == "string" || schema["type"] == "integer" || schema["type"] == "boolean"
			valid = valid && primitive && headerName.MatchString(name) && !seen[strings.ToLower(name)]
			seen[strings.ToLower(name)] = true
		}
	})
	if !valid {
		c.Notes = append(c.Notes, "its x-mcp-header is invalid, so clients of revision 2026-07-28 leave it out")
	}
}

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
