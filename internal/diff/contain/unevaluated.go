package contain

// "unevaluatedProperties" and "unevaluatedItems" constrain the members and items that no other
// keyword has evaluated. That includes the keywords of subschemas that apply to the same value,
// such as a branch of "anyOf", but only if the value passes that subschema.
//
// The translation lists what each such subschema would evaluate, and under what condition. It then
// splits into cases on those conditions. In each case the evaluated part is fixed, and the keyword
// is like "additionalProperties" or "items".

import (
	"math"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// allItems is the prefix of a coverage that evaluates every item of an array.
const allItems = math.MaxInt

// A coverage is a set of members or items that are evaluated.
type coverage struct {
	// matching holds for the names of the evaluated members, or for the items that "contains" evaluates.
	matching *formula
	// prefix is how many items are evaluated from the start of an array.
	prefix int
}

// A conditionalCoverage is what one subschema evaluates, and when.
type conditionalCoverage struct {
	condition *formula
	coverage
}

func (t *translator) unevaluatedKeywords(schema *jsonschema.Schema) []*formula {
	var conjuncts []*formula
	if schema.UnevaluatedProperties != nil {
		refused := t.not(t.translate(schema.UnevaluatedProperties))
		conjuncts = append(conjuncts, t.forEachCoverage(schema, objectType, func(evaluated coverage) *formula {
			return t.not(t.hasSomeMember(t.not(evaluated.matching), refused))
		}))
	}
	if schema.UnevaluatedItems != nil {
		refused := t.not(t.translate(schema.UnevaluatedItems))
		conjuncts = append(conjuncts, t.forEachCoverage(schema, arrayType, func(evaluated coverage) *formula {
			if evaluated.prefix == allItems {
				return t.always
			}
			offending := t.and(refused, t.not(evaluated.matching))
			return t.not(t.containsItems(evaluated.prefix, 1, offending))
		}))
	}
	return conjuncts
}

// forEachCoverage returns a formula that applies rule to whatever a schema evaluates in a value.
func (t *translator) forEachCoverage(schema *jsonschema.Schema, typ jsonType, rule func(coverage) *formula) *formula {
	coverages := t.coverages(schema, typ, t.always, true)
	return t.splitCases(coverages, coverage{matching: t.never}, rule)
}

// splitCases branches on the condition of each pending coverage. In each leaf it applies rule to
// the union of evaluated and the coverages whose conditions hold there.
func (t *translator) splitCases(pending []conditionalCoverage, evaluated coverage, rule func(coverage) *formula) *formula {
	t.enter()
	defer t.leave()

	if len(pending) == 0 {
		return rule(evaluated)
	}
	next := pending[0]
	union := coverage{
		matching: t.or(evaluated.matching, next.matching),
		prefix:   max(evaluated.prefix, next.prefix),
	}
	ifApplies := t.splitCases(pending[1:], union, rule)
	if next.condition == t.always || union == evaluated {
		return ifApplies
	}
	otherwise := t.splitCases(pending[1:], evaluated, rule)
	return t.ifElse(next.condition, ifApplies, otherwise)
}

// coverages lists what a schema evaluates under some condition, and then what the subschemas do
// that apply to the same value. The outermost schema is the one whose keyword is being translated.
func (t *translator) coverages(schema *jsonschema.Schema, typ jsonType, condition *formula, outermost bool) []conditionalCoverage {
	t.enter()
	defer t.leave()

	if schema == nil {
		return nil
	}
	outer := t.enterScope(schema)
	defer func() { t.scope = outer }()
	if schema.Format != nil && (strings.HasPrefix(schema.Format.Name, opaquePrefix) || t.links[schema.Format.Name] != nil) {
		t.inexact = true // There is no telling what such a subschema evaluates.
	}

	all := []conditionalCoverage{{condition: condition, coverage: t.ownCoverage(schema, typ, outermost)}}
	add := func(subschema *jsonschema.Schema, applies *formula) {
		all = append(all, t.coverages(subschema, typ, t.and(condition, applies), false)...)
	}
	for _, subschema := range slices.Concat(t.references(schema), schema.AllOf) {
		add(subschema, t.always)
	}
	for _, subschema := range slices.Concat(schema.AnyOf, schema.OneOf) {
		add(subschema, t.translate(subschema))
	}
	add(schema.If, t.translate(schema.If))
	add(schema.Then, t.translate(schema.If))
	add(schema.Else, t.not(t.translate(schema.If)))
	for _, dep := range dependencies(schema) {
		add(dep.subschema(), t.hasMember(dep.name, t.always))
	}
	return all
}

// ownCoverage returns what a schema's own keywords evaluate. An "unevaluated" keyword evaluates
// all that is left, but the outermost one does not count for itself.
func (t *translator) ownCoverage(schema *jsonschema.Schema, typ jsonType, outermost bool) coverage {
	if typ == objectType {
		hasInnerUnevaluated := !outermost && schema.UnevaluatedProperties != nil
		if schema.AdditionalProperties != nil || hasInnerUnevaluated {
			return coverage{matching: t.always}
		}
		return coverage{matching: t.declaredNames(schema)}
	}

	prefix, rest := itemSchemas(schema)
	hasInnerUnevaluated := !outermost && schema.UnevaluatedItems != nil
	if rest != nil || hasInnerUnevaluated {
		return coverage{matching: t.never, prefix: allItems}
	}
	if schema.Contains != nil && schema.DraftVersion >= 2020 {
		return coverage{matching: t.translate(schema.Contains), prefix: len(prefix)}
	}
	return coverage{matching: t.never, prefix: len(prefix)}
}
