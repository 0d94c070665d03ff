package receipt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

// Summary says in a line what a receipt records. Its wording may change.
func (r *Receipt) Summary() string {
	switch body := r.Body.(type) {
	case *Verification:
		benchmark := cmp.Or(body.BenchmarkID, "no benchmark")
		return fmt.Sprintf("%s on %s (%s), declared version %s", body.Tier, body.Market, benchmark, body.Attribution.Version)
	case *Observation:
		return body.ReleaseLead() + summarizeObservation(body)
	case *ReleaseStatus:
		return DescribeStatus(body.ReleaseVersion, body.Status)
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

var statusChanges = map[surface.ReleaseStatus]string{
	surface.Listed:     "is listed as usual again",
	surface.Deprecated: "is deprecated",
	surface.Pulled:     "is pulled from the index",
}

// DescribeStatus says what has become of a release.
func DescribeStatus(version string, status surface.ReleaseStatus) string {
	return "release " + version + " " + statusChanges[status]
}

// Describe names a release, and says why it was observed if that is not for being new.
func (r *Release) Describe(version string) string {
	switch {
	case r.Event == EventRepublished:
		return "release " + version + ", published again with another digest"
	case r.Event == EventDependencies:
		return "release " + version + ", with newer dependencies"
	case r.Event == EventRelease && !r.News:
		return "release " + version + ", from the archive"
	}
	return "release " + version
}

// ReleaseLead returns the words that begin a line about the observation of a package, with a colon and
// a space. For any other service it returns "".
func (o *Observation) ReleaseLead() string {
	if o.Package == nil {
		return ""
	}
	return o.Release.Describe(o.Package.Version) + ": "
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
