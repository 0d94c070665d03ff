// Package liveregistry is a registry as a long-running server uses it, while other commands go on
// working in the same folder. It reads the log afresh on request, and it holds the registry's lock
// only for as long as it builds or writes.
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

// A Registry is a registry's folder under a server.
type Registry struct {
	workspace.Options
	// Exposed means that other machines can reach the server. It then shows no provisional seal,
	// which would be proof of a fork if its push lost a race.
	Exposed bool

	dir  string
	root *os.Root
}

// Open finds the registry that dir is in. The caller must close it.
func Open(dir string, opts workspace.Options) (*Registry, error) {
	dir, err := content.FindRoot(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Registry{Options: opts, dir: dir, root: root}, nil
}

// Close releases the folder.
func (r *Registry) Close() {
	r.root.Close()
}

// FS returns the registry's files.
func (r *Registry) FS() fs.FS {
	return disk.FS(r.root)
}

// Ledger verifies the log as it is at this moment.
func (r *Registry) Ledger(ctx context.Context) (*ledger.Ledger, error) {
	log, err := store.Load(r.FS())
	if err != nil {
		// The log may have failed only because another command is writing, so wait and read it again.
		unlock, lockErr := disk.Lock(ctx, r.dir, func() {})
		if lockErr != nil {
			return nil, err
		}
		defer unlock()

		log, err = store.Load(r.FS())
		if err != nil {
			return nil, err
		}
	}
	return log, r.checkPushed(ctx, git.Open(r.dir), log)
}

// checkPushed refuses a log with a provisional seal, if the server is exposed.
func (r *Registry) checkPushed(ctx context.Context, repo *git.Repo, log *ledger.Ledger) error {
	if !r.Exposed {
		return nil
	}
	provisional := publish.ProvisionalEpochs(ctx, repo, log)
	if len(provisional) > 0 {
		return problem.Usagef("epoch %d is not pushed, and a server that others can reach must not show it", provisional[0].Number).
			Hintf(`run "passport publish"`)
	}
	return nil
}

// CanSign reports whether the folder is a clone, and its key is at hand. Having no key is an error
// only if the operator said where it is.
func (r *Registry) CanSign(ctx context.Context) (bool, error) {
	w, err := workspace.Open(ctx, r.dir, workspace.Read, r.Options)
	if err != nil {
		return false, err
	}
	defer w.Close()

	hasKey, err := w.HasKey()
	if err != nil {
		return false, err
	}
	return hasKey && w.Repo != nil, nil
}

// Build renders the site into site/.
func (r *Registry) Build(ctx context.Context) (*site.Report, error) {
	w, err := workspace.Open(ctx, r.dir, workspace.Build, r.Options)
	if err != nil {
		return nil, err
	}
	defer w.Close()

	if err := r.checkPushed(ctx, w.Repo, w.Ledger); err != nil {
		return nil, err
	}
	return publish.Build(ctx, w, "")
}

// Submit records one signed outcome. A refusal is an error that has a code.
func (r *Registry) Submit(ctx context.Context, compact string) (*subjects.Submission, error) {
	w, err := workspace.Open(ctx, r.dir, workspace.Extend, r.Options)
	if err != nil {
		return nil, err
	}
	defer w.Close()

	// Once it has the lock it finishes, even if its caller leaves.
	submissions := subjects.Submissions{subjects.NewSubmission("", compact)}
	if err := subjects.SubmitOutcomes(context.WithoutCancel(ctx), w, submissions); err != nil {
		return nil, err
	}
	return submissions[0], submissions.Err()
}
