package audit

import (
	"fmt"
	"io/fs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/site"
)

// checkBacklog finds a registry that goes on publishing while Rekor or its witnesses get nothing. What a
// registry owes follows from its own settings, so this catches an outage and not a dishonest issuer.
func (a *auditor) checkBacklog(read func() (pending.Backlog, error)) {
	if a.opts.MaxAge <= 0 || len(a.ledger.Newer) > 0 {
		return
	}
	backlog, err := read()
	if err != nil {
		a.leaveUndecided(CheckFreshness, "cannot tell whether anchors or cosignatures are overdue: %v", err)
		return
	}
	for _, overdue := range backlog.Overdue(a.opts.Now, min(a.opts.MaxAge, pending.Grace)) {
		a.faults.Addf(CheckFreshness, "--max-age: %s", overdue)
	}
}

func backlogOfClone(fsys fs.FS, l *ledger.Ledger) (pending.Backlog, error) {
	config, err := content.ReadConfig(fsys)
	if err != nil {
		return pending.Backlog{}, err
	}
	return pending.Of(fsys, l, config.Anchor.Enabled())
}

// backlogOfSite takes the result of reading [site.BuildFile].
func backlogOfSite(buildData []byte, readErr error) (pending.Backlog, error) {
	if readErr != nil {
		return pending.Backlog{}, readErr
	}
	var build site.BuildInfo
	if err := canon.Extract(buildData, &build); err != nil {
		return pending.Backlog{}, fmt.Errorf("%s: %w", site.BuildFile, err)
	}
	return build.Pending, nil
}
