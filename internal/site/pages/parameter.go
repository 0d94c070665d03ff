package pages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// A parameter is one row in the table of what a capability takes.
type parameter struct {
	Name        string
	Type        string
	Description string
	Required    bool
	Limits      string
}

// These limit how much of a schema the table shows. The whole definition is below the table.
const (
	maxParameterDepth   = 3
	maxParentNameLength = 100 // in characters; a parent's name is repeated in each child's row
	maxLimitLength      = 80  // in characters
	maxTypeOptions      = 8
)

// parametersOf lists the inputs of an MCP tool, an MCP prompt or an OpenAPI operation.
func parametersOf(definition map[string]any) []parameter {
	return slices.Concat(
		schemaParameters(definition["inputSchema"], "", maxParameterDepth),
		promptArguments(definition),
		operationParameters(definition),
	)
}

// schemaParameters lists the properties of an object, and theirs down to depth levels. A nested
// property is named like "options.colour", or "items[].id" within an array.
func schemaParameters(value any, prefix string, depth int) []parameter {
	schema, _ := value.(map[string]any)
	items, isArray := schema["items"].(map[string]any)
	if isArray && prefix != "" {
		schema = items
		prefix = strings.TrimSuffix(prefix, ".") + "[]."
	}

	required := map[string]bool{}
	for _, name := range valueAt[[]any](schema, "required") {
		required[fmt.Sprint(name)] = true
	}

	var parameters []parameter
	properties := valueAt[map[string]any](schema, "properties")
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property := properties[name]
		parameters = append(parameters, parameter{
			Name:        prefix + name,
			Type:        typeOf(property),
			Description: schematree.Text(property, "description"),
			Required:    required[name],
			Limits:      limitsOf(property),
		})
		if depth > 1 {
			childPrefix := prefix + truncate(name, maxParentNameLength) + "."
			parameters = append(parameters, schemaParameters(property, childPrefix, depth-1)...)
		}
	}
	return parameters
}

func promptArguments(definition map[string]any) []parameter {
	var parameters []parameter
	for _, argument := range valueAt[[]any](definition, "arguments") {
		parameters = append(parameters, parameter{
			Name:        schematree.Text(argument, "name"),
			Type:        "string",
			Description: schematree.Text(argument, "description"),
			Required:    valueAt[bool](argument, "required"),
		})
	}
	return parameters
}

func operationParameters(definition map[string]any) []parameter {
	var parameters []parameter
	for _, item := range valueAt[[]any](definition, "parameters") {
		name := schematree.Text(item, "name")
		if name == "" {
			continue // The item is a reference to a parameter that is defined elsewhere.
		}
		schema := valueAt[any](item, "schema")
		parameters = append(parameters, parameter{
			Name:        name,
			Type:        typeOf(schema) + ", in " + schematree.Text(item, "in"),
			Description: schematree.Text(item, "description"),
			Required:    valueAt[bool](item, "required"),
			Limits:      limitsOf(schema),
		})
	}
	return parameters
}

var limitKeywords = []string{
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum",
	"minLength", "maxLength", "minItems", "maxItems",
	"format", "pattern", "default",
}

// limitsOf lists a schema's limits, such as "minimum 1, default 10".
func limitsOf(schema any) string {
	var limits []string
	for _, keyword := range limitKeywords {
		if value, ok := schematree.At(schema, keyword); ok {
			limits = append(limits, keyword+" "+truncate(string(canon.Encode(value)), maxLimitLength))
		}
	}
	return strings.Join(limits, ", ")
}

// typeOf describes a schema's type in a few words.
func typeOf(schema any) string {
	for _, keyword := range []string{"enum", "type", "anyOf", "oneOf"} {
		options := typeOptions(schema, keyword)
		if len(options) > 0 && len(options) <= maxTypeOptions {
			return strings.Join(options, " or ")
		}
	}

	typeName := schematree.Text(schema, "type")
	itemType := schematree.Text(schema, "items", "type")
	if typeName == "array" && itemType != "" {
		return "array of " + itemType
	}
	return cmp.Or(typeName, "see the definition")
}

// typeOptions describes each alternative in the list that a keyword holds.
func typeOptions(schema any, keyword string) []string {
	var options []string
	for _, item := range valueAt[[]any](schema, keyword) {
		switch keyword {
		case "enum":
			options = append(options, string(canon.Encode(item)))
		case "type":
			options = append(options, fmt.Sprint(item))
		default:
			options = append(options, typeOf(item))
		}
	}
	return options
}
