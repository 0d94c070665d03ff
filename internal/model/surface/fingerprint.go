package surface

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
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

// Fingerprint derives it anew from the digests of the parts.
func (o *Observation) Fingerprint() Fingerprint {
	parts := map[string]any{}
	complete := o.Status == Valid && !slices.ContainsFunc(o.Capabilities, func(c Capability) bool { return c.Inventory.TruncatedReason != "" })
	for _, p := range o.Parts {
		parts[p.ID] = p.Digest
		complete = complete && (p.Answered() || p.Status == NotFound && len(p.DeclaredBy) == 0)
	}
	projection := map[string]any{"projectionVersion": ProjectionVersion, "authenticated": o.Observer.Authenticated, "clientCapabilities": o.Observer.Capabilities, "parts": parts}
	return Fingerprint{"sha256", "RFC8785", ProjectionVersion, canon.Hash(canon.Encode(projection)), complete, Derived}
}

// digest leaves out the transport, challenges, reasons, paging and order.
func (s *Section) digest() string {
	lists, items := map[string]any{}, []string{}
	for _, l := range s.Lists {
		lists[string(l.Kind)] = l.Status
	}
	for _, c := range s.Capabilities {
		items = append(items, string(c.Kind)+" "+c.Digest+" "+c.Key)
	}
	slices.Sort(items)
	projection := map[string]any{"status": s.Status, "evidence": s.Evidence, "access": s.Access, "revision": s.Revision, "inventories": lists, "digests": items}
	if s.Name == MCP {
		projection["server"] = []any{s.Server.Identity.Decoded(), s.Server.Capabilities.Decoded(), s.Server.Instructions.Decoded()}
	} else {
		projection["document"] = canon.Hash(s.Document.Value)
	}
	if s.Signature != nil {
		projection["signature"] = []any{s.Signature.Status, s.Signature.Key}
	}
	return canon.Hash(canon.Encode(projection))
}
