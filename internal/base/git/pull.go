package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// InProgress returns "merge" or "rebase" if the user is in the middle of one, and otherwise "".
func (r *Repo) InProgress(ctx context.Context) string {
	markers := r.ask(ctx, "rev-parse", "--path-format=absolute",
		"--git-path", "MERGE_HEAD", "--git-path", "rebase-merge", "--git-path", "rebase-apply")
	for line := range strings.Lines(markers) {
		marker := strings.TrimSpace(line)
		if _, err := os.Lstat(marker); err != nil {
			continue
		}
		if strings.HasPrefix(filepath.Base(marker), "rebase") {
			return "rebase"
		}
		return "merge"
	}
	return ""
}

// JustPulled reports whether the last thing that moved HEAD was a pull.
func (r *Repo) JustPulled(ctx context.Context) bool {
	return strings.HasPrefix(r.ask(ctx, "reflog", "-1", "--format=%gs"), "pull")
}

// Additions lists the files under some paths that each commit after since added,
// on any side of any merge.
func (r *Repo) Additions(ctx context.Context, since string, paths ...string) ([]FileRevision, error) {
	commits, err := r.run(ctx, "", "rev-list", "--no-merges", since+"..HEAD")
	if err != nil {
		return nil, err
	}
	return r.changesBy(ctx, commits, "A", paths...)
}
