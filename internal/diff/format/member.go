package format

import (
	"slices"

	"github.com/passport/passport/internal/model/change"
)

// The members of a document that have no rules of their own are judged by their names.
var (
	// identityMembers are what a document declares of itself.
	identityMembers = []string{"name", "title", "displayName", "version", "description", "summary", "provider", "host"}

	// A model may read these three kinds and act on them, so a change to one needs review.
	descriptionMembers = []string{"description", "summary"}
	titleMembers       = []string{"title", "name", "displayName"}
	hintMembers        = []string{
		"example", "examples", "tags", "deprecated", "operationId", "representativeQueries", "autosubmit",
	}

	// metadataMembers mean nothing to a caller.
	metadataMembers = []string{
		"icons", "iconUrl", "documentationUrl", "externalDocs", "websiteUrl", "repository",
		"license", "contact", "termsOfService", "updatedAt", "specVersion",
	}
)

// Members applies [Diff.Member] to each member in which two objects differ. The caller names as
// exceptions the members for which it has rules of its own.
func (d Diff) Members(path []string, old, current any, except ...string) {
	change.EachMember(old, current, path, 1, func(at []string, before, after change.Value) {
		// If one side is no object, the two are visited whole, and the path gains no name.
		isMember := len(at) > len(path)
		if isMember && slices.Contains(except, at[len(path)]) {
			return
		}
		d.Member(at, before, after)
	})
}

// Member records a difference, and classifies it by the name of its member alone. A name that is
// not known needs review.
func (d Diff) Member(path []string, before, after change.Value) {
	d.addByName(path).At(path...).Show(before, after)
}

func (d Diff) addByName(path []string) *change.Change {
	var name string
	if len(path) > 0 {
		name = path[len(path)-1]
	}
	isDescription := slices.Contains(descriptionMembers, name)

	if d.isAboutDocument(path) && slices.Contains(identityMembers, name) {
		class := change.Informational
		if isDescription {
			class = change.Indeterminate
		}
		return d.Add(change.CodeIdentityAssertionChanged, class, change.ReasonDeclaredIdentityChanged,
			"what it declares of itself changed")
	}

	message := "its " + name + " changed"
	switch {
	case isDescription:
		return d.Add(change.CodeCapabilityDescriptionChanged, change.Indeterminate, change.ReasonDescriptionChanged, message)
	case slices.Contains(titleMembers, name):
		return d.Add(change.CodeCapabilityDescriptionChanged, change.Indeterminate, change.ReasonTitleChanged, message)
	case slices.Contains(hintMembers, name):
		return d.Add(change.CodeCapabilityAnnotationsChanged, change.Indeterminate, change.ReasonAnnotationChanged, message)
	case slices.Contains(metadataMembers, name):
		return d.Add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonMetadataChanged, message)
	}
	return d.Add(change.CodeUnclassifiedSemanticChange, change.Indeterminate, change.ReasonMemberChanged,
		"a member that no rule covers changed")
}

// isAboutDocument reports whether a path is where a document speaks of itself: outside any
// capability, and at the top or in OpenAPI's "info".
func (d Diff) isAboutDocument(path []string) bool {
	if d.About.Kind != "" {
		return false
	}
	isInInfo := len(path) == 2 && path[0] == "info"
	return len(path) == 1 || isInInfo
}

// Features records changes to the optional features that a server advertises as "capabilities".
func (d Diff) Features(old, current any) {
	const code = change.CodeServerCapabilitiesChanged
	change.EachMember(old, current, []string{"capabilities"}, 2, func(path []string, before, after change.Value) {
		var c *change.Change
		switch {
		case isOffered(before):
			c = d.Add(code, change.Indeterminate, change.ReasonServerCapabilityWithdrawn, "it no longer advertises the same feature")
		case isOffered(after):
			c = d.Add(code, change.Informational, change.ReasonServerCapabilityAdded, "it advertises a further feature")
		default:
			c = d.Add(code, change.Informational, change.ReasonServerCapabilityRestated, "it lacks a feature, as before")
		}
		c.At(path...).Show(before, after)
	})
}

func isOffered(feature change.Value) bool {
	return feature.Present && feature.V != false
}

// AtDefault records a member that is written in another way, and means what it did.
func (d Diff) AtDefault(path []string, before, after change.Value) {
	d.Add(change.CodeCapabilityMetadataChanged, change.Informational, change.ReasonDefaultWrittenOut,
		"a member is written in another way, and means what it did").At(path...).Show(before, after)
}
