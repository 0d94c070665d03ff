package schemadiff

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
)

// A variant is one of the alternatives at a place, with the keywords of all its schemas merged. It
// allows values of one type, or of any.
type variant struct {
	conjunction

	typ        string // "" if it names none
	typeHolder node
	// values has the only values that it allows, by their JSON. It is nil if it lists none.
	values map[string]bool

	// facets has its constraints by family, other than those that have a field here.
	facets map[string][]clause
	// required has, for each required name, the schema that requires it.
	required   map[string]node
	properties map[string]place
	// others is the place of each member that is no declared property.
	others place
	items  place

	// isArguments marks the arguments of a tool, which are never a free-form map unless they say so.
	isArguments bool
	// isText marks arguments of which none can be null.
	isText bool
}

// A clause is what one schema says with the keywords of one family.
type clause struct {
	holder   node
	keyword  string // the first of the family that the schema has
	fragment object // a schema that says only this
}

func (c clause) written() change.Value {
	return change.Member(c.holder.keywords(), c.keyword)
}

// A family is some keywords that stand in for each other, or that have a meaning only together.
type family struct {
	keywords []string
	// typ is the only type of value that the keywords constrain, or "".
	typ string
}

// families has each family under the name of its first keyword.
var families = indexFamilies(
	family{keywords: []string{"enum", "const"}},
	family{keywords: []string{"format"}},
	family{keywords: []string{"not"}},
	family{keywords: []string{"if", "then", "else"}},
	family{keywords: []string{"$dynamicRef", "$recursiveRef"}},
	family{keywords: []string{"minimum", "exclusiveMinimum"}, typ: "number"},
	family{keywords: []string{"maximum", "exclusiveMaximum"}, typ: "number"},
	family{keywords: []string{"multipleOf"}, typ: "number"},
	family{keywords: []string{"minLength"}, typ: "string"},
	family{keywords: []string{"maxLength"}, typ: "string"},
	family{keywords: []string{"pattern"}, typ: "string"},
	family{keywords: []string{"minItems"}, typ: "array"},
	family{keywords: []string{"maxItems"}, typ: "array"},
	family{keywords: []string{"uniqueItems"}, typ: "array"},
	family{keywords: []string{"contains", "minContains", "maxContains"}, typ: "array"},
	family{keywords: []string{"prefixItems"}, typ: "array"},
	family{keywords: []string{"minProperties"}, typ: "object"},
	family{keywords: []string{"maxProperties"}, typ: "object"},
	family{keywords: []string{"propertyNames"}, typ: "object"},
	family{keywords: []string{"patternProperties"}, typ: "object"},
	family{keywords: []string{"dependentRequired", "dependentSchemas", "dependencies"}, typ: "object"},
)

// indexFamilies returns each family under each of its keywords.
func indexFamilies(all ...family) map[string]family {
	byKeyword := map[string]family{}
	for _, f := range all {
		for _, keyword := range f.keywords {
			byKeyword[keyword] = f
		}
	}
	return byKeyword
}

// unknownFacet holds what a variant has that cannot be read: a reference that does not resolve, or a
// keyword whose value is not valid.
const unknownFacet = "$ref"

var jsonTypes = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

// A shape is the variants of a place.
type shape struct {
	variants []*variant
	// failure is set if the place can only be compared as a whole.
	failure change.Reason
}

// shapeOf returns the variants of a place, without those that plainly allow no value.
func (r *reading) shapeOf(p place) *shape {
	key := p.key()
	if known, ok := r.shapes[key]; ok {
		return known
	}
	e := &expansion{ways: []conjunction{{}}, failure: r.unreadable}
	for _, n := range p {
		e.require(r.expand(n, r.work), r.work)
	}
	s := &shape{failure: e.failure}
	for _, way := range e.ways {
		if dependsOnEvaluation(way.nodes) {
			s.failure = change.ReasonUnsupportedSchemaKeyword
		}
		s.variants = append(s.variants, r.variantsOf(way)...)
	}
	if s.failure != "" {
		s.variants = nil
	}
	r.shapes[key] = s
	return s
}

// dependsOnEvaluation reports whether some schemas have an "unevaluated" keyword that says more than
// "additionalProperties" would say of their merged properties.
func dependsOnEvaluation(nodes place) bool {
	has := func(keywords ...string) bool {
		return slices.ContainsFunc(nodes, func(n node) bool {
			return slices.ContainsFunc(keywords, func(keyword string) bool { return n.keywords()[keyword] != nil })
		})
	}
	return has("unevaluatedItems") ||
		has("unevaluatedProperties") && has("if", "dependentSchemas", "dependencies", "patternProperties")
}

// variantsOf returns a variant for each type that a conjunction allows.
func (r *reading) variantsOf(way conjunction) []*variant {
	types, holder := typesOf(way.nodes)
	var variants []*variant
	for _, typ := range types {
		v := &variant{
			conjunction: way,
			typ:         typ,
			typeHolder:  holder,
			facets:      map[string][]clause{},
			required:    map[string]node{},
			properties:  map[string]place{},
		}
		if _, isList := holder.keywords()["type"].([]any); isList {
			chosen := choice{holder: holder, keyword: "type", index: slices.Index(jsonTypes, typ)}
			v.choices = append(slices.Clip(v.choices), chosen)
		}
		for _, n := range way.nodes {
			*r.work += len(n.keywords())
			r.addKeywords(v, n)
		}
		if v.mayBe("object") {
			r.addMembers(v)
		}
		if v.values == nil || len(v.values) > 0 {
			variants = append(variants, v)
		}
	}
	return variants
}

// typesOf returns the types that some schemas all allow, and the first schema that names any. If none
// does, the only type is "".
func typesOf(nodes place) (types []string, holder node) {
	types = []string{""}
	for _, n := range nodes {
		named, ok := namedTypes(n.keywords()["type"])
		if !ok {
			continue
		}
		if holder.schema == nil {
			holder = n
		}
		var common []string
		for _, a := range types {
			for _, b := range named {
				if typ, ok := commonType(a, b); ok && !slices.Contains(common, typ) {
					common = append(common, typ)
				}
			}
		}
		types = common
	}
	return types, holder
}

// namedTypes reads the value of "type", and reports whether it is valid.
func namedTypes(value any) ([]string, bool) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var names []string
	for _, item := range list {
		if !slices.Contains(jsonTypes, as[string](item)) {
			return nil, false
		}
		names = append(names, as[string](item))
	}
	return names, len(names) > 0
}

// commonType returns the type of the values that are of two types, if there are any.
func commonType(a, b string) (string, bool) {
	switch {
	case a == "", a == "number" && b == "integer":
		return b, true
	case b == "", a == b, a == "integer" && b == "number":
		return a, true
	}
	return "", false
}

func (v *variant) mayBe(typ string) bool {
	_, ok := commonType(v.typ, typ)
	return ok
}

func (v *variant) mayHold(value any) bool {
	switch value := value.(type) {
	case nil:
		return v.mayBe("null")
	case bool:
		return v.mayBe("boolean")
	case string:
		return v.mayBe("string")
	case []any:
		return v.mayBe("array")
	case json.Number:
		number := canon.Rat(string(value))
		isFraction := number != nil && !number.IsInt()
		return v.mayBe("number") && (v.typ != "integer" || !isFraction)
	}
	return v.mayBe("object")
}

// addKeywords merges in the keywords of one schema, except those about an object's members.
func (r *reading) addKeywords(v *variant, n node) {
	schema := n.keywords()
	for _, keyword := range sortedNames(schema) {
		f, inFamily := families[keyword]
		switch {
		case r.isUnknown(n, keyword):
			v.addClause(unknownFacet, clause{holder: n, keyword: keyword, fragment: object{keyword: schema[keyword]}})
		case keyword == "items" && schema["prefixItems"] == nil && v.mayBe("array"):
			v.items = append(v.items, n.child("items"))
		case inFamily && keyword == firstPresent(schema, f.keywords) && v.mayBe(f.typ):
			v.addFamily(f, n, keyword)
		}
	}
}

func firstPresent(schema object, keywords []string) string {
	for _, keyword := range keywords {
		if _, ok := schema[keyword]; ok {
			return keyword
		}
	}
	return ""
}

// isUnknown reports whether a keyword that this package reads itself cannot be read.
func (r *reading) isUnknown(n node, keyword string) bool {
	value := n.keywords()[keyword]
	list, isList := value.([]any)
	_, isObject := value.(object)
	switch keyword {
	case "$ref":
		_, resolves := r.follow(n)
		return !resolves
	case "type":
		_, isValid := namedTypes(value)
		return !isValid
	case "allOf", "anyOf", "oneOf":
		return len(list) == 0
	case "required", "enum":
		return !isList
	case "properties":
		return !isObject
	}
	return false
}

func (v *variant) addClause(facet string, c clause) {
	v.facets[facet] = append(v.facets[facet], c)
}

func (v *variant) addFamily(f family, n node, keyword string) {
	schema := n.keywords()
	fragment := object{}
	for _, member := range f.keywords {
		if value, ok := schema[member]; ok {
			fragment[member] = value
		}
	}
	switch f.keywords[0] {
	case "enum":
		fragment = object{"enum": v.restrictValues(schema)}
		if v.typ == "null" {
			return
		}
	case "format":
		if !v.mayBe("string") && !v.mayBe("number") {
			return
		}
	case "minLength", "minItems", "minProperties", "uniqueItems":
		if schema[keyword] == json.Number("0") || schema[keyword] == false {
			return
		}
	case "prefixItems":
		if rest, ok := schema["items"]; ok {
			fragment["items"] = rest
		}
	case "patternProperties":
		if rest, ok := schema["additionalProperties"]; ok {
			fragment["additionalProperties"] = rest
		}
	}
	v.addClause(f.keywords[0], clause{holder: n, keyword: keyword, fragment: fragment})
}

// restrictValues narrows the variant's values to those that a schema lists. It returns the listed
// values that are of the variant's type.
func (v *variant) restrictValues(schema object) []any {
	listed, hasEnum := schema["enum"].([]any)
	if constant, ok := schema["const"]; ok {
		isConstant := func(value any) bool { return jsonOf(value) == jsonOf(constant) }
		allowed := !hasEnum || slices.ContainsFunc(listed, isConstant)
		listed = nil
		if allowed {
			listed = []any{constant}
		}
	}
	listed = slices.DeleteFunc(append([]any{}, listed...), func(value any) bool { return !v.mayHold(value) })

	values := map[string]bool{}
	for _, value := range listed {
		key := jsonOf(value)
		if v.values == nil || v.values[key] {
			values[key] = true
		}
	}
	v.values = values
	return listed
}

func jsonOf(value any) string {
	return string(canon.Encode(value))
}

// addMembers merges what the variant's schemas say of an object's members.
func (r *reading) addMembers(v *variant) {
	for _, n := range v.nodes {
		for _, name := range as[[]any](n.keywords()["required"]) {
			v.required[as[string](name)] = n
		}
		for name := range as[object](n.keywords()["properties"]) {
			*r.work++
			v.properties[name] = append(v.properties[name], n.child("properties", name))
		}
	}
	maps.DeleteFunc(v.properties, func(name string, p place) bool {
		isOmitted := slices.ContainsFunc(p, r.isOmitted)
		if isOmitted {
			delete(v.required, name)
		}
		return isOmitted
	})

	hasAdditional := slices.ContainsFunc(v.nodes, func(n node) bool { return n.keywords()["additionalProperties"] != nil })
	for _, n := range v.nodes {
		schema := n.keywords()
		if schema["unevaluatedProperties"] != nil && !hasAdditional {
			v.others = append(v.others, n.child("unevaluatedProperties"))
		}
		if schema["additionalProperties"] == nil || schema["patternProperties"] != nil {
			continue
		}
		additional := n.child("additionalProperties")
		v.others = append(v.others, additional)
		if isOpen(additional) {
			continue
		}
		// To this schema, a property that only another declares is an additional one.
		for name := range v.properties {
			if as[object](schema["properties"])[name] == nil {
				v.properties[name] = append(v.properties[name], additional)
			}
		}
	}
	v.others = slices.DeleteFunc(v.others, isOpen)
}

// isOpen reports whether a schema is only a way to say that anything is allowed.
func isOpen(n node) bool {
	schema, isObject := n.schema.(object)
	return n.schema == true || isObject && len(schema) == 0
}

// isClosed reports whether the variant refuses every member that it does not declare.
func (v *variant) isClosed() bool {
	return slices.ContainsFunc(v.others, func(n node) bool { return n.schema == false })
}

// isMap reports whether the variant says what its undeclared members are like, so that a sender has
// reason to send some.
func (v *variant) isMap() bool {
	return len(v.others) > 0 && !v.isClosed() || v.facets["patternProperties"] != nil
}

// isDictionary reports whether the variant declares no property, and says in so many words that it has any.
func (v *variant) isDictionary() bool {
	saysSo := slices.ContainsFunc(v.nodes, func(n node) bool { return isOpen(n.child("additionalProperties")) })
	return saysSo && len(v.properties) == 0 && len(v.others) == 0 && !v.isArguments
}

// likelyType returns the variant's type, or else the one that its keywords are about.
func (v *variant) likelyType() string {
	switch {
	case v.typ != "":
		return v.typ
	case len(v.properties) > 0 || len(v.required) > 0 || len(v.others) > 0:
		return "object"
	case len(v.items) > 0:
		return "array"
	}
	return ""
}

// saysNothing reports whether the variant allows every value.
func (v *variant) saysNothing() bool {
	return v.likelyType() == "" && len(v.facets) == 0
}
