package schemadiff

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/model/change"
)

// maxEditsTried is how many edits of one schema are tried one by one. The rest are undecided.
const maxEditsTried = 100

// A breakQuery asks for a value that breaks: one that the sender may send, by all the schemas in
// sendable, and that the receiver's schema refuses.
//
// For an input, the sender is a caller who goes by the old schema, and the receiver has the new
// one. For an output, the sender has the new schema and the receiver the old one.
type breakQuery struct {
	sendable []*contain.Schema
	receiver *contain.Schema
}

// reportConstraints classifies the edits that change a constraint. It asks first whether anything
// breaks, and only then which edits do.
func (p *schemaPair) reportConstraints(edits []edit) {
	query, overall := p.findAnyBreak()
	switch {
	case overall.Answer == contain.None:
		for _, e := range edits {
			p.reportHarmless(e)
		}
	case overall.Answer == contain.Found && len(edits) == 1 && len(p.edits) == 1:
		p.reportBreaking(edits[0], overall.Example)
	default:
		p.blame(edits, query, overall)
	}
}

// findAnyBreak compares the two schemas as wholes. It returns the query with which single edits
// can be tried, or nil if a strict comparison found no break to explain.
func (p *schemaPair) findAnyBreak() (*breakQuery, contain.Result) {
	if !p.strict {
		query := p.newQuery()
		undeclaredAbsent := p.checker.NotYetDeclared(query.sendable[0], query.receiver)
		query.sendable = append(query.sendable, undeclaredAbsent)
		return query, p.checker.Find(query.sendable, []*contain.Schema{query.receiver})
	}

	sender, receiver := p.senderAndReceiver()
	result := p.checker.Counterexample(sender, receiver)
	if result.Answer != contain.Found {
		return nil, result
	}
	return p.newQuery(), result
}

// senderAndReceiver returns the two schemas in their roles. See [breakQuery].
func (p *schemaPair) senderAndReceiver() (sender, receiver any) {
	if p.direction == change.Output {
		return p.current, p.old
	}
	return p.old, p.current
}

// newQuery returns the query of pure containment. It compiles the schemas if that is yet to be done.
func (p *schemaPair) newQuery() *breakQuery {
	if p.compiledOld == nil {
		p.compiledOld = p.checker.Compile(p.old)
		p.compiledCurrent = p.checker.Compile(p.current)
	}
	if p.direction == change.Output {
		return &breakQuery{sendable: []*contain.Schema{p.compiledCurrent}, receiver: p.compiledOld}
	}
	return &breakQuery{sendable: []*contain.Schema{p.compiledOld}, receiver: p.compiledCurrent}
}

// blame tries each edit alone, so that waiving one break cannot hide another. An edit is to blame
// if some breaking value is also refused once that edit alone is made to the sender's schema.
func (p *schemaPair) blame(edits []edit, query *breakQuery, overall contain.Result) {
	var blamed []*contain.Schema // for each breaking edit, the sender's schema with that edit
	anyUndecided := false
	for i, e := range edits {
		var edited *contain.Schema
		var result contain.Result
		switch {
		case query == nil:
			result = overall
		case i >= maxEditsTried || p.checker.Left() == 0:
			result = contain.Result{Answer: contain.Unknown, Reason: change.ReasonSchemaAnalysisLimitReached}
		default:
			edited = p.checker.Compile(p.senderWithEdit(e))
			result = p.checker.Find(query.sendable, []*contain.Schema{edited, query.receiver})
		}

		switch result.Answer {
		case contain.None:
			p.reportHarmless(e)
		case contain.Found:
			p.reportBreaking(e, result.Example)
			blamed = append(blamed, edited)
		case contain.Unknown:
			p.reportUndecided(e, result.Reason)
			anyUndecided = true
		}
	}

	// Some edits break only together. Such a break is one that no blamed edit accounts for, and
	// it is reported for the schema as a whole.
	unexplained := overall
	if len(blamed) > 0 {
		unexplained = p.checker.Find(slices.Concat(query.sendable, blamed), []*contain.Schema{query.receiver})
	}
	if unexplained.Answer == contain.Found {
		p.reportBreaking(edit{}, unexplained.Example)
	}
	if unexplained.Answer == contain.Unknown && !anyUndecided {
		p.reportUndecided(edit{}, unexplained.Reason)
	}
}

// senderWithEdit returns the sender's schema, moved by one edit towards the receiver's.
func (p *schemaPair) senderWithEdit(e edit) any {
	if p.direction == change.Output {
		return e.reversed().applyAlone(p.current, p.old)
	}
	return e.applyAlone(p.old, p.current)
}

func (p *schemaPair) reportBreaking(e edit, example any) {
	// An input breaks by becoming tighter, and an output by becoming looser.
	reason, message := e.describe(p.direction == change.Input)
	c := p.report(e, change.Breaking, reason, message)
	c.Example = canon.Encode(example)
	c.Direction = p.direction
}

func (p *schemaPair) reportUndecided(e edit, reason change.Reason) {
	p.report(e, change.Indeterminate, reason, "its schema changed, and "+Doubt(reason))
}

// reportHarmless reports an edit that is proven to break nothing, unless another edit speaks for it.
func (p *schemaPair) reportHarmless(e edit) {
	// An input stays compatible by becoming looser, and an output by becoming tighter.
	reason, message := e.describe(p.direction == change.Output)

	removesProperty := e.isProperty() && !e.after.Present
	movesProperty := removesProperty && p.addedContent().propertyNames[e.entryName]
	hasNoOwnReason := reason == change.ReasonSchemaRestricted || reason == change.ReasonSchemaRelaxed

	switch {
	case removesProperty && !movesProperty && !p.strict:
		// An open object still accepts the property, but it may have lost its effect.
		effect := "ignored"
		if p.direction == change.Output {
			effect = "left out"
		}
		p.report(e, change.Indeterminate, reason, "a property is no longer declared, so it may be "+effect)
	case !e.after.Present && p.isDelegated(e):
		// The edit that adds the $ref or the allOf speaks for this one.
	case e.isProperty() && !e.before.Present && p.isNewlyRequired(e):
		// The edit of "required" speaks for both.
	case hasNoOwnReason || movesProperty:
		p.report(e, change.NonBreaking, change.ReasonSchemaRewritten, "its schema was rewritten")
	default:
		p.report(e, change.NonBreaking, reason, message)
	}
}

// isNewlyRequired reports whether the property of an edit was also added to its schema's "required".
func (p *schemaPair) isNewlyRequired(property edit) bool {
	return slices.ContainsFunc(p.edits, func(e edit) bool {
		requiresName := e.keyword == "required" && e.after.Present && e.entryName == property.entryName
		return requiresName && slices.Equal(e.parentPath(), property.parentPath())
	})
}

// isDelegated reports whether the schema that an edit is in has gained a $ref or an allOf. That
// may say what the schema no longer says itself.
func (p *schemaPair) isDelegated(e edit) bool {
	if p.delegatingSchemas == nil {
		p.delegatingSchemas = map[string]bool{}
		for _, other := range p.edits {
			delegates := other.keyword == "$ref" || other.keyword == "allOf"
			if delegates && !other.before.Present {
				p.delegatingSchemas[canon.Path(other.parentPath()...)] = true
			}
		}
	}
	return p.delegatingSchemas[canon.Path(e.parentPath()...)]
}
