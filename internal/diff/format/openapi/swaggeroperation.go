package openapi

// This file converts the paths of a Swagger 2.0 document.

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

func (c *converter) paths() object {
	paths := without(objectAt(c.swagger.root, "paths"))
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		item, isObject := paths[name].(object)
		if !isObject || isExtension(name) {
			continue
		}
		item = c.swagger.resolve(item)
		c.countCopies(item, 1)

		path := []string{"paths", name}
		converted := without(item)
		inherited := c.moveParameters(converted, path)
		for _, method := range methods {
			if operation, ok := item[method].(object); ok && c.err == nil {
				converted[method] = c.operation(operation, inherited, format.Extend(path, method))
			}
		}
		paths[name] = converted
	}
	return paths
}

// moveParameters converts the "parameters" of a path item or an operation. It takes out those that
// OpenAPI 3 has in the body, and returns them.
func (c *converter) moveParameters(owner object, path []string) (inBody []object) {
	var kept []any
	for i, written := range format.As[[]any](owner["parameters"]) {
		parameter := c.swagger.resolveComponent(c.requireObject(written, format.Extend(path, "parameters", strconv.Itoa(i))))
		switch {
		case !c.countCopies(parameter, 1):
			return nil
		case parameter["$ref"] != nil:
			kept = append(kept, written)
		case parameter["in"] == "body", parameter["in"] == "formData":
			c.noteWrittenOut(written)
			inBody = append(inBody, parameter)
		default:
			kept = append(kept, c.share("parameters", written, convertField))
		}
	}
	delete(owner, "parameters")
	if kept != nil {
		owner["parameters"] = kept
	}
	return inBody
}

func (c *converter) noteWrittenOut(written any) {
	if ref, ok := referenceOf(format.As[object](written)); ok {
		c.writtenOut[ref] = true
	}
}

// share converts a parameter or a response. If it is a reference to a shared one, it stays a reference.
func (c *converter) share(group string, written any, convert func(object) object) object {
	ref, _ := referenceOf(format.As[object](written))
	path := pathOf(ref)
	if len(path) != 2 || path[0] != group {
		return convert(c.swagger.resolveComponent(written))
	}
	if objectAt(c.components, group, path[1]) == nil {
		c.putComponent(group, path[1], convert(c.swagger.resolveComponent(c.swagger.target(ref))))
	}
	referrer := without(format.As[object](written))
	referrer["$ref"] = strings.ReplaceAll(componentRef(group, path[1]), "%", "%25")
	return referrer
}

func (c *converter) operation(written object, inherited []object, path []string) object {
	converted := without(written, "consumes", "produces", "schemes")
	if servers := c.servers(written["schemes"]); written["schemes"] != nil && servers != nil {
		converted["servers"] = servers
	}

	// An operation's own parameter replaces the one of that name in its path item.
	consumes := c.mediaTypes(written, "consumes")
	formFields := map[string]object{}
	for _, parameter := range slices.Concat(inherited, c.moveParameters(converted, path)) {
		if parameter["in"] == "body" {
			converted["requestBody"] = c.body(parameter, consumes)
		} else {
			formFields[format.As[string](parameter["name"])] = parameter
		}
	}
	if len(formFields) > 0 {
		converted["requestBody"] = c.form(formFields, consumes)
	}

	produces := c.mediaTypes(written, "produces")
	responses := without(objectAt(written, "responses"))
	hasContent := false
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		if isExtension(status) || status == "$ref" {
			continue
		}
		response := c.swagger.resolveComponent(c.requireObject(responses[status], format.Extend(path, "responses", status)))
		hasContent = hasContent || response["schema"] != nil
		switch {
		case response["$ref"] != nil:
		case slices.Equal(produces, c.mediaTypes(nil, "produces")):
			responses[status] = c.share("responses", responses[status], func(o object) object { return c.response(o, produces) })
		default:
			// A component has one set of media types, which is the document's.
			c.noteWrittenOut(responses[status])
			responses[status] = c.response(response, produces)
		}
	}
	converted["responses"] = responses

	// OpenAPI 3 has no place for the media types of a message that has no schema.
	if converted["requestBody"] == nil && written["consumes"] != nil {
		converted["x-consumes"] = written["consumes"]
	}
	if !hasContent && written["produces"] != nil {
		converted["x-produces"] = written["produces"]
	}
	return converted
}

// mediaTypes returns an operation's "consumes" or "produces", or else the document's.
func (c *converter) mediaTypes(operation object, member string) []string {
	list, hasOwn := operation[member]
	if !hasOwn {
		list = c.swagger.root[member]
	}
	if !c.countCopies(list, 1) {
		return nil
	}
	return sortedStrings(list)
}

// content returns a "content" that has one definition under some media types, or else under JSON.
func (c *converter) content(definition object, mediaTypes []string) object {
	if len(mediaTypes) == 0 {
		mediaTypes = []string{"application/json"}
	}
	content := object{}
	if c.countCopies(definition, len(mediaTypes)) {
		for _, mediaType := range mediaTypes {
			content[mediaType] = without(definition)
		}
	}
	return content
}

func (c *converter) body(parameter object, consumes []string) object {
	body := without(parameter, "name", "in", "schema")
	body["content"] = c.content(object{"schema": orEmptySchema(parameter["schema"])}, consumes)
	return body
}

func (c *converter) form(formFields map[string]object, consumes []string) object {
	body := object{}
	properties := object{}
	schema := object{"type": "object", "properties": properties}
	encoding := object{}
	defaultType := urlEncodedForm
	for _, name := range slices.Sorted(maps.Keys(formFields)) {
		field := formFields[name]
		properties[name] = without(field, "name", "in", "required", "collectionFormat")
		if field["required"] == true {
			schema["required"] = append(format.As[[]any](schema["required"]), name)
			body["required"] = true
		}
		if field["type"] == "file" {
			defaultType = multipartForm
		}
		if field["type"] == "array" {
			encoding[name] = styleOfList(field)
		}
	}

	definition := object{"schema": schema}
	if len(encoding) > 0 {
		definition["encoding"] = encoding
	}
	forms := slices.DeleteFunc(slices.Clone(consumes), func(mediaType string) bool {
		return !strings.HasPrefix(mediaType, urlEncodedForm) && !strings.HasPrefix(mediaType, "multipart/")
	})
	if len(forms) == 0 {
		forms = []string{defaultType}
	}
	body["content"] = c.content(definition, forms)
	return body
}

func (c *converter) response(written object, produces []string) object {
	if !c.countCopies(written, 1) {
		return nil
	}
	response := without(written, "schema", "examples")
	if written["schema"] != nil {
		response["content"] = c.content(object{"schema": written["schema"]}, produces)
	}
	examples := object{}
	for mediaType, example := range objectAt(written, "examples") {
		if definition := objectAt(response, "content", mediaType); definition != nil {
			definition["example"] = example
		} else {
			examples[mediaType] = object{"value": example}
		}
	}
	if len(examples) > 0 {
		response["examples"] = examples
	}
	if headers, ok := written["headers"].(object); ok {
		converted := object{}
		for name, header := range headers {
			converted[name] = convertField(c.swagger.resolveComponent(header))
		}
		response["headers"] = converted
	}
	return response
}

// convertField converts a parameter or a header, whose own members are those of its schema too.
func convertField(written object) object {
	field := object{}
	schema := object{}
	for name, member := range written {
		isOfSchema := schematree.RoleOf(name) > schematree.Annotation || name == "default" || name == "x-nullable"
		switch {
		case name == "collectionFormat":
		case isOfSchema && name != "required" && name != "$ref":
			schema[name] = member
		default:
			field[name] = member
		}
	}
	if field["schema"] == nil && len(schema) > 0 {
		field["schema"] = schema
	} else {
		maps.Copy(field, schema)
	}
	if written["type"] == "array" {
		maps.Copy(field, styleOfList(written))
	}
	return field
}

// styleOfList returns the "style" and "explode" for a field's "collectionFormat", whose default is csv.
func styleOfList(field object) object {
	switch field["collectionFormat"] {
	case nil, "csv":
		if field["in"] == "query" || field["in"] == "formData" {
			return object{"explode": false}
		}
		return object{}
	case "multi":
		return object{"explode": true}
	case "ssv":
		return object{"style": "spaceDelimited", "explode": false}
	case "pipes":
		return object{"style": "pipeDelimited", "explode": false}
	case "tsv":
		// OpenAPI 3 has no such style, but [serialize] knows this one.
		return object{"style": "tabDelimited", "explode": false}
	}
	return object{"collectionFormat": field["collectionFormat"], "explode": false}
}
