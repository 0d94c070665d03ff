package ci

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/operator/workspace"
)

// WriteWorkflows replaces the workflows with this release's, and commits them.
func UpdateWorkflows(ctx context.Context, w *workspace.Workspace) ([]string, error) {
	names, err := WriteWorkflows(ctx, w, true)
	if err != nil {
		return nil, err
	}
	return names, w.Commit(ctx, "Write the workflows of passport "+version.Number, names...)
}

func WriteWorkflows(ctx context.Context, w *workspace.Workspace, replace bool) (written []string, err error) {
	files, err := workflowFiles(w.Config.Issuer, cmp.Or(w.Repo.Branch(ctx), "main"))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if replace || !w.Exists(name) {
			written, err = append(written, name), errors.Join(err, w.WriteFile(name, files[name]))
		}
	}
	return written, err
}
