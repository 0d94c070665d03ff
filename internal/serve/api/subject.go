package api

import (
	"context"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/snapshot"
	"github.com/passport/passport/verify"
)

// verifyBundle returns the verdict on a subject's current bundle.
func (v *view) verifyBundle(ctx context.Context, subject string) (*verify.TrustResult, error) {
	data, err := v.client.Bundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	opts := v.optionsFor(ctx, subject)
	if v.mayMixDeployments() {
		opts.ReadPassport = v.client.ReadPassport(ctx)
	}
	return verify.TrustPassport(data, opts)
}

// validBundle is like verifyBundle, but fails unless the bundle is valid and up to date.
func (v *view) validBundle(ctx context.Context, subject string) (*verify.TrustResult, error) {
	result, err := v.verifyBundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	if !result.Valid {
		return nil, NotVerified.Errorf("the bundle of %s is %s: %s", subject, result.Verdict, &result.Errors[0])
	}
	if result.Claims.Superseded != nil {
		return nil, refuseSuperseded("bundle", subject, result.Claims.Superseded)
	}
	return result, nil
}

// validPassport returns a subject's passport.json, if it is valid and up to date.
func (v *view) validPassport(ctx context.Context, subject string) ([]byte, *verify.Result, error) {
	data, err := v.client.Passport(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	opts := v.optionsFor(ctx, subject)
	if v.mayMixDeployments() {
		opts.ReadBundle = v.client.ReadBundle(ctx)
	}
	result, err := verify.Passport(data, opts)
	if err != nil {
		return nil, nil, err
	}
	if !result.Valid {
		return nil, nil, NotVerified.Errorf("the passport of %s is %s: %s", subject, result.Verdict, whyNotValid(result))
	}
	if result.Claims.Superseded != nil {
		return nil, nil, refuseSuperseded("passport", subject, result.Claims.Superseded)
	}
	return data, result, nil
}

func whyNotValid(result *verify.Result) string {
	for _, check := range result.Checks {
		if check.Status == verify.Failed {
			return check.Detail
		}
	}
	witnesses := result.Check(verify.CheckWitnesses)
	if witnesses.Status == verify.NotChecked {
		return witnesses.Detail
	}
	return "its anchors or its key's term could not be checked"
}

// refuseSuperseded refuses a file that the site's own other file shows to be out of date.
func refuseSuperseded(file, subject string, later *verify.Superseded) error {
	at := later.LifecycleAt.Format(time.RFC3339)
	return NotVerified.Errorf("%s is %s as of %s, and the site serves an older %s", subject, later.Lifecycle, at, file)
}

// A networkValue is a subject's network value, and the snapshot that it is from.
type networkValue struct {
	Subject           string              `json:"agentPublicId"`
	Lifecycle         string              `json:"lifecycle"`
	LifecycleAt       time.Time           `json:"lifecycleAt"`
	SnapshotID        string              `json:"snapshotId"`
	Epoch             int                 `json:"epochId"`
	AggregateVerified bool                `json:"aggregateVerified"`
	NetworkValue      verify.NetworkValue `json:"networkValue"`
}

func (v *view) networkValue(ctx context.Context, subject string) (*networkValue, error) {
	result, err := v.validBundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	claims := result.Claims
	return &networkValue{
		Subject:           subject,
		Lifecycle:         claims.Lifecycle,
		LifecycleAt:       claims.LifecycleAt,
		SnapshotID:        claims.SnapshotID,
		Epoch:             claims.Epoch,
		AggregateVerified: result.AggregateVerified,
		NetworkValue:      claims.NetworkValue,
	}, nil
}

// proofs returns a page whose proofs lead to the epoch of a valid snapshot.
func (v *view) proofs(ctx context.Context, subject string, limit int, offset int64) (*snapshot.Page, *verify.TrustClaims, error) {
	if limit < 1 || limit > verify.MaxProofsPerPage || offset < 0 {
		return nil, nil, BadRequest.Errorf("limit is a whole number from 1 to %d, and offset one from 0", verify.MaxProofsPerPage)
	}
	fixed, err := v.withFixedBundle(ctx, subject)
	if err != nil {
		return nil, nil, err
	}
	result, err := fixed.validBundle(ctx, subject)
	if err != nil {
		return nil, nil, err
	}

	data, err := fixed.client.Proofs(ctx, subject, limit, offset)
	if err != nil {
		return nil, nil, err
	}
	page := new(snapshot.Page)
	if err := canon.Unmarshal(data, page); err != nil {
		return nil, nil, err
	}
	if err := page.Check(); err != nil {
		return nil, nil, NotVerified.Errorf("the proofs of %s: %w; if its snapshot has just changed, ask again", subject, err)
	}
	return page, result.Claims, nil
}

// withFixedBundle returns a view that has read a subject's bundle once and for all.
// Otherwise a site could serve one bundle to be verified, and another to cut a page from.
func (v *view) withFixedBundle(ctx context.Context, subject string) (*view, error) {
	bundle, err := v.client.Bundle(ctx, subject)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, name string, limit int) ([]byte, error) {
		if name == snapshot.BundleFile(subject) {
			return bundle, nil
		}
		return v.client.Read(ctx, name, limit)
	}
	fixed := *v
	fixed.client = &verify.Client{Read: read}
	return &fixed, nil
}
