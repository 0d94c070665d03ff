package anchor

import (
	"fmt"
	"time"
)

// Facts is what a verified anchor establishes, under the names that the engine
// specification gives to transparency_anchor. Rekor v2 has no UUID and signs
// no time, so those are null for it.
type Facts struct {
	Provider      string     `json:"provider"`
	UUID          *string    `json:"uuid"`
	LogIndex      int64      `json:"log_index"`
	IntegratedAt  *time.Time `json:"integrated_at"`  // from Rekor's signed entry timestamp
	TimestampedAt *time.Time `json:"timestamped_at"` // from the RFC 3161 token
	PayloadSHA256 string     `json:"payload_sha256"`
	LogURL        string     `json:"transparency_log_url"`
}

// ExistedBy returns the best proven time. That is the token's, if there is one:
// Rekor v1 keeps its time outside the Merkle leaf, where it could change unseen.
func (f *Facts) ExistedBy() time.Time {
	if f.TimestampedAt != nil {
		return *f.TimestampedAt
	}
	return *f.IntegratedAt
}

// ClockSkew is how far apart two honest clocks may be.
const ClockSkew = 5 * time.Minute

// lateAfter is how long after its claimed time a receipt can be anchored without a warning.
const lateAfter = 24 * time.Hour

// Doubt says what is odd about a claimed time, given the anchor, or returns "". An outage delays
// anchors too, so a doubt is a warning and never a failure.
func (f *Facts) Doubt(claimed time.Time) string {
	proven := f.ExistedBy()
	delay := proven.Sub(claimed)
	switch {
	case delay > lateAfter:
		return fmt.Sprintf("claims %s but was anchored only at %s; nothing shows that it existed before then",
			claimed.Format(time.RFC3339), proven.Format(time.RFC3339))
	case delay < -ClockSkew:
		return fmt.Sprintf("claims %s but already existed at %s, so the claimed time is wrong",
			claimed.Format(time.RFC3339), proven.Format(time.RFC3339))
	}
	return ""
}
