package verify

import (
	"errors"
	"strings"

	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
)

// Options is what the caller trusts and expects.
//
// The Read functions are optional, and need not be trustworthy: whatever they return is checked
// against Keys. A [Client] has a method that makes each of them.
type Options struct {
	// Issuer is the registry's URL. It is required.
	Issuer string

	// Keys is the issuer's key set, as the caller pinned it. It is required.
	Keys *Keys

	// Subject, if set, is the slug that the passport must be about.
	Subject string

	// RequireComplete makes the verdict on a passport [Unknown] unless it proves to be complete.
	// See [Claims.Complete]. A snapshot needs no such proof, since it is signed as a whole.
	RequireComplete bool

	// TrustedRoot is what anchors are checked against. If it is nil, a built-in copy of public
	// Sigstore's root is used.
	TrustedRoot *TrustedRoot

	// WitnessPolicy, if set, makes the verdict [Unknown] unless the file's evidence is under a checkpoint
	// whose cosignatures meet it. A passport and a saved state carry theirs. A snapshot and a change's
	// file need ReadPassport and ReadTile, which supply the site's.
	WitnessPolicy *WitnessPolicy

	// ReadTile returns a file from under the site's log/, given a path such as "tile/0/000".
	// It is called only for a file that cannot itself prove that it lies within a retired key's
	// final tree, or within a cosigned tree.
	ReadTile func(path string) ([]byte, error)

	// ReadProofs returns the page of a subject's proofs that begins at an offset. With it,
	// [TrustPassport] adds up every outcome of a subject that has more than a snapshot holds.
	ReadProofs func(subject string, offset int64) ([]byte, error)

	// ReadPassport returns a subject's passport.json from the site. With it, [TrustPassport]
	// follows a rotation that the file does not carry, and both it and [Passport] say what has
	// superseded the file. Set ReadTile with it.
	ReadPassport func(subject string) ([]byte, error)

	// ReadBundle returns a subject's bundle.json from the site, for [Passport] to compare with.
	ReadBundle func(subject string) ([]byte, error)
}

// normalize spells the issuer as receipts do, and refuses options that lack what is required.
func (o *Options) normalize() error {
	o.Issuer = strings.TrimRight(o.Issuer, "/")
	if o.Issuer == "" || o.Keys == nil || o.Keys.ring == nil {
		return errors.New("verify: Options.Issuer and Options.Keys are required")
	}
	if o.WitnessPolicy != nil && o.WitnessPolicy.policy == nil {
		return errors.New("verify: Options.WitnessPolicy must come from ParseWitnessPolicy")
	}
	return nil
}

// anchorRoot returns the root that anchors are checked against.
func (o *Options) anchorRoot() *anchor.Root {
	if o.TrustedRoot == nil {
		return anchor.Sigstore()
	}
	return o.TrustedRoot.root
}

// Keys is an issuer's key set, as a reader pinned it.
type Keys struct {
	ring *keyring.Ring
}

// ParseKeys reads a registry's jwks.json.
func ParseKeys(jwks []byte) (*Keys, error) {
	data, err := decodeText(jwks, keyring.MaxJWKSSize)
	if err != nil {
		return nil, err
	}
	ring, err := keyring.ParseJWKS(data)
	if err != nil {
		return nil, err
	}
	return &Keys{ring: ring}, nil
}

// A TrustedRoot lists the transparency logs and timestamp authorities whose word a reader takes.
type TrustedRoot struct {
	root *anchor.Root
}

// ParseTrustedRoot reads a Sigstore trusted_root.json.
func ParseTrustedRoot(trustedRoot []byte) (*TrustedRoot, error) {
	data, err := decodeText(trustedRoot, anchor.MaxRootSize)
	if err != nil {
		return nil, err
	}
	root, err := anchor.ParseRoot(data)
	if err != nil {
		return nil, err
	}
	return &TrustedRoot{root: root}, nil
}
