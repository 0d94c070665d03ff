package publish

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// parallelAnchors hides Rekor v2's wait for its next checkpoint.
const parallelAnchors = 16

// An artifact is a receipt or a checkpoint that has no anchor.
type artifact struct {
	name  string
	bytes []byte
	key   *keyring.Key
}

// A request is the signature that a retiring key leaves for a pending anchor.
type request struct {
	Signature []byte `json:"signature"`
}

// unanchored returns all that should have an anchor of its own, checkpoints
// first, since each of those dates many receipts.
func unanchored(w *workspace.Workspace) (artifacts []artifact) {
	if !w.Config.Anchor.Enabled() {
		return nil
	}
	for _, ep := range w.Ledger.Epochs {
		if ep.Anchor == nil {
			artifacts = append(artifacts, artifact{ep.Name, ep.Body(), ep.Key})
		}
	}
	for _, e := range w.Ledger.Entries {
		// For an outcome, and where nothing changed, the checkpoint's anchor is date enough.
		if o := e.Observed(); e.Anchor == nil && e.Type != receipt.TypeCreation && e.Type != receipt.TypeOutcome && (o == nil || o.ChangesHash != "") {
			artifacts = append(artifacts, artifact{e.Name, e.Envelope.Payload, w.Ledger.Keys.Find(e.KeyID)})
		}
	}
	return artifacts
}

// pending returns what can still be anchored. What a lost or revoked key signed
// is left to be dated by a later checkpoint.
func pending(w *workspace.Workspace) []artifact {
	return slices.DeleteFunc(unanchored(w), func(a artifact) bool {
		return a.key.Status == keyring.Revoked || a.key.Status == keyring.Retired && !w.Exists(store.RequestPath(a.name))
	})
}

// saveRequests lets the anchors that a key owes be made once it is gone.
func SaveAnchorRequests(w *workspace.Workspace, key *privatekey.Key) error {
	for _, a := range unanchored(w) {
		if a.key.ID != key.ID {
			continue
		}
		signature, err := key.SignArtifact(a.bytes)
		if err != nil {
			return err
		}
		data, err := canon.Marshal(request{signature})
		if err != nil {
			return err
		}
		if err := w.Writer.JSON(store.RequestPath(a.name), data); err != nil {
			return err
		}
	}
	return nil
}

func signatureFor(w *workspace.Workspace, a artifact) ([]byte, error) {
	if a.key.Status == keyring.Active {
		return w.Key.SignArtifact(a.bytes)
	}
	var saved request
	data, err := text.ReadFS(w.Root.FS(), store.RequestPath(a.name), 4<<10)
	if err == nil {
		err = canon.Unmarshal(data, &saved)
	}
	return saved.Signature, err
}

// AnchorResult is the outcome of anchoring.
type AnchorResult struct {
	Log      string `json:"anchor_log"`
	Anchored int    `json:"anchored"`
	Pending  int    `json:"pending_anchors"`
	// Held counts the pending checkpoints that must be pushed first.
	Held int `json:"awaiting_push"`
	// Failure is why the log left some anchors pending.
	Failure error `json:"-"`
}

// Anchor makes and commits the pending anchors, up to the first that fails. A
// provisional checkpoint is held back: if it lost its race, its anchor would be
// lasting proof of a fork.
func Anchor(ctx context.Context, w *workspace.Workspace) (*AnchorResult, error) {
	if err := w.CommitLeftovers(ctx); err != nil {
		return nil, err
	}
	held := map[string]bool{}
	for _, ep := range ProvisionalEpochs(ctx, w.Repo, w.Ledger) {
		held[ep.Name] = true
	}
	all := pending(w)
	due := slices.DeleteFunc(slices.Clone(all), func(a artifact) bool { return held[a.name] })
	result := &AnchorResult{Log: w.Config.Anchor.Log, Pending: len(all), Held: len(all) - len(due)}
	if len(due) == 0 {
		return result, nil
	}
	if slices.ContainsFunc(due, func(a artifact) bool { return a.key.Status == keyring.Active }) {
		if err := w.RequireKey(); err != nil {
			return nil, err
		}
	}
	root, err := store.TrustedRoot(w.Root.FS())
	if err != nil {
		return nil, err
	}
	w.Notef("making %s in %s", text.Count(len(due), "anchor"), w.Config.Anchor.URL)
	result.Anchored, err = makeAnchors(ctx, w, rekor.NewClient(w.Config.Anchor, root), due)
	if result.Pending -= result.Anchored; err != nil {
		result.Failure = problem.Unknownf("%s pending: %w", text.Count(result.Pending, "anchor"), err).
			Hintf(`nothing is lost; "passport anchor" or "passport publish" finishes them later`)
	}
	return result, w.Commit(ctx, "Add "+text.Count(result.Anchored, "anchor"))
}

// makeAnchors starts nothing new after a failure, but lets what has started finish.
func makeAnchors(ctx context.Context, w *workspace.Workspace, client *rekor.Client, due []artifact) (stored int, err error) {
	var mu sync.Mutex
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(parallelAnchors)
	for _, a := range due {
		group.Go(func() error {
			if failed.Err() != nil {
				return context.Cause(failed)
			}
			signature, err := signatureFor(w, a)
			if err != nil {
				return fmt.Errorf("%s: %w", store.RequestPath(a.name), err)
			}
			bundle, err := client.Anchor(ctx, a.bytes, signature, a.key.Public)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if err = w.Writer.JSON(store.AnchorPath(a.name), bundle); err == nil {
				stored++
			}
			return err
		})
	}
	err = group.Wait()
	return stored, err
}

// CountPendingAnchors returns how many anchors can still be made.
func CountPendingAnchors(w *workspace.Workspace) int { return len(pending(w)) }
