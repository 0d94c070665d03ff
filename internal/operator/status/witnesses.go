package status

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
)

// Witnesses is how the newest checkpoint stands with the registry's witnesses, and what a new witness
// must be told.
type Witnesses struct {
	*publish.WitnessResult
	Origin string `json:"origin"`
	// VKey is the public half of the witness key. It is null without the active signing key.
	VKey canon.Optional `json:"vkey"`
}

// WitnessesOf has no WitnessResult for a registry without a policy.
func WitnessesOf(w *workspace.Workspace) (*Witnesses, error) {
	witnesses := &Witnesses{Origin: w.Ledger.Origin()}
	policy, err := store.WitnessPolicy(w.FS())
	if err != nil {
		return nil, err
	}
	if policy != nil {
		witnesses.WitnessResult = publish.Witnessed(w.Ledger, policy)
	}
	if w.RequireKey() == nil {
		vkey, err := w.Key.WitnessVKey(witnesses.Origin)
		if err != nil {
			return nil, err
		}
		witnesses.VKey = canon.Optional(vkey)
	}
	return witnesses, nil
}
