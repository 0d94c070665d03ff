package schemadiff

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
)

// compareValueLists compares places of which one has an "enum", and the other has alternatives that each
// list some values. Pairing those would make several edits of one. It reports whether the places are such.
func (p *placePair) compareValueLists() bool {
	old := slices.DeleteFunc(slices.Clone(p.oldShape.variants), isNull)
	current := slices.DeleteFunc(slices.Clone(p.currentShape.variants), isNull)
	isOneAndMany := min(len(old), len(current)) == 1 && max(len(old), len(current)) > 1
	saysMore := func(v *variant) bool {
		return v.values == nil || len(v.facets) != 1 || len(v.properties)+len(v.required)+len(v.others)+len(v.items) > 0
	}
	if !isOneAndMany || slices.ContainsFunc(slices.Concat(old, current), saysMore) {
		return false
	}

	var pairs []variantPair
	for _, before := range old {
		for _, after := range current {
			if !areApart(before.values, after.values) {
				pairs = append(pairs, variantPair{old: before, current: after})
			}
		}
	}
	isValue := func(v *variant) bool { return !isNull(v) }
	nulls := p.pair(slices.DeleteFunc(slices.Clone(p.oldShape.variants), isValue),
		slices.DeleteFunc(slices.Clone(p.currentShape.variants), isValue))
	nulls.pairs = append(nulls.pairs, pairs...)
	p.compareTexts(nulls.pairs)
	p.compareAlternatives(nulls)

	oldValues := valuesOf(old)
	currentValues := valuesOf(current)
	single := current[0]
	if len(old) == 1 {
		single = old[0]
	}
	listed := single.facets["enum"][0]
	e := &edit{flow: p.flow, at: p.at, holder: listed.holder, keyword: listed.keyword, brings: p.currentPlace}
	e.before = asList(oldValues)
	e.after = asList(currentValues)
	e.narrows = lacksSome(currentValues, oldValues)
	e.widens = lacksSome(oldValues, currentValues)
	if !e.narrows && !e.widens {
		return true
	}

	sent, received := inRoles(p.direction, old, current)
	sentValues, _ := inRoles(p.direction, e.before, e.after)
	e.readers = p.readersAmong(received...)
	e.listedValues = len(valuesOf(sent))
	e.failing = func() any { return allOf(object{"enum": sentValues.V}, p.refusedBy(received)) }
	p.add(e)
	return true
}

func valuesOf(variants []*variant) map[string]bool {
	values := map[string]bool{}
	for _, v := range variants {
		for value := range v.values {
			values[value] = true
		}
	}
	return values
}

func asList(values map[string]bool) change.Value {
	var list []any
	for _, encoded := range sortedNames(values) {
		value, _ := canon.Decode([]byte(encoded)) // It was encoded by this package.
		list = append(list, value)
	}
	return change.Is(list)
}

// impliesType reports whether a variant names no type, and lists only values of another variant's type.
func (v *variant) impliesType(other *variant) bool {
	if v.typ != "" || v.values == nil {
		return false
	}
	values := as[[]any](asList(v.values).V)
	return !slices.ContainsFunc(values, func(value any) bool { return !other.mayHold(value) })
}
