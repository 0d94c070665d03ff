package surface

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/canon"
)

// ProjectionVersion names the recipe of a fingerprint. Values from two recipes
// are never compared: the older observation is fingerprinted again.
const ProjectionVersion = "passport-surface-v1"

// Fingerprints has the one fingerprint under the name that the specification gives it.
type Fingerprints struct {
	Passport Fingerprint `json:"passport"`
}

// A Fingerprint changes whenever anything that a model or a caller could read does.
type Fingerprint struct {
	Algorithm         string   `json:"algorithm"`
	Canonicalization  string   `json:"canonicalization"`
	ProjectionVersion string   `json:"projectionVersion"`
	Value             string   `json:"value"`
	Complete          bool     `json:"complete"`
	Evidence          Evidence `json:"evidence"`
}

// Decoded returns a fact's value as [canon.Decode] does, or nil.
func (f Fact) Decoded() any {
	v, _ := canon.Decode(f.Value)
	return v
}

// Fingerprint derives it anew. It leaves out the address, the transport, the
// time, challenges, paging and order.
func (o *Observation) Fingerprint() Fingerprint {
	p := o.MCP()
	lists, digests := map[string]any{}, []any{}
	for _, l := range o.Lists {
		lists[l.Kind] = l.Status
	}
	for _, c := range o.Capabilities {
		digests = append(digests, c.Kind+" "+c.Digest)
	}
	slices.SortFunc(digests, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	projection := map[string]any{
		"projectionVersion": ProjectionVersion, "status": p.Status, "access": p.Access, "revision": p.Revision,
		"authenticated": p.Observer.Authenticated, "clientCapabilities": p.Observer.Capabilities,
		"identity": o.Server.Identity.Decoded(), "capabilities": o.Server.Capabilities.Decoded(), "instructions": o.Server.Instructions.Decoded(),
		"inventories": lists, "digests": digests,
	}
	return Fingerprint{"sha256", "RFC8785", ProjectionVersion, canon.Hash(canon.Encode(projection)), p.Status == Valid, Derived}
}

// New completes an observation. Without an answer, inv is the zero Inventory.
func New(target Target, p Protocol, inv Inventory) *Observation {
	p.Protocol, p.Evidence = "mcp", Observed
	if p.Access == "" {
		p.Evidence = NotObserved
	}
	if p.Answered() {
		if p.Status = Valid; slices.ContainsFunc(inv.Lists, func(l List) bool { return l.Status == Incomplete }) {
			p.Status = Truncated
		}
	} else {
		unseen := Unseen(p.Status)
		inv = Inventory{Server: Server{unseen, unseen, unseen}}
	}
	o := &Observation{SchemaVersion: SchemaVersion, Subject: target, Protocols: []Protocol{p}, Inventory: inv}
	o.Fingerprints.Passport = o.Fingerprint()
	return o
}
