package subjects

import (
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
)

// KeyHolders knows which agent has, or has had, each key. It starts from a log, and a command that
// handles several agents adds each one's keys as it goes.
type KeyHolders struct {
	log *ledger.Ledger
	// agents has the holder of each key, by the key's id. Filling it reads the whole log, so it is
	// nil until a key is looked up.
	agents map[string]string
}

// NewKeyHolders returns the holders of the keys in a log.
func NewKeyHolders(log *ledger.Ledger) *KeyHolders {
	return &KeyHolders{log: log}
}

func (h *KeyHolders) byKeyID() map[string]string {
	if h.agents == nil {
		h.agents = h.log.KeyHolders()
	}
	return h.agents
}

// Check refuses a profile with a key that was revoked, or that another agent has or has had. With a
// shared key, one holder could pass for two signers.
func (h *KeyHolders) Check(subject string, profile agent.Profile) error {
	const hint = `make another with "passport agent keygen"`

	recorded := h.log.Standing(subject).Signer()
	for _, key := range profile.Keys {
		if recorded != nil && slices.Contains(recorded.Revoked, key.ID) {
			return problem.Usagef("key %s of %s was revoked, and a key never gets a second life", key.ID, subject).Hintf(hint)
		}
		holder := h.byKeyID()[key.ID]
		if holder != "" && holder != subject {
			return problem.Usagef("key %s is registered to %s, and two agents cannot share one", key.ID, holder).Hintf(hint)
		}
	}
	return nil
}

// Add notes that an agent holds the keys of a profile.
func (h *KeyHolders) Add(subject string, profile agent.Profile) {
	for _, key := range profile.Keys {
		h.byKeyID()[key.ID] = subject
	}
}
