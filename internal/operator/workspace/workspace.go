// Package workspace is what an operator does to a registry: create it, add
// subjects, record receipts, seal, anchor and publish.
//
// Every operation follows one order: check the inputs, write files that are
// each valid by themselves, check the whole log again, and commit. Those that
// only add evidence to a clean work tree skip the second check. No operation keeps
// notes on its progress. Whatever a crash leaves is found in the files and finished
// by the next one. Only package git keeps notes, on git's own steps.
package workspace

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
	"github.com/passport/passport/internal/operator/privatekey"
)

// Options is how the operator runs the program.
type Options struct {
	// Env has the variables that subjects and the key are named by, and Now dates what is signed.
	Env env.Env
	Now func() time.Time

	KeyFile string // the --key-file flag
	// UseCache keeps what has verified in the user's cache folder, so that it is not checked twice.
	UseCache bool
	// Notef and Warnf report progress and doubts, a line at a time. They may be
	// called from several goroutines.
	Notef, Warnf func(format string, args ...any)
}

func (o Options) OpenCache(dir string) *store.Cache {
	if !o.UseCache {
		return nil
	}
	return store.OpenCache(dir)
}

// A Workspace is a verified log and the files around it.
type Workspace struct {
	Dir    string
	Config *content.Config
	Ledger *ledger.Ledger

	Options
	Root           *os.Root
	Repo           *git.Repo // nil in an exported copy
	Cache          *store.Cache
	access         Access
	tidy           bool   // git has all the evidence, but for what writer has written
	release, leave func() // the registry's lock, and git
	Key            *privatekey.Key
	Writer         *store.Writer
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
func Open(ctx context.Context, dir string, access Access, opts Options) (*Workspace, error) {
	dir, err := content.FindRoot(dir)
	if err != nil {
		return nil, err
	}
	w, err := attach(ctx, dir, access, opts)
	if err != nil {
		return nil, err
	}
	var status errgroup.Group
	var changes []git.Change
	if access == Write {
		status.Go(func() (err error) {
			changes, err = w.Repo.Uncommitted(ctx, store.Dir, store.JWKSFile)
			return err
		})
	}
	if err = cmp.Or(w.Reload(), status.Wait()); err == nil && access == Write {
		err = w.checkWorkTree(ctx, changes)
	}
	if err != nil {
		w.Close()
		return nil, w.blamePull(ctx, err)
	}
	return w, nil
}

func attach(ctx context.Context, dir string, access Access, opts Options) (w *Workspace, err error) {
	w = &Workspace{Dir: dir, Options: opts, Repo: git.Open(dir), access: access, Cache: opts.OpenCache(dir), release: func() {}, leave: func() {}}
	if access == Write && w.Repo == nil {
		return nil, problem.Usagef("%s is not the top of a git repository, so nothing can be committed", dir).Hintf("work in a clone")
	}
	if w.Root, err = os.OpenRoot(dir); err != nil {
		return nil, err
	}
	if access != Read {
		w.release, err = disk.Lock(ctx, dir, func() { opts.Notef("waiting for another command to finish with this registry") })
		if err != nil {
			w.Root.Close()
			return nil, err
		}
	}
	if access == Write {
		if w.leave, err = w.Repo.Enter(ctx); err != nil {
			w.leave = func() {}
			w.Close()
			return nil, err
		}
		repaired, err := w.Repo.CheckInterruptedCommit(ctx)
		if err != nil {
			w.Close()
			return nil, err
		}
		w.warnRepaired(repaired)
	}
	return w, nil
}

// Close gives up the lock.
func (w *Workspace) Close() {
	w.leave()
	w.release()
	w.Root.Close()
}

func (w *Workspace) Reload() error {
	config, err := content.ReadConfig(w.Root.FS())
	if err != nil {
		return err
	}
	l, err := store.LoadCached(w.Root, w.Cache)
	if err != nil {
		return err
	}
	if w.access != Read {
		l.Remember()
	}
	w.use(config, l.Ledger)
	return config.CheckIssuer(l.Issuer)
}

// use forgets all that was remembered of an earlier ledger.
func (w *Workspace) use(config *content.Config, l *ledger.Ledger) {
	w.tidy = false
	w.Config, w.Ledger, w.newest, w.Writer = config, l, map[string]string{}, store.NewWriter(w.Root)
}

func (w *Workspace) Exists(name string) bool {
	_, err := w.Root.Lstat(name)
	return err == nil
}

// Upstream returns where the registry is pushed, or nil.
func (w *Workspace) Upstream(ctx context.Context) (*git.Upstream, error) {
	if w.Repo == nil {
		return nil, nil
	}
	return w.Repo.Upstream(ctx)
}

// OpenNew locks a git repository in which a registry is about to be created.
func OpenNew(ctx context.Context, dir string, config *content.Config, opts Options) (*Workspace, error) {
	w, err := attach(ctx, dir, Write, opts)
	if err != nil {
		return nil, err
	}
	w.use(config, new(ledger.Ledger))
	return w, nil
}
