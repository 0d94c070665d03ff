package openapi

// This file turns Swagger 2.0 into OpenAPI 3.0. It moves what the two keep in different places, and
// copies every other member as it is, so that no edit is lost on the way.

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
)

const swaggerRevision = "2.0"

func isSwagger(root object) bool {
	return root["swagger"] != nil && root["openapi"] == nil
}

// A converter is the state of converting one Swagger document.
type converter struct {
	swagger    *document
	components object
	// writtenOut has the references to shared parameters and responses that some operation has a copy of.
	writtenOut map[string]bool
	// copiedSize counts the bytes of those copies, and of a schema for each of its media types.
	copiedSize int
	// err is the first fault that was found.
	err error
}

// convertSwagger returns a Swagger 2.0 document as OpenAPI 3.0. The two share their schemas.
func convertSwagger(root object) (object, error) {
	// YAML makes a number of an unquoted 2.0.
	if root["swagger"] != swaggerRevision && root["swagger"] != json.Number("2") {
		return nil, fmt.Errorf("$.swagger: %w; it reads 2.0", format.ErrVersion)
	}
	if err := format.Require(root, nil, format.ObjectMember("info"), format.ObjectMember("paths")); err != nil {
		return nil, err
	}

	c := &converter{swagger: &document{root: root}, components: object{}, writtenOut: map[string]bool{}}
	// Some documents borrow this member from OpenAPI 3.
	maps.Copy(c.components, format.As[object](schematree.Clone(root["components"])))
	converted := without(root, "swagger", "host", "basePath", "schemes", "consumes", "produces",
		"definitions", "parameters", "responses", "securityDefinitions")
	converted["openapi"] = "3.0.3"
	converted["paths"] = c.paths()
	converted["components"] = c.components
	if servers := c.servers(root["schemes"]); servers != nil {
		converted["servers"] = servers
	}
	for name, schema := range objectAt(root, "definitions") {
		c.putComponent("schemas", name, schema)
	}
	for name, scheme := range objectAt(root, "securityDefinitions") {
		c.putComponent("securitySchemes", name, convertSecurityScheme(format.As[object](scheme)))
	}
	c.keepUnusedComponents()
	if c.err != nil {
		return nil, c.err
	}
	c.convertSchemas(converted)
	return converted, nil
}

// without returns a copy of an object that lacks some members.
func without(o object, names ...string) object {
	rest := object{}
	for name, member := range o {
		if !slices.Contains(names, name) {
			rest[name] = member
		}
	}
	return rest
}

func (c *converter) putComponent(group, name string, value any) {
	if objectAt(c.components, group) == nil {
		c.components[group] = object{}
	}
	objectAt(c.components, group)[name] = value
}

// requireObject returns a value as an object, and records a fault if it is none.
func (c *converter) requireObject(value any, path []string) object {
	o, isObject := value.(object)
	if !isObject && c.err == nil {
		c.err = fmt.Errorf("not valid Swagger 2.0: %s: want an object", canon.Path(path...))
	}
	return o
}

// countCopies counts some copies of a value, and reports whether the conversion may go on.
func (c *converter) countCopies(value any, copies int) bool {
	if c.err != nil {
		return false
	}
	c.copiedSize += copies * len(canon.Encode(value))
	if c.copiedSize > maxExpandedSize {
		c.err = fmt.Errorf("%w: as OpenAPI 3, it expands to more than %d MiB", text.ErrTooLarge, maxExpandedSize>>20)
	}
	return c.err == nil
}

func (c *converter) servers(schemes any) []any {
	address := schematree.Text(c.swagger.root, "basePath")
	if host := schematree.Text(c.swagger.root, "host"); host != "" {
		address = "//" + host + address
	}
	var servers []any
	for _, scheme := range sortedStrings(schemes) {
		servers = append(servers, object{"url": scheme + ":" + address})
	}
	if servers == nil && address != "" {
		servers = []any{object{"url": address}}
	}
	c.countCopies(servers, 1)
	return servers
}

// sortedStrings returns the strings of a list whose order means nothing.
func sortedStrings(list any) []string {
	var all []string
	for _, item := range format.As[[]any](list) {
		all = append(all, format.As[string](item))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var oauthFlows = map[string]string{
	"implicit":    "implicit",
	"password":    "password",
	"application": "clientCredentials",
	"accessCode":  "authorizationCode",
}

func convertSecurityScheme(scheme object) object {
	converted := without(scheme)
	if scheme["type"] == "basic" {
		converted["type"] = "http"
		converted["scheme"] = "basic"
	}
	if name := oauthFlows[format.As[string](scheme["flow"])]; name != "" {
		flow := object{}
		moveMembers(flow, converted, "authorizationUrl", "tokenUrl", "scopes")
		delete(converted, "flow")
		converted["flows"] = object{name: flow}
	}
	return converted
}

func moveMembers(to, from object, names ...string) {
	for _, name := range names {
		if member, ok := from[name]; ok {
			to[name] = member
			delete(from, name)
		}
	}
}

// convertSchemas rewrites, in their places, the few keywords that Swagger spells in its own way.
func (c *converter) convertSchemas(converted object) {
	var schemas []object
	collect := func(root any) {
		schematree.Each(root, func(schema object) { schemas = append(schemas, schema) })
	}
	walker{visitSchema: collect}.walk(converted, position{})

	// The list grows as references lead to schemas outside "definitions".
	for i := 0; i < len(schemas); i++ {
		schema := schemas[i]
		if nullable, ok := schema["x-nullable"].(bool); ok {
			schema["nullable"] = nullable
			delete(schema, "x-nullable")
		}
		if schema["type"] == "file" {
			schema["type"] = "string"
			schema["format"] = "binary"
		}
		if property, ok := schema["discriminator"].(string); ok {
			schema["discriminator"] = object{"propertyName": property}
		}
		collect(c.convertReference(schema))
	}
}

// convertReference points a schema's $ref at a component. Bundlers also refer to a schema where it is
// first used, a place that conversion moves. Such a schema becomes a component, and is returned once.
func (c *converter) convertReference(schema object) (newComponent any) {
	ref := format.As[string](schema["$ref"])
	if name, ok := strings.CutPrefix(ref, "#/definitions/"); ok {
		schema["$ref"] = "#/components/schemas/" + name
		return nil
	}
	target := c.swagger.target(unescape(ref))
	if target == nil || strings.HasPrefix(ref, "#/components/") {
		return nil
	}
	name := unescape(ref)
	schema["$ref"] = strings.ReplaceAll(componentRef("schemas", name), "%", "%25")
	if _, isKnown := schematree.At(c.components, "schemas", name); isKnown {
		return nil
	}
	c.putComponent("schemas", name, target)
	return target
}

// keepUnusedComponents converts the shared parameters and responses that no operation refers to.
func (c *converter) keepUnusedComponents() {
	root := c.swagger.root
	for _, group := range []string{"parameters", "responses"} {
		for _, name := range slices.Sorted(maps.Keys(objectAt(root, group))) {
			_, isKept := schematree.At(c.components, group, name)
			if isKept || c.writtenOut["#"+schematree.Pointer(group, name)] {
				continue
			}
			shared := c.requireObject(objectAt(root, group)[name], []string{group, name})
			switch {
			case group == "responses":
				c.putComponent(group, name, c.response(shared, sortedStrings(root["produces"])))
			case shared["in"] == "body":
				c.putComponent("requestBodies", name, c.body(shared, sortedStrings(root["consumes"])))
			default:
				c.putComponent(group, name, convertField(shared))
			}
		}
	}
}
