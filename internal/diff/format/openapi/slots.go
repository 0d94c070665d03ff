package openapi

import (
	"errors"
	"strings"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// Slots gives the input and output schemas of a document's operations in the shape that an MCP tool
// has them, so that an operation can be compared with a tool.
type Slots struct {
	doc *document
}

// SlotsOf returns the slots of a document that was read.
func SlotsOf(section *surface.Section) Slots {
	return Slots{doc: reassemble(section)}
}

var errAmbiguous = errors.New("the operation has no single schema for that")

// Input returns the schema of an operation's JSON body if it has no parameters, and that of its
// parameters by name if it has no body. An operation with both has no single schema.
func (s Slots) Input(capability surface.Capability) (any, error) {
	op := s.doc.operation(capability)
	parameters, unresolved := s.doc.parameters(op, op.variables)
	if len(unresolved) > 0 {
		return nil, errAmbiguous
	}

	body := s.doc.resolve(op.members["requestBody"])
	if body != nil {
		schemas := s.jsonSchemas(body)
		if len(schemas) != 1 || len(parameters) > 0 {
			return nil, errAmbiguous
		}
		return s.standalone(schemas[0], omitFromRequest)
	}

	byName := fields{}
	for _, parameter := range parameters {
		byName[format.As[string](parameter["name"])] = parameter
	}
	if len(byName) != len(parameters) {
		return nil, errAmbiguous // Two parameters in different places share a name.
	}
	return s.standalone(byName.asSchema(), omitFromRequest)
}

// Output returns the one JSON schema of an operation's success, or nil if it has none.
func (s Slots) Output(capability surface.Capability) (any, error) {
	op := s.doc.operation(capability)
	var schemas []any
	for status, response := range s.doc.resolve(op.members["responses"]) {
		if rangeOf(status) == "2XX" {
			schemas = append(schemas, s.jsonSchemas(s.doc.resolve(response))...)
		}
	}
	switch len(schemas) {
	case 0:
		return nil, nil
	case 1:
		return s.standalone(schemas[0], omitFromResponse)
	}
	return nil, errAmbiguous
}

// jsonSchemas returns the schema of each JSON media type of a body or a response.
func (s Slots) jsonSchemas(message object) []any {
	var schemas []any
	for mediaType, definition := range byMediaType(message["content"]) {
		isJSON := mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")
		schema := s.doc.resolve(definition)["schema"]
		if isJSON && schema != nil {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

func (s Slots) standalone(schema any, omit string) (any, error) {
	b := newBundler(omit, contain.MaxSubschemas)
	bundled := b.bundleOne(s.doc, schema)
	if b.exhausted() {
		return nil, errors.New("the operation's schema is too large to compare")
	}
	return bundled, nil
}
