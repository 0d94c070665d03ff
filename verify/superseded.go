package verify

import (
	"time"

	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A file stays valid after its subject is revoked, so a caller who has the site at hand is told of
// any later standing there. The site's files are verified first, and one that is not valid is
// passed over. Nothing in this file changes a verdict.

// A Superseded is what a site's valid, later file says of a subject whose standing has changed
// since the file that was checked.
type Superseded struct {
	Lifecycle   string    `json:"lifecycle"`
	LifecycleAt time.Time `json:"lifecycleAt"`
}

// superseded compares a snapshot with the site's passport. It returns nil unless that passport is
// valid, and has a receipt that the snapshot lacks.
func (v *trustVerifier) superseded() *Superseded {
	if v.site.passport == nil {
		return nil
	}
	opts := v.opts
	opts.Subject = v.snapshot.Subject
	opts.RequireComplete = false
	opts.WitnessPolicy = nil
	site := verifyPassport(v.site.passport, opts)
	later := site.result().Claims
	if later == nil {
		return nil
	}

	// An unsealed receipt is later than the epoch if the passport's checkpoint is no older.
	position := later.TreeSize
	newest := site.newestReceipt()
	if newest.Inclusion != nil {
		position = newest.Inclusion.Index
	}
	if position < v.snapshot.Epoch.TreeSize {
		return nil
	}

	// Services and agents gain receipts all the time, so for them the lifecycle must differ too.
	isEngine := v.snapshot.Passport.Engine != nil
	if !isEngine && later.Lifecycle == v.Claims.Lifecycle {
		return nil
	}
	return &Superseded{Lifecycle: later.Lifecycle, LifecycleAt: later.LifecycleAt}
}

// superseded compares a valid passport with the site's passport and with the site's bundle, since a
// host may serve an old copy of either. It returns the newest standing that differs, or nil.
func (v *passportVerifier) superseded(claims *Claims) *Superseded {
	opts := v.opts
	opts.Subject = claims.Subject
	opts.RequireComplete = false // A later revocation is worth a word even before it is sealed.
	opts.WitnessPolicy = nil

	var newest *Superseded
	for _, later := range []*Superseded{v.laterPassport(opts), v.laterBundle(opts)} {
		if later == nil {
			continue
		}
		// A subject without results is superseded only by another lifecycle.
		if len(claims.Results) == 0 && later.Lifecycle == claims.Lifecycle {
			continue
		}
		if newest == nil || later.LifecycleAt.After(newest.LifecycleAt) {
			newest = later
		}
	}
	return newest
}

// laterPassport returns the standing in the site's passport, if that has a receipt that v misses.
func (v *passportVerifier) laterPassport(opts Options) *Superseded {
	if opts.ReadPassport == nil {
		return nil
	}
	data, err := opts.ReadPassport(opts.Subject)
	if err != nil {
		return nil
	}
	site := verifyPassport(data, opts)
	later := site.result().Claims
	if later == nil {
		return nil
	}
	for _, r := range site.receipts {
		if v.misses(r.ID, r.Type, r.ObservedAt) {
			return &Superseded{Lifecycle: later.Lifecycle, LifecycleAt: later.LifecycleAt}
		}
	}
	return nil
}

// laterBundle returns the standing in the site's bundle, if that names a receipt that v misses.
func (v *passportVerifier) laterBundle(opts Options) *Superseded {
	if opts.ReadBundle == nil {
		return nil
	}
	data, err := opts.ReadBundle(opts.Subject)
	if err != nil {
		return nil
	}
	opts.ReadPassport = nil // laterPassport compares with the site's passport.
	site := verifyTrustPassport(data, opts, v.keys)
	later := site.conclude().Claims
	if later == nil {
		return nil
	}
	for _, reference := range site.snapshot.Evidence.Receipts {
		if v.misses(reference.Proof.ReceiptID, reference.Type, reference.ObservedAt) {
			return &Superseded{Lifecycle: later.Lifecycle, LifecycleAt: later.LifecycleAt}
		}
	}
	return nil
}

// misses reports whether the passport lacks a receipt that matters: one that came after the
// passport's newest, or a revocation that came after a result which it shows as not revoked.
func (v *passportVerifier) misses(id string, receiptType receipt.Type, observedAt string) bool {
	if v.receipts[id] != nil {
		return false
	}
	if receiptType == receipt.TypeRevocation && v.hasUnrevokedResultBefore(observedAt) {
		return true
	}
	return observedAt > v.newestReceipt().ObservedAt
}

func (v *passportVerifier) hasUnrevokedResultBefore(observedAt string) bool {
	if v.doc.Engine == nil {
		return false
	}
	for _, result := range v.doc.Results {
		signed := v.receipts[string(result.ReceiptID)]
		if result.Lifecycle != standing.Revoked && signed.ObservedAt < observedAt {
			return true
		}
	}
	return false
}
