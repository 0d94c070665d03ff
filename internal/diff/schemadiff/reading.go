package schemadiff

// This file makes the schemas that package contain is asked about. Each is small, and has a link in
// place of what it refers to.

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// In OpenAPI, a property that one of these keywords marks is no part of a request or of a response.
const (
	readOnly  = "readOnly"
	writeOnly = "writeOnly"
)

// No real sender goes past these, unless its own schema says that it may.
const (
	maxSafeInteger json.Number = "9007199254740991"
	minSafeInteger json.Number = "-9007199254740991"
	maxRealSize    json.Number = "2147483646"
)

// A reading is one document as it is read for one kind of message.
type reading struct {
	*Document
	// omit is readOnly, writeOnly or "".
	omit   string
	strict bool
	work   *int

	shapes map[string]*shape
	links  map[linkKey]*contain.Link
	// sharedLinks has the links to the references for which isShared holds. Both sides use the same
	// ones, so that what did not change cancels without being compiled.
	sharedLinks map[linkKey]*contain.Link
	isShared    func(ref string) bool
}

type linkKey struct {
	name string
	mode mode
}

// A mode says how a schema is read.
type mode int

const (
	// exactly is as a validator reads it.
	exactly mode = iota
	// leniently takes "oneOf" for "anyOf". Few authors keep their alternatives apart.
	leniently
	// asSent has only the values that a sender who goes by the schema has reason to send.
	asSent
)

// usualMode returns the mode in which a schema is read as it is written.
func (r *reading) usualMode() mode {
	if r.strict {
		return exactly
	}
	return leniently
}

func link(links map[linkKey]*contain.Link, key linkKey, schema func() any) *contain.Link {
	if links[key] == nil {
		links[key] = &contain.Link{Schema: schema}
	}
	return links[key]
}

func allOf(schemas ...any) any {
	switch len(schemas) {
	case 0:
		return true
	case 1:
		return schemas[0]
	}
	return object{"allOf": schemas}
}

func anyOf(schemas ...any) any {
	switch len(schemas) {
	case 0:
		return false
	case 1:
		return schemas[0]
	}
	return object{"anyOf": schemas}
}

func not(schema any) any {
	return object{"not": schema}
}

// Constraints returns the current schema of a message as package contain takes it.
func (d *Document) Constraints(m Message) any {
	c := (&Judge{Strict: true}).Compare(d, d)
	return c.sidesFor(m).current.copySchema(exactly, node{schema: m.Current}, false)
}

// accepts returns the schema of the values that a place allows.
func (r *reading) accepts(p place) any {
	return r.acceptsIn(r.usualMode(), p)
}

func (r *reading) acceptsIn(m mode, p place) any {
	var conjuncts []any
	for _, n := range p {
		conjuncts = append(conjuncts, r.linkTo(m, n))
	}
	return allOf(conjuncts...)
}

func (r *reading) linkTo(m mode, n node) any {
	if n.keywords() == nil {
		return n.schema
	}
	copySchema := func() any { return r.copySchema(m, n, false) }
	ref := "#" + schematree.Pointer(n.path...)
	target, _ := r.Resolve(ref)
	if idOf(as[object](target)) == idOf(n.keywords()) && r.isShared(ref) {
		return link(r.sharedLinks, linkKey{name: ref, mode: m}, copySchema)
	}
	return link(r.links, linkKey{name: place{n}.key(), mode: m}, copySchema)
}

// copySchema returns the constraints of a schema. With inline, a schema that it refers to for the same
// value is copied too, since "unevaluatedProperties" cannot see into a link.
func (r *reading) copySchema(m mode, n node, inline bool) any {
	schema, isObject := n.schema.(object)
	if !isObject {
		return n.schema
	}
	*r.work += len(schema)
	identity := place{n}.key()
	switch {
	case r.unreadable != "":
		return contain.Opaque{Reason: r.unreadable, Name: identity}
	case r.expand(n, r.work).failure == change.ReasonReferenceLoop:
		return contain.Opaque{Reason: change.ReasonReferenceLoop, Name: identity}
	case *r.work > maxWork:
		return contain.Opaque{Reason: change.ReasonSchemaAnalysisLimitReached, Name: identity}
	}
	inline = inline || schema["unevaluatedProperties"] != nil || schema["unevaluatedItems"] != nil

	copied := object{}
	var conjuncts []any
	for _, keyword := range sortedNames(schema) {
		switch {
		case isText(keyword), isStructural(keyword):
		case keyword == "$ref":
			conjuncts = append(conjuncts, r.copyReference(m, n, inline))
		case keyword == "$dynamicRef", keyword == "$recursiveRef":
			conjuncts = append(conjuncts, contain.Opaque{Reason: change.ReasonUnsupportedSchemaKeyword, Name: identity})
		case keyword == "format" && integerFormats[as[string](schema[keyword])] != nil && r.IsOpenAPI:
			conjuncts = append(conjuncts, integerFormats[as[string](schema[keyword])])
		case keyword == "oneOf" && m == leniently:
			conjuncts = append(conjuncts, object{"anyOf": r.copyKeyword(m, n, keyword, inline)})
		default:
			copied[keyword] = r.copyKeyword(m, n, keyword, inline)
		}
	}
	if len(conjuncts) > 0 {
		copied["allOf"] = append(as[[]any](copied["allOf"]), conjuncts...)
	}
	if r.omit != "" {
		dropProperties(copied, r.omittedBy(n))
	}
	if r.IsOpenAPI && schema["nullable"] == true {
		return anyOf(copied, nullSchema)
	}
	return copied
}

// integerFormats has the bounds that OpenAPI's formats stand for.
var integerFormats = map[string]object{
	"int32": {"minimum": json.Number("-2147483648"), "maximum": json.Number("2147483647")},
	"int64": {"minimum": json.Number("-9223372036854775808"), "maximum": json.Number("9223372036854775807")},
}

func (r *reading) copyReference(m mode, n node, inline bool) any {
	target, resolves := r.follow(n)
	ref := as[string](n.keywords()["$ref"])
	switch {
	case resolves && inline:
		return r.copySchema(m, target, true)
	case resolves:
		return r.linkTo(m, target)
	case strings.HasPrefix(ref, "#"):
		return contain.Opaque{Reason: change.ReasonLocalRefInvalid, Name: ref}
	}
	return contain.Opaque{Reason: change.ReasonRemoteRefNotResolved, Name: ref}
}

var inPlaceKeywords = []string{"allOf", "anyOf", "oneOf", "if", "then", "else", "dependentSchemas", "dependencies"}

func (r *reading) copyKeyword(m mode, n node, keyword string, inline bool) any {
	value := n.keywords()[keyword]
	role := schematree.RoleOf(keyword)
	inline = inline && slices.Contains(inPlaceKeywords, keyword)
	list, isList := value.([]any)
	byName, isObject := value.(object)
	switch {
	case role == schematree.Applicator && isList && len(list) == 0:
		// Generators write an empty list where they know no alternative. It is taken to allow anything.
		return []any{true}
	case role == schematree.Applicator && isList:
		copied := make([]any, len(list))
		for i := range list {
			copied[i] = r.copySchema(m, n.child(keyword, strconv.Itoa(i)), inline)
		}
		return copied
	case role == schematree.Applicator:
		return r.copySchema(m, n.child(keyword), inline)
	case role == schematree.Named && isObject:
		copied := object{}
		for _, name := range sortedNames(byName) {
			copied[name] = r.copySchema(m, n.child(keyword, name), inline)
		}
		return copied
	}
	return value
}

// isOmitted reports whether a property is no part of this kind of message.
func (r *reading) isOmitted(property node) bool {
	if r.omit == "" {
		return false
	}
	ways := r.expand(property, r.work).ways
	return len(ways) > 0 && slices.ContainsFunc(ways[0].nodes, func(n node) bool { return n.keywords()[r.omit] == true })
}

// omittedBy returns the omitted properties of a schema, and of those that it is composed of.
func (r *reading) omittedBy(n node) map[string]bool {
	nodes := place{n}
	if ways := r.expand(n, r.work).ways; len(ways) > 0 && n.keywords()["allOf"] != nil {
		nodes = ways[0].nodes
	}
	omitted := map[string]bool{}
	for _, part := range nodes {
		for _, name := range sortedNames(as[object](part.keywords()["properties"])) {
			if r.isOmitted(part.child("properties", name)) {
				omitted[name] = true
			}
		}
	}
	return omitted
}

// dropProperties takes some properties out of a copied schema, and out of its "allOf".
func dropProperties(schema object, names map[string]bool) {
	if len(names) == 0 {
		return
	}
	maps.DeleteFunc(as[object](schema["properties"]), func(name string, _ any) bool { return names[name] })
	if required, ok := schema["required"].([]any); ok {
		// The list itself is still the document's.
		schema["required"] = slices.DeleteFunc(slices.Clone(required), func(name any) bool { return names[as[string](name)] })
	}
	for _, branch := range as[[]any](schema["allOf"]) {
		dropProperties(as[object](branch), names)
	}
}

// clauseSchema returns the schema of the values that satisfy one clause.
func (r *reading) clauseSchema(c clause) any {
	fragment := c.fragment
	if c.keyword == "patternProperties" {
		// The clause's "additionalProperties" does not apply to what its schema declares.
		fragment = maps.Clone(fragment)
		fragment["properties"] = allowEach(sortedNames(as[object](c.holder.keywords()["properties"])))
	}
	return r.copySchema(r.usualMode(), node{schema: fragment, path: c.holder.path}, false)
}

func allowEach(names []string) object {
	properties := object{}
	for _, name := range names {
		properties[name] = true
	}
	return properties
}

// variantSchema returns the schema of a variant. It calls child for the places of its members and items.
func (r *reading) variantSchema(v *variant, child func(place) any) object {
	schema := object{}
	if v.typ != "" {
		schema["type"] = v.typ
	}
	var clauses []any
	for _, facet := range sortedNames(v.facets) {
		for _, c := range v.facets[facet] {
			clauses = append(clauses, r.clauseSchema(c))
		}
	}
	if len(clauses) > 0 {
		schema["allOf"] = clauses
	}

	properties := object{}
	var required []any
	for _, name := range sortedNames(v.properties) {
		properties[name] = child(v.properties[name])
	}
	for _, name := range sortedNames(v.required) {
		required = append(required, name)
	}
	if len(properties) > 0 {
		schema["properties"] = properties
	}
	if len(required) > 0 {
		schema["required"] = required
	}
	if len(v.others) > 0 {
		schema["additionalProperties"] = child(v.others)
	}
	if len(v.items) > 0 {
		schema["items"] = child(v.items)
	}
	return schema
}

// acceptsVariant returns the schema of the values that a variant allows.
func (r *reading) acceptsVariant(v *variant) any {
	return link(r.links, linkKey{name: "variant " + v.key(), mode: r.usualMode()}, func() any {
		return r.variantSchema(v, r.accepts)
	})
}

// key returns a text that is the same for variants that have the same constraints from the same schemas.
func (v *variant) key() string {
	constraining := slices.DeleteFunc(slices.Clone(v.nodes), func(n node) bool {
		for keyword := range n.keywords() {
			composes := keyword == "$ref" || keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf"
			if !isText(keyword) && (!composes || v.facets[unknownFacet] != nil) {
				return false
			}
		}
		return true
	})
	return v.typ + strconv.FormatBool(v.isArguments) + constraining.key()
}

// sends returns the schema of the values that a sender has reason to send at a place.
func (r *reading) sends(p place) any {
	if r.strict {
		return r.accepts(p)
	}
	reasonable := link(r.links, linkKey{name: p.key(), mode: asSent}, func() any {
		s := r.shapeOf(p)
		if s.failure != "" {
			return true
		}
		var variants []any
		for _, v := range s.variants {
			variants = append(variants, r.sendsVariant(v))
		}
		return anyOf(variants...)
	})
	// The first of these adds nothing, but it lets a receiver that has the same schema cancel.
	return allOf(r.accepts(p), reasonable)
}

// sendsVariant is [reading.sends] for one variant.
func (r *reading) sendsVariant(v *variant) any {
	if r.strict {
		return r.acceptsVariant(v)
	}
	return link(r.links, linkKey{name: "variant " + v.key(), mode: asSent}, func() any {
		schema := r.variantSchema(v, r.sends)
		if v.likelyType() != "" {
			schema["type"] = v.likelyType()
		}
		if v.sendsOnlyDeclared() {
			properties := allowEach(sortedNames(v.required))
			maps.Copy(properties, as[object](schema["properties"]))
			schema["properties"] = properties
			schema["additionalProperties"] = false
		}
		v.addRealLimits(schema)
		if v.isText {
			return allOf(schema, object{"additionalProperties": not(nullSchema)})
		}
		return schema
	})
}

// sendsOnlyDeclared reports whether a sender has no reason to send a member that the variant does not
// name. That does not hold for a free-form map, or where further keywords may call for other members.
func (v *variant) sendsOnlyDeclared() bool {
	if len(v.others) > 0 || (len(v.properties) == 0 && !v.isArguments) {
		return false
	}
	for _, facet := range []string{"patternProperties", "propertyNames", "minProperties", "if", "dependentRequired", unknownFacet} {
		if v.facets[facet] != nil {
			return false
		}
	}
	return true
}

// addRealLimits bounds the numbers and sizes that a variant leaves unbounded.
func (v *variant) addRealLimits(schema object) {
	statesRange := slices.ContainsFunc(v.facets["format"], func(c clause) bool { return c.fragment["format"] == "int64" })
	limits := object{}
	if v.mayBe("number") && !statesRange && v.values == nil {
		limits["minimum"] = minSafeInteger
		limits["maximum"] = maxSafeInteger
	}
	if v.mayBe("string") {
		limits["maxLength"] = maxRealSize
	}
	if v.mayBe("array") {
		limits["maxItems"] = maxRealSize
	}
	for keyword, limit := range limits {
		if v.facets[keyword] == nil {
			schema[keyword] = limit
		}
	}
}
