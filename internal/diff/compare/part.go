package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// comparePair compares one endpoint, document or page with its earlier self. The first case that
// applies decides.
func (c *comparer) comparePair(pair partPair) {
	// A side that the pair lacks is the zero Part, which has no status.
	var old, current surface.Part
	if pair.old != nil {
		old = pair.old.Part
	}
	if pair.current != nil {
		current = pair.current.Part
	}
	d := c.diffForPart(pair.latest())

	isNew := pair.old == nil
	stillOutOfSight := old.Carried && (pair.current == nil || current.NotContacted())
	newlyFailed := current.Failed() && current.Status != old.Status

	switch {
	case old.Answered() && current.Answered():
		c.compareContent(d, pair.old, pair.current)
	case answeredOrRefused(old) && answeredOrRefused(current):
		c.compareAccess(d, pair.old, pair.current)
	case pair.removal == removed:
		c.reportRemoved(d, old)
	case stillOutOfSight:
		// The part was reported when it went out of sight.
	case pair.removal == unfollowed && old.HasEvidence():
		reportUnfollowed(d, old, current)
	case answeredOrRefused(current):
		c.reportAppeared(d, old, current)
	case old.HasEvidence() || newlyFailed:
		reportUnread(d, old, current)
	case isNew && current.Status == surface.NotProbed && !c.mayHaveBeenDeclaredUnseen(current):
		d.Add(change.CodeEndpointAdded, change.NonBreaking, change.ReasonDeclarationChanged,
			"it is newly declared, and was not contacted")
	case isNew && len(current.DeclaredBy) > 0:
		added := d.Add(change.CodeDeclarationAdded, change.Informational, change.ReasonDeclarationChanged,
			"it is declared, and was not read")
		showTransition(added, "", current.Status)
	case !isNew && pair.current != nil && old.Digest != current.Digest:
		reportStatusChanged(d, old, current)
	}
}

// answeredOrRefused reports whether the attempt to read a part showed that the part is there.
func answeredOrRefused(part surface.Part) bool {
	return part.Access != ""
}

// statusOrNotObserved returns a part's status, or "not_observed" for a side that a pair lacks.
func statusOrNotObserved(part surface.Part) surface.Status {
	return cmp.Or(part.Status, surface.Status(surface.NotObserved))
}

func observationFailedCode(protocol surface.ProtocolName) change.Code {
	if protocol == surface.MCP {
		return change.CodeEndpointObservationFailed
	}
	return change.CodeProtocolObservationFailed
}

// compareContent compares what a part holds on both sides, by the rules of its protocol.
func (c *comparer) compareContent(d format.Diff, old, current *surface.Section) {
	if old.Location != current.Location && old.Location != "" && current.Location != "" {
		added := d.Add(change.CodeDeclarationMoved, change.Informational, change.ReasonDeclarationChanged,
			"it is now found at another place")
		added.Show(change.Is(old.Location), change.Is(current.Location))
	}
	isIncomplete := func(capability surface.Capability) bool { return !capability.Inventory.Complete }
	if current.Name == surface.OpenAPI && slices.ContainsFunc(current.Capabilities, isIncomplete) {
		c.addNote(change.NoteReferencesNotRead, "the "+known.Protocols.Title(current.Part)+
			" refers to things that were not read, so a change in those is not seen")
	}

	// The old side has not answered if a baseline kept its content from before a refusal. Its
	// digest then says nothing.
	if old.Answered() && old.Digest == current.Digest {
		return
	}

	changesBefore := len(c.changes)
	if old.Revision != current.Revision {
		reportRevisionChanged(d, old.Part, current.Part)
	}
	if current.Name == surface.MCP {
		c.compareServer(d, old, current)
	} else {
		known.Named(current.Name).Compare(d, old, current)
	}
	if old.Answered() && len(c.changes) == changesBefore {
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonFingerprintChanged,
			"the fingerprint changed, and no rule explains why")
	}
}

func reportRevisionChanged(d format.Diff, old, current surface.Part) {
	d = d.Entity(change.EntityProtocol, current.ID)
	message := fmt.Sprintf("its revision is %s, not %s", cmp.Or(current.Revision, "unknown"), cmp.Or(old.Revision, "unknown"))
	added := d.Add(change.CodeProtocolVersionChanged, change.Indeterminate, change.ReasonNegotiatedRevisionChanged, message)
	showTransition(added, old.Revision, current.Revision)
}

// reportStatusChanged reports a part that showed nothing on either side, but in different ways.
func reportStatusChanged(d format.Diff, old, current surface.Part) {
	added := d.Add(change.CodeDocumentStatusChanged, change.Informational, change.ReasonNothingReadOnEitherSide,
		"it answers in another way, and still shows nothing")
	showTransition(added, old.Status, current.Status)
}

func reportUnfollowed(d format.Diff, old, current surface.Part) {
	added := d.Add(observationFailedCode(old.Name), change.Indeterminate, change.ReasonNoLongerFollowed,
		"nothing that is followed leads to it any more; it may still be there")
	showTransition(added, old.Status, statusOrNotObserved(current))
}

// reportUnread reports a part that cannot be compared this time, and is not known to be gone.
func reportUnread(d format.Diff, old, current surface.Part) {
	code := observationFailedCode(cmp.Or(old.Name, current.Name))
	reason := change.ReasonCurrentObservationInconclusive
	var message string
	switch {
	case old.Name == surface.WebMCP && old.Found() && !current.Failed():
		code = change.CodeWebMCPDeclarationsNotObserved
		reason = change.ReasonAbsenceProvesNothing
		message = "the page was not seen, so its forms are not known to be gone"
	case current.Status != "":
		if !current.Failed() {
			reason = change.ReasonCurrentDocumentUnreadable
		}
		why := cmp.Or(current.Reason, strings.ReplaceAll(string(current.Status), "_", " "))
		message = "it was not read (" + why + "), so nothing is known to have been removed"
	case len(old.DeclaredBy) == 0:
		message = "it was not looked for on the new side, which names something else"
	default:
		message = "what declared it was not read, so it is not known to have changed or gone"
	}
	added := d.Add(code, change.Indeterminate, reason, message)
	showTransition(added, statusOrNotObserved(old), statusOrNotObserved(current))
}

// reportRemoved reports a part that is known to be gone.
func (c *comparer) reportRemoved(d format.Diff, old surface.Part) {
	// One catalog or server card among several takes nothing away by itself.
	hasStandIn := isIndex(old.Name) && offersProtocol(c.current, old.Name)
	switch {
	case old.Name == surface.MCP && (old.HasEvidence() || old.Status == surface.NotProbed):
		d.Add(change.CodeEndpointRemoved, change.Breaking, change.ReasonNowAbsent, "it is no longer declared")
		if !offersProtocol(c.current, surface.MCP) {
			c.reportWholeMCP(change.CodeProtocolSurfaceRemoved, change.Breaking, change.ReasonNowAbsent,
				"no endpoint is declared any more")
		}
	case old.HasEvidence() && !hasStandIn:
		d.Add(change.CodeProtocolSurfaceRemoved, change.Breaking, change.ReasonNowAbsent, "removed")
	case old.Status != surface.NotFound || len(old.DeclaredBy) > 0:
		added := d.Add(change.CodeDeclarationRemoved, change.Informational, change.ReasonDeclarationChanged,
			"it is no longer declared")
		showTransition(added, old.Status, "")
	}
}

// reportAppeared reports a part that answers or refuses now, and did neither before.
func (c *comparer) reportAppeared(d format.Diff, old, current surface.Part) {
	isNew := old.Status == ""
	wasAbsent := old.Status == surface.NotFound || isNew && !c.mayHaveBeenDeclaredUnseen(current)

	switch {
	case current.Status == surface.NotDetected:
		// The page answers, but offers nothing.
		if !isNew {
			reportStatusChanged(d, old, current)
		}
	case isRefusal(old.Status) && current.Name != surface.MCP:
		reportOpened(d, old, current)
	case !wasAbsent:
		added := d.Add(observationFailedCode(current.Name), change.Indeterminate, change.ReasonPreviousObservationInconclusive,
			"it was not read before, so there is nothing to compare with")
		showTransition(added, statusOrNotObserved(old), current.Status)
	case current.Name == surface.MCP:
		d.Add(change.CodeEndpointAdded, change.NonBreaking, change.ReasonNowPresent, "added")
		if !offersProtocol(c.old, surface.MCP) {
			c.reportWholeMCP(change.CodeProtocolSurfaceAdded, change.NonBreaking, change.ReasonNowPresent,
				"it now declares an endpoint")
		}
	case isNew && isIndex(current.Name) && offersProtocol(c.old, current.Name):
		d.Add(change.CodeDeclarationAdded, change.Informational, change.ReasonDeclarationChanged, "it is newly declared")
	default:
		d.Add(change.CodeProtocolSurfaceAdded, change.NonBreaking, change.ReasonNowPresent, "added")
	}
}

// reportWholeMCP reports that MCP as a whole came or went. It does so once, however many endpoints
// came or went with it.
func (c *comparer) reportWholeMCP(code change.Code, class change.Class, reason change.Reason, message string) {
	if c.reportedWholeMCP {
		return
	}
	c.reportedWholeMCP = true
	c.diffFor(change.EntityProtocol, string(surface.MCP)).Add(code, class, reason, message)
}

// mayHaveBeenDeclaredUnseen reports whether a part is declared now, and something that might have
// declared it could not be read before. The part may then have been there all along.
func (c *comparer) mayHaveBeenDeclaredUnseen(part surface.Part) bool {
	if len(part.DeclaredBy) == 0 {
		return false
	}
	declarers := known.Declarers()
	return slices.ContainsFunc(c.old.Parts, func(old surface.Part) bool {
		return old.Failed() && slices.Contains(declarers, old.Name)
	})
}

// offersProtocol reports whether an observation has, or may have, any part of a protocol.
func offersProtocol(o *surface.Observation, protocol surface.ProtocolName) bool {
	return slices.ContainsFunc(o.Parts, func(part surface.Part) bool {
		if part.Name != protocol {
			return false
		}
		isDeclaredIndex := isIndex(protocol) && len(part.DeclaredBy) > 0
		return protocol == surface.MCP || part.Found() || part.Failed() || isDeclaredIndex
	})
}

// isIndex reports whether the documents of a protocol only point at other parts, so that one of them
// can stand in for another.
func isIndex(protocol surface.ProtocolName) bool {
	f := known.Named(protocol)
	return f != nil && f.Traits().IsIndex
}
