package verify

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A SnapshotResult is what a snapshot says that an engine earned on one market.
type SnapshotResult struct {
	Market      string `json:"market"`
	BenchmarkID string `json:"benchmarkId"` // empty if the market had none
	Tier        string `json:"tier"`        // empty if a revoked key signed it
	Lifecycle   string `json:"lifecycle"`
}

// A Superseded is what a site's valid, later file says of a subject whose standing has
// changed since the file that was checked.
type Superseded struct {
	Lifecycle   string    `json:"lifecycle"`
	LifecycleAt time.Time `json:"lifecycleAt"`
}

// datesLifecycle reports whether a receipt of this type can give a lifecycle its date.
// A manifest that is recorded after a revocation does not move the revocation.
func datesLifecycle(lifecycle string, t receipt.Type) bool {
	return lifecycle != string(standing.Revoked) || t == receipt.TypeRevocation
}

// lifecycleAt returns the claimed time of the receipt that dates a passport's lifecycle.
func (v *verifier) lifecycleAt(lifecycle string) time.Time {
	for _, id := range slices.Backward(v.doc.LogOrder) {
		if it := v.items[id]; datesLifecycle(lifecycle, it.Type) {
			return it.Time()
		}
	}
	return time.Time{}
}

// describeLifecycle completes the claims, and warns first of all if they were taken back.
func (v *trustVerifier) describeLifecycle() {
	claims := v.Claims
	at := v.snap.EvidenceAsOf
	for _, ref := range v.snap.Evidence.Receipts {
		if datesLifecycle(claims.Lifecycle, ref.Type) {
			at = ref.ObservedAt
		}
	}
	var err error
	if claims.LifecycleAt, err = time.Parse(time.RFC3339, at); err != nil {
		v.holds(refuse(CodeInconsistent, "$.evidence has a time that is not in RFC 3339 form"))
		return
	}
	if engine := v.snap.Passport.Engine; engine != nil {
		for _, r := range engine.Results {
			claims.Results = append(claims.Results, SnapshotResult{
				Market:      r.Market,
				BenchmarkID: string(r.BenchmarkID),
				Tier:        string(r.Tier),
				Lifecycle:   r.Lifecycle,
			})
		}
	}
	claims.Superseded = v.superseded()

	others := v.Warnings
	v.Warnings = nil
	if later := claims.Superseded; later != nil {
		v.warn(CodeSuperseded, "the site has later receipts, by which the subject is %s as of %s", later.Lifecycle, later.LifecycleAt.Format(time.RFC3339))
	}
	switch standing.Lifecycle(claims.Lifecycle) {
	case standing.Revoked:
		v.warn(CodeSubjectRevoked, "the subject was REVOKED on %s, and its results are taken back", claims.LifecycleAt.Format(time.RFC3339))
	case standing.Stale:
		v.warn(CodeSubjectStale, "the subject is STALE as of %s: it has no result under its present manifest", claims.LifecycleAt.Format(time.RFC3339))
	}
	v.Warnings = append(v.Warnings, others...)
}

// superseded returns nil unless the site's passport is valid and has a receipt that the
// snapshot lacks. Services and agents gain receipts all the time, so for them the
// lifecycle must differ too.
func (v *trustVerifier) superseded() *Superseded {
	if v.sitePassport == nil {
		return nil
	}
	opts := v.opts
	opts.Subject = v.snap.Subject
	site := newVerifier(opts)
	site.run(v.sitePassport)
	claims := site.result().Claims
	if claims == nil {
		return nil
	}
	newest := site.items[site.doc.LogOrder[len(site.doc.LogOrder)-1]]
	isLater := claims.TreeSize >= v.snap.Epoch.TreeSize
	if newest.Inclusion != nil {
		isLater = newest.Inclusion.Index >= v.snap.Epoch.TreeSize
	}
	if !isLater || claims.Lifecycle == v.Claims.Lifecycle && v.snap.Passport.Engine == nil {
		return nil
	}
	return &Superseded{Lifecycle: claims.Lifecycle, LifecycleAt: claims.LifecycleAt}
}

// superseded compares a valid passport with the site's passport and with its bundle,
// since a host may serve an old copy of either. It returns the newest standing that differs.
func (v *verifier) superseded(claims *Claims) *Superseded {
	opts := v.opts
	opts.Subject = claims.Subject
	var newest *Superseded
	for _, later := range []*Superseded{v.laterPassport(opts), v.laterBundle(opts)} {
		if later == nil || later.Lifecycle == claims.Lifecycle && len(claims.Results) == 0 {
			continue
		}
		if newest == nil || later.LifecycleAt.After(newest.LifecycleAt) {
			newest = later
		}
	}
	return newest
}

// misses reports whether the passport lacks a receipt that came after its newest, or a
// revocation that came after a result which it shows as not revoked.
func (v *verifier) misses(id string, t receipt.Type, at string) bool {
	if v.items[id] != nil {
		return false
	}
	if t == receipt.TypeRevocation && v.doc.Engine != nil {
		for _, r := range v.doc.Results {
			if r.Lifecycle != standing.Revoked && at > v.items[string(r.ReceiptID)].ObservedAt {
				return true
			}
		}
	}
	return at > v.items[v.doc.LogOrder[len(v.doc.LogOrder)-1]].ObservedAt
}

func (v *verifier) laterPassport(opts Options) *Superseded {
	if opts.ReadPassport == nil {
		return nil
	}
	data, err := opts.ReadPassport(opts.Subject)
	if err != nil {
		return nil
	}
	site := newVerifier(opts)
	site.run(data)
	claims := site.result().Claims
	if claims == nil {
		return nil
	}
	for id, it := range site.items {
		if v.misses(id, it.Type, it.ObservedAt) {
			return &Superseded{Lifecycle: claims.Lifecycle, LifecycleAt: claims.LifecycleAt}
		}
	}
	return nil
}

func (v *verifier) laterBundle(opts Options) *Superseded {
	if opts.ReadBundle == nil {
		return nil
	}
	data, err := opts.ReadBundle(opts.Subject)
	if err != nil {
		return nil
	}
	opts.ReadPassport = nil
	site := &trustVerifier{opts: opts, keys: v.keys, report: newReport(KindBundle)}
	site.run(data)
	claims := site.conclude().Claims
	if claims == nil {
		return nil
	}
	for _, ref := range site.snap.Evidence.Receipts {
		if v.misses(ref.Proof.ReceiptID, ref.Type, ref.ObservedAt) {
			return &Superseded{Lifecycle: claims.Lifecycle, LifecycleAt: claims.LifecycleAt}
		}
	}
	return nil
}
