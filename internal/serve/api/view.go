package api

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// A keySource says where the keys that an answer was checked against came from.
type keySource string

const (
	registryKeys keySource = "registry" // They are the clone's own.
	pinnedKeys   keySource = "pinned"   // The reader brought them.
	siteKeys     keySource = "site"     // The site served them.
)

// A view is a registry at one moment: its site's files, and what to check them against.
type view struct {
	client    *verify.Client
	ledger    *ledger.Ledger   // It is nil over a site.
	registry  *reader.Registry // It is nil over a clone.
	keySource keySource
	trust     verify.Options
	ring      *keyring.Ring // It has the same keys as trust.
}

// Trust is what every answer is checked against. Any of it may be absent.
type Trust struct {
	Issuer        string
	JWKS          []byte
	Root          []byte
	WitnessPolicy []byte
}

// setTrust completes the view. If trust lacks the issuer or its keys, the site supplies them.
func (v *view) setTrust(ctx context.Context, trust Trust) error {
	var err error
	if trust.JWKS == nil {
		trust.JWKS, err = v.readJWKS(ctx)
		if err != nil {
			return err
		}
	}
	if trust.Issuer == "" {
		trust.Issuer, err = v.readIssuer(ctx)
		if err != nil {
			return err
		}
	}
	if trust.Root != nil {
		v.trust.TrustedRoot, err = verify.ParseTrustedRoot(trust.Root)
		if err != nil {
			return err
		}
	}
	if trust.WitnessPolicy != nil {
		v.trust.WitnessPolicy, err = verify.ParseWitnessPolicy(trust.WitnessPolicy)
		if err != nil {
			return err
		}
	}
	v.ring, err = keyring.ParseJWKS(trust.JWKS)
	if err != nil {
		return err
	}
	v.trust.Issuer = strings.TrimRight(trust.Issuer, "/")
	v.trust.Keys, err = verify.ParseKeys(trust.JWKS)
	return err
}

func (v *view) readJWKS(ctx context.Context) ([]byte, error) {
	data, err := v.client.Read(ctx, sitedata.JWKSFile, keyring.MaxJWKSSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("that is not a registry's site: %v", err).
			Hintf("give the top folder of a clone, or the site's base URL")
	}
	return data, err
}

func (v *view) readIssuer(ctx context.Context) (string, error) {
	data, err := v.client.Read(ctx, site.BuildFile, site.MaxBuildFileSize)
	if err != nil {
		return "", err
	}
	var build site.BuildInfo
	if err := canon.Extract(data, &build); err != nil {
		return "", err
	}
	return build.Issuer, nil
}

// optionsFor returns the options with which to verify a file about a subject.
func (v *view) optionsFor(ctx context.Context, subject string) verify.Options {
	opts := v.trust
	opts.Subject = subject
	opts.ReadTile = v.client.ReadTile(ctx)
	return opts
}

// mayMixDeployments reports whether two files of the view can be of different ages. A
// host can serve files of two deployments, while a clone's all come from one log.
func (v *view) mayMixDeployments() bool {
	return v.ledger == nil
}
