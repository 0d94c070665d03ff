// Package change is the result of comparing two observations of a service. Package compare has the
// rules that produce it.
//
// A [Comparison] is a list of changes. Each [Change] says what changed (an [EntityKind], an id and a
// path), which rule noticed it (a [Code]), what that rule found (a [Reason]), and what it means for
// an existing caller (a [Class]). For example:
//
//	{
//	  "code": "MCP_TOOL_INPUT_SCHEMA_CHANGED",
//	  "classification": "breaking",
//	  "entityKind": "capability",
//	  "entityId": "search",
//	  "capabilityKind": "mcp.tool",
//	  "path": "$.inputSchema.required",
//	  "reasonCode": "REQUIRED_PROPERTY_ADDED",
//	  "message": "a property is now required",
//	  "after": "query",
//	  "example": {},
//	  "direction": "input"
//	}
//
// The file names.go has every code, reason, note code and kind of entity. The names follow
// InterfaceDelta's where the meaning is the same.
package change

import (
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A Change is one difference between two observations.
type Change struct {
	Code       Code       `json:"code"`
	Class      Class      `json:"classification"`
	EntityKind EntityKind `json:"entityKind"`
	EntityID   string     `json:"entityId"`
	// Kind is set if the entity is a capability.
	Kind surface.CapabilityKind `json:"capabilityKind,omitempty"`
	// Part is the id of the endpoint or document that holds the entity. It is empty if that part
	// is the one that the user named.
	Part string `json:"part,omitempty"`
	// Path is the place of the change in the entity's definition.
	Path   string `json:"path,omitempty"`
	Reason Reason `json:"reasonCode"`
	// Message is for people, and its wording may change.
	Message string `json:"message"`

	Before json.RawMessage `json:"before,omitzero"`
	After  json.RawMessage `json:"after,omitzero"`
	// Example is a value that one schema accepts and the other refuses. The old schema accepts it
	// if Direction is [Input], and the new one does if Direction is [Output].
	Example json.RawMessage `json:"example,omitzero"`
	// ExampleAbridged means that the example has a description in place of a very long string or list.
	ExampleAbridged bool      `json:"exampleAbridged,omitzero"`
	Direction       Direction `json:"direction,omitempty"`
	WordDiff        []Span    `json:"wordDiff,omitempty"`
	// RenamedTo is a new capability or property that looks like a removed one. It is only a hint, and the
	// change stays a removal.
	RenamedTo string `json:"renamedTo,omitempty"`

	// Unreviewed marks a change that brings something new for a model to read, whatever its class is.
	Unreviewed bool `json:"unreviewed,omitzero"`
	// Description is that of what was added, and NewText is all the further text that came with it.
	Description string   `json:"description,omitempty"`
	NewText     []string `json:"newText,omitempty"`
	// Hints are those that a tool declares now. They are set if it was added, or if one of them flipped.
	Hints map[string]bool `json:"hints,omitempty"`

	// Operations are those that a change to a component reaches. An example is a message of the first.
	Operations []string `json:"operations,omitempty"`
	// MoreOperations counts those that are not listed.
	MoreOperations int `json:"moreOperations,omitzero"`
}

// A Direction says which way the values of a schema go, as the service sees it.
type Direction string

// The directions.
const (
	Input  Direction = "input"  // callers send the values
	Output Direction = "output" // callers receive the values
)

// Unobserved reports whether a change says only that something could not be read this time: it did
// not answer, or it answered with something else than it should.
func (c Change) Unobserved() bool {
	return c.Reason == ReasonCurrentObservationInconclusive || c.Reason == ReasonCurrentDocumentUnreadable
}

// IsAboutSignIn reports whether the change is to what an endpoint publishes about OAuth.
func (c Change) IsAboutSignIn() bool {
	return c.Code == CodeAuthorizationIssuersChanged || c.Code == CodeAuthorizationScopesChanged ||
		c.Code == CodeAuthorizationMetadataChanged
}

// At sets the place of the change in a definition, and returns the change.
func (c *Change) At(path ...string) *Change {
	c.Path = canon.Path(path...)
	return c
}

// Show sets the two sides of the change, and returns the change. One that needs review also gets a
// word diff, so its class must be set first.
func (c *Change) Show(before, after Value) *Change {
	if before.Present {
		c.Before = canon.Encode(before.V)
	}
	if after.Present {
		c.After = canon.Encode(after.V)
	}
	if c.Class != Indeterminate {
		return c
	}

	beforeText := before.text()
	afterText := after.text()
	if beforeText == afterText {
		// Only their JSON tells such sides apart, as with 1 and "1".
		beforeText = string(c.Before)
		afterText = string(c.After)
	}
	c.WordDiff = Words(beforeText, afterText)
	return c
}
