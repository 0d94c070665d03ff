// Package a2a reads A2A agent cards, v0.3 and v1.0. No agent is ever contacted.
//
// A card says at which URLs an agent is, how callers authenticate, which media types ("modes") the
// agent takes and gives, and which skills it has. Each skill is a capability. A skill inherits the
// card's modes and security requirements unless it has its own. A card may also be signed.
package a2a

import (
	"regexp"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// The revisions of the specification that are read.
const (
	revision03 = "0.3"
	revision10 = "1.0"
)

// Each skill may be compared with what it inherits, so both are bounded.
const (
	maxSkills         = 2000
	maxInheritedBytes = 16 << 10
)

// These are the lists whose order means nothing.
var (
	unorderedInCard  = []string{"defaultInputModes", "defaultOutputModes", "additionalInterfaces", "security", "securityRequirements"}
	unorderedInSkill = []string{"tags", "examples", "inputModes", "outputModes", "security", "securityRequirements"}
)

type object = format.Object

// Format is the [format.Format] of agent cards.
type Format struct{}

var traits = format.Traits{
	Term: surface.Term{
		Protocol:     surface.A2A,
		Noun:         "A2A card",
		Capabilities: map[surface.CapabilityKind]string{surface.Skill: "skill"},
	},
	Type:       "a2a",
	WellKnown:  []string{"/.well-known/agent-card.json"},
	Paths:      regexp.MustCompile(`/(agent-card|\.well-known/agent)\.json$`),
	MediaTypes: []string{"application/a2a-agent-card+json"},
	Marks:      []string{"skills", "supportedInterfaces", "defaultInputModes"},
	MaxSize:    4 << 20,

	// Without this, a server of both versions rewrites its card for v0.3, and the signature no longer fits.
	VersionHeader: map[string][]string{"A2a-Version": {"1.0"}},
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Read implements [format.Format].
func (Format) Read(document *format.Document) (*format.Reading, error) {
	card, err := document.JSON()
	if err != nil {
		return nil, err
	}
	revision := revisionOf(card)
	if err := checkMembers(card, revision); err != nil {
		return nil, err
	}
	if err := checkLimits(card); err != nil {
		return nil, err
	}

	// Signatures differ each time that they are made, so only the verdict is kept. They are checked
	// before any list is sorted, because sorting changes the signed bytes.
	reading := new(format.Reading)
	signatures := format.As[[]any](card["signatures"])
	delete(card, "signatures")
	reading.Signature = checkSignatures(card, signatures, revision, document.Fetch)

	skills, err := readSkills(format.As[[]any](card["skills"]))
	if err != nil {
		return nil, err
	}
	reading.Add(surface.List{Kind: surface.Skill, Status: surface.Complete}, skills)

	delete(card, "skills")
	sortLists(card, unorderedInCard)
	reading.Keep(revision, card)
	return reading, nil
}

// revisionOf goes by the card's shape, since cards often claim a version that they do not follow.
func revisionOf(card object) string {
	if card["supportedInterfaces"] != nil {
		return revision10
	}
	return revision03
}

func checkMembers(card object, revision string) error {
	err := format.Require(card, nil,
		format.StringMember("name"),
		format.StringMember("description"),
		format.StringMember("version"),
		format.ObjectMember("capabilities"),
		format.ListMember("defaultInputModes"),
		format.ListMember("defaultOutputModes"),
		format.ListMember("skills"))
	if err != nil {
		return err
	}
	if revision == revision03 {
		return format.Require(card, nil, format.StringMember("url"), format.StringMember("protocolVersion"))
	}

	if err := format.Require(card, nil, format.ListMember("supportedInterfaces")); err != nil {
		return err
	}
	for i, item := range format.As[[]any](card["supportedInterfaces"]) {
		err := format.Require(item, []string{"supportedInterfaces", strconv.Itoa(i)},
			format.StringMember("url"),
			format.StringMember("protocolBinding"),
			format.StringMember("protocolVersion"))
		if err != nil {
			return err
		}
	}
	return nil
}

func checkLimits(card object) error {
	skills := format.As[[]any](card["skills"])
	if err := format.CheckCount(len(skills), maxSkills, "skills"); err != nil {
		return err
	}
	inherited := []any{card["defaultInputModes"], card["defaultOutputModes"], card["security"], card["securityRequirements"]}
	return format.CheckCount(len(canon.Encode(inherited)), maxInheritedBytes, "bytes of default modes and security requirements")
}

// readSkills needs an id for each skill. A skill that lacks anything else is kept, with a note.
func readSkills(items []any) ([]surface.Capability, error) {
	var skills []surface.Capability
	for i, item := range items {
		path := []string{"skills", strconv.Itoa(i)}
		if err := format.Require(item, path, format.StringMember("id")); err != nil {
			return nil, err
		}
		definition := format.As[object](item)
		sortLists(definition, unorderedInSkill)

		skill := surface.Define(format.As[string](definition["id"]), definition)
		err := format.Require(item, path, format.StringMember("name"), format.StringMember("description"), format.ListMember("tags"))
		if err != nil {
			skill.Notes = []string{"it is not valid: " + err.Error()}
		}
		skills = append(skills, skill)
	}
	return skills, nil
}

func sortLists(holder object, names []string) {
	for _, name := range names {
		schematree.Sort(holder[name])
	}
}
