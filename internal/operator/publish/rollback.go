package publish

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
)

// CheckRollback refuses a log that git's history or site/ shows to have been rolled back.
//
// A log that has lost its newest epochs, to a revert, a reset or a forced push, still verifies.
// Sealing it would sign a second epoch with the same number, which is a fork. So whatever seals
// first looks for a checkpoint that the log does not extend, in each place that could remember one.
// With a remote, a checkpoint counts only if it was pushed, since the seal of a clone that loses a
// race is dropped on purpose.
func CheckRollback(ctx context.Context, w *workspace.Workspace) error {
	if err := CheckHistory(ctx, w); err != nil {
		return err
	}
	return checkSite(ctx, w, filepath.Join(w.Dir, site.Dir))
}

// checkSite refuses a log that does not extend the checkpoint of the site in a folder.
func checkSite(ctx context.Context, w *workspace.Workspace, dir string) error {
	missing := site.New(w.FS(), w.Config, w.Ledger).MissingCheckpoint(dir)
	if missing == nil {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	refusal := errRolledBack("the site in "+text.Visible(dir), missing)
	restore := restoreHint(text.ShellWords("passport", "restore", dir))
	// If the log is as long as the checkpoint, it has sealed other leaves in the same places.
	contradicted := missing.Size <= w.Ledger.SealedSize()

	if w.Repo == nil || !w.Repo.HasRemote(ctx) {
		if contradicted {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("%s", restore)
	}

	pushed, err := historyHas(ctx, w, missing, pushedTips(ctx, w))
	if err != nil {
		return err
	}
	if pushed {
		if err := CheckHistory(ctx, w); err != nil {
			return err
		}
		if contradicted && len(ProvisionalEpochs(ctx, w.Repo, w.Ledger)) == 0 {
			return refusal.Hintf("%s", forkedHint)
		}
		return refusal.Hintf("the remote has that checkpoint; this catches up with it:\npassport publish")
	}

	// A seal that this clone made and never pushed was provisional. So was one that another clone
	// made, if the remote has sealed as far without it.
	sealedHere, err := historyHas(ctx, w, missing, w.Repo.Reflog(ctx, "HEAD"))
	if err != nil {
		return err
	}
	if sealedHere || missing.Size <= pushedSize(ctx, w) {
		return nil
	}

	// Nothing here says whether the checkpoint was pushed. From a fresh clone, a forced push that
	// removed it looks just the same.
	return refusal.Hintf("if another clone built it from a seal that was never pushed, delete that folder; otherwise %s",
		restore)
}

// pushedSize returns the size of the newest checkpoint that is not provisional.
func pushedSize(ctx context.Context, w *workspace.Workspace) int64 {
	provisional := ProvisionalEpochs(ctx, w.Repo, w.Ledger)
	if len(provisional) > 0 {
		return provisional[0].Start
	}
	return w.Ledger.SealedSize()
}

// errRolledBack refuses to seal because some place has a checkpoint that the log does not extend.
func errRolledBack(place string, checkpoint *merkle.Checkpoint) *problem.Error {
	return problem.Invalidf("%s has a checkpoint of size %d that this log does not extend; sealing this log would fork it",
		place, checkpoint.Size)
}

const forkedHint = `the log has sealed other receipts in its place, so the fork is already signed; ` +
	`see "After a revert or reset" in docs/guides/recover.md`

// restoreHint returns a hint that ends with shell commands, one on each line.
func restoreHint(commands ...string) string {
	return "restore the log as follows, and then publish:\n" + strings.Join(commands, "\n")
}
