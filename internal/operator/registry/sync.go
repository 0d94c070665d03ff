package registry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// sync moves the unpushed commits onto the remote's tip, which it returns.
func (r *Registry) sync(ctx context.Context, up *git.Upstream, successor string) (tip string, err error) {
	if err := r.pickUp(ctx); err != nil {
		return "", err
	}
	tip, defaultBranch, err := up.Fetch(ctx)
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", up, err)
	}
	if defaultBranch != nil && r.repo.Has(ctx, defaultBranch.Known(ctx), r.Ledger.Entries[0].Name) {
		return "", problem.Usagef("this registry is published on %s; sealing it on %s too would fork its log", defaultBranch, up).
			Hintf("merge this branch into %s, and publish from there", defaultBranch.Branch)
	}
	if tip == "" {
		return "", nil
	}
	base, err := up.Base(ctx)
	if err != nil {
		return "", r.blameForcedPush(ctx, up, tip, err)
	}
	void, err := r.sealsAreVoid(ctx, base, tip)
	if err != nil || base == tip && !void {
		return tip, err
	}
	race, err := r.newRace(ctx, up, base, tip, successor, void)
	if err != nil {
		return "", err
	}
	err = up.Replay(ctx, race.Replay)
	if errors.As(err, new(*git.ConflictError)) {
		// The seals go now, and receipts are signed anew, since the user's own rebase would do neither.
		err = errors.Join(problem.Usagef("%w", err).Hintf(`settle it with "git pull --rebase", and run the command again`),
			up.Replay(ctx, git.Replay{Base: base, Onto: base, Drop: race.lostSeal, Replace: race.Replace}))
	}
	if err != nil {
		return "", err
	}
	return tip, r.commit(ctx, "Catch up with the remote")
}

// sealsAreVoid reports whether our unpushed seals must go although the remote's files
// may not differ from those of base. That is so if the remote sealed and took the seal
// back, or if this clone did: pushing either history would publish two epochs of one number.
func (r *Registry) sealsAreVoid(ctx context.Context, base, tip string) (bool, error) {
	if !r.repo.Has(ctx, base, r.Ledger.Entries[0].Name) {
		return false, nil
	}
	theirs, err := r.repo.Versions(ctx, store.LogDir, tip, "^"+base)
	if err != nil || len(theirs) > 0 {
		return len(theirs) > 0, err
	}
	ours, err := r.missingEpochs(ctx, "HEAD", "^"+tip)
	// An epoch whose number the remote has came in by a merge, which checkPulled refuses.
	return slices.ContainsFunc(ours, func(ep pastEpoch) bool { return !r.repo.Has(ctx, tip, ep.name) }), err
}

// blameForcedPush gives a better next step if rewriting the remote's history took
// epochs from it. A fresh clone would know nothing of them, and fork the log.
func (r *Registry) blameForcedPush(ctx context.Context, up *git.Upstream, tip string, err error) error {
	provisional := r.provisional(ctx)
	if len(provisional) == 0 || !r.repo.Has(ctx, tip, r.Ledger.Entries[0].Name) || r.repo.Has(ctx, tip, provisional[0].Name) {
		return err
	}
	pushed := r.pushedTips(ctx)
	if !r.repo.OnAny(ctx, pushed, provisional[0].Name) {
		return err
	}
	return problem.Invalidf("the history of %s was rewritten, and has lost epoch %d, which was pushed; sealing on it would fork the log", up, provisional[0].Number).
		Hintf("%s", restoreHint(
			text.ShellWords("git", "pull", "--no-rebase", "--no-edit", up.Remote, up.Branch),
			text.ShellWords("git", "push", up.Remote, "HEAD:refs/heads/"+up.Branch),
		))
}

// A race is two clones' work on one base, and how ours gives way to theirs.
type race struct {
	git.Replay
	lost       bool            // our seals do not stand, most often because they added evidence
	succession map[string]bool // our unpushed succession, which is part of a seal
	dropped    map[string]bool
	withdrawn  map[string]bool // by them
}

func (r *Registry) newRace(ctx context.Context, up *git.Upstream, base, tip, successor string, void bool) (*race, error) {
	c := &race{lost: void, succession: map[string]bool{}, dropped: map[string]bool{}, withdrawn: map[string]bool{}}
	c.Replay = git.Replay{Base: base, Onto: tip, Drop: c.drop, Replace: map[string][]byte{}, Keep: map[string]bool{}}
	theirs, err := r.repo.Diff(ctx, base, tip)
	if err != nil {
		return nil, err
	}
	for _, change := range theirs {
		c.lost = c.lost || store.Within(change.Path, store.Dir)
		if slug := store.WithdrawalOf(change.Path); slug != "" {
			c.withdrawn[slug] = true
		}
		c.dropped[change.Path] = store.IsAnchor(change.Path) // the first anchor pushed wins
	}
	if !c.lost {
		return c, nil
	}
	if !r.repo.Has(ctx, base, r.Ledger.Entries[0].Name) {
		return nil, problem.Usagef("the remote has new evidence of another registry").Hintf("merge it by hand, keeping this registry's %s and %s, or choose another remote", store.Dir, store.KeysDir)
	}
	for _, change := range theirs {
		if change.Kind != git.Added && store.Permanent(change.Path, func(slug string) bool { return c.withdrawn[slug] || r.Ledger.Withdrawn(slug) }) {
			refusal := problem.Invalidf("the remote has %s %s; building on that could fork the log", change.Kind, text.Visible(change.Path))
			if change.Kind != git.Removed {
				return nil, refusal.Hintf("revert that commit on the remote")
			}
			pull := text.ShellWords("git", "pull", "--rebase", "--autostash", up.Remote, up.Branch)
			return nil, refusal.Hintf("%s", restoreHint(pull, restoreFrom(base, store.Dir, store.JWKSFile)))
		}
	}
	return c, r.giveWay(ctx, c, successor)
}

// giveWay decides the fate of each piece of our unpushed evidence.
func (r *Registry) giveWay(ctx context.Context, c *race, successor string) error {
	ours, err := r.repo.Diff(ctx, c.Base, "HEAD")
	if err != nil {
		return err
	}
	added := map[string]bool{}
	for _, change := range ours {
		added[change.Path] = change.Kind == git.Added
	}
	if i := slices.IndexFunc(r.Ledger.Epochs, func(ep *ledger.Epoch) bool { return added[ep.Name] && ep.Anchor != nil }); i >= 0 {
		return errForked(r.Ledger.Epochs[i].Name)
	}
	jwks, err := r.repo.ReadFile(ctx, c.Onto, store.JWKSFile)
	if err != nil {
		return err
	}
	keys, err := keyring.ParseJWKS(jwks)
	if err != nil || keys.Active() == nil {
		return problem.Invalidf("the remote's %s lists no active key", store.JWKSFile)
	}
	entries := r.Ledger.Entries
	if keys.Active().ID != r.Ledger.Keys.Active().ID || len(c.withdrawn) > 0 || successor != "" { // only then does a repeat's fate differ
		entries = ledger.Unfolded(entries)
	}
	for _, e := range entries {
		if added[e.Name] && c.withdrawn[e.Subject] && e.Type != receipt.TypeTombstone {
			r.Warnf("receipt %s is dropped: another clone has withdrawn %s", receipt.Short(e.ID), e.Subject)
		}
		if !added[e.Name] || c.withdrawn[e.Subject] {
			continue
		}
		for _, hash := range e.Body.Objects() {
			c.Keep[store.ObjectPath(hash)] = true
		}
		if s, ok := e.Body.(*receipt.Succession); ok && (s.Key.ID == successor || s.Retires != keys.Active().ID) {
			// Either it is about to be made anew, or theirs was first.
			c.succession[e.Name], c.succession[store.AnchorPath(e.Name)] = true, true
		} else if ok {
			return errForked(e.Name)
		} else if e.KeyID != keys.Active().ID {
			c.dropped[store.AnchorPath(e.Name)] = true
			if c.Replace[e.Name], err = r.signAgain(e, keys.Active().ID); err != nil {
				return err
			}
		}
	}
	return nil
}

func errForked(name string) error {
	return problem.Invalidf("this clone and the remote have both extended the log, and %s cannot be taken back", name).
		Hintf("the two histories are a fork; publish only one of them")
}

// signAgain carries an unpushed receipt over a rotation that it lost to. Its
// payload, and so its id, stay the same.
func (r *Registry) signAgain(e *ledger.Entry, activeID string) ([]byte, error) {
	if r.key == nil || r.key.ID != activeID {
		return nil, problem.Usagef("the registry's key was rotated on the remote, to %s", text.Visible(activeID)).
			Hintf("run the command again with that key; it signs this clone's unpushed receipts anew")
	}
	signed, err := r.key.Sign(e.Body)
	if err != nil {
		return nil, err
	}
	return signed.File()
}

// lostSeal reports whether a change of ours is part of a seal that lost.
func (c *race) lostSeal(change git.Change) bool {
	name := change.Path
	return c.lost && (store.IsSeal(name) || c.succession[name] || store.IsRequest(name) || name == store.JWKSFile)
}

func (c *race) drop(change git.Change) bool {
	name := change.Path
	switch {
	case !c.lost:
		return false
	case store.Within(name, store.ObjectsDir):
		// Their receipts may need what we removed; the next commit looks again.
		return !c.Keep[name] || change.Kind == git.Removed
	case c.withdrawn[store.SubjectOf(name)], c.withdrawn[store.WithdrawalOf(name)], c.withdrawn[content.SubjectOf(name)]:
		return true
	}
	return c.dropped[name] || c.lostSeal(change)
}
