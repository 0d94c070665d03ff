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
		return summarizeObservation(body)
	case *Round:
		return "confirmed " + text.Count(int(body.Confirmed.Size), "unchanged observation")
	case *LogHead:
		return "head over " + text.Count(int(body.Entries.Size), "subject")
	case *Upgrade:
		return fmt.Sprintf("upgraded to format 2: checkpoints end in a head from size %d", body.HeadsFrom)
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

func summarizeObservation(o *Observation) string {
	summary := fmt.Sprintf("%s, fingerprint %s, %s", o.Status, Short(o.Fingerprint.Value), o.Comparison)
	if o.MovedFrom != nil {
		return "moved to a new target: " + summary
	}
	if o.Bounded != nil {
		return summary + "; its inventory is not stored"
	}
	return summary
}

// withReason adds a reason after a colon, and adds nothing for an empty reason.
func withReason(event, reason string) string {
	return strings.TrimSuffix(event+": "+reason, ": ")
}
