package receipt

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/signed/keyring"
)

// Follow brings a reader's pinned keys up to date with a registry's key events,
// and fails if the events lead to a key that the pin cannot vouch for.
//
// Only a key that is active in the reader's view can change that view. An event
// signed by any other is either in the pin already, or the work of someone who
// kept a retired key, and is passed over in both cases.
func Follow(pinned *keyring.Ring, events []*Receipt) (*keyring.Ring, error) {
	ring := pinned.Clone()
	var vouchers []string // the keys whose word brought in a successor
	for _, r := range events {
		event, ok := r.Body.(KeyEvent)
		if !ok {
			return nil, fmt.Errorf("receipt %s is not a key event", Short(r.ID))
		}
		signer := ring.Find(r.KeyID)
		switch {
		case signer == nil && r.Type == TypeRecovery:
			return nil, fmt.Errorf("the registry says that it lost its key and now uses %s, which no pinned key vouches for: confirm that with its operator, then pin again", r.KeyID)
		case signer == nil:
			return nil, fmt.Errorf("key %s is not among the pinned keys, and no pinned key names it as successor", r.KeyID)
		}
		if err := r.Verify(signer.Public); err != nil {
			return nil, fmt.Errorf("key event %s: %w", Short(r.ID), err)
		}
		if signer.Status != keyring.Active || r.Type.SelfSigned() {
			continue
		}
		if err := event.Apply(ring); err != nil {
			return nil, fmt.Errorf("key event %s: %w", Short(r.ID), err)
		}
		if r.Type == TypeRotation {
			vouchers = append(vouchers, r.KeyID)
		}
	}
	if i := slices.IndexFunc(vouchers, func(id string) bool { return ring.Find(id).Status == keyring.Revoked }); i >= 0 {
		return nil, fmt.Errorf("key %s was revoked, so the successor that it named cannot be trusted on its word: confirm the new keys with the registry's operator, then pin again", vouchers[i])
	}
	return ring, nil
}
