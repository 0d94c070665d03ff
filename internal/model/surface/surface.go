// Package surface is the record of what a service exposed when it was observed.
//
// Its names follow InterfaceDelta's passport schema 0.5.0 where the meaning is
// the same. Each fact says what kind of evidence it is, and each list whether it
// is whole, so that what was not seen is never mistaken for what is not there.
package surface

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
)

// SchemaVersion is the schemaVersion that this release writes and reads.
const SchemaVersion = "0.5.0"

// Evidence says how a fact is known.
type Evidence string

// The kinds of evidence.
const (
	Observed    Evidence = "observed"
	Declared    Evidence = "declared" // it was observed that the service says so
	Derived     Evidence = "derived"
	NotObserved Evidence = "not_observed"
)

// A Fact is a value, or the reason why there is none.
type Fact struct {
	Evidence Evidence        `json:"evidence"`
	Value    json.RawMessage `json:"value,omitzero"`
	Reason   string          `json:"reason,omitempty"`
}

// Unseen returns a fact that was not observed.
func Unseen(reason string) Fact { return Fact{Evidence: NotObserved, Reason: reason} }

// An Observation is one look at one service.
type Observation struct {
	SchemaVersion string `json:"schemaVersion"`
	Subject       Target `json:"subject"`
	InspectedAt   string `json:"inspectedAt,omitempty"`
	Outline
	Inventory
	Fingerprints Fingerprints `json:"fingerprints"`

	// Echoed names the variable whose value the server repeated, if that is why nothing is kept.
	// It lets a command say how to allow that, and is not stored.
	Echoed string `json:"-"`
}

// A Target is the public name of what was observed. Variables stand in for secrets.
type Target struct {
	Origin        string   `json:"origin,omitempty"`
	Hostname      string   `json:"hostname,omitempty"`
	Scheme        string   `json:"scheme,omitempty"`
	EffectivePort int      `json:"effectivePort,omitzero"`
	InputURL      string   `json:"inputUrl,omitempty"`
	Command       []string `json:"command,omitempty"`
}

var variable = regexp.MustCompile(`\$\{[A-Za-z_][A-Za-z0-9_]*(:-[^}]*)?\}`)

// NamesVariable reports whether the target shows that it was reached with a hidden value.
func (t Target) NamesVariable() bool {
	return variable.MatchString(t.InputURL) || slices.ContainsFunc(t.Command, variable.MatchString)
}

// An Outline is how an observation went. It is small enough for a receipt.
type Outline struct {
	// Status is [Valid] if all that is there was read, [Truncated] if only some of
	// it was, [NotDetected] if nothing is declared, and else that of the failure.
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Conclusive is false for what may be no more than an outage.
	Conclusive bool     `json:"conclusive"`
	Observer   Observer `json:"observer"`
	// Protocols has the leading part of each that was looked for.
	Protocols []Protocol `json:"protocols"`
}

// HasInventory reports whether there is more to keep than the outline.
func (o Outline) HasInventory() bool {
	return o.Conclusive && (len(o.Protocols) > 1 || slices.ContainsFunc(o.Protocols, Protocol.Answered))
}

// An Observer is the point of view. A server may show each something else.
type Observer struct {
	Authenticated bool           `json:"authenticated"`
	Capabilities  map[string]any `json:"capabilities"`
}

// An Inventory is all that a service told us.
type Inventory struct {
	Parts        []Part       `json:"parts"`        // by id
	Capabilities []Capability `json:"capabilities"` // by part, kind and key
	Consistency  Consistency  `json:"consistency"`
}

// Sections returns each part with its capabilities.
func (inv *Inventory) Sections() []*Section {
	byPart := map[string][]Capability{}
	for _, c := range inv.Capabilities {
		byPart[c.Part] = append(byPart[c.Part], c)
	}
	sections := make([]*Section, len(inv.Parts))
	for i, p := range inv.Parts {
		sections[i] = &Section{p, byPart[p.ID]}
	}
	return sections
}

// Repeatable reports whether all was read but what a second attempt would not read
// either, such as a dead link in a catalog.
func (o *Observation) Repeatable() bool {
	return o.Status == Valid || o.Status == Truncated && slices.ContainsFunc(o.Parts, Part.Found) &&
		!slices.ContainsFunc(o.Parts, func(p Part) bool { return p.Failed() || p.Location == "" && p.Unread() })
}

// New makes an observation of one section or more.
func (v Vocabulary) New(target Target, by Observer, sections ...*Section) *Observation {
	o := &Observation{SchemaVersion: SchemaVersion, Subject: target}
	for _, s := range sections {
		s.Finalize()
	}
	for _, s := range slices.SortedFunc(slices.Values(sections), func(a, b *Section) int { return cmp.Compare(a.ID, b.ID) }) {
		o.Parts, o.Capabilities = append(o.Parts, s.Part), append(o.Capabilities, s.Capabilities...)
	}
	o.Outline = v.outline(o.Parts)
	o.Observer = by
	o.Fingerprints.Passport = o.Fingerprint()
	return o
}

func (v Vocabulary) outline(parts []Part) (o Outline) {
	first := func(match func(Part) bool) *Part {
		if i := slices.IndexFunc(parts, match); i >= 0 {
			return &parts[i]
		}
		return nil
	}
	named := first(func(p Part) bool { return p.Location == "" && !p.Answered() })
	root := first(func(p Part) bool {
		return p.Name == WebMCP && (p.Failed() || p.Status == NotFetched || slices.Contains(walls, p.Status))
	})
	switch failed, unread := first(Part.Failed), first(Part.Unread); {
	case first(Part.Found) == nil && cmp.Or(named, root, failed) != nil:
		cause := cmp.Or(named, root, failed)
		o.Status, o.Reason, o.Conclusive = cause.Status, cause.Reason, cause.Access != ""
	case unread != nil:
		cause := cmp.Or(named, failed, unread)
		if o.Status, o.Reason, o.Conclusive = Truncated, cmp.Or(cause.Reason, "a list is incomplete"), true; len(parts) > 1 {
			o.Reason = v.Title(*cause) + ": " + o.Reason
		}
	case first(Part.Found) == nil:
		o.Status, o.Reason, o.Conclusive = NotDetected, "no interface was found where one would be declared", true
	default:
		o.Status, o.Conclusive = Valid, true
	}
	for _, term := range v {
		name := term.Protocol
		leading := cmp.Or(
			first(func(p Part) bool { return p.Name == name && p.Found() }),
			first(func(p Part) bool { return p.Name == name && p.Status != NotFound }),
			first(func(p Part) bool { return p.Name == name }))
		if leading != nil {
			o.Protocols = append(o.Protocols, leading.Protocol)
		} else if len(parts) > 1 {
			o.Protocols = append(o.Protocols, Protocol{Name: name, Status: NotDetected, Evidence: NotObserved, Reason: "nothing that was read declares it"})
		}
	}
	return o
}
