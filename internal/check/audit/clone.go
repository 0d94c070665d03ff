package audit

import (
	"context"
	"io/fs"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/log/store"
)

func (a *auditor) auditClone(ctx context.Context, dir string, fsys fs.FS) error {
	l, faults, err := store.Check(fsys, a.trustedRoot)
	if err != nil {
		return err
	}
	a.faults = faults
	if len(faults) == 0 {
		a.checkLog(l)
		a.checkBacklog(func() (pending.Backlog, error) { return backlogOfClone(fsys, l) })
	}

	_, unchecked := l.Anchors()
	needsOwnRoot := len(unchecked) > 0 && a.opts.TrustedRoot == nil && len(l.Newer) == 0
	if needsOwnRoot && len(a.faults) == 0 {
		if err := a.checkAnchorsWithOwnRoot(fsys); err != nil {
			return err
		}
	}

	// Git's history names the commit behind a fault, so it is read even after one.
	return a.checkHistory(ctx, git.Open(dir), l)
}

// checkAnchorsWithOwnRoot checks the anchors in a private log against the trusted root that the
// clone holds. The issuer chose that root, so this can expose a false anchor but never prove a
// true one.
func (a *auditor) checkAnchorsWithOwnRoot(fsys fs.FS) error {
	root, err := store.TrustedRoot(fsys)
	if err != nil {
		return err
	}
	l, faults, err := store.Check(fsys, root)
	if err != nil {
		return err
	}
	total, unchecked := l.Anchors()
	for _, message := range unchecked {
		faults.Addf(ledger.CheckAnchors, "%s, and neither does %s", message, store.RootFile)
	}

	a.faults = faults
	a.undecided = false
	const format = "all %d agree with the registry's own %s; give a root that you trust with --trusted-root"
	a.skip(ledger.CheckAnchors, format, total, store.RootFile)
	return nil
}
