package subjects

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// An RegisteredAgent is an agent as the commands that change one report it.
type RegisteredAgent struct {
	Subject string `json:"subject"`
	agent.Profile
	RevokedKeys []string `json:"revoked_keys"` // by this command
	// Recorded is false if there was no signing key, as in a contributor's fork.
	Recorded bool `json:"recorded"`
	// ReceiptID is that of the last receipt made, or else of the registration in force.
	ReceiptID canon.Optional `json:"receipt_id"`
}

// AddAgent registers an agent. With replace, a profile that names no key keeps those
// that the agent has: leaving out a flag must not revoke them.
func AddAgent(ctx context.Context, w *workspace.Workspace, subject string, p agent.Profile, replace bool) (*RegisteredAgent, error) {
	if err := slug.Check(subject); err != nil {
		return nil, problem.Usagef("%w", err)
	} else if w.Ledger.Withdrawn(subject) {
		return nil, ErrWithdrawn(subject)
	}
	if member, err := p.Check(); err != nil {
		return nil, problem.Usagef("%s: %w", map[string]string{"name": "--name", "owner": "--owner", "domains": "--domain", "keys": "--public-key"}[strings.TrimRight(member, "[0123456789]")], err)
	}
	old, err := content.ReadSettings(w.Root.FS(), subject)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !replace:
		return nil, err
	case err == nil && old.Kind != kind.Agent, !CanBe(w, subject, kind.Agent):
		return nil, ErrOtherKind(subject)
	case err == nil && !replace && !old.Equal(p):
		return nil, problem.Usagef("%s is already registered, with other settings; --replace takes these", subject)
	}
	if registered := w.Ledger.Standing(subject).Registered; err != nil && registered != nil {
		old = &content.Subject{Slug: subject, Profile: registered.Body.(*receipt.Registration).Agent}
	}
	if old != nil && len(p.Keys) == 0 {
		p.Keys = ProfileInForce(w, old).Keys
	}
	sign, err := w.HasKey()
	if err != nil {
		return nil, err
	}
	return enrol(ctx, w, subject, p, "", sign)
}

// AddAgentKey lets one more key sign for an agent.
func AddAgentKey(ctx context.Context, w *workspace.Workspace, subject string, key agent.Key) (*RegisteredAgent, error) {
	p, err := profile(w, subject)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.Keys, key) {
		p.Keys = append(p.Keys, key)
	}
	if _, err := p.Check(); err != nil {
		return nil, problem.Usagef("%s: keys: %w", subject, err)
	}
	return enrol(ctx, w, subject, p, "", true)
}

// RevokeAgentKey ends for good the agent's key whose id begins with prefix. The
// outcomes that it has signed so far stay counted.
func RevokeAgentKey(ctx context.Context, w *workspace.Workspace, subject, prefix, reason string) (*RegisteredAgent, error) {
	p, err := profile(w, subject)
	if err = cmp.Or(err, receipt.CheckReason(reason)); err != nil {
		return nil, err
	}
	ids := agentKeys(w, subject)
	for _, k := range p.Keys {
		ids = append(ids, k.ID)
	}
	id, found := keys.FindID(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of %s's keys", text.Quote(prefix), subject).
			Hintf(`give at least %d digits of an id from %s`, keys.ShortestPrefix, content.SubjectFile(subject))
	}
	p.Keys = slices.DeleteFunc(p.Keys, func(k agent.Key) bool { return k.ID == id })
	return enrol(ctx, w, subject, p, reason, true)
}

// profile reads an agent's settings, for a command that needs the key to change them.
func profile(w *workspace.Workspace, subject string) (agent.Profile, error) {
	if w.Ledger.Withdrawn(subject) {
		return agent.Profile{}, ErrWithdrawn(subject)
	} else if err := CheckKnown(w, subject); err != nil {
		return agent.Profile{}, err
	}
	s, err := content.ReadSettings(w.Root.FS(), subject)
	if err != nil {
		return agent.Profile{}, err
	} else if s.Kind != kind.Agent || !CanBe(w, subject, s.Kind) {
		return agent.Profile{}, problem.Usagef("%s is not an agent, and so has no keys", subject)
	}
	return ProfileInForce(w, s), w.RequireKey()
}

// withoutRevoked passes over a revoked key that is still in an agent's settings, as
// it is after a merge or a crash.
func ProfileInForce(w *workspace.Workspace, s *content.Subject) agent.Profile {
	p := s.Profile
	if known := w.Ledger.Standing(s.Slug).Signer(); known != nil {
		p.Keys = slices.DeleteFunc(slices.Clone(p.Keys), func(k agent.Key) bool { return slices.Contains(known.Revoked, k.ID) })
	}
	return p
}

// agentKeys returns the id of every key that an agent has ever had.
func agentKeys(w *workspace.Workspace, subject string) (ids []string) {
	for _, e := range w.Ledger.History(subject) {
		if registration, ok := e.Body.(*receipt.Registration); ok {
			for _, k := range registration.Agent.Keys {
				ids = append(ids, k.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// Check refuses a key that is revoked, or that another agent has or had: one
// holder could then pass for two signers.
func (h *KeyHolders) Check(subject string, p agent.Profile) error {
	known := h.log.Standing(subject).Signer()
	for _, k := range p.Keys {
		if known != nil && slices.Contains(known.Revoked, k.ID) {
			return problem.Usagef("key %s of %s was revoked, and a key never gets a second life", k.ID, subject).Hintf(`make another with "passport agent keygen"`)
		}
		if holder := h.all()[k.ID]; holder != "" && holder != subject {
			return problem.Usagef("key %s is registered to %s, and two agents cannot share one", k.ID, holder).Hintf(`make another with "passport agent keygen"`)
		}
	}
	return nil
}

// KeyHolders knows which agent has, or had, each key.
type KeyHolders struct {
	log  *ledger.Ledger
	byID map[string]string
}

// NewKeyHolders returns the holders of the keys in a log.
func NewKeyHolders(log *ledger.Ledger) *KeyHolders { return &KeyHolders{log: log} }

func (h *KeyHolders) all() map[string]string {
	if h.byID == nil {
		h.byID = h.log.KeyHolders()
	}
	return h.byID
}

// Add notes that an agent holds the keys of a profile.
func (h *KeyHolders) Add(subject string, p agent.Profile) {
	for _, k := range p.Keys {
		h.all()[k.ID] = subject
	}
}

// enrol writes an agent's settings, records them if sign is set, and commits.
func enrol(ctx context.Context, w *workspace.Workspace, subject string, p agent.Profile, reason string, sign bool) (e *RegisteredAgent, err error) {
	holders := NewKeyHolders(w.Ledger)
	if err := holders.Check(subject, p); err != nil {
		return nil, err
	}
	s := &content.Subject{Slug: subject, Kind: kind.Agent, Profile: p}
	if old, err := content.ReadSettings(w.Root.FS(), subject); err != nil || !old.Equal(p) {
		if err := w.WriteFile(content.SubjectFile(subject), s.Encode()); err != nil {
			return nil, err
		}
	}
	if e = (&RegisteredAgent{Subject: subject, Profile: p}); sign {
		if e, _, err = RecordProfile(w, holders, subject, p, reason); err != nil {
			return nil, err
		}
	}
	return e, w.Commit(ctx, "Register "+subject, content.SubjectFile(subject))
}

// recordProfile brings the log up to a profile, and reports whether that took any
// receipt. Each key that the profile leaves out is revoked first.
func RecordProfile(w *workspace.Workspace, holders *KeyHolders, subject string, p agent.Profile, reason string) (e *RegisteredAgent, changed bool, err error) {
	standing := w.Ledger.Standing(subject)
	e = &RegisteredAgent{Subject: subject, Profile: p, Recorded: true}
	known := standing.Signer()
	if known != nil {
		for _, id := range agentKeys(w, subject) {
			if _, kept := p.Key(id); kept || slices.Contains(known.Revoked, id) {
				continue
			}
			signed, err := w.Record(w.Key, receipt.TypeAgentKeyRevocation, subject, &receipt.AgentKeyRevocation{Revokes: id, Reason: reason})
			if err != nil {
				return nil, false, err
			}
			e.RevokedKeys, e.ReceiptID = append(e.RevokedKeys, id), canon.Optional(signed.ID)
		}
		known.Keys = slices.DeleteFunc(known.Keys, func(k agent.Key) bool { return slices.Contains(e.RevokedKeys, k.ID) })
	}
	if known != nil && !standing.Lapsed && known.Equal(p) {
		e.ReceiptID = cmp.Or(e.ReceiptID, canon.Optional(standing.Registered.ID))
		return e, len(e.RevokedKeys) > 0, nil
	}
	signed, err := w.Record(w.Key, receipt.TypeRegistration, subject, &receipt.Registration{Agent: p})
	if err != nil {
		return nil, false, err
	}
	holders.Add(subject, p)
	e.ReceiptID = canon.Optional(signed.ID)
	return e, true, nil
}
