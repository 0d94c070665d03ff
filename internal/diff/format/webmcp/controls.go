package webmcp

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

// A group is the controls of a form that share a name, such as a set of radio buttons. It becomes
// one property of the schema.
type group struct {
	name     string
	controls []*html.Node
}

// inputSchema returns the JSON Schema of a form's controls, following Chromium's mapping. No
// control's present value is kept, since it may be a token or differ at each visit.
func (p *page) inputSchema(controls []*html.Node) format.Object {
	properties := format.Object{}
	required := []any{}
	for _, g := range groupByName(controls) {
		property := p.valueSchema(g.controls)
		if property == nil {
			continue
		}
		p.describe(property, g.controls)
		properties[g.name] = property
		if slices.ContainsFunc(g.controls, isRequired) {
			required = append(required, g.name)
		}
	}
	schema := format.Object{"type": "object", "properties": properties, "required": required}
	schematree.Normalize(schema)
	return schema
}

// groupByName keeps the order of the document, which decides which control a label is for.
func groupByName(controls []*html.Node) []*group {
	var groups []*group
	byName := map[string]*group{}
	for _, control := range controls {
		name := attribute(control, "name")
		if name == "" || !takesInput(control) {
			continue
		}
		if byName[name] == nil {
			byName[name] = &group{name: name}
			groups = append(groups, byName[name])
		}
		byName[name].controls = append(byName[name].controls, control)
	}
	return groups
}

// controlType returns the type of an <input>, or else the name of the element.
func controlType(control *html.Node) string {
	if control.Data != "input" {
		return control.Data
	}
	return strings.ToLower(attribute(control, "type"))
}

// takesInput reports whether an agent can give a control a value.
func takesInput(control *html.Node) bool {
	if hasAttribute(control, "disabled") || hasAttribute(control, "readonly") {
		return false
	}
	switch controlType(control) {
	case "submit", "reset", "button", "image", "file":
		return false
	case "hidden":
		return hasAttribute(control, "toolparamdescription")
	}
	return true
}

func isRequired(control *html.Node) bool {
	return hasAttribute(control, "required")
}

// describe gives a property its title and description. What the controls declare for agents wins
// over the label of a single control.
func (p *page) describe(property format.Object, controls []*html.Node) {
	title := firstAttribute(controls, "toolparamtitle")
	if title != "" {
		property["title"] = title
	}

	// The label is taken even if it goes unused, so that no later control gets it.
	label := p.takeLabel(controls[0])
	description := firstAttribute(controls, "toolparamdescription")
	if len(controls) == 1 {
		description = cmp.Or(description, label, attribute(controls[0], "aria-description"))
	}
	if description != "" {
		property["description"] = description
	}
}

// firstAttribute returns the first value of an attribute that is not empty.
func firstAttribute(controls []*html.Node, name string) string {
	for _, control := range controls {
		value := attribute(control, name)
		if value != "" {
			return value
		}
	}
	return ""
}

// valueSchema returns the schema of the value that controls of one name submit. It returns nil if
// there are several, unless they are all radio buttons or all checkboxes.
func (p *page) valueSchema(controls []*html.Node) format.Object {
	groupType := controlType(controls[0])
	for _, control := range controls {
		if controlType(control) != groupType {
			return nil
		}
	}

	switch {
	case groupType == "radio":
		return oneOf(p.buttonChoices(controls))
	case len(controls) == 1:
		return controlSchema(controls[0])
	case groupType == "checkbox":
		return severalOf(p.buttonChoices(controls))
	}
	return nil
}

func controlSchema(control *html.Node) format.Object {
	switch controlType(control) {
	case "select":
		if hasAttribute(control, "multiple") {
			return severalOf(optionChoices(control))
		}
		return oneOf(optionChoices(control))
	case "checkbox":
		return format.Object{"type": "boolean"}
	case "number", "range":
		return numberSchema(control)
	case "date", "time", "month", "week", "datetime-local", "color":
		return format.Object{"type": "string", "format": controlType(control)}
	}
	return format.Object{"type": "string"}
}

// choices has the title of each value that can be chosen.
type choices map[string]string

func (p *page) buttonChoices(buttons []*html.Node) choices {
	titles := choices{}
	for _, button := range buttons {
		value := cmp.Or(attribute(button, "value"), "on")
		titles[value] = p.takeLabel(button)
	}
	return titles
}

func optionChoices(selectElement *html.Node) choices {
	titles := choices{}
	for node := range selectElement.Descendants() {
		isOption := node.Type == html.ElementNode && node.Data == "option"
		if !isOption || hasAttribute(node, "disabled") {
			continue
		}
		title := textOf(node)
		value, hasValue := lookupAttribute(node, "value")
		if !hasValue {
			value = title
		}
		titles[value] = title
	}
	return titles
}

// oneOf leaves its lists unsorted, since inputSchema normalizes the whole schema.
func oneOf(titles choices) format.Object {
	values := []any{}
	titled := []any{}
	for value, title := range titles {
		values = append(values, value)
		titled = append(titled, format.Object{"const": value, "title": title})
	}
	return format.Object{"type": "string", "enum": values, "oneOf": titled}
}

func severalOf(titles choices) format.Object {
	return format.Object{"type": "array", "items": oneOf(titles), "uniqueItems": true}
}
