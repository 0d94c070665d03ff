package schemadiff

import (
	"cmp"
	"slices"
	"strings"
)

// Pairing decides how a change is described. It cannot make a verdict wrong, since a value that any
// of the receiver's variants takes is never called a break.

// maxPairsScored bounds how many pairs of variants are scored at one place.
const maxPairsScored = 40_000

// A variantPair is a variant and its successor.
type variantPair struct {
	old, current *variant
}

// A pairing is the state of pairing the variants of one place.
type pairing struct {
	sides
	pairs []variantPair
	// lost and gained are the variants that have no pair.
	lost, gained []*variant
}

func (s sides) pair(old, current []*variant) *pairing {
	p := &pairing{sides: s, lost: slices.Clone(old), gained: slices.Clone(current)}

	// If each side has one variant besides null, the two are the same thing, however unlike they are.
	oldValues := slices.DeleteFunc(slices.Clone(old), isNull)
	currentValues := slices.DeleteFunc(slices.Clone(current), isNull)
	if len(oldValues) == 1 && len(currentValues) == 1 {
		p.join(oldValues[0], currentValues[0])
	}
	p.joinBy(func(_ *reading, v *variant) string { return v.label() })
	p.joinBy((*reading).signature)
	p.joinByScore()
	return p
}

func isNull(v *variant) bool {
	return v.typ == "null"
}

func (p *pairing) join(old, current *variant) {
	p.pairs = append(p.pairs, variantPair{old: old, current: current})
	p.lost = slices.DeleteFunc(p.lost, func(v *variant) bool { return v == old })
	p.gained = slices.DeleteFunc(p.gained, func(v *variant) bool { return v == current })
}

// joinBy pairs, in order, the variants that have the same name. The name "" pairs none.
func (p *pairing) joinBy(nameOf func(*reading, *variant) string) {
	waiting := map[string][]*variant{}
	for _, v := range p.gained {
		name := nameOf(p.current, v)
		waiting[name] = append(waiting[name], v)
	}
	for _, v := range slices.Clone(p.lost) {
		name := nameOf(p.old, v)
		if name != "" && len(waiting[name]) > 0 {
			p.join(v, waiting[name][0])
			waiting[name] = waiting[name][1:]
		}
	}
}

// label names a variant by the reference in its innermost branch. It is "" if that branch has none.
func (v *variant) label() string {
	for _, chosen := range slices.Backward(v.choices) {
		if !chosen.isBranch() {
			continue
		}
		if ref := as[string](chosen.branch().keywords()["$ref"]); ref != "" {
			return ref + " " + v.typ
		}
		break
	}
	return ""
}

// signature names a variant by its type, its values, its keywords and its properties with their tags.
func (r *reading) signature(v *variant) string {
	words := slices.Concat([]string{"type", v.typ}, sortedNames(v.values), sortedNames(v.facets))
	for _, name := range sortedNames(v.properties) {
		words = append(words, name)
		if tags := r.valuesAt(v.properties[name]); len(tags) == 1 {
			words = append(words, sortedNames(tags)...)
		}
	}
	return strings.Join(words, "\x00")
}

// valuesAt returns the only values that a place allows, or nil if it does not list them.
func (r *reading) valuesAt(p place) map[string]bool {
	variants := r.shapeOf(p).variants
	if len(variants) == 1 {
		return variants[0].values
	}
	return nil
}

func (p *pairing) joinByScore() {
	if len(p.lost)*len(p.gained) > maxPairsScored {
		return
	}
	type scoredPair struct {
		variantPair
		score float64
	}
	var candidates []scoredPair
	for _, old := range p.lost {
		for _, current := range p.gained {
			if score := p.score(old, current); score > 0 {
				candidates = append(candidates, scoredPair{variantPair: variantPair{old: old, current: current}, score: score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b scoredPair) int { return cmp.Compare(b.score, a.score) })
	for _, candidate := range candidates {
		if slices.Contains(p.lost, candidate.old) && slices.Contains(p.gained, candidate.current) {
			p.join(candidate.old, candidate.current)
		}
	}
}

// score says how alike two variants are. It is 0 if they are different things.
func (p *pairing) score(old, current *variant) float64 {
	_, shareType := commonType(old.likelyType(), current.likelyType())
	sharedProperties := overlap(old.properties, current.properties)
	shareNoProperty := len(old.properties) > 0 && len(current.properties) > 0 && sharedProperties == 0
	if !shareType || shareNoProperty || areApart(old.values, current.values) || len(p.differingTags(old, current)) > 0 {
		return 0
	}
	score := 1 + 4*sharedProperties + overlap(old.values, current.values) + overlap(old.facets, current.facets)
	if old.likelyType() == current.likelyType() {
		score += 2
	}
	return score
}

// overlap returns the share of the names in either map that are in both.
func overlap[V any](a, b map[string]V) float64 {
	shared := 0
	for name := range a {
		if _, ok := b[name]; ok {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}

// areApart reports whether two lists of values are both there, and have no value in common.
func areApart(a, b map[string]bool) bool {
	return a != nil && b != nil && overlap(a, b) == 0
}

// differingTags returns the properties that both variants have, with no value in common.
func (s sides) differingTags(old, current *variant) []string {
	var names []string
	for _, name := range sortedNames(old.properties) {
		*s.old.work++
		other, ok := current.properties[name]
		if ok && areApart(s.old.valuesAt(old.properties[name]), s.current.valuesAt(other)) {
			names = append(names, name)
		}
	}
	return names
}

// areDisjoint reports whether two variants plainly have no value in common.
func (s sides) areDisjoint(old, current *variant) bool {
	typ, shareType := commonType(old.typ, current.typ)
	if !shareType || areApart(old.values, current.values) {
		return true
	}
	isRequired := func(name string) bool {
		return old.required[name].schema != nil || current.required[name].schema != nil
	}
	return typ == "object" && slices.ContainsFunc(s.differingTags(old, current), isRequired)
}
