package publish

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
)

// A log that has lost its newest epochs, to a revert, a reset or a forced push, still
// verifies. Sealing it would sign a second epoch of the same number, which is a fork.
// So whatever seals first looks for a checkpoint that the log does not extend, in each
// place that could remember one. With a remote, a checkpoint counts only once it was
// pushed, since the seal of a clone that loses a race is dropped on purpose.

// checkRollback refuses a log that git's history or site/ shows to have been rolled back.
func CheckRollback(ctx context.Context, w *workspace.Workspace) error {
	if err := CheckHistory(ctx, w); err != nil {
		return err
	}
	return checkSite(ctx, w, filepath.Join(w.Dir, site.Dir))
}

// checkSite refuses a log that does not extend the checkpoint of the site in a folder.
func checkSite(ctx context.Context, w *workspace.Workspace, dir string) error {
	c := site.New(w.Root.FS(), w.Config, w.Ledger).MissingCheckpoint(dir)
	if c == nil {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	refusal := errRolledBack("the site in "+text.Visible(dir), c)
	restore := restoreHint(text.ShellWords("passport", "restore", dir))
	if w.Repo == nil || !w.Repo.HasRemote(ctx) {
		if contradicts(w, c) {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("%s", restore)
	}

	tips := pushedTips(ctx, w)
	pushed, err := sealedBy(ctx, w, c, tips...)
	if err != nil {
		return err
	}
	if pushed {
		if err := CheckHistory(ctx, w); err != nil {
			return err
		}
		if contradicts(w, c) && len(ProvisionalEpochs(ctx, w.Repo, w.Ledger)) == 0 {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("the remote has that checkpoint; this catches up with it:\npassport publish")
	}
	// A seal that this clone made and never pushed was provisional. So was one that
	// another clone made, if the remote has sealed as far without it.
	ours, err := sealedBy(ctx, w, c, w.Repo.Reflog(ctx, "HEAD")...)
	if err != nil || ours || c.Size <= pushedSize(ctx, w) {
		return err
	}
	// Nothing here says whether it was pushed. A forced push looks just so from a fresh clone.
	return refusal.Hintf("if another clone built it from a seal that was never pushed, delete that folder; otherwise %s", restore)
}

// contradicts reports whether the log has sealed other leaves where a checkpoint
// that it does not extend has its own.
func contradicts(w *workspace.Workspace, c *merkle.Checkpoint) bool {
	return c.Size <= w.Ledger.SealedSize()
}

// pushedSize returns the size of the newest checkpoint that is not provisional.
func pushedSize(ctx context.Context, w *workspace.Workspace) int64 {
	if epochs := ProvisionalEpochs(ctx, w.Repo, w.Ledger); len(epochs) > 0 {
		return epochs[0].Start
	}
	return w.Ledger.SealedSize()
}

// liveCheckpoint returns the checkpoint that the registry's base URL serves, or nil if it serves none.
func liveCheckpoint(ctx context.Context, w *workspace.Workspace) (*merkle.Checkpoint, error) {
	const allowPrivate = true // the base URL is the operator's own choice
	live, err := fetch.Open(w.Config.BaseURL, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer live.Close()
	note, err := live.Read(ctx, sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, text.ErrTooLarge):
		return nil, nil
	case err != nil && w.Ledger.Latest() == nil:
		// Before the first deployment a host may well not answer.
		w.Warnf("the live site was not checked: %s: %v", w.Config.BaseURL, err)
		return nil, nil
	case err != nil:
		return nil, problem.Unknownf("cannot tell whether the live site is ahead of the log: %s: %w", w.Config.BaseURL, err).
			Hintf("run the command again once the site answers; if nothing was ever deployed there, publish once without --check-live")
	}
	c, _ := merkle.ParseCheckpoint(string(note)) // what is no checkpoint shows nothing
	return c, nil
}

// checkLive refuses a log that does not extend the live site's checkpoint, which may be nil.
// The host is not trusted, so only the keys in the log can vouch for that checkpoint.
func checkLive(ctx context.Context, w *workspace.Workspace, c *merkle.Checkpoint) error {
	if c == nil || site.Extends(w.Ledger, c) || !site.IsOwnCheckpoint(w.Ledger, c, nil) {
		return nil
	}
	refusal := errRolledBack("the live site "+w.Config.BaseURL, c)
	if c.Size <= pushedSize(ctx, w) {
		return refusal.Hintf("%s", forkedHint)
	}
	words := []string{"passport", "restore", w.Config.BaseURL}
	if !isPublic(w.Config.BaseURL) {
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
