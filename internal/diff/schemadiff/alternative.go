package schemadiff

// This file finds the edits that add or remove a whole variant.

import (
	"maps"
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// An alternativesEdit is the variants that one keyword, such as "anyOf" or "type", lost and gained.
type alternativesEdit struct {
	where        choice
	lost, gained []*variant
	// before and after have the branches of those variants, each once.
	before, after []any
}

func (p *placePair) compareAlternatives(paired *pairing) {
	kept := map[choiceID]bool{}
	keptNodes := map[nodeID]bool{}
	for _, pair := range paired.pairs {
		for _, n := range pair.current.nodes {
			keptNodes[idOf(n.keywords())] = true
		}
		for _, chosen := range slices.Concat(pair.old.choices, pair.current.choices) {
			kept[chosen.id()] = true
		}
	}

	var groups []*alternativesEdit
	listed := map[choiceID]bool{}
	for i, v := range slices.Concat(paired.gained, paired.lost) {
		chosen := v.ownChoice(kept)
		group := groupFor(&groups, chosen)
		variants, branches := &group.gained, &group.after
		if i >= len(paired.gained) {
			variants, branches = &group.lost, &group.before
		}
		*variants = append(*variants, v)
		if chosen.isBranch() && !listed[chosen.id()] {
			listed[chosen.id()] = true
			*branches = append(*branches, chosen.branch().schema)
		}
	}

	var overlapEdit *edit
	for _, group := range groups {
		e := p.alternativesEdit(group, keptNodes)
		p.add(e)
		if group.where.isBranch() {
			overlapEdit = e
		}
	}
	p.checkOverlap(paired, overlapEdit)
}

// ownChoice returns the outermost choice that leads to this variant and to no paired one. It is the
// zero choice if the variant is all that its place has.
func (v *variant) ownChoice(kept map[choiceID]bool) choice {
	for _, chosen := range v.choices {
		if !kept[chosen.id()] {
			return chosen
		}
	}
	if len(v.choices) > 0 {
		return v.choices[len(v.choices)-1]
	}
	return choice{}
}

// groupFor returns the group of the keyword that makes a choice, and adds it if it is new. The zero
// choice goes with any keyword, as when a plain schema becomes an "anyOf".
func groupFor(groups *[]*alternativesEdit, chosen choice) *alternativesEdit {
	for _, group := range *groups {
		if group.where.keyword == "" {
			group.where = chosen
		}
		if chosen.keyword == "" || slices.Equal(group.where.holder.path, chosen.holder.path) {
			return group
		}
	}
	*groups = append(*groups, &alternativesEdit{where: chosen})
	return (*groups)[len(*groups)-1]
}

// alternativesEdit returns the edit of a group. The text of a kept schema is compared with its pair.
func (p *placePair) alternativesEdit(group *alternativesEdit, keptNodes map[nodeID]bool) *edit {
	f := p.withDetour(p.flow, p.oldShape.nodes(), p.currentShape.nodes())
	e := &edit{flow: f, at: p.at, holder: group.where.holder, keyword: group.where.keyword}
	e.narrows = len(group.lost) > 0
	e.widens = len(group.gained) > 0
	for _, v := range group.gained {
		for _, n := range v.nodes {
			if !keptNodes[idOf(n.keywords())] {
				e.brings = append(e.brings, n)
			}
		}
		e.bringsParameters = e.bringsParameters || len(v.properties) > 0
	}

	switch {
	case group.where.isBranch():
		e.before = change.Value{V: group.before, Present: group.before != nil}
		e.after = change.Value{V: group.after, Present: group.after != nil}
	case e.keyword != "":
		e.before = writtenAt(p.oldShape, e.keyword)
		e.after = writtenAt(p.currentShape, e.keyword)
		// The types that went are then one edit with those that replace them.
		for _, v := range p.currentShape.variants {
			if e.keyword == "type" && len(group.gained) == 0 && v.typeHolder.schema != nil {
				e.holder = v.typeHolder
				break
			}
		}
	default:
		// One side allows no value, or allows only null.
		e.holder = slices.Concat(p.currentPlace, p.oldPlace)[0]
		e.before = change.Is(allOf(p.oldPlace.schemas()...))
		e.after = change.Is(allOf(p.currentPlace.schemas()...))
	}

	sender, _ := p.senderAndReceiver()
	unmatched, _ := inRoles(p.direction, group.lost, group.gained)
	if p.carrier.isText() {
		unmatched = slices.DeleteFunc(slices.Clone(unmatched), isNull)
	}
	if len(unmatched) == 0 {
		return e
	}
	failingIf := func(refused func(*variant) any) func() any {
		return func() any {
			var failing []any
			for _, v := range unmatched {
				failing = append(failing, allOf(sender.sendsVariant(v), refused(v)))
			}
			return anyOf(failing...)
		}
	}
	e.failing = failingIf(func(v *variant) any { return p.refusedBy(p.rivals(v)) })
	// A new alternative of an output that an old one takes is like a new optional property.
	if p.direction == change.Input {
		e.failingByDeclaration = failingIf(func(v *variant) any { return p.unknownTo(p.rivals(v), v) })
	}
	_, received := inRoles(p.direction, p.oldShape, p.currentShape)
	e.readers = p.readersAmong(received.variants...)
	e.listedValues = len(valuesOf(unmatched))
	return e
}

// nodes returns the schemas of all the variants, with repeats.
func (s *shape) nodes() place {
	var nodes place
	for _, v := range s.variants {
		nodes = append(nodes, v.nodes...)
	}
	return nodes
}

// writtenAt returns the first value that a keyword has among the schemas of a place.
func writtenAt(s *shape, keyword string) change.Value {
	for _, v := range s.variants {
		for _, n := range v.nodes {
			if value, ok := n.keywords()[keyword]; ok {
				return change.Is(value)
			}
		}
	}
	return change.Value{}
}

// checkOverlap looks for a value that fits two branches of the receiver's "oneOf", which refuses it
// for that reason alone. A server may validate so. Callers do not, so by default an output is not
// checked. If the alternatives were edited, such a value is laid to that edit.
func (p *placePair) checkOverlap(paired *pairing, edited *edit) {
	if p.direction == change.Output && !p.Strict {
		return
	}
	union, doubles := p.overlaps(paired)
	if len(doubles) == 0 || p.byConstraints.same(p.oldPlace.schemas(), p.currentPlace.schemas()) {
		return
	}
	sender, _ := p.senderAndReceiver()
	sent, _ := inRoles(p.direction, p.oldPlace, p.currentPlace)
	e := &edit{flow: p.flow, at: p.at, holder: union.holder, keyword: "oneOf", isOverlap: true, replaces: edited}
	e.failing = func() any { return allOf(sender.sends(sent), sender.acceptsIn(exactly, sent), anyOf(doubles...)) }
	p.add(e)
}

// overlaps returns a schema for each two branches of a "oneOf" of the receiver's that may share a
// value, and one of those branches. It leaves out two that the sender has too, and so keeps apart itself.
func (p *placePair) overlaps(paired *pairing) (union choice, doubles []any) {
	_, receiver := p.senderAndReceiver()
	_, received := inRoles(p.direction, p.oldShape, p.currentShape)
	own := sides{old: receiver, current: receiver}

	twins := map[*variant]*variant{}
	for _, pair := range paired.pairs {
		if len(pair.current.choices) > 0 && p.constrainAlike(pair.old, pair.current) {
			sent, received := inRoles(p.direction, pair.old, pair.current)
			twins[received] = sent
		}
	}

	type branchVariant struct {
		choice
		*variant
	}
	var earlier []branchVariant
	for _, v := range received.variants {
		for _, chosen := range v.choices {
			if chosen.keyword != "oneOf" || p.work > maxWork {
				continue
			}
			for _, other := range earlier {
				p.work++
				isSibling := chosen.id().holder == other.id().holder && chosen.index != other.index
				if isSibling && !areRivalsInOneOf(twins[v], twins[other.variant]) && !own.areDisjoint(v, other.variant) {
					union = chosen
					doubles = append(doubles, allOf(receiver.acceptsVariant(v), receiver.acceptsVariant(other.variant)))
				}
			}
			earlier = append(earlier, branchVariant{choice: chosen, variant: v})
		}
	}
	return union, doubles
}

// constrainAlike reports whether two variants have the same constraints, from schemas in the same order.
func (c *Comparison) constrainAlike(old, current *variant) bool {
	ownKeywords := func(n node) object {
		own := maps.Clone(n.keywords())
		for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
			delete(own, keyword)
		}
		return own
	}
	isUnderstood := old.facets[unknownFacet] == nil && current.facets[unknownFacet] == nil
	return old.typ == current.typ && isUnderstood && slices.EqualFunc(old.nodes, current.nodes, func(a, b node) bool {
		return c.byConstraints.same(ownKeywords(a), ownKeywords(b))
	})
}

// areRivalsInOneOf reports whether two variants come from different branches of a "oneOf". Either may be nil.
func areRivalsInOneOf(a, b *variant) bool {
	if a == nil || b == nil {
		return false
	}
	return slices.ContainsFunc(a.choices, func(chosen choice) bool {
		return chosen.keyword == "oneOf" && slices.ContainsFunc(b.choices, func(other choice) bool {
			return other.keyword == "oneOf" && other.id().holder == chosen.id().holder && other.index != chosen.index
		})
	})
}

// compareEmptyUnions reports whether only one side has a list of no alternatives, and adds that edit.
// Generators write such a list where they know no value. It is not valid, so nothing can be proven.
func (p *placePair) compareEmptyUnions() bool {
	before := emptyUnionOf(p.oldShape)
	after := emptyUnionOf(p.currentShape)
	if len(before) == len(after) {
		return false
	}
	empty := slices.Concat(before, after)[0]
	p.add(&edit{
		flow:      p.flow,
		at:        p.at,
		holder:    empty.holder,
		keyword:   empty.keyword,
		before:    writtenAt(p.oldShape, empty.keyword),
		after:     writtenAt(p.currentShape, empty.keyword),
		undecided: change.ReasonSchemaInvalid,
		brings:    p.currentPlace,
	})
	return true
}

// emptyUnionOf returns the first empty "anyOf" or "oneOf" at a place, or nothing.
func emptyUnionOf(s *shape) []clause {
	for _, v := range s.variants {
		for _, c := range v.facets[unknownFacet] {
			if c.keyword == "anyOf" || c.keyword == "oneOf" {
				return []clause{c}
			}
		}
	}
	return nil
}
