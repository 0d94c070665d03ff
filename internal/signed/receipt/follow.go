package receipt

import (
	"fmt"

	"github.com/passport/passport/internal/signed/keyring"
)

// Follow brings a reader's pinned keys up to date with a registry's key events (keyring rule 4).
// It fails if the events lead to a key that the pinned keys cannot vouch for. It does not change
// pinned.
func Follow(pinned *keyring.Ring, events []*Receipt) (*keyring.Ring, error) {
	ring := pinned.Clone()
	var predecessors []*keyring.Key // the keys on whose word a successor was accepted
	for _, r := range events {
		event, ok := r.Body.(KeyEvent)
		if !ok {
			return nil, fmt.Errorf("receipt %s is not a key event", Short(r.ID))
		}
		signer, err := signerOf(r, ring)
		if err != nil {
			return nil, err
		}

		// Only a key that is active in the reader's view can change that view. An event by any other
		// key is in the pinned keys already, or is the work of someone who kept a retired key.
		// A self-signed event brings in its own signer, which the reader has been found to hold.
		if signer.Status != keyring.Active || r.Type.SelfSigned() {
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
