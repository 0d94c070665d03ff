package workspace

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
)

const UndoPullHint = `undo the pull with "git reset --keep ORIG_HEAD", or find the commit before it in "git reflog"; "passport publish" then catches up by itself`

// blamePull gives a better next step for evidence that git's own merge has broken.
func (w *Workspace) blamePull(ctx context.Context, err error) error {
	if w.Repo == nil || problem.KindOf(err) != problem.Invalid {
		return err
	}
	if what := w.Repo.Unfinished(ctx); what != "" {
		return problem.Usagef("a git %s is in progress, and it cannot join two logs", what).
			Hintf(`run "git %s --abort"; "passport publish" then catches up by itself`, what)
	}
	if w.Repo.JustPulled(ctx) {
		return problem.Invalidf("%w", err).Hintf("if this clone had unpushed evidence, %s", UndoPullHint)
	}
	return err
}
