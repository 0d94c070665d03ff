// Package publish takes recorded receipts to the public: it seals them under a checkpoint, pushes
// them, has witnesses cosign them, anchors them in Rekor and builds the site.
//
// Several clones may publish one registry, and the remote's branch decides between them. A seal
// counts once its push succeeds, and that push is the one commit point. Until then the seal is
// provisional: it is neither anchored nor meant to be deployed, and if another clone pushes first it
// is dropped and made again on top of that clone's work. A registry with no remote has no
// provisional seals.
//
// The worst that a registry can do is to sign two checkpoints of which neither extends the other.
// That is a fork, and readers can prove it for ever. Much of this package is there to prevent one:
// see catchup.go for a race between clones, rollback.go for a log that has lost its newest epochs,
// and pulled.go for what "git pull" can bring in.
package publish

import (
	"context"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
)

// Options adjusts publishing.
type Options struct {
	// Out is the folder to build the site in. If it is empty, that is the registry's site/.
	Out string
	// CheckLive requires the log to extend the checkpoint that the registry's base URL serves.
	CheckLive bool
}

// A Result is what each step of publishing did.
type Result struct {
	Sealed   *SealResult    `json:"seal"`
	PushedTo canon.Optional `json:"pushed_to"`
	// Witnessed is nil for a registry without a witness policy.
	Witnessed *WitnessResult `json:"witnesses,omitzero"`
	Anchored  *AnchorResult  `json:"anchor"`
	Built     *site.Report   `json:"build"`
}

// Publish seals, pushes, gathers cosignatures and anchors, pushes those and builds the site. Each step
// does only what the files show to be undone, so running Publish again repairs a failure at any point.
func Publish(ctx context.Context, w *workspace.Workspace, opts Options) (*Result, error) {
	// The remote may have rotated the key, so whether this is the right one is known only later.
	if err := w.LoadKey(); err != nil {
		return nil, err
	}
	upstream, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	// A faulty policy is refused before anything is signed.
	if _, err := store.WitnessPolicy(w.FS()); err != nil {
		return nil, err
	}
	result := new(Result)

	// A failure here leaves at most a provisional seal, in a local commit. The next run pushes that
	// seal, or drops it if another clone has pushed in the meantime.
	result.Sealed, err = sealAndPush(ctx, w, upstream, opts)
	if err != nil {
		return nil, err
	}
	if upstream != nil {
		result.PushedTo = canon.Optional(upstream.String())
	}

	// The seal is final from here on, and any clone that has the key can do the rest at any time.
	// Witnesses come before Rekor, so that a log which one of them shows to be forked goes no further.
	cosigned, err := gatherCosignatures(ctx, w, upstream)
	if err != nil {
		return nil, err
	}

	// If Rekor fails, the site is still built. Its passports say that they are not anchored, and
	// the next run makes the missing anchors.
	result.Anchored, err = Anchor(ctx, w)
	if err != nil {
		return nil, err
	}
	failure := result.Anchored.Failure
	if failure != nil {
		w.Warnf("%v; %s", failure, problem.HintOf(failure))
	}

	// A failure here leaves anchors and cosignatures in local commits, which the next run pushes. If
	// this clone is thrown away instead, another asks again and gets the same entries.
	if result.Anchored.Anchored > 0 || cosigned {
		if err := pushCommitted(ctx, w, upstream); err != nil {
			return nil, err
		}
	}
	policy, err := store.WitnessPolicy(w.FS())
	if err != nil {
		return nil, err
	}
	if policy != nil {
		result.Witnessed = Witnessed(w.Ledger, policy)
	}

	// A failure here loses nothing, since the site is derived from the log and can be built again.
	w.WarnUncommitted(ctx, site.Inputs...)
	result.Built, err = Build(ctx, w, opts.Out)
	return result, err
}

// sealAndPush seals every waiting receipt on top of the remote's history, and pushes the seal.
func sealAndPush(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream, opts Options) (*SealResult, error) {
	// The live site is read before the remote is fetched. In the other order, another clone could
	// deploy between the two, and this log would seem to have been rolled back.
	var live *merkle.Checkpoint
	if opts.CheckLive {
		var err error
		live, err = liveCheckpoint(ctx, w)
		if err != nil {
			return nil, err
		}
	}

	var sealed *SealResult
	seal := func() error {
		if opts.Out != "" {
			if err := checkSite(ctx, w, opts.Out); err != nil {
				return err
			}
		}
		if err := checkLive(ctx, w, live); err != nil {
			return err
		}
		var err error
		sealed, err = sealWaiting(ctx, w, 1, 0)
		return err
	}
	if err := ApplyAndPush(ctx, w, upstream, "", seal); err != nil {
		return nil, err
	}
	sealed.Provisional = false
	return sealed, nil
}
