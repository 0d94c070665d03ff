package openapi

import (
	"errors"
	"maps"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/surface"
)

// Slots gives the input and output schemas of a document's operations in the shape that an MCP tool
// has them, so that an operation can be compared with a tool.
type Slots struct {
	doc     *document
	schemas *schemadiff.Document
}

// SlotsOf returns the slots of a document that was read.
func SlotsOf(section *surface.Section) Slots {
	doc := reassemble(section)
	return Slots{doc: doc, schemas: doc.forSchemas()}
}

var errAmbiguous = errors.New("the operation has no single schema for that")

// Input returns the schema of an operation's JSON body if it has no parameters, and that of its
// parameters by name if it has no body. An operation with both has no single schema.
func (s Slots) Input(capability surface.Capability) (any, error) {
	op := s.doc.operation(capability)
	parameters, unresolved := s.doc.parameters(op, op.variables)
	maps.DeleteFunc(parameters, func(_ string, f field) bool { return f.isIgnored })
	if len(unresolved) > 0 {
		return nil, errAmbiguous
	}

	body := s.doc.resolve(op.members["requestBody"])
	if body != nil {
		schemas := s.jsonSchemas(body)
		if len(schemas) != 1 || len(parameters) > 0 {
			return nil, errAmbiguous
		}
		return s.schemas.Constraints(schemadiff.Message{Current: schemas[0], IsRequest: true}), nil
	}

	byName := fields{}
	for _, parameter := range parameters {
		byName[format.As[string](parameter.members["name"])] = parameter
	}
	if len(byName) != len(parameters) {
		return nil, errAmbiguous // Two parameters in different places share a name.
	}
	return s.schemas.Constraints(schemadiff.Message{Current: byName.asSchema(), IsRequest: true}), nil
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
		return s.schemas.Constraints(schemadiff.Message{Current: schemas[0], IsResponse: true}), nil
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
