package subjects

import (
	"context"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A RegisteredAgent is an agent as the commands that change one report it.
type RegisteredAgent struct {
	Subject string `json:"subject"`
	agent.Profile
	// RevokedKeys has the ids of the keys that this command revoked.
	RevokedKeys []string `json:"revoked_keys"`
	// Recorded is false if there was no signing key, as in a contributor's fork.
	Recorded bool `json:"recorded"`
	// ReceiptID is that of the last receipt made, or else that of the registration in force.
	ReceiptID canon.Optional `json:"receipt_id"`
}

// profileFlags has the flag that sets each member of a profile.
var profileFlags = map[string]string{
	"name":    "--name",
	"owner":   "--owner",
	"domains": "--domain",
	"keys":    "--public-key",
}

// AddAgent registers an agent. Without the signing key it commits only the agent's settings, which
// a later run records.
//
// With replace, a profile that names no key keeps the keys that the agent has, so that leaving out a
// flag does not revoke them.
func AddAgent(
	ctx context.Context, w *workspace.Workspace, subject string, profile agent.Profile, replace bool,
) (*RegisteredAgent, error) {
	if err := checkUsableSlug(w, subject); err != nil {
		return nil, err
	}
	if member, err := profile.Check(); err != nil {
		withoutIndex, _, _ := strings.Cut(member, "[")
		return nil, problem.Usagef("%s: %w", profileFlags[withoutIndex], err)
	}

	old, err := existingSettings(w, subject, kind.Agent, replace)
	if err != nil {
		return nil, err
	}
	if old != nil && !replace && !old.Equal(profile) {
		return nil, errOtherSettings(subject)
	}
	if old == nil {
		old = recordedSettings(w, subject)
	}
	if old != nil && len(profile.Keys) == 0 {
		profile.Keys = ProfileInForce(w, old).Keys
	}

	canSign, err := w.HasKey()
	if err != nil {
		return nil, err
	}
	if canSign {
		return saveAndRecord(ctx, w, subject, profile, "")
	}
	if err := saveProfile(w, NewKeyHolders(w.Ledger), subject, profile); err != nil {
		return nil, err
	}
	return &RegisteredAgent{Subject: subject, Profile: profile}, commitAgent(ctx, w, subject)
}

// recordedSettings returns an agent's settings as its last registration has them, or nil.
func recordedSettings(w *workspace.Workspace, subject string) *content.Subject {
	registered := w.Ledger.Standing(subject).Registered
	if registered == nil {
		return nil
	}
	return &content.Subject{Slug: subject, Profile: registered.Body.(*receipt.Registration).Agent}
}

// AddAgentKey lets one more key sign for an agent.
func AddAgentKey(ctx context.Context, w *workspace.Workspace, subject string, key agent.Key) (*RegisteredAgent, error) {
	profile, err := readProfile(w, subject)
	if err != nil {
		return nil, err
	}
	if err := w.RequireKey(); err != nil {
		return nil, err
	}

	if !slices.Contains(profile.Keys, key) {
		profile.Keys = append(profile.Keys, key)
	}
	if _, err := profile.Check(); err != nil {
		return nil, problem.Usagef("%s: keys: %w", subject, err)
	}
	return saveAndRecord(ctx, w, subject, profile, "")
}

// RevokeAgentKey ends for good the agent's key whose id begins with prefix. The outcomes that the
// key has signed so far stay counted.
func RevokeAgentKey(ctx context.Context, w *workspace.Workspace, subject, prefix, reason string) (*RegisteredAgent, error) {
	profile, err := readProfile(w, subject)
	if err != nil {
		return nil, err
	}
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	if err := receipt.CheckReason(reason); err != nil {
		return nil, err
	}

	ids := recordedKeyIDs(w.Ledger, subject)
	for _, key := range profile.Keys {
		ids = append(ids, key.ID)
	}
	id, found := keys.FindID(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of %s's keys", text.Quote(prefix), subject).
			Hintf("give at least %d digits of an id from %s", keys.ShortestPrefix, content.SubjectFile(subject))
	}
	return saveAndRecord(ctx, w, subject, withoutKeys(profile, []string{id}), reason)
}

// readProfile returns the profile in a registered agent's settings.
func readProfile(w *workspace.Workspace, subject string) (agent.Profile, error) {
	if w.Ledger.Withdrawn(subject) {
		return agent.Profile{}, ErrWithdrawn(subject)
	}
	if err := CheckKnown(w, subject); err != nil {
		return agent.Profile{}, err
	}
	settings, err := content.ReadSettings(w.FS(), subject)
	if err != nil {
		return agent.Profile{}, err
	}
	if settings.Kind != kind.Agent || !CanBe(w, subject, kind.Agent) {
		return agent.Profile{}, problem.Usagef("%s is not an agent, and so has no keys", subject)
	}
	return ProfileInForce(w, settings), nil
}

// saveAndRecord writes an agent's settings, brings the log up to them, and commits. The reason is
// given for each key that this revokes.
//
// The settings come first. If the receipts then fail, the next run finds settings that differ from
// the log, and records them.
func saveAndRecord(
	ctx context.Context, w *workspace.Workspace, subject string, profile agent.Profile, reason string,
) (*RegisteredAgent, error) {
	holders := NewKeyHolders(w.Ledger)
	if err := saveProfile(w, holders, subject, profile); err != nil {
		return nil, err
	}
	registered, _, err := RecordProfile(w, holders, subject, profile, reason)
	if err != nil {
		return nil, err
	}
	return registered, commitAgent(ctx, w, subject)
}

// saveProfile checks a profile's keys and writes the agent's settings, unless they say the same.
func saveProfile(w *workspace.Workspace, holders *KeyHolders, subject string, profile agent.Profile) error {
	if err := holders.Check(subject, profile); err != nil {
		return err
	}
	old, err := content.ReadSettings(w.FS(), subject)
	if err == nil && old.Equal(profile) {
		return nil
	}
	settings := &content.Subject{Slug: subject, Kind: kind.Agent, Profile: profile}
	return w.WriteFile(content.SubjectFile(subject), settings.Encode())
}

func commitAgent(ctx context.Context, w *workspace.Workspace, subject string) error {
	return w.Commit(ctx, "Register "+subject, content.SubjectFile(subject))
}
