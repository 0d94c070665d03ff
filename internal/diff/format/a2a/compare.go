package a2a

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// These are the members of a card and of a skill that have rules in this file.
var (
	cardMembersWithRules = []string{
		"supportedInterfaces", "url", "preferredTransport", "additionalInterfaces", "protocolVersion",
		"capabilities", "supportsAuthenticatedExtendedCard",
		"security", "securityRequirements", "securitySchemes",
		"defaultInputModes", "defaultOutputModes",
	}
	skillMembersWithRules = []string{"inputModes", "outputModes", "security", "securityRequirements"}
)

// A modeList is the media types that go in one direction.
type modeList struct {
	inCard   string // the member that has the default
	inSkill  string // the member that overrides it
	isOutput bool
}

var modeLists = []modeList{
	{inCard: "defaultInputModes", inSkill: "inputModes"},
	{inCard: "defaultOutputModes", inSkill: "outputModes", isOutput: true},
}

// A comparison is the two cards that are compared.
type comparison struct {
	old     *normalCard
	current *normalCard
}

// Compare implements [format.Format].
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	c := comparison{old: normalize(old), current: normalize(current)}
	d.Members(nil, c.old.members, c.current.members, cardMembersWithRules...)
	c.compareInterfaces(d)
	c.compareInterfaceDetails(d)
	d.Features(c.old.features, c.current.features)
	c.compareExtensions(d)
	d.Schemes([]string{"securitySchemes"}, c.old.schemes, c.current.schemes)
	d.Security(c.old.securityOf(c.old.members), c.current.securityOf(c.current.members))
	for _, modes := range modeLists {
		compareModes(d, modes.inCard, modes.isOutput, c.old.members[modes.inCard], c.current.members[modes.inCard])
	}
	compareSignatures(d, old.Signature, current.Signature)
	d.List(format.List{Kind: surface.Skill, Both: c.compareSkill}, old, current)
}

func (c comparison) compareInterfaces(d format.Diff) {
	change.EachMember(c.old.interfaces, c.current.interfaces, nil, 1, func(path []string, before, after change.Value) {
		about := d.Entity(change.EntityInterface, path[0])
		switch {
		case !after.Present:
			about.Add(change.CodeEndpointRemoved, change.Breaking, change.ReasonNoLongerDeclared, "its card no longer declares it")
		case !before.Present:
			about.Add(change.CodeEndpointAdded, change.NonBreaking, change.ReasonNewlyDeclared, "its card now declares it")
		default:
			about.Add(change.CodeProtocolVersionChanged, change.Indeterminate, change.ReasonDeclaredRevisionChanged,
				"it declares other versions of A2A").Show(versionList(before), versionList(after))
		}
	})
}

// versionList turns an interface's set of versions into a list to show.
func versionList(versions change.Value) change.Value {
	return change.Is(slices.Sorted(maps.Keys(format.As[object](versions.V))))
}

// compareInterfaceDetails passes over an interface that came or went, which has been reported whole.
func (c comparison) compareInterfaceDetails(d format.Diff) {
	change.EachMember(c.old.interfaceDetails, c.current.interfaceDetails, nil, 1, func(path []string, before, after change.Value) {
		key := path[0]
		if c.old.interfaces[key] != nil && c.current.interfaces[key] != nil {
			d.Entity(change.EntityInterface, key).Member(nil, before, after)
		}
	})
}

func (c comparison) compareExtensions(d format.Diff) {
	wasRequired := c.old.requiredExtensions()
	for _, uri := range slices.Sorted(maps.Keys(c.current.requiredExtensions())) {
		if !wasRequired[uri] {
			d.Entity(change.EntityExtension, uri).Add(change.CodeServerCapabilitiesChanged, change.Breaking,
				change.ReasonExtensionNowRequired, "callers must now support it")
		}
	}
}

// compareSkill reports only what a skill says for itself. A change to what it inherits has been
// reported once, for the card.
func (c comparison) compareSkill(d format.Diff, old, current surface.Capability) {
	oldSkill := format.As[object](old.Normal())
	currentSkill := format.As[object](current.Normal())
	d.Members(nil, oldSkill, currentSkill, skillMembersWithRules...)

	for _, modes := range modeLists {
		if change.Member(oldSkill, modes.inSkill).Equal(change.Member(currentSkill, modes.inSkill)) {
			continue
		}
		compareModes(d, modes.inSkill, modes.isOutput, modes.of(oldSkill, c.old), modes.of(currentSkill, c.current))
	}

	before := c.old.securityOf(oldSkill)
	after := c.current.securityOf(currentSkill)
	inherited := len(before.Requirements) == 0
	inherits := len(after.Requirements) == 0
	if inherited && inherits {
		return
	}
	if inherited {
		before = c.old.securityOf(c.old.members)
	}
	if inherits {
		after = c.current.securityOf(c.current.members)
	}
	d.Security(before, after)
}

// of returns a skill's own modes, or its card's if it has none.
func (m modeList) of(skill object, card *normalCard) any {
	if len(format.As[[]any](skill[m.inSkill])) > 0 {
		return skill[m.inSkill]
	}
	return card.members[m.inCard]
}

// compareModes records at most one change, of the highest class, for a member that lists media types.
func compareModes(d format.Diff, member string, isOutput bool, old, current any) {
	before := change.Is(old)
	after := change.Is(current)
	if before.Equal(after) {
		return
	}

	offered := map[string]bool{}
	for _, mode := range format.As[[]any](current) {
		offered[fmt.Sprint(mode)] = true
	}
	isOffered := func(mediaType string) bool { return offered[mediaType] }

	var removed, widened bool
	for _, item := range format.As[[]any](old) {
		mode := fmt.Sprint(item)
		switch {
		case isOffered(mode):
		case slices.ContainsFunc(format.Covering(mode), isOffered):
			widened = true
		default:
			removed = true
		}
	}

	const code = change.CodeA2AModesChanged
	var c *change.Change
	switch {
	case removed:
		c = d.Add(code, change.Breaking, change.ReasonMediaTypeRemoved, "it no longer has a media type")
	case widened && isOutput:
		c = d.Add(code, change.Indeterminate, change.ReasonMediaTypeWidened, "it may now answer in other media types")
	default:
		c = d.Add(code, change.NonBreaking, change.ReasonMediaTypeAdded, "it has a further media type")
	}
	c.At(member).Show(before, after)
}

// compareSignatures asks for review if a verified signature changed in any way, or if a signature
// became invalid.
func compareSignatures(d format.Diff, old, current *surface.Signature) {
	none := &surface.Signature{Status: string(unsigned)}
	old = cmp.Or(old, none)
	current = cmp.Or(current, none)

	class := change.Informational
	if signatureStatus(old.Status) == verified || signatureStatus(current.Status) == invalid {
		class = change.Indeterminate
	}
	switch {
	case old.Status != current.Status:
		d.Add(change.CodeA2ASignatureChanged, class, change.ReasonSignatureStatusChanged,
			"the check of its signature came out otherwise").Show(change.Is(old.Status), change.Is(current.Status))
	case old.Key != current.Key:
		d.Add(change.CodeA2ASignatureChanged, class, change.ReasonSigningKeyChanged,
			"another key signs it").Show(change.Is(old.Key), change.Is(current.Key))
	}
}
