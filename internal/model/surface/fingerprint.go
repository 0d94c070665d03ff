package surface

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// ProjectionVersion names the recipe of a fingerprint. Values from two recipes
// are never compared: the older observation is fingerprinted again.
const ProjectionVersion = "passport-surface-v1"

// Fingerprints holds an observation's fingerprint, under the name that the specification gives it.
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

// Fingerprint derives the observation's fingerprint from the digests of its parts.
func (o *Observation) Fingerprint() Fingerprint {
	digests := map[string]any{}
	authorizations := map[string]any{}
	for _, part := range o.Parts {
		digests[part.ID] = part.Digest
		if part.Authorization.IsOAuth() {
			authorizations[part.ID] = part.Authorization
		}
	}
	projection := map[string]any{
		"projectionVersion":  ProjectionVersion,
		"authenticated":      o.Observer.Authenticated,
		"clientCapabilities": o.Observer.Capabilities,
		"parts":              digests,
	}
	// These two are left out when they are empty, so that a service without OAuth has one fingerprint
	// whether or not its observer looked for that.
	if len(authorizations) > 0 {
		projection["authorization"] = authorizations
	}
	if len(o.Observer.Scopes) > 0 {
		projection["scopes"] = o.Observer.Scopes
	}
	return Fingerprint{
		Algorithm:         "sha256",
		Canonicalization:  "RFC8785",
		ProjectionVersion: ProjectionVersion,
		Value:             canon.Hash(canon.Encode(projection)),
		Complete:          o.isComplete(),
		Evidence:          Derived,
	}
}

// isComplete reports whether everything that the service has or declares was read whole.
func (o *Observation) isComplete() bool {
	if o.Status != Valid {
		return false
	}
	for _, capability := range o.Capabilities {
		if capability.Inventory.TruncatedReason != "" {
			return false
		}
	}
	for _, part := range o.Parts {
		simplyAbsent := part.Status == NotFound && len(part.DeclaredBy) == 0
		if !part.Answered() && !simplyAbsent {
			return false
		}
	}
	return true
}

// digest returns the hash of what a section offers. It leaves out the transport, the challenges, the
// reasons, and the paging and order of lists, since those can differ while the offer is the same.
func (s *Section) digest() string {
	listStatuses := map[string]any{}
	for _, list := range s.Lists {
		listStatuses[string(list.Kind)] = list.Status
	}
	items := []string{}
	for _, capability := range s.Capabilities {
		items = append(items, string(capability.Kind)+" "+capability.Digest+" "+capability.Key)
	}
	slices.Sort(items)

	projection := map[string]any{
		"status":      s.Status,
		"evidence":    s.Evidence,
		"access":      s.Access,
		"revision":    s.Revision,
		"inventories": listStatuses,
		"digests":     items,
	}
	if s.Name == MCP {
		projection["server"] = []any{
			s.Server.Identity.Decoded(),
			s.Server.Capabilities.Decoded(),
			s.Server.Instructions.Decoded(),
		}
	} else {
		projection["document"] = canon.Hash(s.Document.Value)
	}
	if s.Signature != nil {
		projection["signature"] = []any{s.Signature.Status, s.Signature.Key}
	}
	return canon.Hash(canon.Encode(projection))
}
