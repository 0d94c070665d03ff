package receipt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// Summary says in a line what a receipt records. Its wording may change.
func (r *Receipt) Summary() string {
	switch body := r.Body.(type) {
	case *Verification:
		benchmark := cmp.Or(body.BenchmarkID, "no benchmark")
		return fmt.Sprintf("%s on %s (%s), declared version %s", body.Tier, body.Market, benchmark, body.Attribution.Version)
	case *Observation:
		return fmt.Sprintf("%s, fingerprint %s, %s", body.Status, Short(body.Fingerprint.Value), body.Comparison)
	case *ManifestChange:
		return "new manifest, declared version " + body.Attribution.Version
	case *Registration:
		owner := cmp.Or(body.Agent.Owner, "not known")
		return fmt.Sprintf("agent registered, owner %s, %s", owner, text.Count(len(body.Agent.Keys), "key"))
	case *AgentKeyRevocation:
		return withReason("agent's key "+Short(body.Revokes)+" revoked", body.Reason)
	case *Outcome:
		return fmt.Sprintf("outcome: %s in %s, signed by %s", body.Outcome.Result, body.Outcome.Domain, body.Outcome.Signer)
	case *Annulment:
		return "outcome " + Short(body.Annuls) + " annulled: its signer's key had been revoked"
	case *Revocation:
		return withReason("REVOKED", body.Reason)
	case *Tombstone:
		return withReason("WITHDRAWN", body.Reason)
	case *Creation:
		return "registry created with key " + Short(body.Key.ID)
	case *Succession:
		ending := "retired"
		if r.Type == TypeRecovery {
			ending = "lost"
		}
		return fmt.Sprintf("key %s %s; its successor is %s", Short(body.Retires), ending, Short(body.Key.ID))
	case *KeyRevocation:
		return withReason("key "+Short(body.Revokes)+" revoked", body.Reason)
	}
	return string(r.Type)
}

// withReason adds a reason after a colon, and adds nothing for an empty reason.
func withReason(event, reason string) string {
	return strings.TrimSuffix(event+": "+reason, ": ")
}
