package registry

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/operator/workflow"
)

// WriteWorkflows replaces the workflows with this release's, and commits them.
func (r *Registry) WriteWorkflows(ctx context.Context) ([]string, error) {
	names, err := r.writeWorkflows(ctx, true)
	if err != nil {
		return nil, err
	}
	return names, r.commit(ctx, "Write the workflows of passport "+version.Number, names...)
}

func (r *Registry) writeWorkflows(ctx context.Context, replace bool) (written []string, err error) {
	files, err := workflow.Files(r.Config.Issuer, cmp.Or(r.repo.Branch(ctx), "main"))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if replace || !r.exists(name) {
			written, err = append(written, name), errors.Join(err, r.write(name, files[name]))
		}
	}
	return written, err
}
