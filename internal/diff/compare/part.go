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

const (
	unseenBefore = change.ReasonPreviousObservationInconclusive
	notObserved  = surface.Status(surface.NotObserved)
	declaration  = change.ReasonDeclarationChanged
)

func observationFailed(protocol surface.ProtocolName) change.Code {
	if protocol == surface.MCP {
		return change.CodeEndpointObservationFailed
	}
	return change.CodeProtocolObservationFailed
}

// pair compares one endpoint, document or page with itself.
func (c *comparer) pair(p Pair) {
	var old, current surface.Part
	if p.Old != nil {
		old = p.Old.Part
	}
	if p.Current != nil {
		current = p.Current.Part
	}
	switch d := c.about(p.Part()); {
	case old.Answered() && current.Answered():
		c.content(d, p.Old, p.Current)
	case old.Access != "" && current.Access != "":
		c.access(d, p.Old, p.Current)
	case p.Fate == Gone:
		c.departure(d, old)
	case old.Carried && (p.Current == nil || current.PassedOver()): // it was reported when it went out of sight
	case p.Fate == Unfollowed && old.Known():
		statuses(d.Add(observationFailed(old.Name), change.Indeterminate, change.ReasonNoLongerFollowed,
			"nothing that is followed leads to it any more; it may still be there"), old.Status, cmp.Or(current.Status, notObserved))
	case current.Access != "":
		c.arrival(d, old, current)
	case old.Known(), current.Failed() && current.Status != old.Status:
		unread(d, old, current)
	case p.Old == nil && current.Status == surface.NotProbed && !c.wasHidden(current):
		d.Add(change.CodeEndpointAdded, change.NonBreaking, declaration, "it is newly declared, and was not contacted")
	case p.Old == nil && len(current.DeclaredBy) > 0:
		statuses(d.Add(change.CodeDeclarationAdded, change.Informational, declaration, "it is declared, and was not read"), "", current.Status)
	case p.Old != nil && p.Current != nil && old.Digest != current.Digest:
		statusChanged(d, old, current)
	}
}

func statusChanged(d format.Diff, old, current surface.Part) {
	statuses(d.Add(change.CodeDocumentStatusChanged, change.Informational, change.ReasonNothingReadOnEitherSide, "it answers in another way, and still shows nothing"), old.Status, current.Status)
}

// content compares two that were read.
func (c *comparer) content(d format.Diff, old, current *surface.Section) {
	if old.Location != current.Location && old.Location != "" && current.Location != "" {
		d.Add(change.CodeDeclarationMoved, change.Informational, declaration, "it is now found at another place").Show(change.Is(old.Location), change.Is(current.Location))
	}
	if current.Name == surface.OpenAPI && slices.ContainsFunc(current.Capabilities, func(c surface.Capability) bool { return !c.Inventory.Complete }) {
		c.notes = append(c.notes, change.Note{Code: change.NoteReferencesNotRead, Message: fmt.Sprintf("the %s refers to things that were not read, so a change in those is not seen", known.Protocols.Title(current.Part))})
	}
	if old.Answered() && old.Digest == current.Digest {
		return
	}
	start := len(c.changes)
	if old.Revision != current.Revision {
		statuses(d.Entity(change.EntityProtocol, current.ID).Add(change.CodeProtocolVersionChanged, change.Indeterminate, change.ReasonNegotiatedRevisionChanged,
			fmt.Sprintf("its revision is %s, not %s", cmp.Or(current.Revision, "unknown"), cmp.Or(old.Revision, "unknown"))), old.Revision, current.Revision)
	}
	if current.Name == surface.MCP {
		c.server(d, old, current)
	} else {
		known.Named(current.Name).Compare(d, old, current)
	}
	if len(c.changes) == start && old.Answered() {
		d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonFingerprintChanged, "the fingerprint changed, and no rule explains why")
	}
}

var walls = map[surface.Status]struct {
	code    change.Code
	message string
}{
	surface.AuthRequired:    {change.CodeAccessNowRequiresAuth, "it now asks for authentication"},
	surface.Forbidden:       {change.CodeAccessNowForbidden, "it now refuses this observer"},
	surface.PaymentRequired: {change.CodeAccessNowRequiresPayment, "it now asks for payment"},
}

func opened(d format.Diff, old, current surface.Part) {
	statuses(d.Add(change.CodeAccessBecamePubliclyObservable, change.NonBreaking, change.ReasonPreviouslyRestricted, "it now answers this observer"), old.Status, current.Status)
}

// access compares two of which at least one is an endpoint that refused us.
func (c *comparer) access(d format.Diff, old, current *surface.Section) {
	switch wall := walls[current.Access]; {
	case old.Access == current.Access:
	case old.Answered():
		statuses(d.Add(wall.code, change.Breaking, change.ReasonPreviouslyOpen, wall.message+"; what it offers is not known"), old.Status, current.Status)
	case !current.Answered():
		statuses(d.Add(wall.code, change.Indeterminate, change.ReasonPreviouslyRestricted, wall.message+", where it refused in another way before"), old.Status, current.Status)
	default:
		if opened(d, old.Part, current.Part); len(old.Lists) > 0 { // as last seen, before it was restricted
			c.content(d, old, current)
		}
	}
}

// unread reports a part that cannot be compared this time, and is not known to be gone.
func unread(d format.Diff, old, current surface.Part) {
	code, reason := observationFailed(cmp.Or(old.Name, current.Name)), change.ReasonCurrentObservationInconclusive
	message := "what declared it was not read, so it is not known to have changed or gone"
	if len(old.DeclaredBy) == 0 {
		message = "it was not looked for on the new side, which names something else"
	}
	if current.Status != "" {
		message = "it was not read (" + cmp.Or(current.Reason, strings.ReplaceAll(string(current.Status), "_", " ")) + "), so nothing is known to have been removed"
		if !current.Failed() {
			reason = change.ReasonCurrentDocumentUnreadable
		}
	}
	if old.Name == surface.WebMCP && old.Found() && !current.Failed() {
		code, reason, message = change.CodeWebMCPDeclarationsNotObserved, change.ReasonAbsenceProvesNothing, "the page was not seen, so its forms are not known to be gone"
	}
	statuses(d.Add(code, change.Indeterminate, reason, message), cmp.Or(old.Status, notObserved), cmp.Or(current.Status, notObserved))
}

// offers reports whether an observation has a protocol at all.
func offers(o *surface.Observation, protocol surface.ProtocolName) bool {
	return slices.ContainsFunc(o.Parts, func(p surface.Part) bool {
		return p.Name == protocol && (p.Found() || p.Name == surface.MCP || len(p.DeclaredBy) > 0 && isIndex(protocol) || p.Failed())
	})
}

// isIndex reports whether a protocol only points at others, so that one of its
// documents can stand in for another.
func isIndex(protocol surface.ProtocolName) bool {
	return protocol == surface.ARD || protocol == surface.ServerCard
}

// once reports whether a protocol's coming or going is yet to be reported.
func (c *comparer) once(protocol surface.ProtocolName) bool {
	reported := c.wholeProtocol[protocol]
	c.wholeProtocol[protocol] = true
	return !reported
}

func (c *comparer) departure(d format.Diff, old surface.Part) {
	const code, reason = change.CodeProtocolSurfaceRemoved, change.ReasonNowAbsent
	switch {
	case old.Name == surface.MCP && (old.Known() || old.Status == surface.NotProbed):
		if d.Add(change.CodeEndpointRemoved, change.Breaking, reason, "it is no longer declared"); !offers(c.current, old.Name) && c.once(old.Name) {
			c.about(surface.Part{ID: string(old.Name)}).Add(code, change.Breaking, reason, "no endpoint is declared any more")
		}
	case old.Known() && (!isIndex(old.Name) || !offers(c.current, old.Name)):
		d.Add(code, change.Breaking, reason, "removed")
	case old.Status != surface.NotFound || len(old.DeclaredBy) > 0:
		statuses(d.Add(change.CodeDeclarationRemoved, change.Informational, declaration, "it is no longer declared"), old.Status, "")
	}
}

// wasHidden reports whether something that now declares a part could not be read
// before, so that the part may have been there all along.
func (c *comparer) wasHidden(p surface.Part) bool {
	return len(p.DeclaredBy) > 0 && slices.ContainsFunc(c.old.Parts, func(by surface.Part) bool {
		return by.Failed() && (isIndex(by.Name) || by.Name == surface.WebMCP)
	})
}

func (c *comparer) arrival(d format.Diff, old, current surface.Part) {
	const code, reason = change.CodeProtocolSurfaceAdded, change.ReasonNowPresent
	switch absent := old.Status == "" || old.Status == surface.NotFound; {
	case current.Status == surface.NotDetected:
		if old.Status != "" {
			statusChanged(d, old, current)
		}
	case walls[old.Status].code != "" && current.Name != surface.MCP:
		opened(d, old, current)
	case !absent, old.Status == "" && c.wasHidden(current):
		statuses(d.Add(observationFailed(current.Name), change.Indeterminate, unseenBefore, "it was not read before, so there is nothing to compare with"), cmp.Or(old.Status, notObserved), current.Status)
	case current.Name == surface.MCP:
		if d.Add(change.CodeEndpointAdded, change.NonBreaking, reason, "added"); !offers(c.old, current.Name) && c.once(current.Name) {
			c.about(surface.Part{ID: string(current.Name)}).Add(code, change.NonBreaking, reason, "it now declares an endpoint")
		}
	case isIndex(current.Name) && offers(c.old, current.Name) && old.Status == "":
		d.Add(change.CodeDeclarationAdded, change.Informational, declaration, "it is newly declared")
	default:
		d.Add(code, change.NonBreaking, reason, "added")
	}
}
