package publish

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
)

// parallelAnchors is how many anchors are made at once. Rekor v2 answers each request only at its
// next checkpoint, and this lets many requests share that wait.
const parallelAnchors = 16

// An AnchorResult is what anchoring did, and what it left to do.
type AnchorResult struct {
	Log      string `json:"anchor_log"`
	Anchored int    `json:"anchored"`
	Pending  int    `json:"pending_anchors"`
	// Held counts the pending checkpoints that must be pushed first.
	Held int `json:"awaiting_push"`
	// Failure is why the log left some anchors pending.
	Failure error `json:"-"`
}

// Anchor makes the pending anchors, up to the first that fails, and commits those that it made.
//
// It holds back a provisional checkpoint. If that checkpoint lost its race, its entry in Rekor
// would be lasting proof of a fork.
//
// A failure can leave an entry in Rekor that has no file here. The next run submits the same
// signature and is given that entry, so nothing is logged twice.
func Anchor(ctx context.Context, w *workspace.Workspace) (*AnchorResult, error) {
	if err := w.CommitLeftovers(ctx); err != nil {
		return nil, err
	}

	provisional := map[string]bool{}
	for _, epoch := range ProvisionalEpochs(ctx, w.Repo, w.Ledger) {
		provisional[epoch.Name] = true
	}
	owed := pendingAnchors(w)
	due := slices.DeleteFunc(slices.Clone(owed), func(a pending.Artifact) bool { return provisional[a.Name] })
	result := &AnchorResult{Log: w.Config.Anchor.Log, Pending: len(owed), Held: len(owed) - len(due)}
	if len(due) == 0 {
		return result, nil
	}

	if slices.ContainsFunc(due, pending.Artifact.SignedByActiveKey) {
		if err := w.RequireKey(); err != nil {
			return nil, err
		}
	}
	root, err := store.TrustedRoot(w.FS())
	if err != nil {
		return nil, err
	}

	addresses, err := rekor.Addresses(w.FS(), w.Config.Anchor, w.Now())
	if err != nil {
		result.Failure = fmt.Errorf("%s pending: %w", text.Count(result.Pending, "anchor"), err)
		return result, nil
	}

	w.Notef("making %s in %s", text.Count(len(due), "anchor"), addresses.URL)
	client := rekor.NewClient(addresses, root)
	made, err := makeAnchors(ctx, w, client, due)
	if outage := client.AuthorityOutage(); outage != nil && made > 0 {
		w.Warnf("%v; the anchors that were made without it have only Rekor's own signed time", outage)
	}
	result.Anchored = made
	result.Pending -= made
	if err != nil {
		result.Failure = problem.Unknownf("%s pending: %w", text.Count(result.Pending, "anchor"), err).
			Hintf(`nothing is lost; "passport anchor" or "passport publish" finishes them later`)
	}
	return result, w.Commit(ctx, "Add "+text.Count(made, "anchor"))
}

// makeAnchors anchors some artifacts, and returns how many anchors it stored. After a failure it
// starts nothing new, but it lets the requests that have started finish.
func makeAnchors(ctx context.Context, w *workspace.Workspace, client *rekor.Client, due []pending.Artifact) (int, error) {
	var writing sync.Mutex // guards w.Writer and stored
	stored := 0

	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(parallelAnchors)
	for _, a := range due {
		group.Go(func() error {
			if failed.Err() != nil {
				return context.Cause(failed)
			}
			signature, err := artifactSignature(w, a)
			if err != nil {
				return fmt.Errorf("%s: %w", store.RequestPath(a.Name), err)
			}
			bundle, err := client.Anchor(ctx, a.Content, signature, a.Key.Public)
			if err != nil {
				return err
			}

			writing.Lock()
			defer writing.Unlock()
			if err := w.Writer.JSON(store.AnchorPath(a.Name), bundle); err != nil {
				return err
			}
			stored++
			return nil
		})
	}
	err := group.Wait()
	return stored, err
}
