package contain

import (
	"math"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A coverage is the members or items that some subschema evaluates, if it applies.
type coverage struct {
	applies *formula
	covers  *formula // the names of members, or the items that "contains" matches
	prefix  int      // the first so many items
}

func (t *translator) unevaluated(s *jsonschema.Schema) (parts []*formula) {
	if s.UnevaluatedProperties != nil {
		refused := t.not(t.translate(s.UnevaluatedProperties))
		parts = append(parts, t.byCases(t.coverages(s, objectKind, t.always, true), coverage{covers: t.never}, func(c coverage) *formula {
			return t.not(t.some(t.not(c.covers), refused))
		}))
	}
	if s.UnevaluatedItems != nil {
		refused := t.not(t.translate(s.UnevaluatedItems))
		parts = append(parts, t.byCases(t.coverages(s, arrayKind, t.always, true), coverage{covers: t.never}, func(c coverage) *formula {
			if c.prefix == math.MaxInt {
				return t.always
			}
			return t.not(t.count(c.prefix, 1, t.and(refused, t.not(c.covers))))
		}))
	}
	return parts
}

// byCases states a rule for each combination of the coverages that may apply.
func (t *translator) byCases(open []coverage, sum coverage, rule func(coverage) *formula) *formula {
	defer t.descend()()
	if len(open) == 0 {
		return rule(sum)
	}
	c := open[0]
	with := coverage{covers: t.or(sum.covers, c.covers), prefix: max(sum.prefix, c.prefix)}
	if c.applies == t.always || with == sum {
		return t.byCases(open[1:], with, rule)
	}
	return t.ifElse(c.applies, t.byCases(open[1:], with, rule), t.byCases(open[1:], sum, rule))
}

// coverages lists what a schema and those that apply to the same value evaluate.
func (t *translator) coverages(s *jsonschema.Schema, k kind, applies *formula, top bool) []coverage {
	defer t.descend()()
	if s == nil {
		return nil
	}
	t.inexact = t.inexact || s.Format != nil && strings.HasPrefix(s.Format.Name, unknownPrefix)
	own := coverage{applies: applies, covers: t.never}
	prefix, rest := itemsOf(s)
	switch {
	case k == objectKind && (s.AdditionalProperties != nil || !top && s.UnevaluatedProperties != nil):
		own.covers = t.always
	case k == objectKind:
		own.covers = t.declared(s)
	case rest != nil || !top && s.UnevaluatedItems != nil:
		own.prefix = math.MaxInt
	default:
		if own.prefix = len(prefix); s.Contains != nil && s.DraftVersion >= 2020 {
			own.covers = t.translate(s.Contains)
		}
	}
	all := []coverage{own}
	add := func(sub *jsonschema.Schema, condition *formula) {
		all = append(all, t.coverages(sub, k, t.and(applies, condition), false)...)
	}
	for _, sub := range append(t.references(s), s.AllOf...) {
		add(sub, t.always)
	}
	for _, sub := range slices.Concat(s.AnyOf, s.OneOf, []*jsonschema.Schema{s.If}) {
		add(sub, t.translate(sub))
	}
	add(s.Then, t.translate(s.If))
	add(s.Else, t.not(t.translate(s.If)))
	for _, d := range dependenciesOf(s) {
		sub, _ := d.needs.(*jsonschema.Schema)
		add(sub, t.has(d.name, t.always))
	}
	return all
}
