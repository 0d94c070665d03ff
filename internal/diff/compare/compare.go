// Package compare says what changed between two observations, and what that means
// for someone who relied on the older.
//
// Nothing is called removed unless both lists were read whole. Nothing is called
// breaking in a schema without an example. Whatever a model reads needs review
// when it changes, and so does any difference that no rule explains.
package compare

import (
	"bytes"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// RuleVersion names these rules. Raise it with any change to a verdict: stored
// comparisons keep the version of their day, and are never made again.
const RuleVersion = "passport-rules-v1"

// Options adjust the rules.
type Options struct {
	// Strict judges schemas by pure containment. Otherwise callers and servers are
	// taken not to send a property before their own side declares it.
	Strict bool
}

type comparer struct {
	judge        schemadiff.Judge
	old, current *surface.Observation
	changes      []change.Change
	notes        []change.Note
	// wholeProtocol has those that are already reported as added or removed.
	wholeProtocol map[surface.ProtocolName]bool
}

// Observations compares two. If old is nil, current is the baseline.
func Observations(old, current *surface.Observation, opts Options) *change.Comparison {
	version := RuleVersion
	if opts.Strict {
		version += "+strict"
	}
	if old == nil {
		return &change.Comparison{Summary: change.Summary{State: change.Baseline, RuleVersion: version}}
	}
	c := &comparer{judge: schemadiff.Judge{Strict: opts.Strict}, old: old, current: current, wholeProtocol: map[surface.ProtocolName]bool{}}
	if c.comparable() {
		for _, p := range Pairs(old, current) {
			c.pair(p)
		}
		c.findings()
	}
	result := change.New(version, c.changes)
	result.Notes = c.notes
	return result
}

// about returns a Diff for a part as a whole.
func (c *comparer) about(p surface.Part) format.Diff {
	d := format.Diff{Judge: &c.judge, Protocols: known.Protocols, Changes: &c.changes, About: change.Change{EntityKind: change.EntityProtocol, EntityID: p.ID}}
	if p.Name == surface.MCP {
		d.About.EntityKind = change.EntityEndpoint
	}
	if p.Location != "" {
		d.About.Part = p.ID
	}
	return d
}

// comparable says why not, if the two cannot be compared at all.
func (c *comparer) comparable() bool {
	old, current := c.old, c.current
	d, name := c.about(current.Parts[0]), current.Parts[0].Name
	if len(old.Parts) > 1 || len(current.Parts) > 1 {
		d, name = c.about(surface.Part{}).Entity(change.EntityService, "service"), ""
	}
	switch {
	case !current.Conclusive:
		statuses(d.Add(observationFailed(name), change.Indeterminate, change.ReasonCurrentObservationInconclusive, "it was not observed from here, so nothing is known to have changed"), old.Status, current.Status)
	case !old.Conclusive:
		statuses(d.Add(observationFailed(name), change.Indeterminate, unseenBefore, "it was not observed before, so there is nothing to compare with"), old.Status, current.Status)
	case ObserversDiffer(old, current):
		d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonObserversDiffer, "the two were observed with different credentials or client capabilities, so they are not compared")
	default:
		return true
	}
	return false
}

// ObserversDiffer reports whether two observations were made from different points of
// view. Neither then says anything of the other.
func ObserversDiffer(old, current *surface.Observation) bool {
	if hadCredentials(old) != hadCredentials(current) {
		return true
	}
	return !bytes.Equal(canon.Encode(old.Observer.Capabilities), canon.Encode(current.Observer.Capabilities))
}

// hadCredentials also goes by the target, since release 0.1.0 recorded a variable there
// as no credential.
func hadCredentials(o *surface.Observation) bool {
	return o.Observer.Authenticated || o.Subject.NamesVariable()
}

// SameParts reports whether two observations saw exactly the same, whoever made them.
func SameParts(old, current *surface.Observation) bool {
	return slices.EqualFunc(old.Parts, current.Parts, func(a, b surface.Part) bool { return a.ID == b.ID && a.Digest == b.Digest })
}

func statuses[S ~string](c *change.Change, before, after S) {
	if before == after {
		return
	}
	if before != "" {
		c.Before = canon.Encode(before)
	}
	if after != "" {
		c.After = canon.Encode(after)
	}
}

// findings reports each check that came out the other way, and each new mismatch.
// They follow from the parts, so they cannot change alone.
func (c *comparer) findings() {
	if len(c.changes) == 0 {
		return
	}
	before := map[string]surface.Result{}
	for _, f := range c.old.Consistency.Findings {
		if f.Decided() {
			before[f.Key()] = f.Result
		}
	}
	for _, f := range c.current.Consistency.Findings {
		if was := before[f.Key()]; f.Decided() && was != f.Result && (was != "" || f.Result == surface.Mismatch) {
			d := c.about(surface.Part{}).Entity(change.EntityConsistency, f.Check)
			if !known.Protocols.Knows(surface.ProtocolName(f.Part)) {
				d.About.Part = f.Part
			}
			statuses(d.Add(change.CodeConsistencyFindingChanged, change.Informational, change.ReasonFindingChanged, f.Message), was, f.Result)
		}
	}
}
