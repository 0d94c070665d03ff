// Package verify checks what a registry publishes, offline: a passport.json with
// [Passport], a signed snapshot with [TrustPassport], a bare proof with [Proof], and
// one signed outcome with [Outcome]. A [Client] reads those files from any static site.
//
// Trust comes from the caller and never from the passport: the issuer, its keys,
// and the root that anchors are checked against. Get the keys once, over a
// channel that you have reason to trust, and keep them. A passport carries the
// signed successions that lead from those keys to newer ones.
//
// A valid passport shows that the issuer signed these receipts, that what the
// file displays follows from them, and, as far as its [Check] list says, that
// they are in the issuer's log and existed by some time. It cannot show that
// nothing came later, that the issuer shows everyone the same log, or that what
// the issuer signed is true.
package verify

import (
	"bytes"
	"errors"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
)

// MaxSize is the largest passport that is read, in bytes.
const MaxSize = passport.MaxSize

// Keys is an issuer's key set, as a reader pinned it.
type Keys struct{ ring *keyring.Ring }

// ParseKeys reads a registry's jwks.json.
func ParseKeys(jwks []byte) (*Keys, error) {
	data, err := text.Read(bytes.NewReader(jwks), keyring.MaxJWKSSize)
	if err != nil {
		return nil, err
	}
	ring, err := keyring.ParseJWKS(data)
	if err != nil {
		return nil, err
	}
	return &Keys{ring}, nil
}

// A TrustedRoot lists the transparency logs and timestamp authorities whose
// word a reader takes.
type TrustedRoot struct{ root *anchor.Root }

// ParseTrustedRoot reads a Sigstore trusted_root.json.
func ParseTrustedRoot(trustedRoot []byte) (*TrustedRoot, error) {
	data, err := text.Read(bytes.NewReader(trustedRoot), anchor.MaxRootSize)
	if err != nil {
		return nil, err
	}
	root, err := anchor.ParseRoot(data)
	if err != nil {
		return nil, err
	}
	return &TrustedRoot{root}, nil
}

// Options is what the caller trusts and expects.
type Options struct {
	// Issuer is the registry's URL. It is required.
	Issuer string
	// Keys is required.
	Keys *Keys
	// Subject, if set, is the slug that the passport must be about.
	Subject string
	// TrustedRoot, if nil, is a built-in copy of public Sigstore's.
	TrustedRoot *TrustedRoot
	// ReadTile, if set, returns a file from under the site's log/, given a path
	// such as "tile/0/000". It need not be trustworthy. It is called only for a
	// passport that was saved before its key retired, which cannot itself prove
	// that it lies within the key's final tree.
	ReadTile func(path string) ([]byte, error)
	// ReadProofs, if set, returns the page of a subject's proofs that begins at an
	// offset. It need not be trustworthy. With it, [TrustPassport] adds up every
	// outcome of a snapshot that is too long to hold them all.
	ReadProofs func(subject string, offset int64) ([]byte, error)
	// ReadPassport, if set, returns a subject's passport.json from the site. It need not
	// be trustworthy. With it, [TrustPassport] follows a rotation that the file does not
	// carry, and both it and [Passport] say what has superseded the file. Set ReadTile with it.
	ReadPassport func(subject string) ([]byte, error)
	// ReadBundle, if set, returns a subject's bundle.json from the site, for [Passport] to
	// compare with. It need not be trustworthy.
	ReadBundle func(subject string) ([]byte, error)
}

func (o *Options) complete() error {
	if o.Issuer = strings.TrimRight(o.Issuer, "/"); o.Issuer == "" || o.Keys == nil || o.Keys.ring == nil {
		return errors.New("verify: Options.Issuer and Options.Keys are required")
	}
	return nil
}

func (o *Options) root() *anchor.Root {
	if o.TrustedRoot == nil {
		return anchor.Sigstore()
	}
	return o.TrustedRoot.root
}

// Passport checks a passport.json. Whatever is wrong with the passport is in
// the result; the error is only for incomplete options.
func Passport(data []byte, opts Options) (*Result, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	v := newVerifier(opts)
	v.run(data)
	result := v.result()
	if result.Valid {
		result.Claims.Superseded = v.superseded(result.Claims)
	}
	return result, nil
}
