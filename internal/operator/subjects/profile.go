package subjects

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// ProfileInForce returns the profile in an agent's settings, without any key that the log has
// revoked. Settings can still list such a key after a merge or a crash.
func ProfileInForce(w *workspace.Workspace, settings *content.Subject) agent.Profile {
	recorded := w.Ledger.Standing(settings.Slug).Signer()
	if recorded == nil {
		return settings.Profile
	}
	return withoutKeys(settings.Profile, recorded.Revoked)
}

// withoutKeys returns a copy of a profile that lacks the keys with some ids.
func withoutKeys(profile agent.Profile, ids []string) agent.Profile {
	profile.Keys = slices.DeleteFunc(slices.Clone(profile.Keys), func(key agent.Key) bool {
		return slices.Contains(ids, key.ID)
	})
	return profile
}

// recordedKeyIDs returns the id of every key that the log has ever given to an agent, sorted.
func recordedKeyIDs(log *ledger.Ledger, subject string) []string {
	var ids []string
	for _, entry := range history.Of(log, subject) {
		if registration, ok := entry.Body.(*receipt.Registration); ok {
			for _, key := range registration.Agent.Keys {
				ids = append(ids, key.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// RecordProfile brings the log up to an agent's profile, and reports whether that took any receipt.
// It first revokes each key that the profile leaves out, for the reason given. The caller has
// required the signing key, and has checked the profile with holders.
func RecordProfile(
	w *workspace.Workspace, holders *KeyHolders, subject string, profile agent.Profile, reason string,
) (result *RegisteredAgent, changed bool, err error) {
	result = &RegisteredAgent{Subject: subject, Profile: profile, Recorded: true}
	current := w.Ledger.Standing(subject)

	recorded := current.Signer()
	if recorded != nil {
		for _, id := range recordedKeyIDs(w.Ledger, subject) {
			_, kept := profile.Key(id)
			if kept || slices.Contains(recorded.Revoked, id) {
				continue
			}
			revocation := &receipt.AgentKeyRevocation{Revokes: id, Reason: reason}
			signed, err := w.Record(w.Key, receipt.TypeAgentKeyRevocation, subject, revocation)
			if err != nil {
				return nil, false, err
			}
			result.RevokedKeys = append(result.RevokedKeys, id)
			result.ReceiptID = canon.Optional(signed.ID)
		}

		// A registration lapses if the registry's key that signed it is revoked. It is then made
		// again, although nothing in it has changed.
		if !current.Lapsed && withoutKeys(recorded.Profile, result.RevokedKeys).Equal(profile) {
			result.ReceiptID = cmp.Or(result.ReceiptID, canon.Optional(current.Registered.ID))
			return result, len(result.RevokedKeys) > 0, nil
		}
	}

	signed, err := w.Record(w.Key, receipt.TypeRegistration, subject, &receipt.Registration{Agent: profile})
	if err != nil {
		return nil, false, err
	}
	holders.Add(subject, profile)
	result.ReceiptID = canon.Optional(signed.ID)
	return result, true, nil
}
