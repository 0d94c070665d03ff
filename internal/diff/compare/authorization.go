package compare

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// compareAuthorization compares what an endpoint publishes about signing in. A side that has no such
// record did not look, and so is no evidence of a change.
func (c *comparer) compareAuthorization(pair partPair) {
	if pair.old == nil || pair.current == nil {
		return
	}
	old := pair.old.Authorization
	current := pair.current.Authorization
	if old == nil || current == nil {
		return
	}
	d := c.diffForPart(pair.current.Part)
	if old.Metadata == surface.MetadataUnread || current.Metadata == surface.MetadataUnread {
		compareWithoutMetadata(d, old, current)
		return
	}

	compareIssuers(d, old.Issuers, current.Issuers)
	compareScopes(d, "challengeScopes", "asks for", old.AskedScopes(), current.AskedScopes())
	// Where neither challenge names a scope, those that are supported are those that are asked for.
	if len(old.ChallengeScopes) > 0 || len(current.ChallengeScopes) > 0 {
		compareScopes(d, "scopesSupported", "offers", old.ScopesSupported, current.ScopesSupported)
	}
	compareMetadata(d, old, current)
}

// compareAuthorizationsOnly is for two observations that are otherwise not compared. What an endpoint
// publishes is the same for every observer, but only one that signs in reads it from another origin.
func (c *comparer) compareAuthorizationsOnly() {
	isElsewhere := func(part surface.Part) bool {
		return part.Authorization != nil && part.Authorization.Metadata == surface.MetadataElsewhere
	}
	if !c.old.Conclusive || !c.current.Conclusive || slices.ContainsFunc(slices.Concat(c.old.Parts, c.current.Parts), isElsewhere) {
		return
	}
	for _, pair := range pairParts(c.old, c.current) {
		c.compareAuthorization(pair)
	}
}

// compareWithoutMetadata compares the challenges alone, since one side's metadata was not read.
func compareWithoutMetadata(d format.Diff, old, current *surface.Authorization) {
	if len(old.ChallengeScopes) > 0 && len(current.ChallengeScopes) > 0 {
		compareScopes(d, "challengeScopes", "asks for", old.ChallengeScopes, current.ChallengeScopes)
	}
	if old.Resource != "" {
		d.Add(change.CodeEndpointObservationFailed, change.Indeterminate, change.ReasonCurrentDocumentUnreadable,
			"its resource metadata was not read, so its issuers are not known to have changed")
	}
}

func compareIssuers(d format.Diff, old, current []string) {
	report := func(reason change.Reason, message string) {
		added := d.Add(change.CodeAuthorizationIssuersChanged, change.Indeterminate, reason, message)
		showLists(added.At("authorization", "issuers"), old, current)
	}
	gained := missingFrom(old, current)
	lost := missingFrom(current, old)
	switch {
	case len(gained) > 0:
		report(change.ReasonIssuerAdded, "it sends users to sign in at a new issuer: "+someOf(gained))
	case len(lost) > 0:
		report(change.ReasonIssuerRemoved, "it no longer names the issuer "+someOf(lost))
	case !slices.Equal(old, current):
		report(change.ReasonMemberChanged, "its issuers are in another order, and clients take the first")
	}
}

func compareScopes(d format.Diff, member, verb string, old, current []string) {
	var added *change.Change
	gained := missingFrom(old, current)
	lost := missingFrom(current, old)
	switch {
	case len(gained) > 0:
		added = d.Add(change.CodeAuthorizationScopesChanged, change.Indeterminate, change.ReasonScopeAdded,
			"it "+verb+" more scopes: "+someOf(gained))
	case len(lost) > 0:
		added = d.Add(change.CodeAuthorizationScopesChanged, change.NonBreaking, change.ReasonScopeRemoved,
			"it no longer "+verb+" "+someOf(lost))
	default:
		return
	}
	showLists(added.At("authorization", member), old, current)
}

// descriptiveMetadata are the members of resource metadata that only a person reads.
var descriptiveMetadata = []string{"resource_name", "resource_documentation", "resource_policy_uri", "resource_tos_uri"}

func compareMetadata(d format.Diff, old, current *surface.Authorization) {
	report := func(member, before, after string) {
		if before == after {
			return
		}
		class := change.Indeterminate
		if slices.Contains(descriptiveMetadata, member) {
			class = change.Informational
		}
		added := d.Add(change.CodeAuthorizationMetadataChanged, class, change.ReasonMetadataChanged,
			"its protected resource metadata changed")
		showTransition(added.At("authorization", member), before, after)
	}
	report("metadata", string(old.Metadata), string(current.Metadata))
	report("metadataUrl", old.MetadataURL, current.MetadataURL)
	if old.Resource == "" || current.Resource == "" {
		return // The change of status stands for each member that came or went with the document.
	}
	report("resource", old.Resource, current.Resource)
	for _, member := range change.Names(old.Other, current.Other) {
		report(member, old.Other[member], current.Other[member])
	}
}

// lastKnownAuthorization returns what a baseline keeps of two successive records, which may be nil.
func lastKnownAuthorization(old, current *surface.Authorization) *surface.Authorization {
	if old == nil || current == nil || current.Metadata != surface.MetadataUnread {
		return current
	}
	merged := *old
	if len(old.ChallengeScopes) > 0 && len(current.ChallengeScopes) > 0 {
		merged.ChallengeScopes = current.ChallengeScopes
	}
	return &merged
}

// missingFrom returns those of some items that a list lacks.
func missingFrom(list, items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(list, item) })
}

// someOf quotes the first few of a server's names for a message.
func someOf(names []string) string {
	const most = 5
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, text.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, ", ")
}

func showLists(c *change.Change, before, after []string) {
	showTransition(c, strings.Join(before, " "), strings.Join(after, " "))
}
