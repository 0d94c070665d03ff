package schemadiff

// This file is about what a validator ignores and a model reads.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

// A textLedger keeps account of text, so that none that is new goes unreported.
type textLedger struct {
	// old has every string of the old document. It is nil until it is first needed.
	old map[string]bool
	// reported has the strings that some finding shows.
	reported map[string]bool
	// edited has the schemas in which some finding lies.
	edited map[nodeID]bool
	// comparedWhole has those of them that [Comparison.markEditedWithin] has visited.
	comparedWhole map[nodeID]bool
}

// A text is one keyword that a validator ignores.
type text struct {
	holder  node
	keyword string
	json    string
}

type textKey struct {
	keyword, json string
}

// key is the same for the one "example" of OpenAPI 3.0 and a list of "examples" that has only that.
func (t text) key() textKey {
	if t.keyword == "example" {
		return textKey{keyword: "examples", json: "[" + t.json + "]"}
	}
	return textKey{keyword: t.keyword, json: t.json}
}

// flags are the annotations whose default is false.
var flags = []string{"deprecated", readOnly, writeOnly}

func (d *Document) textsOf(v *variant) []text {
	var texts []text
	for _, n := range v.nodes {
		for _, keyword := range sortedNames(n.keywords()) {
			value := n.keywords()[keyword]
			isDefault := value == false && slices.Contains(flags, keyword)
			if d.isText(keyword) && !isDefault {
				texts = append(texts, text{holder: n, keyword: keyword, json: jsonOf(value)})
			}
		}
	}
	return texts
}

// compareTexts compares the texts of each pair of variants. One that only moves within its place, as
// into a branch of "anyOf", is no edit.
func (p *placePair) compareTexts(pairs []variantPair) {
	oldTexts, inOld := textsByVariant(p.flow.old, p.oldShape)
	currentTexts, inCurrent := textsByVariant(p.flow.current, p.currentShape)
	for _, pair := range pairs {
		f := p.withDetour(p.flow, pair.old.nodes, pair.current.nodes)
		gone := slices.DeleteFunc(slices.Clone(oldTexts[pair.old]), func(t text) bool { return inCurrent[t.key()] })
		for _, came := range currentTexts[pair.current] {
			if inOld[came.key()] {
				continue
			}
			e := p.textEdit(f, came)
			e.after = change.Member(came.holder.keywords(), came.keyword)
			if i := predecessor(gone, came); i >= 0 {
				e.before = change.Member(gone[i].holder.keywords(), gone[i].keyword)
				gone = slices.Delete(gone, i, i+1)
			}
			p.add(e)
		}
		for _, went := range gone {
			e := p.textEdit(f, went)
			e.before = change.Member(went.holder.keywords(), went.keyword)
			p.add(e)
		}
	}
}

func textsByVariant(r *reading, s *shape) (byVariant map[*variant][]text, all map[textKey]bool) {
	byVariant = map[*variant][]text{}
	all = map[textKey]bool{}
	for _, v := range s.variants {
		byVariant[v] = r.textsOf(v)
		for _, t := range byVariant[v] {
			*r.work += 1 + len(t.json)/16
			all[t.key()] = true
		}
	}
	return byVariant, all
}

// predecessor returns the index of the text that a new one replaces, or -1. It prefers one at the same path.
func predecessor(gone []text, came text) int {
	i := slices.IndexFunc(gone, func(t text) bool { return t.keyword == came.keyword && slices.Equal(t.holder.path, came.holder.path) })
	if i >= 0 {
		return i
	}
	return slices.IndexFunc(gone, func(t text) bool { return t.key().keyword == came.key().keyword })
}

func (p *placePair) textEdit(f flow, t text) *edit {
	return &edit{flow: f, at: p.at, holder: t.holder, keyword: t.keyword, isText: true}
}

// annotationReasons has the annotations that have a reason of their own.
var annotationReasons = map[string]change.Reason{
	"default":     change.ReasonDefaultChanged,
	"description": change.ReasonDescriptionChanged,
	"title":       change.ReasonTitleChanged,
}

// isMetadata reports whether a keyword is for the tools that make an API's clients and documentation.
func (d *Document) isMetadata(keyword string) bool {
	return d.IsOpenAPI && (strings.HasPrefix(keyword, "x-") || keyword == "externalDocs")
}

// isExample reports whether a keyword has examples of an OpenAPI document, which are data and not text.
func (d *Document) isExample(keyword string) bool {
	return d.IsOpenAPI && (keyword == "example" || keyword == "examples")
}

func (c *Comparison) textChange(e *edit) change.Change {
	if c.current.isExample(e.keyword) {
		found := c.ExampleChange(e.before, e.after)
		found.Reason = change.ReasonSchemaAnnotationChanged
		found.Path = e.path()
		return found
	}
	found := change.Change{Class: change.Indeterminate, Path: e.path()}
	isAnnotation := schematree.RoleOf(e.keyword) == schematree.Annotation || c.current.IsOpenAPI && e.keyword == "xml"
	switch {
	case annotationReasons[e.keyword] != "":
		found.Reason = annotationReasons[e.keyword]
		found.Message = "a " + e.keyword + " in its schema changed"
	case isAnnotation:
		found.Reason = change.ReasonSchemaAnnotationChanged
		found.Message = "an annotation in its schema changed"
	case c.current.isMetadata(e.keyword):
		found.Class = change.Informational
		found.Reason = change.ReasonExtensionChanged
		found.Message = "an extension in its schema changed"
	default:
		found.Reason = change.ReasonUnsupportedSchemaKeyword
		found.Message = "a keyword that no dialect defines changed"
	}
	schematree.EachString(e.after.V, func(s string) { c.texts.reported[s] = true })
	return *found.Show(e.before, e.after)
}

// ExampleChange returns the change of an example in an OpenAPI document. An example is data, so it needs
// review only if it has something new that could be a sentence.
func (c *Comparison) ExampleChange(before, after change.Value) change.Change {
	found := change.Change{Class: change.Informational, Reason: change.ReasonAnnotationChanged, Message: "an example changed"}
	// It gets no word diff, which is of little use on JSON.
	found.Show(before, after)
	found.NewText = slices.DeleteFunc(TextsIn(after.V), c.wasText)
	if len(found.NewText) > 0 {
		found.Class = change.Indeterminate
	}
	schematree.EachString(after.V, func(s string) { c.texts.reported[s] = true })
	return found
}

// NewText returns, in order, the text that the old document has nowhere, of some words and current schemas.
func (c *Comparison) NewText(words []string, schemas []any) []string {
	var nodes place
	for _, schema := range schemas {
		nodes = append(nodes, node{schema: schema})
	}
	texts := append(c.newTexts(nodes, true), slices.DeleteFunc(words, c.wasText)...)
	slices.Sort(texts)
	return slices.Compact(texts)
}

// MarkShown notes that some change shows each of some texts.
func (c *Comparison) MarkShown(texts []string) {
	for _, s := range texts {
		c.texts.reported[s] = true
	}
}

// IsShown reports whether some change shows a text.
func (c *Comparison) IsShown(s string) bool {
	return c.texts.reported[s]
}

// markEditedWithin notes that one finding stands for some current schemas, and for all that they lead to.
func (c *Comparison) markEditedWithin(schemas place) {
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		id := idOf(queue[0].keywords())
		if c.texts.comparedWhole[id] {
			continue
		}
		c.texts.comparedWhole[id] = true
		c.texts.edited[id] = true
		schematree.Each(queue[0].schema, func(schema object) {
			c.work++
			if target, ok := c.current.follow(node{schema: schema}); ok {
				queue = append(queue, target)
			}
		})
	}
}

// descriptionOf returns the first description at a place, or "".
func (r *reading) descriptionOf(p place) string {
	return as[string](writtenAt(r.shapeOf(p), "description").V)
}

// markNewText marks a change that brings a parameter or some text, and gives it that text.
func (c *Comparison) markNewText(e *edit, found *change.Change) {
	texts := c.newTexts(e.brings, true)
	c.MarkShown(texts)
	found.Unreviewed = len(texts) > 0 || e.bringsParameters && e.direction == change.Input
	found.NewText = slices.DeleteFunc(texts, func(s string) bool { return s == found.Description })
}

// newTexts returns the text in some current schemas that the old document has nowhere, each string once.
func (c *Comparison) newTexts(schemas place, followReferences bool) []string {
	var texts []string
	seen := map[string]bool{}
	collect := func(s string) {
		if !seen[s] && !c.wasText(s) {
			seen[s] = true
			texts = append(texts, s)
		}
	}
	followed := map[string]bool{}
	for queue := slices.Clone(schemas); len(queue) > 0 && !c.IsOverBudget(); queue = queue[1:] {
		schematree.Walk(queue[0].schema, func(_ []string, schema object) {
			c.work += len(schema)
			c.current.eachText(schema, collect)

			// The changes to a schema that both documents have are reported where they are.
			ref, hasRef := schema["$ref"].(string)
			if !followReferences || !hasRef || followed[ref] {
				return
			}
			followed[ref] = true
			if before, _ := c.old.Resolve(ref); before == nil {
				target, _ := c.current.Resolve(ref)
				queue = append(queue, node{schema: target})
			}
		})
	}
	return texts
}

// eachText visits what a model may take for a statement in one schema: each string of an annotation,
// and each allowed value or name that is more than a word.
func (d *Document) eachText(schema object, visit func(string)) {
	visitProse := func(s string) {
		if isProse(s) {
			visit(s)
		}
	}
	for _, keyword := range sortedNames(schema) {
		switch {
		case d.isMetadata(keyword):
		case keyword == "default", keyword == "enum", keyword == "const", d.isExample(keyword):
			schematree.EachString(schema[keyword], visitProse)
		case schematree.RoleOf(keyword) == schematree.Named:
			for _, name := range sortedNames(as[object](schema[keyword])) {
				visitProse(name)
			}
		case d.isText(keyword):
			visitProse(keyword)
			schematree.EachString(schema[keyword], visit)
		}
	}
}

// isProse reports whether a name or a value could be a sentence.
func isProse(s string) bool {
	const longestName = 64
	isBeyondName := func(r rune) bool { return r > unicode.MaxASCII || unicode.IsSpace(r) }
	return len(s) > longestName || strings.ContainsFunc(s, isBeyondName)
}

func (c *Comparison) wasText(s string) bool {
	if c.texts.old == nil {
		c.texts.old = map[string]bool{"": true}
		schematree.EachString(c.old.Root, func(s string) { c.texts.old[s] = true })
	}
	return c.texts.old[s]
}

// Unexplained returns what the findings leave unsaid of a schema as it is written, without what it
// refers to. That is any new text that no finding shows, or else that the schema was rewritten. It must
// be called after [Comparison.Findings].
func (c *Comparison) Unexplained(old, current any, path []string) []change.Change {
	if c.equalValues(old, current, func(string) {}) {
		return nil
	}
	texts := slices.DeleteFunc(c.newTexts(place{{schema: current}}, false), c.IsShown)
	if len(texts) > 0 {
		found := change.Change{
			Class:      change.Indeterminate,
			Reason:     change.ReasonSchemaAnnotationChanged,
			Message:    "a part of its schema has new text",
			Unreviewed: true,
			NewText:    texts,
		}
		return []change.Change{*found.At(path...)}
	}

	// A schema that stands alone is called rewritten only if nothing at all was found in it.
	isExplained := !c.current.IsOpenAPI
	for _, side := range []any{old, current} {
		schematree.Each(side, func(schema object) {
			isExplained = isExplained || c.texts.edited[idOf(schema)]
		})
	}
	if isExplained {
		return nil
	}
	return []change.Change{rewritten(path)}
}

// TextsIn returns each string or name in a value that is more than a word, once, and without some
// that are known.
func TextsIn(value any, known ...string) []string {
	var texts []string
	seen := map[string]bool{"": true}
	for _, s := range known {
		seen[s] = true
	}
	schematree.EachString(value, func(s string) {
		if !seen[s] && isProse(s) {
			seen[s] = true
			texts = append(texts, s)
		}
	})
	return texts
}
