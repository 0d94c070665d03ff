package schemadiff

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// isText reports whether a keyword is one that a model reads and a validator ignores: an
// annotation, or a keyword that no dialect defines.
func isText(keyword string) bool {
	role := schematree.RoleOf(keyword)
	return role == schematree.Annotation || role == schematree.Unknown
}

// A textKey identifies such a keyword with its value, wherever in a schema it stands.
type textKey struct {
	keyword string
	value   string // as JSON
}

func newTextKey(keyword string, value any) textKey {
	return textKey{keyword: keyword, value: string(canon.Encode(value))}
}

// annotationReasons has the annotations that have a reason of their own.
var annotationReasons = map[string]change.Reason{
	"default":     change.ReasonDefaultChanged,
	"description": change.ReasonDescriptionChanged,
	"title":       change.ReasonTitleChanged,
}

// reportAnnotations reports the edits that change no constraint, and returns the other edits. It
// also reports any new text that those others bring with them.
func (p *schemaPair) reportAnnotations() (constraintEdits []edit) {
	var oldTexts map[textKey]bool
	for _, e := range p.edits {
		switch {
		case e.keyword == "$schema":
			p.report(e, change.Informational, change.ReasonSchemaDialectChanged, "its schema names another dialect")
		case schematree.RoleOf(e.keyword) == schematree.Annotation:
			p.reportAnnotation(e)
		case e.keyword != "" && schematree.RoleOf(e.keyword) == schematree.Unknown:
			p.report(e, change.Indeterminate, change.ReasonUnsupportedSchemaKeyword, "a keyword that no dialect defines changed")
		case e.isProperty():
			// A new parameter comes with a description, and that needs no review of its own.
			constraintEdits = append(constraintEdits, e)
		default:
			constraintEdits = append(constraintEdits, e)
			if oldTexts == nil {
				oldTexts = allTexts(p.old)
			}
			p.reportNewTexts(e, oldTexts)
		}
	}
	return constraintEdits
}

func (p *schemaPair) reportAnnotation(e edit) {
	moved := !e.after.Present && p.addedContent().texts[newTextKey(e.keyword, e.before.V)]
	if moved {
		return
	}
	if reason, ok := annotationReasons[e.keyword]; ok {
		p.report(e, change.Indeterminate, reason, "a "+e.keyword+" in its schema changed")
		return
	}
	p.report(e, change.Indeterminate, change.ReasonSchemaAnnotationChanged, "an annotation in its schema changed")
}

// reportNewTexts reports each text that an edit brings and that the old schema had nowhere.
// Otherwise a harmless new branch could carry instructions to a model unseen.
func (p *schemaPair) reportNewTexts(e edit, oldTexts map[textKey]bool) {
	e.walkNewSchemas(func(path []string, schema map[string]any) {
		for _, keyword := range textKeywords(schema) {
			if oldTexts[newTextKey(keyword, schema[keyword])] {
				continue
			}
			text := edit{newPath: slices.Concat(e.newPath, path, []string{keyword}), after: change.Is(schema[keyword])}
			p.report(text, change.Indeterminate, change.ReasonSchemaAnnotationChanged, "a new part of its schema has new text")
		}
	})
}

// textKeywords returns the keywords of a schema that are text, sorted.
func textKeywords(schema map[string]any) []string {
	keywords := slices.Sorted(maps.Keys(schema))
	return slices.DeleteFunc(keywords, func(keyword string) bool { return !isText(keyword) })
}

func addTexts(texts map[textKey]bool, schema map[string]any) {
	for _, keyword := range textKeywords(schema) {
		texts[newTextKey(keyword, schema[keyword])] = true
	}
}

// allTexts returns the texts of a schema and of all its subschemas.
func allTexts(root any) map[textKey]bool {
	texts := map[textKey]bool{}
	walkSchemas(root, func(_ []string, schema map[string]any) { addTexts(texts, schema) })
	return texts
}

// walkSchemas is [schematree.Walk] for a value that is either a schema or a list of schemas.
func walkSchemas(value any, visit func(path []string, schema map[string]any)) {
	// The keyword "items" may hold either.
	wrapper := map[string]any{"items": value}
	schematree.Walk(wrapper, func(path []string, schema map[string]any) {
		if len(path) > 0 {
			visit(path[1:], schema)
		}
	})
}

// walkNewSchemas visits the schemas in the new side of an edit. It visits nothing in a keyword such
// as "const", whose value may only look like a schema.
func (e edit) walkNewSchemas(visit func(path []string, schema map[string]any)) {
	role := schematree.RoleOf(e.keyword)
	if e.keyword == "" || role == schematree.Applicator || role == schematree.Named {
		walkSchemas(e.after.V, visit)
	}
}

// addedContent is what the subschemas that are new hold, apart from new properties. A text or a
// property that is gone from its place and is found here has only moved, as when an object is
// moved into "$defs".
type addedContent struct {
	texts         map[textKey]bool
	propertyNames map[string]bool
}

func (p *schemaPair) addedContent() *addedContent {
	if p.added != nil {
		return p.added
	}
	p.added = &addedContent{texts: map[textKey]bool{}, propertyNames: map[string]bool{}}
	for _, e := range p.edits {
		if e.isProperty() {
			continue
		}
		e.walkNewSchemas(func(_ []string, schema map[string]any) {
			addTexts(p.added.texts, schema)
			properties, _ := schema["properties"].(map[string]any)
			for name := range properties {
				p.added.propertyNames[name] = true
			}
		})
	}
	return p.added
}
