package schemadiff

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// describe reports the edits that no validator sees but a model does, and returns
// the rest.
func (p *schemaPair) describe() (constraints []edit) {
	var known map[string]bool // what the old schema said, anywhere
	for _, e := range p.edits {
		switch role := schematree.RoleOf(e.keyword); {
		case e.keyword == "$schema":
			p.add(e, change.Informational, change.ReasonSchemaDialectChanged, "its schema names another dialect")
		case role == schematree.Annotation && p.movedText(e):
		case role == schematree.Annotation:
			reason, what := change.ReasonSchemaAnnotationChanged, "an annotation"
			if own, ok := annotationReasons[e.keyword]; ok {
				reason, what = own, "a "+e.keyword
			}
			p.add(e, change.Indeterminate, reason, what+" in its schema changed")
		case role == schematree.Unknown && e.keyword != "":
			p.add(e, change.Indeterminate, change.ReasonUnsupportedSchemaKeyword, "a keyword that no dialect defines changed")
		default:
			constraints = append(constraints, e)
			if e.keyword == "properties" && e.named {
				continue // a new parameter comes with its description
			}
			if known == nil {
				known = map[string]bool{}
				eachText(edit{}, p.old, func(_ []string, text string, _ any) { known[text] = true })
			}
			eachText(e, e.after.V, func(path []string, text string, v any) {
				if !known[text] {
					added := edit{newPath: slices.Concat(e.newPath, path), after: change.Is(v)}
					p.add(added, change.Indeterminate, change.ReasonSchemaAnnotationChanged, "a new part of its schema has new text")
				}
			})
		}
	}
	return constraints
}

// eachSchema visits the schemas within one side of an edit.
func eachSchema(e edit, side any, visit func(path []string, schema map[string]any)) {
	if role := schematree.RoleOf(e.keyword); e.keyword == "" || role >= schematree.Applicator {
		// In a keyword of its own, a schema and a list of them are walked alike.
		schematree.Walk(map[string]any{"items": side}, func(path []string, schema map[string]any) {
			if len(path) > 0 {
				visit(path[1:], schema)
			}
		})
	}
}

// eachText visits each annotation and unknown keyword within one side of an edit.
func eachText(e edit, side any, visit func(path []string, text string, v any)) {
	eachSchema(e, side, func(path []string, schema map[string]any) {
		for _, keyword := range slices.Sorted(maps.Keys(schema)) {
			if schematree.RoleOf(keyword) <= schematree.Annotation {
				visit(with(path, keyword), keyword+string(canon.Encode(schema[keyword])), schema[keyword])
			}
		}
	})
}

// arrivals returns the texts and property names in the parts that a rewrite added.
func (p *schemaPair) arrivals() map[string]bool {
	if p.arrived == nil {
		p.arrived = map[string]bool{}
		for _, e := range p.edits {
			if e.keyword == "properties" && e.named {
				continue
			}
			eachText(e, e.after.V, func(_ []string, text string, _ any) { p.arrived[text] = true })
			eachSchema(e, e.after.V, func(_ []string, schema map[string]any) {
				properties, _ := schema["properties"].(map[string]any)
				for name := range properties {
					p.arrived["property "+name] = true
				}
			})
		}
	}
	return p.arrived
}

// moved reports whether a property that is gone from its place is in a new part,
// as when an object moves into $defs.
func (p *schemaPair) moved(e edit) bool { return p.arrivals()["property "+e.name] }

func (p *schemaPair) movedText(e edit) bool {
	return !e.after.Present && p.arrivals()[e.keyword+string(canon.Encode(e.before.V))]
}
