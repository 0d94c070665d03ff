// Package ci runs a registry on GitHub Actions. It has the workflow files, and the steps that only
// those workflows take: [Review] checks a pull request, [Plan] divides a run into jobs,
// [MaskCommands] keeps a subject's variables out of a job's log, and [FindUnobserved] finds the
// subjects about which a run that succeeded has said nothing.
package ci

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/operator/workspace"
)

// templates has the files that go under .github/. In them, CRON stands for the registry's schedule
// and BRANCH for the branch that it is published from.
//
//go:embed github
var templates embed.FS

// UpdateWorkflows replaces the registry's workflows with this release's, commits them, and returns
// their paths.
func UpdateWorkflows(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	written, err := writeWorkflows(ctx, w, true)
	if err != nil {
		return nil, err
	}
	return written, w.Commit(ctx, "Write the workflows of passport "+version.Number, written...)
}

// WriteMissingWorkflows writes the workflows that a registry lacks, and returns their paths.
func WriteMissingWorkflows(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	return writeWorkflows(ctx, w, false)
}

func writeWorkflows(ctx context.Context, w *workspace.Workspace, replace bool) ([]string, error) {
	branch := cmp.Or(w.Repo.Branch(ctx), "main")
	files, err := workflowFiles(w.Config.Issuer, branch)
	if err != nil {
		return nil, err
	}

	var written []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !replace && w.Exists(name) {
			continue
		}
		if err := w.WriteFile(name, files[name]); err != nil {
			return nil, err
		}
		written = append(written, name)
	}
	return written, nil
}

// workflowFiles returns the workflows of a registry, by their paths in it.
func workflowFiles(issuer, branch string) (map[string][]byte, error) {
	placeholders := strings.NewReplacer(
		"CRON", strconv.Quote(dailySchedule(issuer)),
		"BRANCH", strconv.Quote(branch),
		"\r\n", "\n", // Git may have converted the templates' line ends when this program was built.
	)

	files := map[string][]byte{}
	err := fs.WalkDir(templates, "github", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		template, err := templates.ReadFile(name)
		if err != nil {
			return err
		}
		files["."+name] = []byte(placeholders.Replace(string(template)))
		return nil
	})
	return files, err
}

// dailySchedule returns a cron expression for a time of day that is the registry's own. Schedules
// near the full hour run late or not at all, so the minute is from 7 to 53.
func dailySchedule(issuer string) string {
	hash := sha256.Sum256([]byte(issuer))
	minute := 7 + hash[0]%47
	hour := hash[1] % 24
	return fmt.Sprintf("%d %d * * *", minute, hour)
}
