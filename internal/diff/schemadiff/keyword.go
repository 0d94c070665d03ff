package schemadiff

// This file compares a variant with its successor, keyword by keyword.

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/likeness"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// A variantComparer is the state of comparing two variants.
type variantComparer struct {
	*Comparison
	flow
	variantPair variantPair
	at          *vertex
}

func (v *variantComparer) sentAndReceived() (sent, received *variant) {
	return inRoles(v.direction, v.variantPair.old, v.variantPair.current)
}

func (v *variantComparer) compare() {
	old := v.variantPair.old
	current := v.variantPair.current
	_, shareType := commonType(old.likelyType(), current.likelyType())
	unknownBefore, unknownAfter := v.differingClauses(unknownFacet)
	switch {
	case len(unknownBefore)+len(unknownAfter) > 0:
		e := v.clauseEdit(unknownBefore, unknownAfter)
		e.narrows = false // The edit stands for more than its keyword, so only the verdict shows its direction.
		e.widens = false
		v.replaceWith(e)
		return
	case old.impliesType(current) && !current.saysNothing(), current.impliesType(old) && !old.saysNothing():
		// The lists of values say it all.
	case old.typ != current.typ && (!shareType || old.saysNothing() || current.saysNothing()):
		v.replaceWith(v.typeEdit())
		return
	case old.typ != current.typ:
		_, received := v.sentAndReceived()
		v.addDemanding(v.typeEdit(), received.typ != "", func() any { return object{"type": received.typ} })
	}

	for _, facet := range change.Names(old.facets, current.facets) {
		v.compareFacet(facet)
	}
	v.compareProperties()
	v.compareOthers()
	v.compareItems()
}

func (v *variantComparer) newEdit(holder node, keyword string) *edit {
	return &edit{flow: v.flow, at: v.at, holder: holder, keyword: keyword}
}

// replaceWith makes one edit stand for the whole variant, of which nothing more can be compared.
func (v *variantComparer) replaceWith(e *edit) {
	_, receiver := v.senderAndReceiver()
	_, received := v.sentAndReceived()
	e.brings = v.variantPair.current.nodes
	e.bringsParameters = len(v.variantPair.current.properties) > 0
	v.addDemanding(e, true, func() any { return receiver.acceptsVariant(received) })
}

// addDemanding adds an edit. If the receiver's side of it demands anything, the failing values are those
// that the sender may send and that do not meet the demand.
func (v *variantComparer) addDemanding(e *edit, demands bool, demand func() any) {
	if demands {
		e.failing = func() any { return allOf(v.sendable(), not(demand())) }
	}
	sent, received := v.sentAndReceived()
	if sent.likelyType() != "object" && (sent.typ != received.typ || sent.typ == "") {
		e.readers = v.readersAmong(received)
		e.listedValues = len(sent.values)
	}
	v.add(e)
}

// sendable returns the schema of what the sender may send. An object that is silent on its members has
// none that the receiver declares and the sender has not heard of.
func (v *variantComparer) sendable() any {
	sender, _ := v.senderAndReceiver()
	sent, received := v.sentAndReceived()
	if v.carrier.isText() && sent.saysNothing() && !v.Strict {
		return scalarTypes
	}
	unheardOf := object{}
	for name := range received.properties {
		if !v.maySend(name) {
			unheardOf[name] = false
		}
	}
	if len(unheardOf) == 0 {
		return sender.sendsVariant(sent)
	}
	return allOf(sender.sendsVariant(sent), object{"properties": unheardOf})
}

func (v *variantComparer) maySend(name string) bool {
	sent, _ := v.sentAndReceived()
	return v.Strict || sent.properties[name] != nil || sent.requires(name) || sent.isMap() || sent.isDictionary()
}

func (v *variantComparer) typeEdit() *edit {
	old := v.variantPair.old
	current := v.variantPair.current
	holder := current.typeHolder
	if current.typ == "" {
		holder = old.typeHolder
	}
	e := v.newEdit(holder, "type")
	e.before = change.Member(old.typeHolder.keywords(), "type")
	e.after = change.Member(current.typeHolder.keywords(), "type")
	common, _ := commonType(old.typ, current.typ)
	e.narrows = common != old.typ
	e.widens = common != current.typ
	return e
}

// differingClauses returns the clauses of a facet that only one side has.
func (v *variantComparer) differingClauses(facet string) (before, after []clause) {
	after = slices.Clone(v.variantPair.current.facets[facet])
	for _, old := range v.variantPair.old.facets[facet] {
		i := slices.IndexFunc(after, func(current clause) bool { return v.byConstraints.same(old.fragment, current.fragment) })
		if i < 0 {
			before = append(before, old)
		} else {
			after = slices.Delete(after, i, i+1)
		}
	}
	return before, after
}

func (v *variantComparer) clauseEdit(before, after []clause) *edit {
	shown := slices.Concat(after, before)[0]
	e := v.newEdit(shown.holder, shown.keyword)
	if len(before) > 0 {
		e.before = before[0].written()
	}
	if len(after) > 0 {
		e.after = after[0].written()
		e.brings = place{{schema: after[0].fragment, path: after[0].holder.path}}
	}
	if len(before) == 0 || len(after) == 0 {
		e.narrows = len(after) > 0
		e.widens = len(before) > 0
		return e
	}

	// Of a family's keywords, the edit is shown at the first that differs.
	for _, keyword := range families[shown.keyword].keywords {
		old := change.Member(before[0].holder.keywords(), keyword)
		current := change.Member(after[0].holder.keywords(), keyword)
		if old.Present && current.Present && !old.Equal(current) {
			e.keyword = keyword
			e.before = old
			e.after = current
			break
		}
	}
	return e
}

func (v *variantComparer) compareFacet(facet string) {
	before, after := v.differingClauses(facet)
	if len(before)+len(after) == 0 {
		return
	}
	e := v.clauseEdit(before, after)
	if facet == "enum" {
		e.narrows = lacksSome(v.variantPair.current.values, v.variantPair.old.values)
		e.widens = lacksSome(v.variantPair.old.values, v.variantPair.current.values)
		if !e.narrows && !e.widens {
			return
		}
	}
	sender, receiver := v.senderAndReceiver()
	if facet == "format" && v.Strict && receiver.formatIsOptional {
		e.unprovable = change.ReasonFormatMayBeAsserted
	}

	sent, received := inRoles(v.direction, before, after)
	if len(before) > 0 && len(after) > 0 {
		switch facet {
		case "format":
			e.narrows = widerFormats[as[string](e.before.V)] != e.after.V
			e.widens = widerFormats[as[string](e.after.V)] != e.before.V
		case "prefixItems":
			e.narrows = len(as[[]any](e.after.V)) > len(as[[]any](e.before.V))
			e.widens = len(as[[]any](e.after.V)) < len(as[[]any](e.before.V))
		case "minimum", "maximum", "pattern":
			// For integers, "at least 1" and "more than 0" are the same.
			_, own := v.sentAndReceived()
			e.changesNothing = func() bool {
				further := allOf(object{"type": cmp.Or(own.typ, families[facet].typ)}, receiver.clausesSchema(received), not(sender.clausesSchema(sent)))
				return v.find(further).Answer == contain.None
			}
		}
	}
	v.addDemanding(e, len(received) > 0, func() any { return receiver.clausesSchema(received) })
}

// widerFormats has, for a format of numbers, the one that takes all its values.
var widerFormats = map[string]any{"int32": "int64", "float": "double"}

func (r *reading) clausesSchema(clauses []clause) any {
	var schemas []any
	for _, c := range clauses {
		schemas = append(schemas, r.clauseSchema(c))
	}
	return allOf(schemas...)
}

// lacksSome reports whether a list of values lacks one that another has. A nil list has every value.
func lacksSome(values, other map[string]bool) bool {
	if values == nil || other == nil {
		return values != nil
	}
	return slices.ContainsFunc(sortedNames(other), func(value string) bool { return !values[value] })
}

func (v *variantComparer) compareProperties() {
	old := v.variantPair.old
	current := v.variantPair.current
	var removed, added []*edit
	for _, name := range change.Names(old.properties, current.properties) {
		switch {
		case current.properties[name] == nil:
			removed = append(removed, v.addPropertyEdit(name))
		case old.properties[name] == nil:
			added = append(added, v.addPropertyEdit(name))
		default:
			v.descend(v.carrier.ofMembers(), old.properties[name], current.properties[name], func(failing any) any {
				return object{"type": "object", "required": []any{name}, "properties": object{name: failing}}
			})
		}
	}
	for from, to := range likeness.Match(v.describe(v.flow.old, old, removed), v.describe(v.flow.current, current, added)) {
		removed[from].renamedTo = added[to].name
	}

	_, received := v.sentAndReceived()
	for _, name := range change.Names(old.required, current.required) {
		cameOrWent := (old.properties[name] == nil) != (current.properties[name] == nil)
		if old.requires(name) == current.requires(name) || cameOrWent {
			continue
		}
		e := v.requiredEdit(name)
		if v.shutsOut(name) {
			e.removesProperty = true
			v.addDemanding(e, true, func() any { return object{"properties": object{name: false}} })
			continue
		}
		v.addDemanding(e, received.requires(name), func() any { return object{"required": []any{name}} })
	}
}

// shutsOut reports whether an input required a member without declaring it, and is now closed to it.
func (v *variantComparer) shutsOut(name string) bool {
	old := v.variantPair.old
	current := v.variantPair.current
	isUndeclared := old.properties[name] == nil && current.properties[name] == nil
	return v.direction == change.Input && isUndeclared && old.requires(name) && !current.requires(name) && current.isClosed()
}

func (v *variant) requires(name string) bool {
	return v.required[name].schema != nil
}

// describe returns the properties that some edits are about, for telling which one became which.
func (v *variantComparer) describe(r *reading, of *variant, edits []*edit) []likeness.Item {
	var items []likeness.Item
	for _, e := range edits {
		item := likeness.Item{Name: e.name, Description: r.descriptionOf(of.properties[e.name])}
		for _, alternative := range r.shapeOf(of.properties[e.name]).variants {
			item.Parts = append(item.Parts, alternative.typ)
		}
		items = append(items, item)
	}
	return items
}

// requiredEdit returns the edit of a name that only one side requires.
func (v *variantComparer) requiredEdit(name string) *edit {
	current := v.variantPair.current
	if !current.requires(name) {
		e := v.newEdit(v.variantPair.old.required[name], "required")
		e.name = name
		e.before = change.Is(name)
		return e
	}
	e := v.newEdit(current.required[name], "required")
	e.name = name
	e.after = change.Is(name)
	e.hasDefault = writtenAt(v.flow.current.shapeOf(current.properties[name]), "default").Present
	return e
}

// addPropertyEdit adds the edit of a property that only one side declares. If only that side requires
// it too, that is part of the same edit.
func (v *variantComparer) addPropertyEdit(name string) *edit {
	old := v.variantPair.old
	current := v.variantPair.current
	declared := slices.Concat(old.properties[name], current.properties[name])[0]
	isNew := old.properties[name] == nil
	sent, received := v.sentAndReceived()
	isNewlyDemanded := received.requires(name) && !sent.requires(name)

	var e *edit
	if isNewlyDemanded || isNew && current.requires(name) && !old.requires(name) {
		e = v.requiredEdit(name)
		e.cameOrWent = true
	} else {
		owner := old
		if isNew {
			owner = current
		}
		e = v.newEdit(owner.holderOf(name), "properties")
		e.name = name
		e.before = change.Value{V: declared.schema, Present: !isNew}
		e.after = change.Value{V: declared.schema, Present: isNew}
	}
	e.removesProperty = !isNew
	if isNew {
		e.brings = current.properties[name]
		e.bringsParameters = true
		e.description = v.flow.current.descriptionOf(e.brings)
	}

	_, receiver := v.senderAndReceiver()
	member := received.properties[name]
	var patterns []clause
	if member == nil {
		member = received.others
		patterns = received.facets["patternProperties"]
	}
	limitsValue := v.maySend(name) && len(member)+len(patterns) > 0
	v.addDemanding(e, isNewlyDemanded || limitsValue, func() any {
		demand := object{"properties": object{name: receiver.accepts(member)}}
		if isNewlyDemanded {
			demand["required"] = []any{name}
		}
		demands := []any{demand}
		for _, c := range patterns {
			// A value that lacks this member may fail the clause too, but not for this edit.
			isThisMember := object{"required": []any{name}}
			demands = append(demands, anyOf(not(isThisMember), receiver.clauseSchema(c)))
		}
		return allOf(demands...)
	})
	return e
}

// holderOf returns the first of a variant's schemas that declares a property.
func (v *variant) holderOf(name string) node {
	i := slices.IndexFunc(v.nodes, func(n node) bool {
		_, declares := as[object](n.keywords()["properties"])[name]
		return declares
	})
	return v.nodes[i]
}

// descend goes on to the places of a member or an item. The function within turns a schema of failing
// values there into one of the objects or arrays that hold such a value.
func (v *variantComparer) descend(carrier Carrier, old, current place, within func(failing any) any) {
	f := v.flow
	f.carrier = carrier
	child := v.visitPlaces(f, old, current)
	if child == nil {
		return
	}
	embed := func(failing any, _ bool) any { return allOf(v.sendable(), within(failing)) }
	child.parents = append(child.parents, edge{parent: v.at, embed: embed})
}

// compareOthers compares what the variants say of members that neither declares.
func (v *variantComparer) compareOthers() {
	old := v.variantPair.old
	current := v.variantPair.current
	everyOther := func(schema any) any {
		shutOut := slices.DeleteFunc(sortedNames(old.required), func(name string) bool { return !v.shutsOut(name) })
		judgedApart := slices.Concat(change.Names(old.properties, current.properties), shutOut)
		return object{"properties": allowEach(judgedApart), "additionalProperties": schema}
	}
	switch {
	case old.isClosed() && current.isClosed(), len(old.others)+len(current.others) == 0:
		return
	case len(old.others) > 0 && len(current.others) > 0 && !old.isClosed() && !current.isClosed():
		v.descend(v.carrier.ofMembers(), old.others, current.others, func(failing any) any { return not(everyOther(not(failing))) })
		return
	}

	e := v.subschemaEdit(old.others, current.others)
	e.narrows = len(old.others) == 0 || current.isClosed()
	e.widens = !e.narrows
	e.closesObject = current.isClosed() && len(old.others) == 0
	_, receiver := v.senderAndReceiver()
	_, received := v.sentAndReceived()
	v.addDemanding(e, len(received.others) > 0, func() any { return everyOther(receiver.accepts(received.others)) })
}

func (v *variantComparer) compareItems() {
	old := slices.DeleteFunc(slices.Clone(v.variantPair.old.items), isOpen)
	current := slices.DeleteFunc(slices.Clone(v.variantPair.current.items), isOpen)
	switch {
	case len(old)+len(current) == 0:
	case len(old) > 0 && len(current) > 0:
		v.descend(v.carrier, old, current, func(failing any) any { return object{"type": "array", "contains": failing} })
	default:
		e := v.subschemaEdit(old, current)
		e.narrows = len(old) == 0
		e.widens = !e.narrows
		_, receiver := v.senderAndReceiver()
		_, received := inRoles(v.direction, old, current)
		v.addDemanding(e, len(received) > 0, func() any { return object{"items": receiver.accepts(received)} })
	}
}

// subschemaEdit returns the edit of a keyword that holds one schema, given its places.
func (v *variantComparer) subschemaEdit(old, current place) *edit {
	shown := slices.Concat(current, old)[0]
	keyword := shown.path[len(shown.path)-1]
	owner := v.variantPair.current
	if len(current) == 0 {
		owner = v.variantPair.old
	}
	holder := slices.IndexFunc(owner.nodes, func(n node) bool { return slices.Equal(n.path, shown.path[:len(shown.path)-1]) })

	e := v.newEdit(owner.nodes[holder], keyword)
	e.before = writtenAt(&shape{variants: []*variant{v.variantPair.old}}, keyword)
	e.after = writtenAt(&shape{variants: []*variant{v.variantPair.current}}, keyword)
	e.brings = current
	e.bringsParameters = len(current) > 0 && writtenAt(v.flow.current.shapeOf(current), "properties").Present
	return e
}
