package contain

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A translator turns the schemas of one document into formulas. It reads them as
// the validator compiled them, so dialects and references are already settled.
type translator struct {
	*solver
	survey
	formats bool // whether they are asserted
	done    map[*jsonschema.Schema]*formula

	inexact, hasFormat bool
}

// translate takes a schema, a boolean in place of one, or nil for none.
func (t *translator) translate(schema any) *formula {
	defer t.descend()()
	s, _ := schema.(*jsonschema.Schema)
	switch {
	case schema == false, s != nil && s.Bool != nil && !*s.Bool:
		return t.never
	case s == nil:
		return t.always
	case t.done[s] != nil:
		return t.done[s]
	}
	if s.Ref != nil && s.DraftVersion < 2019 { // which ignores its neighbours; the validator has dropped all but these
		s.Const, s.Contains, s.PropertyNames, s.If = nil, nil, nil, nil
	}
	// Only a schema that contains itself ever sees this placeholder.
	self := t.intern(formula{op: opRef, text: strconv.Itoa(len(t.formulas))})
	t.done[s], s.Extensions = self, append(s.Extensions, t.solver)
	f := t.and(slices.Concat(t.anyKind(s), t.scalars(s), t.arrays(s), t.objects(s), t.unevaluated(s))...)
	t.done[s], self.args = f, []*formula{f}
	return f
}

func (t *translator) each(schemas []*jsonschema.Schema) []*formula {
	formulas := make([]*formula, len(schemas))
	for i, s := range schemas {
		formulas[i] = t.translate(s)
	}
	return formulas
}

// references returns what a schema refers to, as far as that is fixed.
func (t *translator) references(s *jsonschema.Schema) []*jsonschema.Schema {
	refs := []*jsonschema.Schema{s.Ref, s.RecursiveRef}
	dynamic := func(target *jsonschema.Schema, anchor string) {
		own := strings.HasPrefix(target.Location, schemaURL)
		t.inexact = t.inexact || own && t.dynamicAnchors[anchor] > 1 || !own
	}
	if s.RecursiveRef != nil && s.RecursiveRef.RecursiveAnchor {
		dynamic(s.RecursiveRef, "")
	}
	if d := s.DynamicRef; d != nil {
		if refs = append(refs, d.Ref); d.Anchor != "" && d.Ref.DynamicAnchor == d.Anchor {
			dynamic(d.Ref, d.Anchor)
		}
	}
	return slices.DeleteFunc(refs, func(ref *jsonschema.Schema) bool { return ref == nil })
}

func (t *translator) anyKind(s *jsonschema.Schema) []*formula {
	parts := append(t.each(t.references(s)), t.each(s.AllOf)...)
	if s.Types != nil {
		var types []*formula
		for _, name := range s.Types.ToStrings() {
			k := map[string]kind{"string": stringKind, "number": numberKind, "boolean": booleanKind, "null": nullKind, "object": objectKind, "array": arrayKind}[name]
			if name == "integer" {
				types = append(types, t.number(opMultiple, big.NewRat(1, 1)))
			} else {
				types = append(types, t.is(k))
			}
		}
		parts = append(parts, t.or(types...))
	}
	if s.Const != nil {
		parts = append(parts, t.enum(*s.Const))
	}
	if s.Enum != nil {
		parts = append(parts, t.enum(s.Enum.Values...))
	}
	if s.Not != nil {
		parts = append(parts, t.not(t.translate(s.Not)))
	}
	if s.AnyOf != nil {
		parts = append(parts, t.or(t.each(s.AnyOf)...))
	}
	if branches := t.each(s.OneOf); len(branches) > 0 {
		parts = append(parts, t.or(branches...), t.not(t.atLeastTwo(branches)))
	}
	if s.If != nil {
		parts = append(parts, t.ifElse(t.translate(s.If), t.translate(s.Then), t.translate(s.Else)))
	}
	return parts
}

func (t *translator) bounds(k kind, least, most *int) (parts []*formula) {
	if least != nil {
		parts = append(parts, t.when(k, t.size(k, *least)))
	}
	if most != nil {
		parts = append(parts, t.not(t.size(k, *most+1)))
	}
	return parts
}

func (t *translator) scalars(s *jsonschema.Schema) []*formula {
	parts := t.bounds(stringKind, s.MinLength, s.MaxLength)
	if s.Pattern != nil {
		parts = append(parts, t.when(stringKind, t.matches(s.Pattern.(*pattern))))
	}
	if f := s.Format; f != nil {
		switch reason, unknown := strings.CutPrefix(f.Name, unknownPrefix); {
		case unknown:
			parts = append(parts, t.intern(formula{op: opUnknown, text: reason}))
		case t.formats:
			t.hasFormat = true
			parts = append(parts, t.when(stringKind, t.intern(formula{op: opFormat, kind: stringKind, format: f, text: f.Name})))
		default:
			s.Format = nil // for the validator too
		}
	}
	for _, rule := range []struct {
		num   *big.Rat
		op    op
		holds bool
	}{{s.Minimum, opAtLeast, true}, {s.ExclusiveMinimum, opAbove, true}, {s.MultipleOf, opMultiple, true}, {s.Maximum, opAbove, false}, {s.ExclusiveMaximum, opAtLeast, false}} {
		if rule.num != nil && rule.holds {
			parts = append(parts, t.when(numberKind, t.number(rule.op, rule.num)))
		} else if rule.num != nil {
			parts = append(parts, t.not(t.number(rule.op, rule.num)))
		}
	}
	return parts
}

// itemsOf returns the schemas of an array's first items, and that of the rest or nil.
func itemsOf(s *jsonschema.Schema) (prefix []*jsonschema.Schema, rest any) {
	switch items := s.Items.(type) {
	case []*jsonschema.Schema:
		return items, s.AdditionalItems
	case *jsonschema.Schema:
		return nil, items
	}
	if s.Items2020 != nil {
		rest = s.Items2020
	}
	return s.PrefixItems, rest
}

func (t *translator) arrays(s *jsonschema.Schema) []*formula {
	parts := t.bounds(arrayKind, s.MinItems, s.MaxItems)
	prefix, rest := itemsOf(s)
	for i, item := range t.each(prefix) {
		parts = append(parts, t.not(t.at(i, t.not(item))))
	}
	parts = append(parts, t.not(t.count(len(prefix), 1, t.not(t.translate(rest)))))
	if s.Contains != nil {
		item := t.translate(s.Contains)
		parts = append(parts, t.when(arrayKind, t.count(0, *cmp.Or(s.MinContains, new(1)), item)))
		if s.MaxContains != nil {
			parts = append(parts, t.not(t.count(0, *s.MaxContains+1, item)))
		}
	}
	if s.UniqueItems {
		parts = append(parts, t.not(t.intern(formula{op: opDuplicates, kind: arrayKind})))
	}
	return parts
}

func patternsOf(s *jsonschema.Schema) []jsonschema.Regexp {
	return slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b jsonschema.Regexp) int { return cmp.Compare(a.String(), b.String()) })
}

// declared returns the names that properties and patternProperties speak of.
func (t *translator) declared(s *jsonschema.Schema) *formula {
	names := []*formula{t.names(slices.Sorted(maps.Keys(s.Properties)))}
	for _, p := range patternsOf(s) {
		names = append(names, t.matches(p.(*pattern)))
	}
	return t.or(names...)
}

// A dependency is what an object with a member of this name must also be: a list
// of further names, or a schema.
type dependency struct {
	name  string
	needs any
}

func dependenciesOf(s *jsonschema.Schema) (all []dependency) {
	for _, name := range slices.Sorted(maps.Keys(s.Dependencies)) {
		all = append(all, dependency{name, s.Dependencies[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.DependentRequired)) {
		all = append(all, dependency{name, s.DependentRequired[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		all = append(all, dependency{name, s.DependentSchemas[name]})
	}
	return all
}

func (t *translator) required(names []string) *formula {
	parts := make([]*formula, len(names))
	for i, name := range names {
		parts[i] = t.has(name, t.always)
	}
	return t.when(objectKind, t.and(parts...))
}

func (t *translator) objects(s *jsonschema.Schema) []*formula {
	parts := append(t.bounds(objectKind, s.MinProperties, s.MaxProperties), t.required(s.Required))
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		parts = append(parts, t.not(t.has(name, t.not(t.translate(s.Properties[name])))))
	}
	for _, p := range patternsOf(s) {
		parts = append(parts, t.not(t.some(t.matches(p.(*pattern)), t.not(t.translate(s.PatternProperties[p])))))
	}
	if s.AdditionalProperties != nil {
		parts = append(parts, t.not(t.some(t.not(t.declared(s)), t.not(t.translate(s.AdditionalProperties)))))
	}
	parts = append(parts, t.not(t.some(t.not(t.translate(s.PropertyNames)), t.always)))
	for _, d := range dependenciesOf(s) {
		needs := t.translate(d.needs)
		if names, ok := d.needs.([]string); ok {
			needs = t.required(names)
		}
		parts = append(parts, t.implies(t.has(d.name, t.always), needs))
	}
	return parts
}
