package registry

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
	"github.com/passport/passport/internal/operator/secret"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// Rotated is the outcome of a rotation.
type Rotated struct {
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
func (r *Registry) Rotate(ctx context.Context, lost bool) (*Rotated, error) {
	place, err := r.keyPlace()
	if err != nil {
		return nil, err
	}
	up, err := r.upstream(ctx)
	if err != nil {
		return nil, err
	}
	// If a rotation was rolled back, the operator's key is not the log's, and this says why.
	if err := r.checkHistory(ctx); err != nil {
		return nil, err
	}
	next, err := r.successor(place, lost)
	if err != nil {
		return nil, err
	}
	if err := r.land(ctx, up, next.ID, func() error { return r.succeed(ctx, next, lost) }); err != nil {
		return nil, err
	}
	keys := r.Ledger.Keys.Keys
	retired := keys[len(keys)-2]
	kept, err := place.Promote(retired.ID)
	return &Rotated{retired.ID, next.ID, place.File, canon.Optional(kept), retired.Lost}, err
}

// successor returns the key of an interrupted rotation, or else saves a new one.
// It leaves the old key, if that can be had, in r.key.
func (r *Registry) successor(place secret.Place, lost bool) (*secret.Key, error) {
	if place.File == "" {
		return nil, problem.Usagef("there is no config folder to keep the new key in").Hintf("save the old key to a file, and name it with --key-file")
	}
	r.key, _ = place.Load() // needKey says what is wrong, if it matters
	next, err := place.Next().Load()
	switch {
	case err == nil && next.ID == r.Ledger.Keys.Active().ID:
		return next, nil
	case err == nil && r.Ledger.Keys.Find(next.ID) != nil:
		return nil, problem.Usagef("%s holds a key that has already retired", place.Next()).Hintf("move that file away")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if err := r.checkLoss(lost); err != nil || next != nil {
		return next, err
	}
	if next, err = secret.Generate(); err != nil {
		return nil, err
	}
	return next, place.Next().Save(next)
}

// checkLoss checks that the active key is lost if, and only if, the operator says so.
func (r *Registry) checkLoss(lost bool) error {
	switch err := r.needKey(); {
	case lost && r.Ledger.Sample && err != nil:
		return errSample()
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
func (r *Registry) succeed(ctx context.Context, next *secret.Key, lost bool) error {
	if old := r.Ledger.Keys.Active(); old.ID != next.ID {
		if err := r.checkLoss(lost); err != nil {
			return err
		}
		signer, kind := next, receipt.TypeRecovery
		if !lost {
			signer, kind = r.key, receipt.TypeRotation
			if err := r.annul(); err != nil {
				return err
			} else if err := r.seal(r.key, r.Ledger.Unsealed()); err != nil {
				return err
			}
		} else if r.Ledger.Unsealed() >= store.MaxEpochLeaves { // the new key can sign no epoch that ends before its own receipt
			return problem.Usagef("a recovery must seal all that waits in one epoch, which holds %d receipts", store.MaxEpochLeaves).
				Hintf("drop the newest unpushed commits, and record what they held again afterwards")
		}
		tree := &r.Ledger.Tree
		succession := &receipt.Succession{Header: receipt.Header{ObservedAt: r.retirementTime()}, Key: next.Public, Retires: old.ID, FinalTree: tree.Head(tree.Size())}
		if _, err := r.record(signer, kind, "", succession); err != nil {
			return err
		}
		if err := r.load(); err != nil {
			return err
		}
	}
	if r.key != nil && r.key.ID != next.ID {
		if err := r.saveRequests(r.key); err != nil {
			return err
		}
	}
	return r.sealKeyEvent(ctx, next, "Rotate the signing key")
}

// sealKeyEvent seals and commits. The key set is written first, since it may
// lag behind an event only while that is unsealed.
func (r *Registry) sealKeyEvent(ctx context.Context, key *secret.Key, message string) error {
	if err := r.writeJWKS(r.Ledger.Keys); err != nil {
		return err
	}
	if err := r.seal(key, r.Ledger.Unsealed()); err != nil {
		return err
	}
	if _, err := r.issue(key); err != nil {
		return err
	}
	return r.commit(ctx, message)
}

// RevokeKey withdraws all trust from the retired key whose id begins with prefix,
// and has the active key sign a checkpoint that includes the revocation.
func (r *Registry) RevokeKey(ctx context.Context, prefix, reason string) (*keyring.Key, error) {
	if err := r.checkRollback(ctx); err != nil {
		return nil, err
	}
	var ids []string
	for _, k := range r.Ledger.Keys.Keys {
		ids = append(ids, k.ID)
	}
	id, found := byPrefix(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of this registry's keys", text.Quote(prefix)).
			Hintf(`give at least %d digits of an id from "passport keys list"`, shortestPrefix)
	}
	key := r.Ledger.Keys.Find(id)
	if key.Status == keyring.Active {
		return nil, problem.Usagef("key %s is the active key, and a revocation needs another to sign it", key.ID).
			Hintf(`run "passport keys rotate" first, and then this again`)
	}
	if err := errors.Join(receipt.CheckReason(reason), r.needKey()); err != nil {
		return nil, err
	}
	if key.Status != keyring.Revoked {
		if _, err := r.record(r.key, receipt.TypeKeyRevocation, "", &receipt.KeyRevocation{Revokes: key.ID, Reason: reason}); err != nil {
			return nil, err
		}
		if err := r.load(); err != nil {
			return nil, err
		}
	}
	err := r.sealKeyEvent(ctx, r.key, "Revoke key "+key.ID)
	return r.Ledger.Keys.Find(key.ID), err
}

const shortestPrefix = 8

// byPrefix returns the one id that begins with prefix.
func byPrefix(ids []string, prefix string) (id string, found bool) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return !strings.HasPrefix(id, prefix) })
	if len(ids) != 1 || len(prefix) < shortestPrefix {
		return "", false
	}
	return ids[0], true
}
