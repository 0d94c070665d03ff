package liveregistry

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
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

// A Registry is a registry under a server, while other commands work in it. It holds
// the lock only for as long as it writes.
type Registry struct {
	workspace.Options
	// Exposed means that other machines can reach the server. It then shows no
	// provisional seal, which would be proof of a fork if its push lost.
	Exposed bool

	dir   string
	root  *os.Root
	cache *store.Cache
}

// Open finds the registry that dir is in.
func Open(dir string, opts workspace.Options) (l *Registry, err error) {
	l = &Registry{Options: opts}
	if l.dir, err = content.FindRoot(dir); err != nil {
		return nil, err
	}
	l.cache = opts.OpenCache(l.dir)
	l.root, err = os.OpenRoot(l.dir)
	return l, err
}

// Close releases the folder.
func (l *Registry) Close() { l.root.Close() }

// FS returns the registry's files.
func (l *Registry) FS() fs.FS { return disk.FS(l.root) }

// Ledger verifies the log as it is now.
func (l *Registry) Ledger(ctx context.Context) (*ledger.Ledger, error) {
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
	return log.Ledger, l.checkPushed(ctx, git.Open(l.dir), log.Ledger)
}

func (l *Registry) checkPushed(ctx context.Context, repo *git.Repo, log *ledger.Ledger) error {
	if !l.Exposed {
		return nil
	} else if epochs := publish.ProvisionalEpochs(ctx, repo, log); len(epochs) > 0 {
		return problem.Usagef("epoch %d is not pushed, and a server that others can reach must not show it", epochs[0].Number).Hintf(`run "passport publish"`)
	}
	return nil
}

func (l *Registry) with(ctx context.Context, access workspace.Access, body func(*workspace.Workspace) error) error {
	w, err := workspace.Open(ctx, l.dir, access, l.Options)
	if err != nil {
		return err
	}
	defer w.Close()
	return body(w)
}

// CanSign reports whether this is a clone with its key. Having none is an error only
// if the user said where it is.
func (l *Registry) CanSign(ctx context.Context) (can bool, err error) {
	err = l.with(ctx, workspace.Read, func(w *workspace.Workspace) error {
		has, err := w.HasKey()
		can = has && w.Repo != nil
		return err
	})
	return can, err
}

// Build renders the site into site/.
func (l *Registry) Build(ctx context.Context) (built *site.Report, err error) {
	err = l.with(ctx, workspace.Build, func(w *workspace.Workspace) error {
		if err = l.checkPushed(ctx, w.Repo, w.Ledger); err == nil {
			built, err = publish.Build(ctx, w, "")
		}
		return err
	})
	return built, err
}

// Submit records one outcome. A refusal is an error with a code.
func (l *Registry) Submit(ctx context.Context, compact string) (*subjects.Submission, error) {
	all := subjects.Submissions{subjects.NewSubmission("", compact)}
	// Once it has the lock it finishes, even if its caller leaves.
	if err := l.with(ctx, workspace.Write, func(w *workspace.Workspace) error { return subjects.SubmitOutcomes(context.WithoutCancel(ctx), w, all) }); err != nil {
		return nil, err
	}
	return all[0], all.Err()
}
