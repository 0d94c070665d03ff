package registry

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
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/receipt"
)

// An Enrolled is an agent as the commands that change one report it.
type Enrolled struct {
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
func (r *Registry) AddAgent(ctx context.Context, subject string, p agent.Profile, replace bool) (*Enrolled, error) {
	if err := slug.Check(subject); err != nil {
		return nil, problem.Usagef("%w", err)
	} else if r.Ledger.Withdrawn(subject) {
		return nil, errWithdrawn(subject)
	}
	if member, err := p.Check(); err != nil {
		return nil, problem.Usagef("%s: %w", map[string]string{"name": "--name", "owner": "--owner", "domains": "--domain", "keys": "--public-key"}[strings.TrimRight(member, "[0123456789]")], err)
	}
	old, err := content.ReadSettings(r.root.FS(), subject)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !replace:
		return nil, err
	case err == nil && old.Kind != kind.Agent, !r.canBe(subject, kind.Agent):
		return nil, errOtherKind(subject)
	case err == nil && !replace && !old.Equal(p):
		return nil, problem.Usagef("%s is already registered, with other settings; --replace takes these", subject)
	}
	if registered := r.Ledger.Standing(subject).Registered; err != nil && registered != nil {
		old = &content.Subject{Slug: subject, Profile: registered.Body.(*receipt.Registration).Agent}
	}
	if old != nil && len(p.Keys) == 0 {
		p.Keys = r.withoutRevoked(old).Keys
	}
	sign, err := r.hasKey()
	if err != nil {
		return nil, err
	}
	return r.enrol(ctx, subject, p, "", sign)
}

// AddAgentKey lets one more key sign for an agent.
func (r *Registry) AddAgentKey(ctx context.Context, subject string, key agent.Key) (*Enrolled, error) {
	p, err := r.profile(subject)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.Keys, key) {
		p.Keys = append(p.Keys, key)
	}
	if _, err := p.Check(); err != nil {
		return nil, problem.Usagef("%s: keys: %w", subject, err)
	}
	return r.enrol(ctx, subject, p, "", true)
}

// RevokeAgentKey ends for good the agent's key whose id begins with prefix. The
// outcomes that it has signed so far stay counted.
func (r *Registry) RevokeAgentKey(ctx context.Context, subject, prefix, reason string) (*Enrolled, error) {
	p, err := r.profile(subject)
	if err = cmp.Or(err, receipt.CheckReason(reason)); err != nil {
		return nil, err
	}
	ids := r.agentKeys(subject)
	for _, k := range p.Keys {
		ids = append(ids, k.ID)
	}
	id, found := byPrefix(ids, prefix)
	if !found {
		return nil, problem.Usagef("%s does not name one of %s's keys", text.Quote(prefix), subject).
			Hintf(`give at least %d digits of an id from %s`, shortestPrefix, content.SubjectFile(subject))
	}
	p.Keys = slices.DeleteFunc(p.Keys, func(k agent.Key) bool { return k.ID == id })
	return r.enrol(ctx, subject, p, reason, true)
}

// profile reads an agent's settings, for a command that needs the key to change them.
func (r *Registry) profile(subject string) (agent.Profile, error) {
	if r.Ledger.Withdrawn(subject) {
		return agent.Profile{}, errWithdrawn(subject)
	} else if err := r.checkKnown(subject); err != nil {
		return agent.Profile{}, err
	}
	s, err := content.ReadSettings(r.root.FS(), subject)
	if err != nil {
		return agent.Profile{}, err
	} else if s.Kind != kind.Agent || !r.canBe(subject, s.Kind) {
		return agent.Profile{}, problem.Usagef("%s is not an agent, and so has no keys", subject)
	}
	return r.withoutRevoked(s), r.needKey()
}

// withoutRevoked passes over a revoked key that is still in an agent's settings, as
// it is after a merge or a crash.
func (r *Registry) withoutRevoked(s *content.Subject) agent.Profile {
	p := s.Profile
	if known := r.Ledger.Standing(s.Slug).Signer(); known != nil {
		p.Keys = slices.DeleteFunc(slices.Clone(p.Keys), func(k agent.Key) bool { return slices.Contains(known.Revoked, k.ID) })
	}
	return p
}

// agentKeys returns the id of every key that an agent has ever had.
func (r *Registry) agentKeys(subject string) (ids []string) {
	for _, e := range r.Ledger.History(subject) {
		if registration, ok := e.Body.(*receipt.Registration); ok {
			for _, k := range registration.Agent.Keys {
				ids = append(ids, k.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// checkKeys refuses a key that is revoked, or that another agent has or had: one
// holder could then pass for two signers.
func (r *Registry) checkKeys(subject string, p agent.Profile) error {
	known := r.Ledger.Standing(subject).Signer()
	for _, k := range p.Keys {
		if known != nil && slices.Contains(known.Revoked, k.ID) {
			return problem.Usagef("key %s of %s was revoked, and a key never gets a second life", k.ID, subject).Hintf(`make another with "passport agent keygen"`)
		}
		if holder := r.keyHolders()[k.ID]; holder != "" && holder != subject {
			return problem.Usagef("key %s is registered to %s, and two agents cannot share one", k.ID, holder).Hintf(`make another with "passport agent keygen"`)
		}
	}
	return nil
}

// keyHolders includes the keys that this command has registered.
func (r *Registry) keyHolders() map[string]string {
	if r.holders == nil {
		r.holders = r.Ledger.KeyHolders()
	}
	return r.holders
}

// enrol writes an agent's settings, records them if sign is set, and commits.
func (r *Registry) enrol(ctx context.Context, subject string, p agent.Profile, reason string, sign bool) (e *Enrolled, err error) {
	if err := r.checkKeys(subject, p); err != nil {
		return nil, err
	}
	s := &content.Subject{Slug: subject, Kind: kind.Agent, Profile: p}
	if old, err := content.ReadSettings(r.root.FS(), subject); err != nil || !old.Equal(p) {
		if err := r.write(content.SubjectFile(subject), s.Encode()); err != nil {
			return nil, err
		}
	}
	if e = (&Enrolled{Subject: subject, Profile: p}); sign {
		if e, _, err = r.recordProfile(subject, p, reason); err != nil {
			return nil, err
		}
	}
	return e, r.commit(ctx, "Register "+subject, content.SubjectFile(subject))
}

// recordProfile brings the log up to a profile, and reports whether that took any
// receipt. Each key that the profile leaves out is revoked first.
func (r *Registry) recordProfile(subject string, p agent.Profile, reason string) (e *Enrolled, changed bool, err error) {
	standing := r.Ledger.Standing(subject)
	e = &Enrolled{Subject: subject, Profile: p, Recorded: true}
	known := standing.Signer()
	if known != nil {
		for _, id := range r.agentKeys(subject) {
			if _, kept := p.Key(id); kept || slices.Contains(known.Revoked, id) {
				continue
			}
			signed, err := r.record(r.key, receipt.TypeAgentKeyRevocation, subject, &receipt.AgentKeyRevocation{Revokes: id, Reason: reason})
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
	signed, err := r.record(r.key, receipt.TypeRegistration, subject, &receipt.Registration{Agent: p})
	if err != nil {
		return nil, false, err
	}
	for _, k := range p.Keys {
		r.keyHolders()[k.ID] = subject
	}
	e.ReceiptID = canon.Optional(signed.ID)
	return e, true, nil
}

// recordAgent is an agent's part in a run: its settings may have been edited, or
// have come in a pull request.
func (r *Registry) recordAgent(t *task) (RunReport, error) {
	p := r.withoutRevoked(t.Subject)
	if err := r.checkKeys(t.Slug, p); err != nil {
		t.misconfigure(problem.Usagef("%s: %w", content.SubjectFile(t.Slug), err))
		return t.report(), nil
	}
	o := t.report()
	e, changed, err := r.recordProfile(t.Slug, p, "")
	if changed {
		o.Status, o.ReceiptID, o.RevokedKeys = Recorded, string(e.ReceiptID), e.RevokedKeys
	}
	return o, err
}
