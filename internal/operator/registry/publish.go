package registry

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
)

// Published is the outcome of publishing.
type Published struct {
	Sealed   *Sealed        `json:"seal"`
	PushedTo canon.Optional `json:"pushed_to"`
	Anchored *Anchored      `json:"anchor"`
	Built    *site.Built    `json:"build"`
}

// Publish seals, pushes, anchors, pushes the anchors and builds the site. The
// first push is the commit point: before it the seal can be dropped, and after
// it the rest can be done by anyone with the key, at any time.
func (r *Registry) Publish(ctx context.Context, out string) (*Published, error) {
	// Whether it is the right key is known only once the remote has been heard.
	if err := r.loadKey(); err != nil {
		return nil, err
	}
	up, err := r.upstream(ctx)
	if err != nil {
		return nil, err
	}
	// The live site is read before the remote is fetched, so that it cannot be the newer of the two.
	var live *merkle.Checkpoint
	if r.CheckLive {
		if live, err = r.liveCheckpoint(ctx); err != nil {
			return nil, err
		}
	}
	p := new(Published)
	err = r.land(ctx, up, "", func() (err error) {
		if out != "" {
			if err := r.checkSite(ctx, out); err != nil {
				return err
			}
		}
		if err := r.checkLive(ctx, live); err != nil {
			return err
		}
		p.Sealed, err = r.sealWaiting(ctx, 1, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	if p.Sealed.Provisional = false; up != nil {
		p.PushedTo = canon.Optional(up.String())
	}
	if p.Anchored, err = r.Anchor(ctx); err != nil {
		return nil, err
	}
	if p.Anchored.Failure != nil {
		r.Warnf("%v; %s", p.Anchored.Failure, problem.HintOf(p.Anchored.Failure))
	}
	if p.Anchored.Anchored > 0 {
		if err := r.land(ctx, up, "", func() error { return nil }); err != nil {
			return nil, err
		}
	}
	r.warnUncommitted(ctx, site.Inputs...)
	p.Built, err = r.Build(ctx, out)
	return p, err
}

// land runs step on top of the remote's history, unless the log has been rolled back,
// and pushes the result. If another clone pushes first, it does so again.
// Successor is the id of a key whose
// unpushed succession step can make anew.
func (r *Registry) land(ctx context.Context, up *git.Upstream, successor string, step func() error) error {
	const mostAttempts, mostRefusals = 30, 2
	if up == nil {
		if err := r.checkRollback(ctx); err != nil {
			return err
		}
		return step()
	}
	var lastTip string
	var pushErr error
	for attempt, refusals := 1, 0; attempt <= mostAttempts; attempt++ {
		tip, err := r.sync(ctx, up, successor)
		if err != nil {
			return err
		}
		if err := r.checkRollback(ctx); err != nil {
			return err
		}
		if err := r.checkPulled(ctx, tip); err != nil {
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
		r.Notef("the push to %s did not go through; trying again", up)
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
func (r *Registry) Build(ctx context.Context, out string) (*site.Built, error) {
	if out == "" {
		out = filepath.Join(r.Dir, site.Dir)
	}
	if err := r.checkSite(ctx, out); err != nil {
		return nil, err
	}
	built, err := site.New(r.root.FS(), r.Config, r.Ledger).Write(out, r.cache)
	if err != nil {
		return nil, err
	}
	for _, warning := range built.Warnings {
		r.Warnf("%s", warning)
	}
	if epochs := r.provisional(ctx); len(epochs) > 0 {
		r.Warnf(`epoch %d is not pushed and may yet be dropped: do not deploy this site; "passport publish" builds one to deploy`, epochs[0].Number)
	}
	return built, nil
}

func (r *Registry) warnUncommitted(ctx context.Context, paths ...string) {
	changes, _ := r.repo.Uncommitted(ctx, paths...) // only a warning depends on it
	changes = git.Select(changes, func(c git.Change) bool { return !store.Within(c.Path, store.Dir) && filepath.Base(c.Path)[0] != '.' })
	const most = 5
	for _, c := range changes[:min(most, len(changes))] {
		r.Warnf("%s has uncommitted changes, which other clones will not see", text.Visible(c.Path))
	}
	if len(changes) > most {
		r.Warnf("so do %d more files", len(changes)-most)
	}
}
