package webmcp

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
)

func kind(control *html.Node) string {
	if control.Data != "input" {
		return control.Data
	}
	return strings.ToLower(value(control, "type"))
}

// schema follows Chromium's mapping. No control's value is kept, since it may be a
// token or differ at each visit.
func (p *page) schema(controls []*html.Node) format.Object {
	groups := map[string][]*html.Node{}
	for _, c := range controls {
		unused := slices.Contains([]string{"submit", "reset", "button", "image", "file"}, kind(c)) || kind(c) == "hidden" && !has(c, "toolparamdescription")
		if name := value(c, "name"); name != "" && !unused && !has(c, "disabled") && !has(c, "readonly") {
			groups[name] = append(groups[name], c)
		}
	}
	properties, required := format.Object{}, []any{}
	for name, group := range groups {
		property := p.property(group)
		if property == nil {
			continue
		}
		for _, c := range slices.Backward(group) {
			for keyword, attribute := range map[string]string{"title": "toolparamtitle", "description": "toolparamdescription"} {
				if text := value(c, attribute); text != "" {
					property[keyword] = text
				}
			}
		}
		if text := cmp.Or(p.label(group[0]), value(group[0], "aria-description")); property["description"] == nil && len(group) == 1 && text != "" {
			property["description"] = text
		}
		if properties[name] = property; slices.ContainsFunc(group, func(c *html.Node) bool { return has(c, "required") }) {
			required = append(required, name)
		}
	}
	schema := format.Object{"type": "object", "properties": properties, "required": required}
	schematree.Normalize(schema)
	return schema
}

// property returns nil for controls that share a name and are no group.
func (p *page) property(group []*html.Node) format.Object {
	first := group[0]
	choices := map[string]string{} // titles by value
	switch k := kind(first); {
	case slices.ContainsFunc(group, func(c *html.Node) bool { return kind(c) != k }):
		return nil
	case k == "radio", k == "checkbox" && len(group) > 1:
		for _, c := range group {
			choices[cmp.Or(value(c, "value"), "on")] = p.label(c)
		}
		return choice(choices, k == "checkbox")
	case len(group) > 1:
		return nil
	case k == "select":
		for option := range first.Descendants() {
			if v, given := attribute(option, "value"); option.Type == html.ElementNode && option.Data == "option" && !has(option, "disabled") {
				if !given {
					v = words(option)
				}
				choices[v] = words(option)
			}
		}
		return choice(choices, has(first, "multiple"))
	case k == "checkbox":
		return format.Object{"type": "boolean"}
	case k == "number", k == "range":
		return number(first, k == "range")
	case slices.Contains([]string{"date", "time", "month", "week", "datetime-local", "color"}, k):
		return format.Object{"type": "string", "format": k}
	}
	return format.Object{"type": "string"}
}

func choice(titles map[string]string, several bool) format.Object {
	values, titled := []any{}, []any{}
	for v, title := range titles {
		values, titled = append(values, v), append(titled, format.Object{"const": v, "title": title})
	}
	one := format.Object{"type": "string", "enum": values, "oneOf": titled}
	if several {
		return format.Object{"type": "array", "items": one, "uniqueItems": true}
	}
	return one
}

func number(control *html.Node, isRange bool) format.Object {
	schema := format.Object{"type": "number", "multipleOf": json.Number("1")}
	if isRange {
		schema["minimum"], schema["maximum"] = json.Number("0"), json.Number("100")
	}
	for keyword, attribute := range map[string]string{"minimum": "min", "maximum": "max", "multipleOf": "step"} {
		spelt := strings.TrimSpace(value(control, attribute))
		if strings.HasPrefix(spelt, ".") {
			spelt = "0" + spelt
		}
		if v, _ := canon.Decode([]byte(spelt)); canon.Rat(string(format.As[json.Number](v))) != nil {
			schema[keyword] = v
		}
	}
	// Steps count from the minimum.
	step, base := canon.Rat(string(format.As[json.Number](schema["multipleOf"]))), canon.Rat(string(format.As[json.Number](schema["minimum"])))
	if strings.EqualFold(value(control, "step"), "any") || step.Sign() <= 0 || base != nil && !new(big.Rat).Quo(base, step).IsInt() {
		delete(schema, "multipleOf")
	}
	return schema
}

func (p *page) label(control *html.Node) string {
	if id := value(control, "id"); id != "" && p.labels[id] != nil {
		defer delete(p.labels, id) // it is for the first with that id
		return words(p.labels[id])
	}
	for n := range control.Ancestors() {
		if n.Data == "label" && !has(n, "for") && !p.used[n] {
			p.used[n] = true // it is for the first control within it
			return words(n)
		}
	}
	return ""
}

// words returns the text of an element, less that of the controls within it.
func words(n *html.Node) string {
	var b strings.Builder
	var collect func(*html.Node)
	collect = func(n *html.Node) {
		for child := range n.ChildNodes() {
			if child.Type == html.TextNode {
				b.WriteString(child.Data)
			} else if !slices.Contains([]string{"select", "textarea", "script", "style", "label"}, child.Data) {
				collect(child)
			}
		}
	}
	collect(n)
	return strings.ToValidUTF8(strings.Join(strings.Fields(b.String()), " "), "\uFFFD")
}
