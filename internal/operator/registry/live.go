package registry

import (
	"context"
	"io/fs"
	"os"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site"
)

// A Live is a registry under a server, while other commands work in it. It holds
// the lock only for as long as it writes.
type Live struct {
	Options
	// Exposed means that other machines can reach the server. It then shows no
	// provisional seal, which would be proof of a fork if its push lost.
	Exposed bool

	dir   string
	root  *os.Root
	cache *store.Cache
}

// OpenLive finds the registry that dir is in.
func OpenLive(dir string, opts Options) (l *Live, err error) {
	l = &Live{Options: opts}
	if l.dir, err = content.FindRoot(dir); err != nil {
		return nil, err
	}
	l.cache = opts.openCache(l.dir)
	l.root, err = os.OpenRoot(l.dir)
	return l, err
}

// Close releases the folder.
func (l *Live) Close() { l.root.Close() }

// FS returns the registry's files.
func (l *Live) FS() fs.FS { return disk.FS(l.root) }

// Ledger verifies the log as it is now.
func (l *Live) Ledger(ctx context.Context) (*ledger.Ledger, error) {
	log, err := store.LoadCached(l.root, l.cache)
	if err != nil { // perhaps only because another command is writing
		release, lockErr := disk.Lock(ctx, l.dir, func() {})
		if lockErr != nil {
			return nil, err
		}
		defer release()
		if log, err = store.LoadCached(l.root, l.cache); err != nil {
			return nil, err
		}
	}
	return log.Ledger, l.checkPushed(ctx, &Registry{Ledger: log.Ledger, repo: git.Open(l.dir)})
}

func (l *Live) checkPushed(ctx context.Context, r *Registry) error {
	if !l.Exposed {
		return nil
	} else if epochs := r.provisional(ctx); len(epochs) > 0 {
		return problem.Usagef("epoch %d is not pushed, and a server that others can reach must not show it", epochs[0].Number).Hintf(`run "passport publish"`)
	}
	return nil
}

func (l *Live) with(ctx context.Context, access Access, body func(*Registry) error) error {
	r, err := Open(ctx, l.dir, access, l.Options)
	if err != nil {
		return err
	}
	defer r.Close()
	return body(r)
}

// CanSign reports whether this is a clone with its key. Having none is an error only
// if the user said where it is.
func (l *Live) CanSign(ctx context.Context) (can bool, err error) {
	err = l.with(ctx, Read, func(r *Registry) error {
		has, err := r.hasKey()
		can = has && r.repo != nil
		return err
	})
	return can, err
}

// Build renders the site into site/.
func (l *Live) Build(ctx context.Context) (built *site.Built, err error) {
	err = l.with(ctx, Build, func(r *Registry) error {
		if err = l.checkPushed(ctx, r); err == nil {
			built, err = r.Build(ctx, "")
		}
		return err
	})
	return built, err
}

// Submit records one outcome. A refusal is an error with a code.
func (l *Live) Submit(ctx context.Context, compact string) (*Submission, error) {
	all := Submissions{{compact: compact}}
	// Once it has the lock it finishes, even if its caller leaves.
	if err := l.with(ctx, Write, func(r *Registry) error { return r.Submit(context.WithoutCancel(ctx), all) }); err != nil {
		return nil, err
	}
	return all[0], all.Err()
}
