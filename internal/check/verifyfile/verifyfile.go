// Package verifyfile is "passport verify". It gathers the file and what its reader trusts, and hands
// them to the function of package verify that suits the kind of file.
package verifyfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

// A Reader is what the reader of a registry trusts and allows.
type Reader struct {
	JWKSFile     string
	Issuer       string
	RootFile     string // a trusted_root.json, or "" for Sigstore's
	AllowPrivate bool
	// WitnessPolicyFile says whose cosignatures a checkpoint needs. If it is "", none are needed.
	WitnessPolicyFile string
}

// ReadWitnessPolicy returns the policy that --witness-policy names, or nil if it names none.
func (r Reader) ReadWitnessPolicy() (*witness.Policy, error) {
	return userfile.ParseTrusted("--witness-policy", r.WitnessPolicyFile, witness.MaxPolicySize, witness.ParsePolicy)
}

// Options say what to check a file against.
type Options struct {
	Reader
	Subject string
	// RequireComplete is as in [verify.Options].
	RequireComplete bool
	// LogSite shows key rotations and later receipts. By default it is the site of the file's URL.
	LogSite string
	// ProofsSite has the pages of proofs to add up.
	ProofsSite string
	// ExpectsIssuer is set if the user named keys, an issuer, a subject or a policy, even as an empty text.
	// A bare proof then does not pass, since it is no issuer's word.
	ExpectsIssuer bool
}

// Run verifies a file, which is named by its path or its URL. An error means that it was not checked.
func Run(ctx context.Context, name string, opts Options) (*Result, error) {
	trust, err := opts.readTrust()
	if err != nil {
		return nil, err
	}

	logSite := opts.LogSite
	if logSite == "" {
		logSite = siteOf(name)
	}
	if logSite != "" {
		site, err := fetch.Open(logSite, opts.AllowPrivate)
		if err != nil {
			return nil, err
		}
		defer site.Close()
		client := &verify.Client{Read: site.Read}
		trust.ReadTile = client.ReadTile(ctx)
		trust.ReadPassport = client.ReadPassport(ctx)
		trust.ReadBundle = client.ReadBundle(ctx)
	}
	if opts.ProofsSite != "" {
		site, err := fetch.Open(opts.ProofsSite, opts.AllowPrivate)
		if err != nil {
			return nil, err
		}
		defer site.Close()
		client := &verify.Client{Read: site.Read}
		trust.ReadProofs = client.ReadProofs(ctx)
	}

	data, err := read(ctx, name, opts.AllowPrivate)
	if err != nil {
		return nil, err
	}
	return check(data, trust, opts.ExpectsIssuer)
}

func (o Options) readTrust() (verify.Options, error) {
	keys, err := userfile.ParseTrusted("--jwks", o.JWKSFile, keyring.MaxJWKSSize, verify.ParseKeys)
	if err != nil {
		return verify.Options{}, err
	}
	root, err := userfile.ParseTrusted("--trusted-root", o.RootFile, anchor.MaxRootSize, verify.ParseTrustedRoot)
	if err != nil {
		return verify.Options{}, err
	}
	witnesses, err := userfile.ParseTrusted("--witness-policy", o.WitnessPolicyFile, witness.MaxPolicySize, verify.ParseWitnessPolicy)
	if err != nil {
		return verify.Options{}, err
	}
	return verify.Options{
		Issuer:          o.Issuer,
		Subject:         o.Subject,
		Keys:            keys,
		TrustedRoot:     root,
		WitnessPolicy:   witnesses,
		RequireComplete: o.RequireComplete,
	}, nil
}

// ReadTrustedRoot returns the bytes of the file that --trusted-root names, or nil if it names none.
func ReadTrustedRoot(name string) ([]byte, error) {
	return userfile.ReadTrusted("--trusted-root", name, anchor.MaxRootSize, anchor.ParseRoot)
}

// subjectURL matches the URL of a subject's page or file. Its first group is the site.
var subjectURL = regexp.MustCompile(`^(https?://[^?#]+)/e/[^/]+(/[^/]*|/(snapshots|changes)/[^/]+)?$`)

// siteOf returns the site that a URL lies in, or "" for a file or any other URL.
func siteOf(name string) string {
	match := subjectURL.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	return match[1]
}

// read returns a file's bytes as they are. Decoding is left to the verifier, for which a file that is
// too large or is not text is an invalid passport.
func read(ctx context.Context, name string, allowPrivate bool) ([]byte, error) {
	// In UTF-16 with CRLF, one byte of a passport can take four.
	const limit = 4 * verify.MaxSize
	if userfile.IsURL(name) {
		return fetch.Passport(ctx, name, allowPrivate, limit)
	}

	file, err := os.Open(name)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	defer file.Close()
	data, err := text.ReadAll(file, limit)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, problem.Usagef("%w", err).Hintf("give the passport.json itself")
	}
	if err != nil {
		return nil, problem.Invalidf("%s: %w: a passport has at most %d bytes", name, text.ErrTooLarge, verify.MaxSize)
	}
	return data, nil
}

// check verifies a file as whatever kind it is. The verifier's only error is for missing trust.
func check(data []byte, trust verify.Options, expectsIssuer bool) (*Result, error) {
	var result Result
	var err error
	switch verify.KindOf(data) {
	case verify.KindProof:
		result.Trust = checkBareProof(data, expectsIssuer)
	case verify.KindPassport:
		result.Passport, err = verify.Passport(data, trust)
	case verify.KindState:
		result.State, err = verify.State(data, trust)
	case verify.KindChange:
		result.Change, err = verify.Change(data, trust)
	default:
		result.Trust, err = verify.TrustPassport(data, trust)
	}
	if err != nil {
		return nil, problem.Usagef("--jwks and --issuer are required: a file never vouches for its own key").
			Hintf(`see "passport verify --help"`)
	}
	return &result, nil
}

// checkBareProof does not let a proof, which anyone can make, be passed off as a passport.
func checkBareProof(data []byte, expectsIssuer bool) *verify.TrustResult {
	result := verify.Proof(data)
	if result.Valid && expectsIssuer {
		result.Valid = false
		result.Verdict = verify.Unknown
		result.Errors = result.Warnings
		result.Warnings = nil
	}
	return result
}
