package contain

import (
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A translator turns the schemas of one document into formulas. It reads them as the validator
// compiled them, so dialects and references are already settled.
type translator struct {
	*solver
	formats    formatMode
	links      map[string]*linkState // see document
	resources  []resource
	scope      scope
	translated map[scopedSchema]*formula

	// These become the fields of the same names in a Schema.
	inexact   bool
	hasFormat bool
}

type scopedSchema struct {
	schema *jsonschema.Schema
	scope  string
}

// translate returns the formula for a *jsonschema.Schema or a bool. For anything else, such as a
// keyword that is absent, it returns true.
//
// It also prepares the schema for its use as a validator, so that the two agree.
func (t *translator) translate(subschema any) *formula {
	t.enter()
	defer t.leave()

	if subschema == false {
		return t.never
	}
	schema, _ := subschema.(*jsonschema.Schema)
	if schema == nil {
		return t.always
	}
	if schema.Bool != nil && !*schema.Bool {
		return t.never
	}
	outer := t.enterScope(schema)
	defer func() { t.scope = outer }()
	key := scopedSchema{schema: schema, scope: t.scope.key}
	if f, ok := t.translated[key]; ok {
		return f
	}

	// Before 2019-09, the keywords beside a $ref are ignored. The validator's compiler drops
	// all of them but these.
	if schema.Ref != nil && schema.DraftVersion < 2019 {
		schema.Const = nil
		schema.Contains = nil
		schema.PropertyNames = nil
		schema.If = nil
	}
	schema.Extensions = []jsonschema.SchemaExt{validatorMeter{solver: t.solver}}

	// A schema that contains itself finds this reference in place of its unfinished formula.
	self := t.newRef()
	t.translated[key] = self
	conjuncts := slices.Concat(
		t.generalKeywords(schema),
		t.stringKeywords(schema),
		t.numberKeywords(schema),
		t.arrayKeywords(schema),
		t.objectKeywords(schema),
		t.unevaluatedKeywords(schema),
	)
	f := t.and(conjuncts...)
	self.args = []*formula{f}
	t.translated[key] = f
	return f
}

func (t *translator) translateEach(schemas []*jsonschema.Schema) []*formula {
	formulas := make([]*formula, len(schemas))
	for i, schema := range schemas {
		formulas[i] = t.translate(schema)
	}
	return formulas
}

// generalKeywords translates the keywords that apply to values of every type.
func (t *translator) generalKeywords(schema *jsonschema.Schema) []*formula {
	conjuncts := t.translateEach(t.references(schema))
	conjuncts = append(conjuncts, t.translateEach(schema.AllOf)...)
	if schema.Types != nil {
		conjuncts = append(conjuncts, t.typeKeyword(schema.Types.ToStrings()))
	}
	if schema.Const != nil {
		conjuncts = append(conjuncts, t.enum(*schema.Const))
	}
	if schema.Enum != nil {
		conjuncts = append(conjuncts, t.enum(schema.Enum.Values...))
	}
	if schema.Not != nil {
		conjuncts = append(conjuncts, t.not(t.translate(schema.Not)))
	}
	if schema.AnyOf != nil {
		conjuncts = append(conjuncts, t.or(t.translateEach(schema.AnyOf)...))
	}
	if len(schema.OneOf) > 0 {
		alternatives := t.translateEach(schema.OneOf)
		atLeastOne := t.or(alternatives...)
		atMostOne := t.not(t.atLeastTwo(alternatives))
		conjuncts = append(conjuncts, atLeastOne, atMostOne)
	}
	if schema.If != nil {
		condition := t.translate(schema.If)
		then := t.translate(schema.Then)
		otherwise := t.translate(schema.Else)
		conjuncts = append(conjuncts, t.ifElse(condition, then, otherwise))
	}
	return conjuncts
}

func (t *translator) typeKeyword(names []string) *formula {
	var types []*formula
	for _, name := range names {
		if name == "integer" {
			types = append(types, t.numberAtom(opMultipleOf, big.NewRat(1, 1)))
		} else {
			types = append(types, t.isType(typesByName[name]))
		}
	}
	return t.or(types...)
}

// sizeBounds translates a pair of keywords such as minLength and maxLength. Either may be nil.
func (t *translator) sizeBounds(typ jsonType, minimum, maximum *int) []*formula {
	var conjuncts []*formula
	if minimum != nil {
		conjuncts = append(conjuncts, t.ifType(typ, t.minSize(typ, *minimum)))
	}
	if maximum != nil {
		conjuncts = append(conjuncts, t.maxSize(typ, *maximum))
	}
	return conjuncts
}

func (t *translator) stringKeywords(schema *jsonschema.Schema) []*formula {
	conjuncts := t.sizeBounds(stringType, schema.MinLength, schema.MaxLength)
	if schema.Pattern != nil {
		conjuncts = append(conjuncts, t.ifType(stringType, t.matches(schema.Pattern.(*pattern))))
	}
	if schema.Format == nil {
		return conjuncts
	}

	maskName, isMask := strings.CutPrefix(schema.Format.Name, opaquePrefix)
	link := t.links[schema.Format.Name]
	switch {
	case link != nil:
		conjuncts = append(conjuncts, t.intern(formula{op: opRef, text: link.name, link: link}))
	case isMask:
		conjuncts = append(conjuncts, t.intern(formula{op: opOpaque, text: maskName}))
	case t.formats == assertFormats:
		t.hasFormat = true
		atom := t.intern(formula{op: opFormat, typ: stringType, format: schema.Format, text: schema.Format.Name})
		conjuncts = append(conjuncts, t.ifType(stringType, atom))
	default:
		schema.Format = nil // The validator must ignore the format too.
	}
	return conjuncts
}

func (t *translator) numberKeywords(schema *jsonschema.Schema) []*formula {
	var conjuncts []*formula
	require := func(op operator, number *big.Rat) {
		if number != nil {
			conjuncts = append(conjuncts, t.ifType(numberType, t.numberAtom(op, number)))
		}
	}
	forbid := func(op operator, number *big.Rat) {
		if number != nil {
			conjuncts = append(conjuncts, t.not(t.numberAtom(op, number)))
		}
	}
	require(opMinimum, schema.Minimum)
	require(opExclusiveMinimum, schema.ExclusiveMinimum)
	require(opMultipleOf, schema.MultipleOf)
	forbid(opExclusiveMinimum, schema.Maximum) // x <= max is not (x > max)
	forbid(opMinimum, schema.ExclusiveMaximum) // x < max is not (x >= max)
	return conjuncts
}

func (t *translator) arrayKeywords(schema *jsonschema.Schema) []*formula {
	conjuncts := t.sizeBounds(arrayType, schema.MinItems, schema.MaxItems)

	prefix, rest := itemSchemas(schema)
	for i, item := range t.translateEach(prefix) {
		conjuncts = append(conjuncts, t.itemIfPresent(i, item))
	}
	conjuncts = append(conjuncts, t.everyItem(len(prefix), t.translate(rest)))

	if schema.Contains != nil {
		item := t.translate(schema.Contains)
		minContains := 1
		if schema.MinContains != nil {
			minContains = *schema.MinContains
		}
		conjuncts = append(conjuncts, t.ifType(arrayType, t.containsItems(0, minContains, item)))
		if schema.MaxContains != nil {
			conjuncts = append(conjuncts, t.not(t.containsItems(0, *schema.MaxContains+1, item)))
		}
	}
	if schema.UniqueItems {
		conjuncts = append(conjuncts, t.not(t.intern(formula{op: opDuplicates, typ: arrayType})))
	}
	return conjuncts
}

func (t *translator) objectKeywords(schema *jsonschema.Schema) []*formula {
	conjuncts := t.sizeBounds(objectType, schema.MinProperties, schema.MaxProperties)
	conjuncts = append(conjuncts, t.requiredKeyword(schema.Required))

	for _, name := range sortedKeys(schema.Properties) {
		conjuncts = append(conjuncts, t.memberIfPresent(name, t.translate(schema.Properties[name])))
	}
	for _, namePattern := range propertyPatterns(schema) {
		names := t.matches(namePattern.(*pattern))
		conjuncts = append(conjuncts, t.everyMember(names, t.translate(schema.PatternProperties[namePattern])))
	}
	if schema.AdditionalProperties != nil {
		otherNames := t.not(t.declaredNames(schema))
		conjuncts = append(conjuncts, t.everyMember(otherNames, t.translate(schema.AdditionalProperties)))
	}

	refusedNames := t.not(t.translate(schema.PropertyNames))
	conjuncts = append(conjuncts, t.not(t.hasSomeMember(refusedNames, t.always)))

	for _, dep := range dependencies(schema) {
		consequence := t.translate(dep.needs)
		if names, ok := dep.needs.([]string); ok {
			consequence = t.requiredKeyword(names)
		}
		conjuncts = append(conjuncts, t.implies(t.hasMember(dep.name, t.always), consequence))
	}
	return conjuncts
}

func (t *translator) requiredKeyword(names []string) *formula {
	members := make([]*formula, len(names))
	for i, name := range names {
		members[i] = t.hasMember(name, t.always)
	}
	return t.ifType(objectType, t.and(members...))
}

// declaredNames returns a formula for the names that "properties" and "patternProperties" cover.
func (t *translator) declaredNames(schema *jsonschema.Schema) *formula {
	names := []*formula{t.stringEnum(sortedKeys(schema.Properties))}
	for _, namePattern := range propertyPatterns(schema) {
		names = append(names, t.matches(namePattern.(*pattern)))
	}
	return t.or(names...)
}
