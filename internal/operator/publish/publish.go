package publish

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
)

// Options adjusts publishing.
type Options struct {
	Out       string
	CheckLive bool
}

// Result is the outcome of publishing.
type Result struct {
	Sealed   *SealResult    `json:"seal"`
	PushedTo canon.Optional `json:"pushed_to"`
	Anchored *AnchorResult  `json:"anchor"`
	Built    *site.Report   `json:"build"`
}

// Publish seals, pushes, anchors, pushes the anchors and builds the site. The
// first push is the commit point: before it the seal can be dropped, and after
// it the rest can be done by anyone with the key, at any time.
func Publish(ctx context.Context, w *workspace.Workspace, opts Options) (*Result, error) {
	out := opts.Out
	// Whether it is the right key is known only once the remote has been heard.
	if err := w.LoadKey(); err != nil {
		return nil, err
	}
	up, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	// The live site is read before the remote is fetched, so that it cannot be the newer of the two.
	var live *merkle.Checkpoint
	if opts.CheckLive {
		if live, err = liveCheckpoint(ctx, w); err != nil {
			return nil, err
		}
	}
	p := new(Result)
	err = ApplyAndPush(ctx, w, up, "", func() (err error) {
		if out != "" {
			if err := checkSite(ctx, w, out); err != nil {
				return err
			}
		}
		if err := checkLive(ctx, w, live); err != nil {
			return err
		}
		p.Sealed, err = sealWaiting(ctx, w, 1, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	if p.Sealed.Provisional = false; up != nil {
		p.PushedTo = canon.Optional(up.String())
	}
	if p.Anchored, err = Anchor(ctx, w); err != nil {
		return nil, err
	}
	if p.Anchored.Failure != nil {
		w.Warnf("%v; %s", p.Anchored.Failure, problem.HintOf(p.Anchored.Failure))
	}
	if p.Anchored.Anchored > 0 {
		if err := ApplyAndPush(ctx, w, up, "", func() error { return nil }); err != nil {
			return nil, err
		}
	}
	w.WarnUncommitted(ctx, site.Inputs...)
	p.Built, err = Build(ctx, w, out)
	return p, err
}

// land runs step on top of the remote's history, unless the log has been rolled back,
// and pushes the result. If another clone pushes first, it does so again.
// Successor is the id of a key whose
// unpushed succession step can make anew.
func ApplyAndPush(ctx context.Context, w *workspace.Workspace, up *git.Upstream, successor string, step func() error) error {
	const mostAttempts, mostRefusals = 30, 2
	if up == nil {
		if err := CheckRollback(ctx, w); err != nil {
			return err
		}
		return step()
	}
	var lastTip string
	var pushErr error
	for attempt, refusals := 1, 0; attempt <= mostAttempts; attempt++ {
		tip, err := catchUp(ctx, w, up, successor)
		if err != nil {
			return err
		}
		if err := CheckRollback(ctx, w); err != nil {
			return err
		}
		if err := checkPulled(ctx, w, tip); err != nil {
			return err
		}
		if pushErr != nil && tip == lastTip {
			// Nobody won, though a winner's push may still be on its way.
			if refusals++; refusals == mostRefusals {
				break
			}
		}
		if err := step(); err != nil {
			return err
		}
		if lastTip, pushErr = tip, up.Push(ctx); pushErr == nil {
			return nil
		}
		w.Notef("the push to %s did not go through; trying again", up)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Duration(min(attempt, 10)) * 200 * time.Millisecond)):
		}
	}
	return problem.Unknownf("pushing to %s: %w", up, pushErr).Hintf("nothing was anchored or built from the unpushed commits; run the command again once a push can succeed")
}

// Build renders the site into out, or into site/ if that is empty. It refuses to replace
// a site with a checkpoint that the log lacks, which may be the only record of it.
func Build(ctx context.Context, w *workspace.Workspace, out string) (*site.Report, error) {
	if out == "" {
		out = filepath.Join(w.Dir, site.Dir)
	}
	if err := checkSite(ctx, w, out); err != nil {
		return nil, err
	}
	built, err := site.New(w.Root.FS(), w.Config, w.Ledger).Write(out, w.Cache)
	if err != nil {
		return nil, err
	}
	for _, warning := range built.Warnings {
		w.Warnf("%s", warning)
	}
	if epochs := ProvisionalEpochs(ctx, w.Repo, w.Ledger); len(epochs) > 0 {
		w.Warnf(`epoch %d is not pushed and may yet be dropped: do not deploy this site; "passport publish" builds one to deploy`, epochs[0].Number)
	}
	return built, nil
}
