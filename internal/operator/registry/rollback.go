package registry

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/pack"
)

// A log that has lost its newest epochs, to a revert, a reset or a forced push, still
// verifies. Sealing it would sign a second epoch of the same number, which is a fork.
// So whatever seals first looks for a checkpoint that the log does not extend, in each
// place that could remember one. With a remote, a checkpoint counts only once it was
// pushed, since the seal of a clone that loses a race is dropped on purpose.

// checkRollback refuses a log that git's history or site/ shows to have been rolled back.
func (r *Registry) checkRollback(ctx context.Context) error {
	if err := r.checkHistory(ctx); err != nil {
		return err
	}
	return r.checkSite(ctx, filepath.Join(r.Dir, site.Dir))
}

// checkSite refuses a log that does not extend the checkpoint of the site in a folder.
func (r *Registry) checkSite(ctx context.Context, dir string) error {
	c := site.New(r.root.FS(), r.Config, r.Ledger).MissingCheckpoint(dir)
	if c == nil {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	refusal := errRolledBack("the site in "+text.Visible(dir), c)
	restore := restoreHint(text.ShellWords("passport", "restore", dir))
	if r.repo == nil || !r.repo.HasRemote(ctx) {
		if r.contradicts(c) {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("%s", restore)
	}

	tips := r.pushedTips(ctx)
	pushed, err := r.sealedBy(ctx, c, tips...)
	if err != nil {
		return err
	}
	if pushed {
		if err := r.checkHistory(ctx); err != nil {
			return err
		}
		if r.contradicts(c) && len(r.provisional(ctx)) == 0 {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("the remote has that checkpoint; this catches up with it:\npassport publish")
	}
	// A seal that this clone made and never pushed was provisional. So was one that
	// another clone made, if the remote has sealed as far without it.
	ours, err := r.sealedBy(ctx, c, r.repo.Reflog(ctx, "HEAD")...)
	if err != nil || ours || c.Size <= r.pushedSize(ctx) {
		return err
	}
	// Nothing here says whether it was pushed. A forced push looks just so from a fresh clone.
	return refusal.Hintf("if another clone built it from a seal that was never pushed, delete that folder; otherwise %s", restore)
}

// contradicts reports whether the log has sealed other leaves where a checkpoint
// that it does not extend has its own.
func (r *Registry) contradicts(c *merkle.Checkpoint) bool { return c.Size <= r.Ledger.SealedSize() }

// pushedSize returns the size of the newest checkpoint that is not provisional.
func (r *Registry) pushedSize(ctx context.Context) int64 {
	if epochs := r.provisional(ctx); len(epochs) > 0 {
		return epochs[0].Start
	}
	return r.Ledger.SealedSize()
}

// liveCheckpoint returns the checkpoint that the registry's base URL serves, or nil if it serves none.
func (r *Registry) liveCheckpoint(ctx context.Context) (*merkle.Checkpoint, error) {
	const allowPrivate = true // the base URL is the operator's own choice
	live, err := fetch.Open(r.Config.BaseURL, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer live.Close()
	note, err := live.Read(ctx, pack.CheckpointFile, merkle.MaxCheckpointSize)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, text.ErrTooLarge):
		return nil, nil
	case err != nil && r.Ledger.Latest() == nil:
		// Before the first deployment a host may well not answer.
		r.Warnf("the live site was not checked: %s: %v", r.Config.BaseURL, err)
		return nil, nil
	case err != nil:
		return nil, problem.Unknownf("cannot tell whether the live site is ahead of the log: %s: %w", r.Config.BaseURL, err).
			Hintf("run the command again once the site answers; if nothing was ever deployed there, publish once without --check-live")
	}
	c, _ := merkle.ParseCheckpoint(string(note)) // what is no checkpoint shows nothing
	return c, nil
}

// checkLive refuses a log that does not extend the live site's checkpoint, which may be nil.
// The host is not trusted, so only the keys in the log can vouch for that checkpoint.
func (r *Registry) checkLive(ctx context.Context, c *merkle.Checkpoint) error {
	if c == nil || site.Extends(r.Ledger, c) || !site.IsOwn(r.Ledger, c, nil) {
		return nil
	}
	refusal := errRolledBack("the live site "+r.Config.BaseURL, c)
	if c.Size <= r.pushedSize(ctx) {
		return refusal.Hintf("%s", forkedHint)
	}
	words := []string{"passport", "restore", r.Config.BaseURL}
	if !isPublic(r.Config.BaseURL) {
		words = append(words, "--allow-private")
	}
	return refusal.Hintf("in a clone, %s", restoreHint(text.ShellWords(words...)))
}

func isPublic(rawURL string) bool {
	u, err := safehttp.ParseURL(rawURL)
	return err == nil && safehttp.LooksPublic(u)
}

func errRolledBack(where string, c *merkle.Checkpoint) *problem.Error {
	return problem.Invalidf("%s has a checkpoint of size %d that this log does not extend; sealing this log would fork it", where, c.Size)
}

const forkedHint = `the log has sealed other receipts in its place, so the fork is already signed; see "After a revert or reset" in docs/operating.md`

// restoreHint ends with shell commands, one on each line.
func restoreHint(commands ...string) string {
	return "restore the log as follows, and then publish:\n" + strings.Join(commands, "\n")
}
