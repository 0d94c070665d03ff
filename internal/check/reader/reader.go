// Package reader reads a registry as a stranger, to answer questions about its past. The registry may be
// a clone, a built site or a live one, and the answers are the same.
//
// [Open] names the registry, [Registry.Log] reads and checks it, and [Log.State] resolves SLUG@WHEN.
//
// Whatever is read is checked as an audit would check it. The reader rebuilds the log's whole tree, in
// which each leaf has the hash of its subject, so a host cannot leave out a sealed receipt or round. It
// can still serve an earlier checkpoint, and so each [Log] has a [Basis] that says how far it reaches.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/internal/site/fetch"
)

// ErrWitnessPolicy marks the error for a log that does not meet [Trust.Witnesses].
var ErrWitnessPolicy = errors.New("--witness-policy")

// Trust is what a reader brings. Any of it may be absent.
type Trust struct {
	Issuer string
	Keys   *keyring.Ring
	// Root is what anchors are checked against. The default is Sigstore's. A clone that is read without
	// keys is checked by its own root, as it is by its own keys.
	Root *anchor.Root
	// Witnesses must be met by the newest checkpoint, and every receipt that is read must be under that.
	Witnesses *witness.Policy
}

// A Registry is a clone or a site that can be read, from several goroutines.
type Registry struct {
	files *fetch.Site
	trust Trust
	cache objectCache
}

// Open prepares to read a folder or a URL, or the clone that the program is in if the address is "". The
// caller must close the result.
func Open(address string, flags verifyfile.Reader) (*Registry, error) {
	trust, err := readTrust(flags)
	if err != nil {
		return nil, err
	}
	if address == "" {
		address, err = content.FindRoot(".")
		if err != nil {
			return nil, problem.Usagef("%w", err).Hintf("name a registry with --registry: a clone, a built site or a site's URL")
		}
	}
	files, err := fetch.Open(address, flags.AllowPrivate)
	if err != nil {
		return nil, err
	}
	return New(files, trust), nil
}

// New is [Open] for files that are open already.
func New(files *fetch.Site, trust Trust) *Registry {
	return &Registry{files: files, trust: trust}
}

func readTrust(flags verifyfile.Reader) (Trust, error) {
	keys, err := userfile.ParseTrusted("--jwks", flags.JWKSFile, keyring.MaxJWKSSize, keyring.ParseJWKS)
	if err != nil {
		return Trust{}, err
	}
	root, err := userfile.ParseTrusted("--trusted-root", flags.RootFile, anchor.MaxRootSize, anchor.ParseRoot)
	if err != nil {
		return Trust{}, err
	}
	witnesses, err := flags.ReadWitnessPolicy()
	if err != nil {
		return Trust{}, err
	}
	return Trust{Issuer: flags.Issuer, Keys: keys, Root: root, Witnesses: witnesses}, nil
}

// Close releases the folder.
func (r *Registry) Close() {
	r.files.Close()
}

// Log reads the log as it is now, and checks it. If some subjects are named, it may lack all others. It
// reads objects later, under the same context.
func (r *Registry) Log(ctx context.Context, slugs ...string) (*Log, error) {
	for _, name := range slugs {
		if err := slug.Check(name); err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	var log *Log
	var err error
	if r.IsClone() {
		log, err = r.loadClone()
	} else {
		log, err = r.loadSite(ctx, slugs)
	}
	if err != nil {
		return nil, err
	}
	if err := log.Ledger.CheckKnown(); err != nil {
		return nil, err
	}
	if err := r.checkTrust(log.Ledger); err != nil {
		return nil, err
	}
	log.Basis.Pinned = r.trust.Keys != nil
	if r.trust.Witnesses != nil {
		cosigners, err := log.Ledger.CheckWitnesses(r.trust.Witnesses)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrWitnessPolicy, err)
		}
		log.Basis.Witnessed = witness.Describe(cosigners)
	}
	return log, nil
}

// IsClone reports whether the registry is a clone, and not a site.
func (r *Registry) IsClone() bool {
	folder := r.files.FS()
	if folder == nil {
		return false
	}
	_, err := fs.Lstat(folder, store.Dir)
	return !errors.Is(err, fs.ErrNotExist)
}

func (r *Registry) root() *anchor.Root {
	if r.trust.Root == nil {
		return anchor.Sigstore()
	}
	return r.trust.Root
}

func (r *Registry) loadClone() (*Log, error) {
	root := r.root()
	if r.trust.Root == nil && r.trust.Keys == nil {
		var err error
		root, err = store.TrustedRoot(r.files.FS())
		if err != nil {
			return nil, err
		}
	}
	l, faults, err := store.Check(r.files.FS(), root)
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		return nil, faults.Err()
	}
	log := Over(l)
	log.isClone = true
	return log, nil
}

func (r *Registry) checkTrust(l *ledger.Ledger) error {
	issuer := strings.TrimRight(r.trust.Issuer, "/")
	if issuer != "" && issuer != l.Issuer {
		return problem.Invalidf("--issuer: the log was created for %s, not %s", text.Quote(l.Issuer), text.Quote(issuer))
	}
	if r.trust.Keys == nil {
		return nil
	}
	if err := l.CheckPin(r.trust.Keys); err != nil {
		return problem.Invalidf("--jwks: %w", err)
	}
	return nil
}
