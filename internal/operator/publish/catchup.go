package publish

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
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// sync moves the unpushed commits onto the remote's tip, which it returns.
func catchUp(ctx context.Context, w *workspace.Workspace, up *git.Upstream, successor string) (tip string, err error) {
	if err := w.CommitLeftovers(ctx); err != nil {
		return "", err
	}
	tip, defaultBranch, err := up.Fetch(ctx)
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", up, err)
	}
	if defaultBranch != nil && w.Repo.Has(ctx, defaultBranch.Known(ctx), w.Ledger.Entries[0].Name) {
		return "", problem.Usagef("this registry is published on %s; sealing it on %s too would fork its log", defaultBranch, up).
			Hintf("merge this branch into %s, and publish from there", defaultBranch.Branch)
	}
	if tip == "" {
		return "", nil
	}
	base, err := up.Base(ctx)
	if err != nil {
		return "", blameForcedPush(ctx, w, up, tip, err)
	}
	void, err := sealsAreVoid(ctx, w, base, tip)
	if err != nil || base == tip && !void {
		return tip, err
	}
	race, err := newRace(ctx, w, up, base, tip, successor, void)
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
	return tip, w.Commit(ctx, "Catch up with the remote")
}

// sealsAreVoid reports whether our unpushed seals must go although the remote's files
// may not differ from those of base. That is so if the remote sealed and took the seal
// back, or if this clone did: pushing either history would publish two epochs of one number.
func sealsAreVoid(ctx context.Context, w *workspace.Workspace, base, tip string) (bool, error) {
	if !w.Repo.Has(ctx, base, w.Ledger.Entries[0].Name) {
		return false, nil
	}
	theirs, err := w.Repo.Versions(ctx, store.LogDir, tip, "^"+base)
	if err != nil || len(theirs) > 0 {
		return len(theirs) > 0, err
	}
	ours, err := missingEpochs(ctx, w, "HEAD", "^"+tip)
	// An epoch whose number the remote has came in by a merge, which checkPulled refuses.
	return slices.ContainsFunc(ours, func(ep pastEpoch) bool { return !w.Repo.Has(ctx, tip, ep.name) }), err
}

// blameForcedPush gives a better next step if rewriting the remote's history took
// epochs from it. A fresh clone would know nothing of them, and fork the log.
func blameForcedPush(ctx context.Context, w *workspace.Workspace, up *git.Upstream, tip string, err error) error {
	provisional := ProvisionalEpochs(ctx, w.Repo, w.Ledger)
	if len(provisional) == 0 || !w.Repo.Has(ctx, tip, w.Ledger.Entries[0].Name) || w.Repo.Has(ctx, tip, provisional[0].Name) {
		return err
	}
	pushed := pushedTips(ctx, w)
	if !w.Repo.OnAny(ctx, pushed, provisional[0].Name) {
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

func newRace(ctx context.Context, w *workspace.Workspace, up *git.Upstream, base, tip, successor string, void bool) (*race, error) {
	c := &race{lost: void, succession: map[string]bool{}, dropped: map[string]bool{}, withdrawn: map[string]bool{}}
	c.Replay = git.Replay{Base: base, Onto: tip, Drop: c.drop, Replace: map[string][]byte{}, Keep: map[string]bool{}}
	theirs, err := w.Repo.Diff(ctx, base, tip)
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
	if !w.Repo.Has(ctx, base, w.Ledger.Entries[0].Name) {
		return nil, problem.Usagef("the remote has new evidence of another registry").Hintf("merge it by hand, keeping this registry's %s and %s, or choose another remote", store.Dir, store.KeysDir)
	}
	for _, change := range theirs {
		if change.Kind != git.Added && store.Permanent(change.Path, func(slug string) bool { return c.withdrawn[slug] || w.Ledger.Withdrawn(slug) }) {
			refusal := problem.Invalidf("the remote has %s %s; building on that could fork the log", change.Kind, text.Visible(change.Path))
			if change.Kind != git.Removed {
				return nil, refusal.Hintf("revert that commit on the remote")
			}
			pull := text.ShellWords("git", "pull", "--rebase", "--autostash", up.Remote, up.Branch)
			return nil, refusal.Hintf("%s", restoreHint(pull, restoreFrom(base, store.Dir, store.JWKSFile)))
		}
	}
	return c, giveWay(ctx, w, c, successor)
}

// giveWay decides the fate of each piece of our unpushed evidence.
func giveWay(ctx context.Context, w *workspace.Workspace, c *race, successor string) error {
	ours, err := w.Repo.Diff(ctx, c.Base, "HEAD")
	if err != nil {
		return err
	}
	added := map[string]bool{}
	for _, change := range ours {
		added[change.Path] = change.Kind == git.Added
	}
	if i := slices.IndexFunc(w.Ledger.Epochs, func(ep *ledger.Epoch) bool { return added[ep.Name] && ep.Anchor != nil }); i >= 0 {
		return errForked(w.Ledger.Epochs[i].Name)
	}
	jwks, err := w.Repo.ReadFile(ctx, c.Onto, store.JWKSFile)
	if err != nil {
		return err
	}
	keys, err := keyring.ParseJWKS(jwks)
	if err != nil || keys.Active() == nil {
		return problem.Invalidf("the remote's %s lists no active key", store.JWKSFile)
	}
	entries := w.Ledger.Entries
	if keys.Active().ID != w.Ledger.Keys.Active().ID || len(c.withdrawn) > 0 || successor != "" { // only then does a repeat's fate differ
		entries = ledger.Unfolded(entries)
	}
	for _, e := range entries {
		if added[e.Name] && c.withdrawn[e.Subject] && e.Type != receipt.TypeTombstone {
			w.Warnf("receipt %s is dropped: another clone has withdrawn %s", receipt.Short(e.ID), e.Subject)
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
			if c.Replace[e.Name], err = signAgain(w, e, keys.Active().ID); err != nil {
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
func signAgain(w *workspace.Workspace, e *ledger.Entry, activeID string) ([]byte, error) {
	if w.Key == nil || w.Key.ID != activeID {
		return nil, problem.Usagef("the registry's key was rotated on the remote, to %s", text.Visible(activeID)).
			Hintf("run the command again with that key; it signs this clone's unpushed receipts anew")
	}
	signed, err := w.Key.Sign(e.Body)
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
