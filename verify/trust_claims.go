package verify

import (
	"time"

	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/internal/signed/standing"
)

// TrustClaims is what a snapshot says. It is as of its epoch: there may be a later one.
type TrustClaims struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"agentPublicId"`
	Kind    string `json:"kind"` // "agent", "engine" or "service"
	// Lifecycle and LifecycleAt are as in [Claims]. A valid snapshot may well say REVOKED.
	Lifecycle   string    `json:"lifecycle"`
	LifecycleAt time.Time `json:"lifecycleAt"`
	// Superseded is nil unless [Options.ReadPassport] showed a later standing.
	Superseded *Superseded `json:"superseded"`
	// Results is empty unless the subject is an engine.
	Results []SnapshotResult `json:"results"`

	SnapshotID string    `json:"snapshotId"`
	IssuedAt   time.Time `json:"issuedAt"` // the issuer's claim
	Epoch      int       `json:"epochId"`
	TreeSize   int64     `json:"treeSize"`
	// ExistedBy is proven of the epoch, and so of every receipt in it. It is nil
	// without an anchor.
	ExistedBy *time.Time `json:"existedBy"`
	// Unless [TrustResult.AggregateVerified] is set, these two are the issuer's word.
	Reputation   Reputation   `json:"reputation"`
	NetworkValue NetworkValue `json:"networkValue"`
}

// These types are a snapshot's own members.
type (
	// A Reputation has a Policy, an Overall [Score], and one for each of its Domains.
	Reputation = reputation.Reputation
	// A Score has the sum of the deltas as Score, and counts of Samples by result.
	Score = reputation.Score
	// A NetworkValue has a Policy, a Value, an IndependentValue and their Sources.
	NetworkValue = reputation.NetworkValue
)

// A SnapshotResult is what a snapshot says that an engine earned on one market.
type SnapshotResult struct {
	Market      string `json:"market"`
	BenchmarkID string `json:"benchmarkId"` // empty if the market had none
	Tier        string `json:"tier"`        // empty if a revoked key signed it
	Lifecycle   string `json:"lifecycle"`
	// Leads and RejectedSince are as in [EngineResult].
	Leads         bool `json:"leads,omitzero"`
	RejectedSince bool `json:"rejectedSince,omitzero"`
}

// gatherClaims sets v.Claims to what the signed snapshot says. They are dropped again unless every
// check passes.
func (v *trustVerifier) gatherClaims() {
	snap := &v.snapshot
	issuedAt, _ := snap.Time() // checkIntegrity reports a time that is malformed.
	v.Claims = &TrustClaims{
		Issuer:       snap.Issuer,
		Subject:      snap.Subject,
		Kind:         string(snap.Passport.Kind),
		Lifecycle:    snap.Passport.Lifecycle,
		Results:      snapshotResults(snap.Passport.Engine),
		SnapshotID:   snap.ID,
		IssuedAt:     issuedAt,
		Epoch:        snap.Epoch.ID,
		TreeSize:     snap.Epoch.TreeSize,
		Reputation:   snap.Reputation,
		NetworkValue: snap.NetworkValue,
	}
	markSnapshotRejection(v.Claims.Results, snap)

	lifecycleAt, err := snapshotLifecycleAt(snap)
	if err != nil {
		v.record(invalidf(CodeInconsistent, "$.evidence has a time that is not in RFC 3339 form"))
		return
	}
	v.Claims.LifecycleAt = lifecycleAt
	v.Claims.Superseded = v.superseded()

	// A reader who sees only the first warning should learn that the claims were taken back.
	v.Warnings = append(lifecycleWarnings(v.Claims), v.Warnings...)
}

func snapshotResults(engine *snapshot.Engine) []SnapshotResult {
	if engine == nil {
		return nil
	}
	var results []SnapshotResult
	for _, result := range engine.Results {
		results = append(results, SnapshotResult{
			Market:      result.Market,
			BenchmarkID: string(result.BenchmarkID),
			Tier:        string(result.Tier),
			Lifecycle:   result.Lifecycle,
		})
	}
	return results
}

// snapshotLifecycleAt returns the claimed time of the newest receipt that can date the lifecycle.
func snapshotLifecycleAt(snap *snapshot.Snapshot) (time.Time, error) {
	claimed := snap.EvidenceAsOf
	for _, reference := range snap.Evidence.Receipts {
		if datesLifecycle(reference.Type, snap.Passport.Lifecycle) {
			claimed = reference.ObservedAt
		}
	}
	return time.Parse(time.RFC3339, claimed)
}

// lifecycleWarnings returns the reasons not to take a valid snapshot's results as current.
func lifecycleWarnings(claims *TrustClaims) []Finding {
	var warnings []Finding
	later := claims.Superseded
	if later != nil {
		warnings = append(warnings, warningf(CodeSuperseded,
			"the site has later receipts, by which the subject is %s as of %s",
			later.Lifecycle, later.LifecycleAt.Format(time.RFC3339)))
	}

	since := claims.LifecycleAt.Format(time.RFC3339)
	switch standing.Lifecycle(claims.Lifecycle) {
	case standing.Revoked:
		warnings = append(warnings, warningf(CodeSubjectRevoked,
			"the subject was REVOKED on %s, and its results are taken back", since))
	case standing.Stale:
		warnings = append(warnings, warningf(CodeSubjectStale,
			"the subject is STALE as of %s: it has no result under its present manifest", since))
	}
	return warnings
}
