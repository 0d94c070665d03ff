package receipt

import (
	"fmt"

	"github.com/passport/passport/internal/signed/keyring"
)

// Follow brings a reader's pinned keys up to date with a registry's key events (keyring rule 4).
// It fails if the events lead to a key that the pinned keys cannot vouch for. It does not change
// pinned.
//
// It passes over a well-signed event that it cannot read, which the caller must not call valid. If
// such an event may have changed the keys, Follow stops there, and returns the keys so far with an
// error that wraps [ErrNewer].
func Follow(pinned *keyring.Ring, events []*Receipt) (*keyring.Ring, error) {
	ring := pinned.Clone()
	var predecessors []*keyring.Key // the keys on whose word a successor was accepted
	for _, r := range events {
		event, isKnown := r.Body.(KeyEvent)
		if !isKnown && (r.CheckKnown() == nil || r.Subject != "") {
			return nil, fmt.Errorf("receipt %s is not a key event", Short(r.ID))
		}
		signer, err := signerOf(r, ring)
		if err != nil {
			return nil, err
		}

		// Only a key that is active in the reader's view can change that view. An event by any other
		// key is in the pinned keys already, or is the work of someone who kept a retired key.
		if signer.Status != keyring.Active {
			continue
		}
		if r.MayChangeKeys() {
			return ring, fmt.Errorf("key event %s: %w", Short(r.ID), r.CheckKnown())
		}
		if !isKnown {
			continue
		}
		if creation, ok := event.(*Creation); ok {
			ring.RequireHeads(creation.HeadsFrom)
		}
		// A self-signed event brings in its own signer, which the reader has been found to hold.
		if r.Type.SelfSigned() {
			continue
		}
		if err := event.Apply(ring); err != nil {
			return nil, fmt.Errorf("key event %s: %w", Short(r.ID), err)
		}
		if r.Type == TypeRotation {
			predecessors = append(predecessors, signer)
		}
	}

	for _, key := range predecessors {
		if key.Status == keyring.Revoked {
			return nil, fmt.Errorf("key %s was revoked, so the successor that it named cannot be trusted on its word: "+
				"confirm the new keys with the registry's operator, then pin again", key.ID)
		}
	}
	return ring, nil
}

// signerOf returns the key in the ring that signed a key event.
func signerOf(event *Receipt, ring *keyring.Ring) (*keyring.Key, error) {
	signer := ring.Find(event.KeyID)
	if signer == nil && event.Type == TypeRecovery {
		return nil, fmt.Errorf("the registry says that it lost its key and now uses %s, which no pinned key vouches for: "+
			"confirm that with its operator, then pin again", event.KeyID)
	}
	if signer == nil {
		return nil, fmt.Errorf("key %s is not among the pinned keys, and no pinned key names it as successor", event.KeyID)
	}
	if err := event.Verify(signer.Public); err != nil {
		return nil, fmt.Errorf("key event %s: %w", Short(event.ID), err)
	}
	return signer, nil
}
