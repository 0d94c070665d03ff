package openapi

import (
	"errors"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// Slots gives the schemas of a document's operations as a tool would have them.
type Slots struct{ doc *document }

// SlotsOf opens a document.
func SlotsOf(s *surface.Section) Slots { return Slots{open(s)} }

var errAmbiguous = errors.New("the operation has no single schema for that")

// Input returns the schema of an operation's JSON body if it has no parameters, and
// that of its parameters by name if it has no body.
func (s Slots) Input(c surface.Capability) (any, error) {
	o := s.doc.operation(c)
	parameters, unresolved := s.doc.parameters(o, o.variables)
	if body := s.doc.resolve(o.members["requestBody"]); body != nil {
		schemas := s.jsonSchemas(body)
		if len(schemas) != 1 || len(parameters)+len(unresolved) > 0 {
			return nil, errAmbiguous
		}
		return s.alone(schemas[0], "readOnly")
	}
	byName := map[string]object{}
	for _, p := range parameters {
		byName[format.As[string](p["name"])] = p
	}
	if len(byName) != len(parameters) || unresolved != nil {
		return nil, errAmbiguous
	}
	return s.alone(asObject(byName), "readOnly")
}

// Output returns the one JSON schema of an operation's success, or nil if it has none.
func (s Slots) Output(c surface.Capability) (any, error) {
	var schemas []any
	for status, response := range s.doc.resolve(s.doc.operation(c).members["responses"]) {
		if strings.HasPrefix(status, "2") {
			schemas = slices.Concat(schemas, s.jsonSchemas(s.doc.resolve(response)))
		}
	}
	switch len(schemas) {
	case 0:
		return nil, nil
	case 1:
		return s.alone(schemas[0], "writeOnly")
	}
	return nil, errAmbiguous
}

func (s Slots) jsonSchemas(message object) (schemas []any) {
	for name, media := range byMediaType(message["content"]) {
		if schema := s.doc.resolve(media)["schema"]; schema != nil && (name == "application/json" || strings.HasSuffix(name, "+json")) {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

func (s Slots) alone(schema any, omit string) (any, error) {
	b := &bundler{omit: omit, left: contain.MaxSubschemas}
	if bundles := b.bundle([]*document{s.doc}, schema); b.left >= 0 {
		return bundles[0], nil
	}
	return nil, errors.New("the operation's schema is too large to compare")
}
