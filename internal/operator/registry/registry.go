// Package registry is what an operator does to a registry: create it, add
// subjects, record receipts, seal, anchor and publish.
//
// Every operation follows one order: check the inputs, write files that are
// each valid by themselves, check the whole log again, and commit. Those that
// only add evidence to a clean work tree skip the second check. No operation keeps
// notes on its progress. Whatever a crash leaves is found in the files and finished
// by the next one. Only package git keeps notes, on git's own steps.
package registry

import (
	"cmp"
	"context"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/secret"
)

// Options is how the operator runs the program.
type Options struct {
	// Env has the variables that subjects and the key are named by, and Now dates what is signed.
	Env env.Env
	Now func() time.Time

	KeyFile string // the --key-file flag
	// Remember keeps what has verified in the user's cache folder, so that it is not checked twice.
	Remember bool
	// CheckLive makes publishing require that the log extend the checkpoint at its base URL.
	CheckLive bool
	// Notef and Warnf report progress and doubts, a line at a time. They may be
	// called from several goroutines.
	Notef, Warnf func(format string, args ...any)
}

func (o Options) openCache(dir string) *store.Cache {
	if !o.Remember {
		return nil
	}
	return store.OpenCache(dir)
}

// A Registry is a verified log and the files around it.
type Registry struct {
	Dir    string
	Config *content.Config
	Ledger *ledger.Ledger

	Options
	root           *os.Root
	repo           *git.Repo // nil in an exported copy
	cache          *store.Cache
	access         Access
	tidy           bool   // git has all the evidence, but for what writer has written
	release, leave func() // the registry's lock, and git
	key            *secret.Key
	writer         *store.Writer
	holders        map[string]string // by key id, the agent; nil until it is needed
	newest         map[string]string // by subject, the receipts written since Ledger was read
}

// An Access is what a caller means to do with a registry.
type Access int

// Each kind of access allows what those before it do.
const (
	Read  Access = iota
	Build        // holds the lock
	Write        // needs git, and evidence that is as it was committed
)

// Open verifies the registry that dir is in.
func Open(ctx context.Context, dir string, access Access, opts Options) (*Registry, error) {
	dir, err := content.FindRoot(dir)
	if err != nil {
		return nil, err
	}
	r, err := attach(ctx, dir, access, opts)
	if err != nil {
		return nil, err
	}
	var status errgroup.Group
	var changes []git.Change
	if access == Write {
		status.Go(func() (err error) {
			changes, err = r.repo.Uncommitted(ctx, store.Dir, store.JWKSFile)
			return err
		})
	}
	if err = cmp.Or(r.load(), status.Wait()); err == nil && access == Write {
		err = r.checkWorkTree(ctx, changes)
	}
	if err != nil {
		r.Close()
		return nil, r.blamePull(ctx, err)
	}
	return r, nil
}

func attach(ctx context.Context, dir string, access Access, opts Options) (r *Registry, err error) {
	r = &Registry{Dir: dir, Options: opts, repo: git.Open(dir), access: access, cache: opts.openCache(dir), release: func() {}, leave: func() {}}
	if access == Write && r.repo == nil {
		return nil, problem.Usagef("%s is not the top of a git repository, so nothing can be committed", dir).Hintf("work in a clone")
	}
	if r.root, err = os.OpenRoot(dir); err != nil {
		return nil, err
	}
	if access != Read {
		r.release, err = disk.Lock(ctx, dir, func() { opts.Notef("waiting for another command to finish with this registry") })
		if err != nil {
			r.root.Close()
			return nil, err
		}
	}
	if access == Write {
		if r.leave, err = r.repo.Enter(ctx); err != nil {
			r.leave = func() {}
			r.Close()
			return nil, err
		}
		repaired, err := r.repo.CheckInterruptedCommit(ctx)
		if err != nil {
			r.Close()
			return nil, err
		}
		r.warnRepaired(repaired)
	}
	return r, nil
}

// Close gives up the lock.
func (r *Registry) Close() {
	r.leave()
	r.release()
	r.root.Close()
}

func (r *Registry) load() error {
	config, err := content.ReadConfig(r.root.FS())
	if err != nil {
		return err
	}
	l, err := store.LoadCached(r.root, r.cache)
	if err != nil {
		return err
	}
	if r.access != Read {
		l.Remember()
	}
	r.use(config, l.Ledger)
	return config.CheckIssuer(l.Issuer)
}

// use forgets all that was remembered of an earlier ledger.
func (r *Registry) use(config *content.Config, l *ledger.Ledger) {
	r.tidy = false
	r.Config, r.Ledger, r.newest, r.holders, r.writer = config, l, map[string]string{}, nil, store.NewWriter(r.root)
}

func (r *Registry) exists(name string) bool {
	_, err := r.root.Lstat(name)
	return err == nil
}

// upstream returns where the registry is pushed, or nil.
func (r *Registry) upstream(ctx context.Context) (*git.Upstream, error) {
	if r.repo == nil {
		return nil, nil
	}
	return r.repo.Upstream(ctx)
}
