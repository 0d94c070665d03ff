package pages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// A partView is one endpoint, document or page, as a service's page shows it.
type partView struct {
	surface.Part
	Noun, Anchor string
	// Says is what a document says of itself, by label.
	Says  [][2]string
	Shown []listView
}

type listView struct {
	surface.List
	Noun  string
	Items []itemView
}

type itemView struct {
	surface.Capability
	Title, Description string
	Offers             []string
	Parameters         []parameter
}

type parameter struct {
	Name, Type, Description string
	Required                bool
	Limits                  string
}

// partViews leaves out each reserved path at which there is nothing.
func partViews(inv surface.Inventory) (views []partView) {
	for _, s := range inv.Sections() {
		if !s.Found() && len(s.DeclaredBy) == 0 && (s.Location == "" && len(inv.Parts) == 1 || s.Status == surface.NotFound || s.Status == surface.NotDetected) {
			continue
		}
		view := partView{Part: s.Part, Noun: known.Protocols.PartNoun(s.Name), Anchor: "part-" + canon.Hash([]byte(s.ID))[:12], Says: says(s.Part)}
		for _, l := range s.Lists {
			list := listView{List: l, Noun: known.Protocols.CapabilityNoun(l.Kind)}
			for _, c := range s.Of(l.Kind) {
				list.Items = append(list.Items, viewOf(c))
			}
			view.Shown = append(view.Shown, list)
		}
		views = append(views, view)
	}
	return views
}

func says(p surface.Part) (rows [][2]string) {
	doc := p.Document.Decoded()
	add := func(label string, values ...string) {
		if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
			rows = append(rows, [2]string{label, value})
		}
	}
	add("Name", schematree.Text(doc, "name"), schematree.Text(doc, "info", "title"), schematree.Text(doc, "host", "displayName"))
	add("Version", schematree.Text(doc, "version"), schematree.Text(doc, "info", "version"), number(doc, "info", "version"))
	add("Description", schematree.Text(doc, "description"), schematree.Text(doc, "info", "description"))
	add("Interface", schematree.Text(doc, "url"), schematree.Text(doc, "preferredTransport"))
	for _, list := range [][]string{
		{"supportedInterfaces", "Interface", "url", "protocolBinding"}, {"additionalInterfaces", "Interface", "url", "transport"},
		{"remotes", "Remote", "url", "type"}, {"servers", "Server", "url", "description"}, {"entries", "Entry", "identifier", "type"},
	} {
		found, _ := schematree.At(doc, list[0])
		items, _ := found.([]any)
		for _, item := range items {
			add(list[1], schematree.Text(item, list[2]), schematree.Text(item, list[3]))
		}
	}
	for _, path := range [][]string{{"securitySchemes"}, {"components", "securitySchemes"}} {
		found, _ := schematree.At(doc, path...)
		schemes, _ := found.(map[string]any)
		add("Security schemes", strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
	}
	return rows
}

// number returns a number as it was written, as a version is in YAML without quotes.
func number(doc any, path ...string) string {
	found, _ := schematree.At(doc, path...)
	n, _ := found.(json.Number)
	return string(n)
}

func viewOf(c surface.Capability) itemView {
	definition, _ := c.Normal().(map[string]any)
	view := itemView{Capability: c, Offers: c.Offers(), Description: schematree.Text(definition, "description")}
	if view.Title = cmp.Or(schematree.Text(definition, "title"), schematree.Text(definition, "summary")); c.Kind == surface.Skill {
		view.Title = schematree.Text(definition, "name")
	}
	view.Parameters = parametersOf(definition["inputSchema"], "", 3)
	arguments, _ := definition["arguments"].([]any)
	for _, a := range arguments {
		isRequired, _ := schematree.At(a, "required")
		view.Parameters = append(view.Parameters, parameter{schematree.Text(a, "name"), "string", schematree.Text(a, "description"), isRequired == true, ""})
	}
	parameters, _ := definition["parameters"].([]any)
	for _, item := range parameters {
		if p, _ := item.(map[string]any); schematree.Text(p, "name") != "" { // and not a reference
			view.Parameters = append(view.Parameters, parameter{schematree.Text(p, "name"), typeOf(p["schema"]) + ", in " + schematree.Text(p, "in"), schematree.Text(p, "description"), p["required"] == true, limitsOf(p["schema"])})
		}
	}
	return view
}

// parametersOf lists an object's properties, and theirs to some depth, as options.colour.
func parametersOf(v any, prefix string, depth int) (all []parameter) {
	schema, _ := v.(map[string]any)
	if items, isArray := schema["items"].(map[string]any); isArray && prefix != "" {
		schema, prefix = items, strings.TrimSuffix(prefix, ".")+"[]."
	}
	properties, _ := schema["properties"].(map[string]any)
	listed, _ := schema["required"].([]any)
	required := map[string]bool{}
	for _, name := range listed {
		required[fmt.Sprint(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		p := properties[name]
		if all = append(all, parameter{prefix + name, typeOf(p), schematree.Text(p, "description"), required[name], limitsOf(p)}); depth > 1 {
			all = append(all, parametersOf(p, fmt.Sprintf("%s%.100s.", prefix, name), depth-1)...)
		}
	}
	return all
}

func limitsOf(schema any) string {
	var limits []string
	for _, keyword := range strings.Fields("minimum exclusiveMinimum maximum exclusiveMaximum minLength maxLength minItems maxItems format pattern default") {
		if value, found := schematree.At(schema, keyword); found {
			limits = append(limits, fmt.Sprintf("%s %.80s", keyword, canon.Encode(value)))
		}
	}
	return strings.Join(limits, ", ")
}

// typeOf sums up a parameter's schema in a few words.
func typeOf(v any) string {
	schema, _ := v.(map[string]any)
	var options []string
	for _, keyword := range []string{"enum", "type", "anyOf", "oneOf"} {
		list, _ := schema[keyword].([]any)
		for _, item := range list {
			switch keyword {
			case "enum":
				options = append(options, string(canon.Encode(item)))
			case "type":
				options = append(options, fmt.Sprint(item))
			default:
				options = append(options, typeOf(item))
			}
		}
		if len(options) > 0 && len(options) <= 8 {
			return strings.Join(options, " or ")
		}
		options = nil
	}
	if schema["type"] == "array" && schematree.Text(schema, "items", "type") != "" {
		return "array of " + schematree.Text(schema, "items", "type")
	}
	return cmp.Or(schematree.Text(schema, "type"), "see the definition")
}
