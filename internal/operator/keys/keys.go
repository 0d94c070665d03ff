package keys

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// Rotation is the outcome of a rotation.
type Rotation struct {
	Retired     string         `json:"retired_kid"`
	KeyID       string         `json:"kid"`
	KeyFile     string         `json:"key_file"`
	RetiredFile canon.Optional `json:"retired_key_file"`
	Lost        bool           `json:"lost"`
}

// Rotate retires the active key. With lost set, that key is not needed, and
// readers must pin the new one.
//
// The new key is on disk, as FILE.next, before anything names it. It takes the
// old key's place only once the succession is pushed, since until then another
// clone's seal can win and the old key must sign again.
func Rotate(ctx context.Context, w *workspace.Workspace, lost bool) (*Rotation, error) {
	place, err := w.KeyLocation()
	if err != nil {
		return nil, err
	}
	up, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	// If a rotation was rolled back, the operator's key is not the log's, and this says why.
	if err := publish.CheckHistory(ctx, w); err != nil {
		return nil, err
	}
	next, err := successor(w, place, lost)
	if err != nil {
		return nil, err
	}
	if err := publish.ApplyAndPush(ctx, w, up, next.ID, func() error { return succeed(ctx, w, next, lost) }); err != nil {
		return nil, err
	}
	keys := w.Ledger.Keys.Keys
	retired := keys[len(keys)-2]
	kept, err := place.Promote(retired.ID)
	return &Rotation{retired.ID, next.ID, place.File, canon.Optional(kept), retired.Lost}, err
}

// successor returns the key of an interrupted rotation, or else saves a new one.
// It leaves the old key, if that can be had, in w.Key.
func successor(w *workspace.Workspace, place privatekey.Location, lost bool) (*privatekey.Key, error) {
	if place.File == "" {
		return nil, problem.Usagef("there is no config folder to keep the new key in").Hintf("save the old key to a file, and name it with --key-file")
	}
	w.Key, _ = place.Load() // needKey says what is wrong, if it matters
	next, err := place.Next().Load()
	switch {
	case err == nil && next.ID == w.Ledger.Keys.Active().ID:
		return next, nil
	case err == nil && w.Ledger.Keys.Find(next.ID) != nil:
		return nil, problem.Usagef("%s holds a key that has already retired", place.Next()).Hintf("move that file away")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if err := checkLoss(w, lost); err != nil || next != nil {
		return next, err
	}
	if next, err = privatekey.Generate(); err != nil {
		return nil, err
	}
	return next, place.Next().Save(next)
}

// checkLoss checks that the active key is lost if, and only if, the operator says so.
func checkLoss(w *workspace.Workspace, lost bool) error {
	switch err := w.RequireKey(); {
	case lost && w.Ledger.Sample && err != nil:
		return workspace.ErrSample()
	case lost && err == nil:
		return problem.Usagef("the key is not lost").Hintf("leave out --lost, and readers keep their pins")
	case lost:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return problem.Usagef("%w", err).Hintf(`give it with --key-file; if it is gone for good, "passport keys rotate --lost" goes on without it`)
	default:
		return err
	}
}

// succeed does whatever is still undone of a rotation, and commits it.
func succeed(ctx context.Context, w *workspace.Workspace, next *privatekey.Key, lost bool) error {
	if old := w.Ledger.Keys.Active(); old.ID != next.ID {
		if err := checkLoss(w, lost); err != nil {
			return err
		}
		signer, kind := next, receipt.TypeRecovery
		if !lost {
			signer, kind = w.Key, receipt.TypeRotation
			if err := publish.AnnulLateOutcomes(w); err != nil {
				return err
			} else if err := publish.WriteEpochs(w, w.Key, w.Ledger.Unsealed()); err != nil {
				return err
			}
		} else if w.Ledger.Unsealed() >= store.MaxEpochLeaves { // the new key can sign no epoch that ends before its own receipt
			return problem.Usagef("a recovery must seal all that waits in one epoch, which holds %d receipts", store.MaxEpochLeaves).
				Hintf("drop the newest unpushed commits, and record what they held again afterwards")
		}
		tree := &w.Ledger.Tree
		succession := &receipt.Succession{Header: receipt.Header{ObservedAt: retirementTime(w)}, Key: next.Public, Retires: old.ID, FinalTree: tree.Head(tree.Size())}
		if _, err := w.Record(signer, kind, "", succession); err != nil {
			return err
		}
		if err := w.Reload(); err != nil {
			return err
		}
	}
	if w.Key != nil && w.Key.ID != next.ID {
		if err := publish.SaveAnchorRequests(w, w.Key); err != nil {
			return err
		}
	}
	return sealKeyEvent(ctx, w, next, "Rotate the signing key")
}

// sealKeyEvent seals and commits. The key set is written first, since it may
// lag behind an event only while that is unsealed.
func sealKeyEvent(ctx context.Context, w *workspace.Workspace, key *privatekey.Key, message string) error {
	if err := w.WriteJWKS(w.Ledger.Keys); err != nil {
		return err
	}
	if err := publish.WriteEpochs(w, key, w.Ledger.Unsealed()); err != nil {
		return err
	}
	if _, err := publish.IssueSnapshots(w, key); err != nil {
		return err
	}
	return w.Commit(ctx, message)
}

// RevokeKey withdraws all trust from the retired key whose id begins with prefix,
// and has the active key sign a checkpoint that includes the revocation.
func Revoke(ctx context.Context, w *workspace.Workspace, prefix, reason string) (*keyring.Key, error) {
	if err := publish.CheckRollback(ctx, w); err != nil {
		return nil, err
	}
	var ids []string
	for _, k := range w.Ledger.Keys.Keys {
		ids = append(ids, k.ID)
	}
	id, found := FindID(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of this registry's keys", text.Quote(prefix)).
			Hintf(`give at least %d digits of an id from "passport keys list"`, ShortestPrefix)
	}
	key := w.Ledger.Keys.Find(id)
	if key.Status == keyring.Active {
		return nil, problem.Usagef("key %s is the active key, and a revocation needs another to sign it", key.ID).
			Hintf(`run "passport keys rotate" first, and then this again`)
	}
	if err := errors.Join(receipt.CheckReason(reason), w.RequireKey()); err != nil {
		return nil, err
	}
	if key.Status != keyring.Revoked {
		if _, err := w.Record(w.Key, receipt.TypeKeyRevocation, "", &receipt.KeyRevocation{Revokes: key.ID, Reason: reason}); err != nil {
			return nil, err
		}
		if err := w.Reload(); err != nil {
			return nil, err
		}
	}
	err := sealKeyEvent(ctx, w, w.Key, "Revoke key "+key.ID)
	return w.Ledger.Keys.Find(key.ID), err
}

const ShortestPrefix = 8

// FindID returns the one id that begins with prefix.
func FindID(ids []string, prefix string) (id string, found bool) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return !strings.HasPrefix(id, prefix) })
	if len(ids) != 1 || len(prefix) < ShortestPrefix {
		return "", false
	}
	return ids[0], true
}

// retirementTime returns now, or later if another machine's clock has dated a
// snapshot after that: a key must not seem to have retired before it signed.
func retirementTime(w *workspace.Workspace) string {
	at := max(w.Timestamp(), w.Ledger.Keys.Active().CreatedAt)
	for _, s := range w.Ledger.AllSnapshots() {
		at = max(at, s.IssuedAt)
	}
	return at
}
