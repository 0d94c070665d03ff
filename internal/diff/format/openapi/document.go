package openapi

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// A document is a decoded OpenAPI document.
type document struct {
	root object
	// namedSchemas has schemas by their $id, and by "#" and their $anchor. A name that two schemas
	// share has nil, since a reference to it could mean either.
	namedSchemas map[string]object

	// operations has the definition of each capability. Only [reassemble] sets it.
	operations map[operationID]object
	// sections has the section that lists the capabilities of each kind. Only [reassemble] sets it.
	sections map[surface.CapabilityKind]*surface.Section
	// schemes caches [document.securitySchemes].
	schemes object
}

type operationID struct {
	kind surface.CapabilityKind
	key  string
}

func newDocument(root object) *document {
	d := &document{root: root, namedSchemas: map[string]object{}}
	if is30(root) {
		return d // Its schemas have no names.
	}
	eachObject(root, func(schema object) {
		if id, ok := schema["$id"].(string); ok {
			d.addNamedSchema(id, schema)
		}
		if anchor, ok := schema["$anchor"].(string); ok {
			d.addNamedSchema("#"+anchor, schema)
		}
	})
	return d
}

func (d *document) addNamedSchema(name string, schema object) {
	if _, ok := d.namedSchemas[name]; ok {
		schema = nil
	}
	d.namedSchemas[name] = schema
}

// reassemble puts a document that was read back together, with its schemas as JSON Schema 2020-12.
func reassemble(section *surface.Section) *document {
	root := object{}
	maps.Copy(root, format.As[object](section.Document.Decoded()))

	operations := map[operationID]object{}
	putOperations(root, operations, section)
	d := newDocument(root)
	d.operations = operations
	d.sections = map[surface.CapabilityKind]*surface.Section{surface.Operation: section, surface.Webhook: section}
	if webhooks := d.liftWebhooks(); webhooks != nil {
		putOperations(root, operations, webhooks)
		d.sections[surface.Webhook] = webhooks
	}
	d.translateSchemas()
	return d
}

// putOperations puts the capabilities of a section into their path items, and into an index.
func putOperations(root object, index map[operationID]object, section *surface.Section) {
	for _, capability := range section.Capabilities {
		definition := format.As[object](capability.Normal())
		index[operationID{kind: capability.Kind, key: capability.Key}] = definition

		method, path := splitKey(capability.Key)
		pathItem := objectAt(root, memberOfKind[capability.Kind], path)
		if pathItem != nil && method != anyMethod {
			putOperation(pathItem, method, definition)
		}
	}
}

func putOperation(pathItem object, method string, definition object) {
	if slices.Contains(methods, strings.ToLower(method)) {
		pathItem[strings.ToLower(method)] = definition
		return
	}
	additional := format.As[object](pathItem["additionalOperations"])
	if additional == nil {
		additional = object{}
		pathItem["additionalOperations"] = additional
	}
	additional[method] = definition
}

// pathItems returns the document's "paths" or "webhooks".
func (d *document) pathItems(kind surface.CapabilityKind) object {
	return format.As[object](d.root[memberOfKind[kind]])
}

// hidesOperations reports whether a path item is behind a reference that was not read.
func (d *document) hidesOperations(kind surface.CapabilityKind, path string) bool {
	return d.operations[operationID{kind: kind, key: operationKey(anyMethod, path)}] != nil
}

// securitySchemes returns the definitions of security schemes by name, with references resolved.
func (d *document) securitySchemes() object {
	if d.schemes == nil {
		d.schemes = object{}
		for name, scheme := range objectAt(d.root, "components", "securitySchemes") {
			d.schemes[name] = d.resolve(scheme)
		}
	}
	return d.schemes
}

// objectAt returns the object at a path within a value, or nil.
func objectAt(value any, path ...string) object {
	found, _ := schematree.At(value, path...)
	return format.As[object](found)
}

// eachObject visits every object within a value, in no set order.
func eachObject(value any, visit func(object)) {
	switch value := value.(type) {
	case object:
		visit(value)
		for _, member := range value {
			eachObject(member, visit)
		}
	case []any:
		for _, item := range value {
			eachObject(item, visit)
		}
	}
}

// addressOf tells one object from an equal one elsewhere.
func addressOf(o object) uintptr {
	return reflect.ValueOf(o).Pointer()
}
