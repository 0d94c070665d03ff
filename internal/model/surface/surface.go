// Package surface is the record of what a service exposed when it was observed.
//
// Its names follow InterfaceDelta's passport schema 0.5.0 where the meaning is
// the same. Each fact says what kind of evidence it is, and each list whether it
// is whole, so that what was not seen is never mistaken for what is not there.
package surface

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// SchemaVersion is the schemaVersion that this release writes and reads.
const SchemaVersion = "0.5.0"

// An Observation is what one service exposed at one time.
type Observation struct {
	SchemaVersion string `json:"schemaVersion"`
	Subject       Target `json:"subject"`
	InspectedAt   string `json:"inspectedAt,omitempty"`
	// Package is set if the service is a package.
	Package *Package `json:"package,omitzero"`
	Outline
	Inventory
	Fingerprints Fingerprints `json:"fingerprints"`

	// Echoed names the variable whose value the server repeated, if that is why nothing is kept.
	// It lets a command say how to allow that, and is not stored.
	Echoed string `json:"-"`
	// Stderr is the end of what a program that failed wrote there, with secrets masked. It is for the
	// operator's own terminal, and is not stored.
	Stderr string `json:"-"`
	// AllowedPrivate is set if private addresses were admitted, for a hint to repeat. It is never saved.
	AllowedPrivate bool `json:"-"`
}

// A Target is the public name of what was observed. Variables stand in for secrets.
type Target struct {
	Origin        string   `json:"origin,omitempty"`
	Hostname      string   `json:"hostname,omitempty"`
	Scheme        string   `json:"scheme,omitempty"`
	EffectivePort int      `json:"effectivePort,omitzero"`
	InputURL      string   `json:"inputUrl,omitempty"`
	Command       []string `json:"command,omitempty"`

	// A package's InputURL is its package URL without a version. These say how it was started.
	Bin     string            `json:"bin,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Network bool              `json:"network,omitzero"`
}

// IsPackage reports whether the target is a package.
func (t Target) IsPackage() bool {
	return strings.HasPrefix(t.InputURL, "pkg:")
}

var variable = regexp.MustCompile(`\$\{[A-Za-z_][A-Za-z0-9_]*(:-[^}]*)?\}`)

// NamesVariable reports whether the target shows that it was reached with a hidden value.
func (t Target) NamesVariable() bool {
	return variable.MatchString(t.InputURL) || slices.ContainsFunc(t.Command, variable.MatchString)
}

// An Observer is the client as the server saw it. A server may show each client something else.
type Observer struct {
	Authenticated bool           `json:"authenticated"`
	Capabilities  map[string]any `json:"capabilities"`
	// Scopes are those that an issuer granted, sorted.
	Scopes []string `json:"scopes,omitzero"`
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
	for _, capability := range inv.Capabilities {
		byPart[capability.Part] = append(byPart[capability.Part], capability)
	}
	sections := make([]*Section, len(inv.Parts))
	for i, part := range inv.Parts {
		sections[i] = &Section{Part: part, Capabilities: byPart[part.ID]}
	}
	return sections
}

// Repeatable reports whether a second attempt would read no more. That is so if everything was read,
// or everything but parts that would fail again, such as a dead link in a catalog or an endpoint that
// shows only how to sign in.
func (o *Observation) Repeatable() bool {
	if o.Status != Truncated {
		return o.Status == Valid || o.ShowsOnlySignIn()
	}
	for _, part := range o.Parts {
		namedByUser := part.Location == ""
		if part.Failed() || namedByUser && part.Unread() {
			return false
		}
	}
	return slices.ContainsFunc(o.Parts, Part.Found)
}

// New finalizes one section or more, and makes an observation of them.
func (v Vocabulary) New(target Target, observer Observer, sections ...*Section) *Observation {
	for _, section := range sections {
		section.Finalize()
	}
	sorted := slices.Clone(sections)
	slices.SortFunc(sorted, func(a, b *Section) int { return cmp.Compare(a.ID, b.ID) })

	o := &Observation{SchemaVersion: SchemaVersion, Subject: target}
	for _, section := range sorted {
		o.Parts = append(o.Parts, section.Part)
		o.Capabilities = append(o.Capabilities, section.Capabilities...)
	}
	o.Outline = v.verdict(o.Parts)
	o.Protocols = v.leadingProtocols(o.Parts)
	o.Observer = observer
	o.Fingerprints.Passport = o.Fingerprint()
	return o
}
