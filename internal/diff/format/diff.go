package format

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A Diff records the changes to one entity. Its copies share one list.
type Diff struct {
	*schemadiff.Judge
	Protocols surface.Vocabulary
	Changes   *[]change.Change
	// About is the entity, and the part that it is in.
	About change.Change
}

// Entity returns a Diff for something else in the same part.
func (d Diff) Entity(kind change.EntityKind, id string) Diff {
	d.About = change.Change{EntityKind: kind, EntityID: id, Part: d.About.Part}
	return d
}

// Capability is [Diff.Entity] for a capability.
func (d Diff) Capability(kind surface.CapabilityKind, key string) Diff {
	d = d.Entity(change.EntityCapability, key)
	d.About.Kind = kind
	return d
}

// Add records a change. The result is valid until the next.
func (d Diff) Add(code change.Code, class change.Class, reason change.Reason, message string) *change.Change {
	c := d.About
	c.Code, c.Class, c.Reason, c.Message = code, class, reason, message
	*d.Changes = append(*d.Changes, c)
	return &(*d.Changes)[len(*d.Changes)-1]
}

// Schema records what the judge found in the schema at some path.
func (d Diff) Schema(code change.Code, path []string, found []change.Change) {
	for _, c := range found {
		c.Code, c.Path = code, canon.Path(path...)+strings.TrimPrefix(c.Path, "$")
		c.EntityKind, c.EntityID, c.Kind, c.Part = d.About.EntityKind, d.About.EntityID, d.About.Kind, d.About.Part
		*d.Changes = append(*d.Changes, c)
	}
}

// Members applies [Diff.Member] to each member that differs, but for some that the
// caller has rules for.
func (d Diff) Members(path []string, old, current any, except ...string) {
	change.EachMember(old, current, path, 1, func(at []string, before, after change.Value) {
		if len(at) == len(path) || !slices.Contains(except, at[len(path)]) {
			d.Member(at, before, after)
		}
	})
}

var (
	prose    = strings.Fields("description summary title name displayName")
	hints    = strings.Fields("example examples tags deprecated operationId representativeQueries autosubmit")
	identity = strings.Fields("name title displayName version description summary provider host")
	metadata = strings.Fields("icons iconUrl documentationUrl externalDocs websiteUrl repository license contact termsOfService updatedAt specVersion")
)

// Member records a difference by the name of its member alone. What a model may read
// needs review, and so does what is not known.
func (d Diff) Member(path []string, before, after change.Value) {
	var name string
	if len(path) > 0 {
		name = path[len(path)-1]
	}
	var c *change.Change
	switch own := d.About.Kind == "" && (len(path) == 1 || len(path) == 2 && path[0] == "info"); {
	case own && slices.Contains(identity, name):
		if c = d.Add(change.CodeIdentityAssertionChanged, change.Informational, change.ReasonDeclaredIdentityChanged, "what it declares of itself changed"); name == "description" || name == "summary" {
			c.Class = change.Indeterminate
		}
	case slices.Contains(prose, name):
		reason := change.ReasonTitleChanged
		if name == "description" || name == "summary" {
			reason = change.ReasonDescriptionChanged
		}
		c = d.Add(change.CodeCapabilityDescriptionChanged, change.Indeterminate, reason, "its "+name+" changed")
	case slices.Contains(hints, name):
		c = d.Add(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged, "its "+name+" changed")
	case slices.Contains(metadata, name):
		c = d.Add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged, "its "+name+" changed")
	default:
		c = d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged, "a member that no rule covers changed")
	}
	c.At(path...).Show(before, after)
}

// Features records changes to the optional features that a server advertises.
func (d Diff) Features(old, current any) {
	change.EachMember(old, current, []string{"capabilities"}, 2, func(path []string, before, after change.Value) {
		c := d.Add(change.CodeServerCapabilitiesChanged, change.Indeterminate, change.ReasonServerCapabilityWithdrawn, "it no longer advertises the same feature")
		offered := func(side change.Value) bool { return side.Present && side.V != false }
		if !offered(before) && !offered(after) {
			c.Class, c.Reason, c.Message = change.Informational, change.ReasonServerCapabilityRestated, "it lacks a feature, as before"
		} else if !offered(before) {
			c.Class, c.Reason, c.Message = change.Informational, change.ReasonServerCapabilityAdded, "it advertises a further feature"
		}
		c.At(path...).Show(before, after)
	})
}
