package api

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/liveregistry"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/serve/preview"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// Open returns a handler over the clone or the site at target, and a function that closes it.
func Open(ctx context.Context, target string, flags verifyfile.Reader, opts workspace.Options) (*Handler, func(), error) {
	if isSite(target) {
		return openSite(target, flags, opts)
	}
	if flags.JWKSFile != "" || flags.Issuer != "" || flags.RootFile != "" {
		return nil, nil, problem.Usagef("--jwks, --issuer and --trusted-root are for a site; a clone is checked by its own keys").
			Hintf(`"passport audit --jwks FILE" ties those to yours`)
	}
	if flags.WitnessPolicyFile != "" {
		return nil, nil, problem.Usagef("--witness-policy is for a site").
			Hintf(`"passport audit --witness-policy FILE" checks a clone`)
	}
	registry, err := liveregistry.Open(target, opts)
	if err != nil {
		return nil, nil, err
	}
	handler, err := OverClone(ctx, registry)
	if err != nil {
		registry.Close()
		return nil, nil, err
	}
	return handler, registry.Close, nil
}

func isSite(target string) bool {
	_, err := os.Stat(filepath.Join(target, site.BuildFile))
	return err == nil || userfile.IsURL(target)
}

func openSite(target string, flags verifyfile.Reader, opts workspace.Options) (*Handler, func(), error) {
	if flags.JWKSFile == "" {
		opts.Warnf("without --jwks, answers show only that the site agrees with itself")
	} else if flags.Issuer == "" {
		return nil, nil, problem.Usagef("--jwks needs --issuer")
	}
	jwks, err := userfile.ReadTrusted("--jwks", flags.JWKSFile, keyring.MaxJWKSSize, verify.ParseKeys)
	if err != nil {
		return nil, nil, err
	}
	root, err := verifyfile.ReadTrustedRoot(flags.RootFile)
	if err != nil {
		return nil, nil, err
	}
	policy, err := userfile.ReadTrusted("--witness-policy", flags.WitnessPolicyFile, witness.MaxPolicySize, witness.ParsePolicy)
	if err != nil {
		return nil, nil, err
	}
	files, err := fetch.Open(target, flags.AllowPrivate)
	if err != nil {
		return nil, nil, err
	}
	trust := Trust{Issuer: flags.Issuer, JWKS: jwks, Root: root, WitnessPolicy: policy}
	return OverSite(files, trust, opts.Now, opts.Warnf), files.Close, nil
}

// OverClone answers from the log of a registry, as it is at each request, and trusts
// that registry's own keys. It takes outcomes if the signing key is at hand.
func OverClone(ctx context.Context, registry *liveregistry.Registry) (*Handler, error) {
	canSign, err := registry.CanSign(ctx)
	if err != nil {
		return nil, err
	}
	watched := &preview.Watched[*view]{
		FS:       registry.FS(),
		Edited:   []string{store.KeysDir},
		Appended: []string{store.Dir},
		Compute:  func(ctx context.Context) (*view, error) { return viewOfClone(ctx, registry) },
		Now:      registry.Now,
	}
	handler := &Handler{view: watched.Get, now: registry.Now, warnf: registry.Warnf}
	if canSign {
		handler.submit = func(ctx context.Context, compact string) (*subjects.Submission, error) {
			defer watched.Expire()
			return registry.Submit(ctx, compact)
		}
	}
	return handler, nil
}

func viewOfClone(ctx context.Context, registry *liveregistry.Registry) (*view, error) {
	log, err := registry.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	read := func(_ context.Context, name string, _ int) ([]byte, error) {
		return sitedata.ReadFile(log, name)
	}
	v := &view{client: &verify.Client{Read: read}, ledger: log, keySource: registryKeys}

	// A registry need not have a trusted root. If it has one, loading the log has checked it.
	root, _ := text.ReadFS(registry.FS(), store.RootFile, anchor.MaxRootSize)
	if err := v.setTrust(ctx, Trust{Issuer: log.Issuer, Root: root}); err != nil {
		return nil, err
	}
	return v, nil
}

// siteKeysLife is how long the keys that a site served are used. They are then fetched
// again, so that a revocation is noticed.
const siteKeysLife = time.Minute

// OverSite answers from a published site. Trust is what the reader brings. Without keys
// in it, the site's own are taken, which shows only that the site agrees with itself.
func OverSite(files *fetch.Site, trust Trust, now func() time.Time, warnf func(string, ...any)) *Handler {
	views := &siteViews{files: files, trust: trust, now: now}
	return &Handler{view: views.get, now: now, warnf: warnf}
}

// siteViews keeps the view of a site for as long as its keys may be used.
type siteViews struct {
	files *fetch.Site
	trust Trust
	now   func() time.Time

	mu        sync.Mutex
	last      *view
	fetchedAt time.Time
}

func (s *siteViews) get(ctx context.Context) (*view, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	pinned := s.trust.JWKS != nil
	fresh := s.now().Sub(s.fetchedAt) < siteKeysLife
	if s.last != nil && (pinned || fresh) {
		return s.last, nil
	}

	v := &view{client: &verify.Client{Read: s.files.Read}, keySource: siteKeys}
	if pinned {
		v.keySource = pinnedKeys
	}
	err := v.setTrust(ctx, s.trust)
	if err != nil {
		return nil, err
	}
	v.registry, err = s.openRegistry(v)
	if err != nil {
		return nil, err
	}
	s.last = v
	s.fetchedAt = s.now()
	return v, nil
}

// openRegistry returns a reader of the site's log that trusts what a view does. Keys that the site served
// are left out, since the log has its own and may be newer.
func (s *siteViews) openRegistry(v *view) (*reader.Registry, error) {
	trust := reader.Trust{Issuer: v.trust.Issuer}
	if v.keySource == pinnedKeys {
		trust.Keys = v.ring
	}
	if s.trust.Root != nil {
		var err error
		trust.Root, err = anchor.ParseRoot(s.trust.Root)
		if err != nil {
			return nil, err
		}
	}
	if s.trust.WitnessPolicy != nil {
		var err error
		trust.Witnesses, err = witness.ParsePolicy(s.trust.WitnessPolicy)
		if err != nil {
			return nil, err
		}
	}
	return reader.New(s.files, trust), nil
}
