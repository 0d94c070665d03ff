package receipt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// Summary says in a line what a receipt records. Its wording may change.
func (r *Receipt) Summary() string {
	because := func(what, reason string) string { return strings.TrimSuffix(what+": "+reason, ": ") }
	switch p := r.Body.(type) {
	case *Verification:
		return fmt.Sprintf("%s on %s (%s), declared version %s", p.Tier, p.Market, cmp.Or(p.BenchmarkID, "no benchmark"), p.Attribution.Version)
	case *Observation:
		return fmt.Sprintf("%s, fingerprint %s, %s", p.Status, Short(p.Fingerprint.Value), p.Comparison)
	case *ManifestChange:
		return "new manifest, declared version " + p.Attribution.Version
	case *Registration:
		return fmt.Sprintf("agent registered, owner %s, %s", cmp.Or(p.Agent.Owner, "not known"), text.Count(len(p.Agent.Keys), "key"))
	case *AgentKeyRevocation:
		return because("agent's key "+Short(p.Revokes)+" revoked", p.Reason)
	case *Outcome:
		return fmt.Sprintf("outcome: %s in %s, signed by %s", p.Outcome.Result, p.Outcome.Domain, p.Outcome.Signer)
	case *Annulment:
		return "outcome " + Short(p.Annuls) + " annulled: its signer's key had been revoked"
	case *Revocation:
		return because("REVOKED", p.Reason)
	case *Tombstone:
		return because("WITHDRAWN", p.Reason)
	case *Creation:
		return "registry created with key " + Short(p.Key.ID)
	case *Succession:
		verb := map[Type]string{TypeRotation: "retired", TypeRecovery: "lost"}[r.Type]
		return fmt.Sprintf("key %s %s; its successor is %s", Short(p.Retires), verb, Short(p.Key.ID))
	case *KeyRevocation:
		return because("key "+Short(p.Revokes)+" revoked", p.Reason)
	}
	return string(r.Type)
}
