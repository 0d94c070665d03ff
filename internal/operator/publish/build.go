package publish

import (
	"context"
	"path/filepath"

	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

// Build renders the site into the folder out, or into the registry's site/ if out is empty. It
// refuses to replace a site whose checkpoint the log lacks, since that site may be the only record
// of some receipts.
func Build(ctx context.Context, w *workspace.Workspace, out string) (*site.Report, error) {
	if out == "" {
		out = filepath.Join(w.Dir, site.Dir)
	}
	if err := checkSite(ctx, w, out); err != nil {
		return nil, err
	}
	built, err := site.New(w.FS(), w.Config, w.Ledger).Write(out)
	if err != nil {
		return nil, err
	}

	for _, warning := range built.Warnings {
		w.Warnf("%s", warning)
	}
	provisional := ProvisionalEpochs(ctx, w.Repo, w.Ledger)
	if len(provisional) > 0 {
		w.Warnf(`epoch %d is not pushed and may yet be dropped: do not deploy this site; `+
			`"passport publish" builds one to deploy`, provisional[0].Number)
	}
	return built, nil
}
