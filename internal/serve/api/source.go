package api

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/liveregistry"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/serve/watch"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// A View is a registry at one moment.
type View struct {
	*verify.Client
	// KeySource says where the trusted keys came from: "registry", "pinned" or "site".
	KeySource string
	Ledger    *ledger.Ledger // nil over a site

	trust verify.Options
	ring  *keyring.Ring // the same keys
}

// Trust is what every answer is checked against. Any of it may be absent.
type Trust struct {
	Issuer     string
	JWKS, Root []byte
}

// rely completes the view. What t lacks of the issuer and its keys, the site supplies.
func (v *View) rely(ctx context.Context, t Trust) (err error) {
	if t.JWKS == nil {
		if t.JWKS, err = v.Read(ctx, sitedata.JWKSFile, keyring.MaxJWKSSize); errors.Is(err, fs.ErrNotExist) {
			return problem.Usagef("that is not a registry's site: %v", err).Hintf("give the top folder of a clone, or the site's base URL")
		} else if err != nil {
			return err
		}
	}
	if t.Issuer == "" {
		var build site.BuildInfo
		data, err := v.Read(ctx, site.BuildFile, site.MaxBuildFileSize)
		if err = cmp.Or(err, canon.Extract(data, &build)); err != nil {
			return err
		}
		t.Issuer = build.Issuer
	}
	if t.Root != nil {
		if v.trust.TrustedRoot, err = verify.ParseTrustedRoot(t.Root); err != nil {
			return err
		}
	}
	if v.ring, err = keyring.ParseJWKS(t.JWKS); err != nil {
		return err
	}
	v.trust.Issuer = strings.TrimRight(t.Issuer, "/")
	v.trust.Keys, err = verify.ParseKeys(t.JWKS)
	return err
}

// OverClone answers from the log of a registry, as it is at each request, and trusts
// that registry's own keys. It takes outcomes if the signing key is at hand.
func OverClone(ctx context.Context, live *liveregistry.Registry) (*Desk, error) {
	view := &watch.Value[*View]{FS: live.FS(), Edited: []string{store.KeysDir}, Appended: []string{store.Dir}}
	view.Make = func(ctx context.Context) (*View, error) {
		l, err := live.Ledger(ctx)
		if err != nil {
			return nil, err
		}
		v := &View{Ledger: l, KeySource: "registry"}
		v.Client = &verify.Client{Read: func(_ context.Context, name string, _ int) ([]byte, error) { return sitedata.ReadFile(l, name) }}
		root, _ := text.ReadFS(live.FS(), store.RootFile, anchor.MaxRootSize) // the ledger was checked by it, if there is one
		return v, v.rely(ctx, Trust{Issuer: l.Issuer, Root: root})
	}
	d := &Desk{View: view.Get, Warnf: live.Warnf}
	if canSign, err := live.CanSign(ctx); err != nil {
		return nil, err
	} else if canSign {
		d.Submit = func(ctx context.Context, compact string) (*subjects.Submission, error) {
			defer view.Expire()
			return live.Submit(ctx, compact)
		}
	}
	return d, nil
}

// OverSite answers from a published site. Trust is what the reader brings. Without keys
// in it the site's own are taken, which shows only that the site agrees with itself.
func OverSite(src *fetch.Site, trust Trust, warnf func(string, ...any)) *Desk {
	const keyLife = time.Minute // so that a revocation is noticed
	var mu sync.Mutex
	var view *View
	var fetched time.Time
	return &Desk{Warnf: warnf, View: func(ctx context.Context) (_ *View, err error) {
		mu.Lock()
		defer mu.Unlock()
		if view != nil && (trust.JWKS != nil || time.Since(fetched) < keyLife) {
			return view, nil
		}
		v := &View{Client: &verify.Client{Read: src.Read}, KeySource: "pinned"}
		if trust.JWKS == nil {
			v.KeySource = "site"
		}
		if err := v.rely(ctx, trust); err != nil {
			return nil, err
		}
		view, fetched = v, time.Now()
		return view, nil
	}}
}
