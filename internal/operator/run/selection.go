package run

import (
	"context"
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/observe/sandbox"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// isWholeRun reports whether the run both observes and signs, and is of every subject. Only such a run
// changes which subjects there are: the halves and shards of a split run must agree on that.
func (o Options) isWholeRun() bool {
	isNarrowed := len(o.Slugs) > 0 || o.Shard != Shard{} || o.Packages
	isForOneKind := o.Endpoint != "" || o.Benchmark != "" || o.Release != ""
	return o.From == "" && !isNarrowed && !isForOneKind
}

// syncSelections fails only if the run is interrupted. The subjects that there are can be observed whatever
// has become of a registry's API.
func syncSelections(ctx context.Context, w *workspace.Workspace) error {
	results, err := subjects.Sync(ctx, w)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, result := range results {
		if result.Action != subjects.Unchanged && result.Action != subjects.Skipped {
			w.Notef("%s", result)
		}
	}
	if err != nil {
		w.Warnf("a selection was not brought in step: %v", err)
	}
	return nil
}

// withholdFlags keeps a flag that was given for the operator's own subjects from one that a stranger has
// listed, perhaps since the operator last looked.
func withholdFlags(w *workspace.Workspace, t *task, opts Options) Options {
	t.flagsWithheld = subjects.IsImported(w, t.Slug) && !slices.Contains(opts.Slugs, t.Slug)
	if t.flagsWithheld {
		opts.AllowExec = false
		opts.AllowPrivate = false
	}
	return opts
}

func (t *task) lacksWithheldFlag() bool {
	return t.flagsWithheld && (errors.Is(t.failure, sandbox.ErrUnavailable) || errors.Is(t.failure, safehttp.ErrBlocked))
}
