package keys

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// Revoke takes all trust from the retired key whose id begins with prefix, and has the active key
// sign a checkpoint that includes the revocation. If the key is revoked already, it only finishes
// that seal.
func Revoke(ctx context.Context, w *workspace.Workspace, prefix, reason string) (*keyring.Key, error) {
	if err := publish.CheckRollback(ctx, w); err != nil {
		return nil, err
	}
	key, err := findRevocable(w.Ledger.Keys, prefix)
	if err != nil {
		return nil, err
	}
	if err := receipt.CheckReason(reason); err != nil {
		return nil, err
	}
	if err := w.RequireKey(); err != nil {
		return nil, err
	}

	if key.Status != keyring.Revoked {
		revocation := &receipt.KeyRevocation{Revokes: key.ID, Reason: reason}
		if _, err := w.Record(w.Key, receipt.TypeKeyRevocation, "", revocation); err != nil {
			return nil, err
		}
		if err := w.Reload(); err != nil {
			return nil, err
		}
	}
	if err := sealKeyEvent(ctx, w, w.Key, "Revoke key "+key.ID); err != nil {
		return nil, err
	}
	return w.Ledger.Keys.Find(key.ID), nil
}

// findRevocable returns the key whose id begins with prefix, unless that is the active key.
func findRevocable(ring *keyring.Ring, prefix string) (*keyring.Key, error) {
	var ids []string
	for _, key := range ring.Keys {
		ids = append(ids, key.ID)
	}
	id, found := FindID(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of this registry's keys", text.Quote(prefix)).
			Hintf(`give at least %d digits of an id from "passport keys list"`, ShortestPrefix)
	}

	key := ring.Find(id)
	if key.Status == keyring.Active {
		return nil, problem.Usagef("key %s is the active key, and a revocation needs another to sign it", key.ID).
			Hintf(`run "passport keys rotate" first, and then this again`)
	}
	return key, nil
}
