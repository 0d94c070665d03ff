package publish

import (
	"context"
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
)

// liveCheckpoint returns the checkpoint that the registry's base URL serves, or nil if it serves none.
func liveCheckpoint(ctx context.Context, w *workspace.Workspace) (*merkle.Checkpoint, error) {
	const allowPrivate = true // The base URL is the operator's own choice.
	baseURL := w.Config.BaseURL
	live, err := fetch.Open(baseURL, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer live.Close()

	signed, err := live.Read(ctx, sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, text.ErrTooLarge):
		return nil, nil
	case err != nil && w.Ledger.Latest() == nil:
		// Before the first deployment, a host may well not answer.
		w.Warnf("the live site was not checked: %s: %v", baseURL, err)
		return nil, nil
	case err != nil:
		return nil, problem.Unknownf("cannot tell whether the live site is ahead of the log: %s: %w", baseURL, err).
			Hintf("run the command again once the site answers; " +
				"if nothing was ever deployed there, publish once without --check-live")
	}

	checkpoint, err := merkle.ParseCheckpoint(string(signed))
	if err != nil {
		return nil, nil // A file that is not a checkpoint shows nothing about the log.
	}
	return checkpoint, nil
}

// checkLive refuses a log that does not extend the live site's checkpoint, which may be nil. The
// host is not trusted, so the checkpoint counts only if one of the log's own keys signed it.
func checkLive(ctx context.Context, w *workspace.Workspace, live *merkle.Checkpoint) error {
	if live == nil || site.Extends(w.Ledger, live) {
		return nil
	}
	if !site.IsOwnCheckpoint(w.Ledger, live, nil) {
		return nil
	}

	baseURL := w.Config.BaseURL
	refusal := errRolledBack("the live site "+baseURL, live)
	if live.Size <= pushedSize(ctx, w) {
		return refusal.Hintf("%s", forkedHint)
	}
	command := []string{"passport", "restore", baseURL}
	if !looksPublic(baseURL) {
		command = append(command, "--allow-private")
	}
	return refusal.Hintf("in a clone, %s", restoreHint(text.ShellWords(command...)))
}

func looksPublic(rawURL string) bool {
	parsed, err := safehttp.ParseURL(rawURL)
	return err == nil && safehttp.LooksPublic(parsed)
}
