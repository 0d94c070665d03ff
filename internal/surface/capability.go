package surface

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/schematree"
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

// Add appends a list and its items. An item that is listed twice is kept once;
// different items with one key get "#2" and so on, in the order of their digests.
func (inv *Inventory) Add(k Kind, l List, items []json.RawMessage) {
	all := make([]Capability, len(items))
	for i, raw := range items {
		all[i] = newCapability(k, raw)
	}
	slices.SortStableFunc(all, func(a, b Capability) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Digest, b.Digest)) })
	all = slices.CompactFunc(all, func(a, b Capability) bool { return a.Digest == b.Digest })
	l.Kind, l.Count, l.Complete = k.Name, len(all), l.Status == Complete || l.Status == NotAdvertised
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
				c.Notes = append(c.Notes, "another item has the same "+k.Key)
				break
			}
		}
		c.Inventory = l.Extent
		inv.Capabilities = append(inv.Capabilities, c)
	}
	inv.Lists = append(inv.Lists, l)
}

func newCapability(k Kind, raw json.RawMessage) Capability {
	c := Capability{Kind: k.Name, Evidence: Declared, Definition: raw}
	var members map[string]json.RawMessage
	if canon.Split(raw, &members) != nil || canon.Extract(members[k.Key], &c.Key) != nil {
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
