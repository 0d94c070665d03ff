package verify

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Claims is what the receipts in a passport add up to. Whoever serves a passport
// can serve an older one.
type Claims struct {
	Subject string `json:"subject"`
	// Lifecycle is CURRENT, STALE, REVOKED or WITHDRAWN, OBSERVED for a service, or
	// REGISTERED for an agent.
	// A valid passport may well be one that says it is revoked.
	Lifecycle string `json:"lifecycle"`
	// LifecycleAt is the claimed time of the revocation, if the lifecycle is REVOKED,
	// and otherwise of the newest receipt that the lifecycle rests on.
	LifecycleAt time.Time `json:"lifecycle_at"`
	// Superseded is nil unless [Options.ReadPassport] or [Options.ReadBundle] showed a later
	// standing.
	Superseded *Superseded `json:"superseded"`
	// Complete means that the claims are the subject's whole standing in the log of TreeSize leaves.
	// Otherwise they hold only as of AsOf, since a later receipt, such as a revocation, may have been
	// left out.
	Complete bool `json:"complete"`
	// AsOf is the claimed time of the newest receipt in the passport, or the first time of the round
	// that confirms it.
	AsOf time.Time `json:"as_of"`
	// TreeSize is the size of the log at the checkpoint, or 0 without one.
	TreeSize int64          `json:"tree_size"`
	Results  []EngineResult `json:"results"`
	Service  *Service       `json:"service"` // nil unless the subject is a service
	Agent    *Agent         `json:"agent"`   // nil unless the subject is an agent
}

// An Agent is an agent's newest registration.
type Agent struct {
	Owner   string   `json:"owner"` // the registry's word, or empty if it does not know
	Domains []string `json:"domains"`
	// KeyIDs names the keys that may sign for the agent.
	KeyIDs []string `json:"kids"`
}

// A Service is a service's newest observation.
type Service struct {
	// Status is "valid" if all was listed, or says why not, as "unreachable" does.
	Status string `json:"status"`
	// Fingerprint is of the last inventory that was seen, or else of the failure.
	Fingerprint string `json:"fingerprint"`
	// Comparison is "baseline", "unchanged" or "changed".
	Comparison string `json:"comparison"`
	// Highest is the highest class among those changes, such as "breaking".
	Highest string `json:"highest_classification"`
	// LastChange is absent unless the service was seen to change. Comparison is only of the newest
	// observation, so it says "unchanged" as soon as a later run has confirmed a change.
	LastChange *LastChange `json:"last_change,omitzero"`
	// Listed means that the newest observation read what the service offers.
	Listed bool `json:"listed"`
	// MovedAt is when the service's present target was first observed, if it had another before.
	// Nothing was compared across that move.
	MovedAt *time.Time `json:"moved_at,omitzero"`
	// Bounded means that the newest inventory was not stored, so the passport shows an older one.
	Bounded bool `json:"bounded,omitzero"`
}

// A LastChange is the newest observation in which a service had changed.
type LastChange struct {
	ObservedAt time.Time `json:"observed_at"` // the issuer's claim
	Highest    string    `json:"highest_classification"`
}

// An EngineResult is a tier that an engine earned on one market.
type EngineResult struct {
	Market      string    `json:"market"`
	BenchmarkID string    `json:"benchmark_id"` // empty if the market had none
	Version     string    `json:"version"`      // self-declared
	Tier        string    `json:"tier"`
	TrustLabels []string  `json:"trust_labels"`
	Lifecycle   string    `json:"lifecycle"`
	ObservedAt  time.Time `json:"observed_at"` // the issuer's claim
	// ExistedBy is proven by an anchor. It is nil without one.
	ExistedBy *time.Time `json:"existed_by"`
	// Leads marks a rejection that is to be shown first, as it is on the engine's page.
	// RejectedSince marks each tier that was earned before that rejection.
	Leads         bool `json:"leads,omitzero"`
	RejectedSince bool `json:"rejected_since,omitzero"`
}

// claims returns what a valid passport says. It may read the file's own members, because the
// display check has shown that they follow from the receipts.
func (v *passportVerifier) claims() *Claims {
	claims := &Claims{Subject: v.doc.Subject.Slug, Complete: v.isComplete, AsOf: v.newestReceipt().Time()}
	if v.checkpoint != nil {
		claims.TreeSize = v.checkpoint.Size
	}
	switch {
	case v.doc.Agent != nil:
		claims.Lifecycle = string(v.doc.Agent.Lifecycle)
		claims.Agent = agentClaims(v.doc.Agent)
	case v.doc.Service != nil:
		claims.Lifecycle = string(standing.Observed)
		claims.Service = serviceClaims(v.doc.Service)
	default:
		claims.Lifecycle = string(v.doc.Lifecycle)
		for _, result := range v.doc.Results {
			claims.Results = append(claims.Results, v.engineResult(result))
		}
		markPassportRejection(claims.Results, v.doc)
	}
	claims.LifecycleAt = v.lifecycleAt(claims.Lifecycle)
	if claims.Service != nil {
		claims.AsOf = checkedTime(v.doc.InspectedAt)
		claims.LifecycleAt = claims.AsOf
	}
	return claims
}

func agentClaims(shown *passport.Agent) *Agent {
	claims := &Agent{Owner: shown.Owner, Domains: shown.Domains}
	for _, key := range shown.Keys {
		claims.KeyIDs = append(claims.KeyIDs, key.ID)
	}
	return claims
}

func serviceClaims(shown *passport.Service) *Service {
	claims := &Service{
		Status:      string(shown.Status),
		Fingerprint: shown.Fingerprints.Passport.Value,
		Comparison:  string(shown.Comparison.State),
		Highest:     string(shown.Comparison.Highest),
		Listed:      shown.HasInventory(),
		Bounded:     shown.Bounded != nil,
	}
	if shown.LastChange != nil {
		claims.LastChange = &LastChange{
			ObservedAt: checkedTime(shown.LastChange.InspectedAt),
			Highest:    string(shown.LastChange.Comparison.Highest),
		}
	}
	if shown.LastMove != nil {
		claims.MovedAt = new(checkedTime(shown.LastMove.InspectedAt))
	}
	return claims
}

// checkedTime parses a time that has been found to be a receipt's.
func checkedTime(spelt string) time.Time {
	parsed, _ := canon.ParseTime(spelt)
	return parsed
}

func (v *passportVerifier) engineResult(shown passport.Result) EngineResult {
	signed := v.receipts[string(shown.ReceiptID)]
	result := EngineResult{
		Market:      string(shown.Market),
		BenchmarkID: string(shown.BenchmarkID),
		Version:     signed.Declared().Attribution.Version,
		Tier:        string(shown.Tier),
		TrustLabels: shown.TrustLabels,
		Lifecycle:   string(shown.Lifecycle),
		ObservedAt:  signed.Time(),
	}
	facts := shown.Facts()
	if facts != nil {
		result.ExistedBy = new(facts.ExistedBy())
	}
	return result
}

// lifecycleAt returns the claimed time of the newest receipt that can date the lifecycle.
func (v *passportVerifier) lifecycleAt(lifecycle string) time.Time {
	for _, id := range slices.Backward(v.doc.LogOrder) {
		r := v.receipts[id]
		if datesLifecycle(r.Type, lifecycle) {
			return r.Time()
		}
	}
	return time.Time{}
}

// datesLifecycle reports whether a receipt of some type can give a lifecycle its date. Only a
// revocation dates REVOKED, so a manifest that is recorded afterwards does not move that date.
func datesLifecycle(receiptType receipt.Type, lifecycle string) bool {
	if lifecycle == string(standing.Revoked) {
		return receiptType == receipt.TypeRevocation
	}
	return true
}
