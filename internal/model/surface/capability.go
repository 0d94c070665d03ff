package surface

import (
	"encoding/json"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// MaxDepth is how deeply a definition may nest and still be read. It leaves room
// for the documents that hold one.
const MaxDepth = 100

// A Capability is one tool, resource, template, prompt, skill, operation or form.
type Capability struct {
	Kind      CapabilityKind `json:"kind"`
	Key       string         `json:"protocolKey"`
	Part      string         `json:"part"`
	Evidence  Evidence       `json:"evidence"`
	Inventory Extent         `json:"inventory"`
	// Digest is the hash of [Capability.Normal], or of DefinitionText.
	Digest string `json:"digest"`
	// Definition is, for an MCP server, the JSON as it was received. JSON that has bad Unicode, a
	// repeated name or too many levels has no canonical form. DefinitionText then holds its bytes,
	// escaped, and Definition is empty.
	Definition     json.RawMessage `json:"definition,omitzero"`
	DefinitionText string          `json:"definitionText,omitempty"`
	// App is the MCP Apps resource that a tool declares. It is never fetched.
	App Fact `json:"app,omitzero"`
	// Payment is a summary of the payment that an operation declares. Nothing is paid.
	Payment Fact     `json:"payment,omitzero"`
	Notes   []string `json:"notes,omitempty"`
}

// Define returns a capability of a document. The caller has sorted every list of the definition
// whose order means nothing.
func Define(key string, definition any) Capability {
	data := canon.Encode(definition)
	return Capability{Key: key, Evidence: Declared, Definition: data, Digest: canon.Hash(data)}
}

// Normal returns the definition with every unordered list sorted and every number in one spelling.
// It returns nil if the definition could not be read.
func (c Capability) Normal() any {
	decoded, _ := canon.Decode(c.Definition)
	definition, _ := decoded.(map[string]any)
	switch c.Kind {
	case Tool:
		schematree.Normalize(definition["inputSchema"])
		schematree.Normalize(definition["outputSchema"])
	case Prompt:
		schematree.Sort(definition["arguments"])
	}
	return decoded
}

// Offers describes, in a few words each, the ways to pay that a capability declares.
func (c Capability) Offers() []string {
	member, _ := schematree.At(c.Payment.Decoded(), "offers")
	offers, _ := member.([]any)
	if len(offers) == 0 && c.Payment.Value != nil {
		return []string{"in a shape that is not known"}
	}
	var descriptions []string
	for _, offer := range offers {
		descriptions = append(descriptions, describeOffer(offer))
	}
	return descriptions
}

func describeOffer(offer any) string {
	var terms []string
	for _, name := range []string{"method", "intent", "currency", "pricingMode"} {
		member, _ := schematree.At(offer, name)
		if term, ok := member.(string); ok {
			terms = append(terms, term)
		}
	}
	return strings.Join(terms, " ")
}
