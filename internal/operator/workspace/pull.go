package workspace

import (
	"context"
	"strings"

	"github.com/passport/passport/internal/base/problem"
)

// UndoPullHint is the next step for an operator who has joined two logs with "git pull".
const UndoPullHint = `undo the pull with "git reset --keep ORIG_HEAD", or find the commit before it in "git reflog"; ` +
	`"passport publish" then catches up by itself`

// explainFailedLoad gives a better next step for a log that does not verify, if git's own merge, rebase
// or revert is the likely cause. It returns any other error as it is.
func (w *Workspace) explainFailedLoad(ctx context.Context, err error) error {
	if w.Repo == nil || problem.KindOf(err) != problem.Invalid {
		return err
	}
	operation := w.Repo.InProgress(ctx)
	if operation != "" {
		return problem.Usagef("a git %s is in progress, and it cannot join two logs", operation).
			Hintf(`run "git %s --abort"; "passport publish" then catches up by itself`, operation)
	}
	commands := w.commandsToRestore(ctx)
	if len(commands) > 0 {
		return problem.Invalidf("%w", err).
			Hintf("a commit removed evidence; restore it as follows, and then publish:\n%s", strings.Join(commands, "\n"))
	}
	if w.Repo.JustPulled(ctx) {
		return problem.Invalidf("%w", err).Hintf("if this clone had unpushed evidence, %s", UndoPullHint)
	}
	return err
}
