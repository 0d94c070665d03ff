// Package compare says what changed between two observations of a service, and what that means for
// someone who relied on the older one.
//
// Three principles hold for every rule. Nothing is called removed unless both sides were read
// whole. Nothing in a schema is called breaking without an example. Whatever a model reads needs
// review when it changes, and so does any difference that no rule explains.
//
// # How a comparison runs
//
// A service has parts, which are its endpoints, documents and pages. [Observations] first pairs each
// old part with its current self (pair.go), and decides whether an old part that was not read is
// gone or only out of sight (removal.go). It then applies the rules to each pair. [Baseline] makes
// the old side from a history of observations (baseline.go).
//
// # Where to add a rule
//
//	A rule about                                   belongs in
//	a part that came, went or was not read         part.go
//	an endpoint that refuses us                    access.go
//	what an endpoint says about signing in         authorization.go
//	what an MCP server says of itself              mcp.go
//	a member of an MCP tool, prompt or resource    capability.go
//	a capability that came or went                 package format, in Diff.List
//	an OpenAPI document, an A2A card or the like   the Compare method of its package under format
//	an edit to a JSON Schema                       package schemadiff
//	two parts that should agree                    package consistency
//
// A rule is a call of [format.Diff.Add] with a code, a class, a reason and a message. To add one:
//
//  1. Add any new code or reason to the table in package change, in names.go.
//  2. Add the call. Most rules are one more case in a switch, such as that of compareMember.
//  3. Add a row to the table of a test, such as TestAllThatAModelReadsIsCovered.
//  4. Describe the rule in the manual, and raise [RuleVersion].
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

// RuleVersion names these rules. Raise it with any change to a verdict. A stored comparison keeps
// the version that made it, and is never made again.
const RuleVersion = "passport-rules-v2"

// Options adjust the rules.
type Options struct {
	// Strict judges schemas by pure containment. Otherwise callers and servers are taken not to
	// send a property before their own side declares it.
	Strict bool
}

// A comparer is the state of one comparison.
type comparer struct {
	old, current *surface.Observation
	judge        schemadiff.Judge

	changes []change.Change
	notes   []change.Note
	// reportedWholeMCP means that MCP as a whole has been reported as added or removed.
	reportedWholeMCP bool
}

// Observations compares two observations. If old is nil, current is the baseline.
func Observations(old, current *surface.Observation, opts Options) *change.Comparison {
	version := RuleVersion
	if opts.Strict {
		version += "+strict"
	}
	if old == nil {
		return &change.Comparison{Summary: change.Summary{State: change.Baseline, RuleVersion: version}}
	}

	c := &comparer{old: old, current: current, judge: schemadiff.Judge{Strict: opts.Strict}}
	if old.Conclusive && current.Conclusive && !ObserversDiffer(old, current) {
		for _, pair := range pairParts(old, current) {
			c.comparePair(pair)
			c.compareAuthorization(pair)
		}
		c.compareFindings()
	} else {
		c.reportIncomparable()
		c.compareAuthorizationsOnly()
	}

	result := change.New(version, c.changes)
	result.Notes = c.notes
	return result
}

// ObserversDiffer reports whether two observations were made from different points of view. Neither
// then says anything about the other.
func ObserversDiffer(old, current *surface.Observation) bool {
	if hadCredentials(old) != hadCredentials(current) || !slices.Equal(old.Observer.Scopes, current.Observer.Scopes) {
		return true
	}
	return !bytes.Equal(canon.Encode(old.Observer.Capabilities), canon.Encode(current.Observer.Capabilities))
}

// hadCredentials reports whether an observation was made with credentials. It goes by the target
// too, because release 0.1.0 did not count a variable in the target as a credential.
func hadCredentials(o *surface.Observation) bool {
	return o.Observer.Authenticated || o.Subject.NamesVariable()
}

// SameParts reports whether two observations saw exactly the same, whoever made them.
func SameParts(old, current *surface.Observation) bool {
	return slices.EqualFunc(old.Parts, current.Parts, func(a, b surface.Part) bool {
		return a.ID == b.ID && a.Digest == b.Digest
	})
}

// diffFor returns a Diff that records changes to an entity outside any one part.
func (c *comparer) diffFor(kind change.EntityKind, id string) format.Diff {
	return format.Diff{
		Judge:     &c.judge,
		Protocols: known.Protocols,
		Changes:   &c.changes,
		About:     change.Change{EntityKind: kind, EntityID: id},
	}
}

// diffForPart returns a Diff that records changes to a part as a whole.
func (c *comparer) diffForPart(part surface.Part) format.Diff {
	kind := change.EntityProtocol
	if part.Name == surface.MCP {
		kind = change.EntityEndpoint
	}
	d := c.diffFor(kind, part.ID)
	if part.Location != "" {
		d.About.Part = part.ID
	}
	return d
}

func (c *comparer) addNote(code change.NoteCode, message string) {
	c.notes = append(c.notes, change.Note{Code: code, Message: message})
}

// showTransition sets the two sides of a change to two statuses or the like, if they differ. An
// empty one is left absent. Unlike [change.Change.Show], it makes no word diff.
func showTransition[S ~string](c *change.Change, before, after S) {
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

// reportIncomparable says why the two observations cannot be compared at all.
func (c *comparer) reportIncomparable() {
	d := c.diffFor(change.EntityService, "service")
	code := change.CodeProtocolObservationFailed
	if len(c.old.Parts) <= 1 && len(c.current.Parts) == 1 {
		onlyPart := c.current.Parts[0]
		d = c.diffForPart(onlyPart)
		code = observationFailedCode(onlyPart.Name)
	}

	switch {
	case !c.current.Conclusive:
		added := d.Add(code, change.Indeterminate, change.ReasonCurrentObservationInconclusive,
			"it was not observed from here, so nothing is known to have changed")
		showTransition(added, c.old.Status, c.current.Status)
	case !c.old.Conclusive:
		added := d.Add(code, change.Indeterminate, change.ReasonPreviousObservationInconclusive,
			"it was not observed before, so there is nothing to compare with")
		showTransition(added, c.old.Status, c.current.Status)
	case hadCredentials(c.old) && hadCredentials(c.current) && !slices.Equal(c.old.Observer.Scopes, c.current.Observer.Scopes):
		added := d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonObserversDiffer,
			"the two were granted different scopes, so what they list is not compared")
		showLists(added, c.old.Observer.Scopes, c.current.Observer.Scopes)
	default:
		d.Add(change.CodeInventoryComparisonIndeterminate, change.Indeterminate, change.ReasonObserversDiffer,
			"the two were observed with different credentials or client capabilities, so they are not compared")
	}
}

// compareFindings reports each consistency check that came out the other way, and each new mismatch.
func (c *comparer) compareFindings() {
	// Findings follow from the parts, so they cannot change alone.
	if len(c.changes) == 0 {
		return
	}
	oldResults := map[string]surface.Result{}
	for _, finding := range c.old.Consistency.Findings {
		if finding.Decided() {
			oldResults[finding.Key()] = finding.Result
		}
	}

	for _, finding := range c.current.Consistency.Findings {
		oldResult, wasDecided := oldResults[finding.Key()]
		flipped := wasDecided && finding.Decided() && finding.Result != oldResult
		newMismatch := !wasDecided && finding.Result == surface.Mismatch
		if !flipped && !newMismatch {
			continue
		}
		d := c.diffFor(change.EntityConsistency, finding.Check)

		// The id of the part that the user named is the bare name of its protocol.
		if !known.Protocols.Knows(surface.ProtocolName(finding.Part)) {
			d.About.Part = finding.Part
		}
		added := d.Add(change.CodeConsistencyFindingChanged, change.Informational, change.ReasonFindingChanged, finding.Message)
		showTransition(added, oldResult, finding.Result)
	}
}
