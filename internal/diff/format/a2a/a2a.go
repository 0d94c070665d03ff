// Package a2a reads A2A agent cards, v0.3 and v1.0. No agent is ever contacted.
package a2a

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// Format is the [format.Format].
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
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Read tells the version by the card's shape, since cards often claim another.
func (Format) Read(doc *format.Document) (*format.Reading, error) {
	card, err := doc.Object(false)
	if err != nil {
		return nil, err
	}
	revision, skills := "0.3", format.As[[]any](card["skills"])
	if card["supportedInterfaces"] != nil {
		revision = "1.0"
	}
	if err := cmp.Or(check(card, revision), format.TooMany(len(skills), maxSkills, "skills"), inheritable(card)); err != nil {
		return nil, err
	}
	r := new(format.Reading)
	// Signatures differ each time that they are made, so only the verdict is kept.
	signatures := card["signatures"]
	delete(card, "signatures")
	r.Signature = verify(card, format.As[[]any](signatures), revision, doc.Fetch)

	var capabilities []surface.Capability
	for i, item := range skills {
		skill, at := format.As[format.Object](item), []string{"skills", strconv.Itoa(i)}
		if err := format.Need(item, at, "id"); err != nil {
			return nil, err
		}
		sortLists(skill, "tags", "examples", "inputModes", "outputModes")
		c := surface.Define(format.As[string](skill["id"]), skill)
		if err := format.Need(item, at, "name", "description", "tags[]"); err != nil {
			c.Notes = []string{"it is not valid: " + err.Error()}
		}
		capabilities = append(capabilities, c)
	}
	r.Add(surface.List{Kind: surface.Skill, Status: surface.Complete}, capabilities)
	delete(card, "skills")
	sortLists(card, "defaultInputModes", "defaultOutputModes", "additionalInterfaces")
	r.Keep(revision, card)
	return r, nil
}

func check(card format.Object, revision string) error {
	err := format.Need(card, nil, "name", "description", "version", "capabilities{}", "defaultInputModes[]", "defaultOutputModes[]", "skills[]")
	if revision == "0.3" {
		return cmp.Or(err, format.Need(card, nil, "url", "protocolVersion"))
	}
	err = cmp.Or(err, format.Need(card, nil, "supportedInterfaces[]"))
	for i, item := range format.As[[]any](card["supportedInterfaces"]) {
		err = cmp.Or(err, format.Need(item, []string{"supportedInterfaces", strconv.Itoa(i)}, "url", "protocolBinding", "protocolVersion"))
	}
	return err
}

// Each skill may be compared with what it inherits, so both are bounded.
const maxSkills, maxInherited = 2000, 16 << 10

func inheritable(card format.Object) error {
	all := []any{card["defaultInputModes"], card["defaultOutputModes"], card["security"], card["securityRequirements"]}
	return format.TooMany(len(canon.Encode(all)), maxInherited, "bytes of default modes and security requirements")
}

func sortLists(object format.Object, names ...string) {
	for _, name := range append(names, "security", "securityRequirements") {
		schematree.Sort(object[name])
	}
}
