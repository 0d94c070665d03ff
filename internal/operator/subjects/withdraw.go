package subjects

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// Withdrawal is the outcome of a withdrawal.
type Withdrawal struct {
	Subject   string `json:"subject"`
	ReceiptID string `json:"receipt_id"`
	// Paths are gone from the work tree, and remain in git's history.
	Paths []string `json:"paths"`
	// Purge is the shell commands that remove them from the history too.
	Purge []string `json:"purge"`
}

// Withdraw deletes a subject's content and receipts, and leaves a tombstone. The
// tombstone comes first, so that no file is ever missing without one.
func Withdraw(ctx context.Context, w *workspace.Workspace, subject, reason string) (*Withdrawal, error) {
	if err := errors.Join(receipt.CheckReason(reason), CheckKnown(w, subject)); err != nil {
		return nil, err
	}
	if !w.Ledger.Withdrawn(subject) {
		if err := w.RequireKey(); err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(slices.Clone(w.Ledger.Entries), func(e *ledger.Entry) bool { return e.Subject == subject })
		tombstone := &receipt.Tombstone{Reason: reason, Removed: workspace.UnneededObjects(workspace.OwnObjects(w.Ledger.History(subject)), others)}
		if _, err := w.Record(w.Key, receipt.TypeTombstone, subject, tombstone); err != nil {
			return nil, err
		}
	}
	if err := w.Root.RemoveAll(content.SubjectDir(subject)); err != nil {
		return nil, err
	}
	if err := w.Commit(ctx, "Withdraw "+subject, content.SubjectDir(subject)); err != nil {
		return nil, err
	}

	tombstone := w.Ledger.Tombstone(subject)
	done := &Withdrawal{Subject: subject, ReceiptID: tombstone.ID, Paths: []string{content.SubjectDir(subject), store.SubjectDir(subject)}}
	for _, hash := range workspace.UnneededObjects(tombstone.Body.(*receipt.Tombstone).Removed, w.Ledger.Entries) {
		done.Paths = append(done.Paths, store.ObjectPath(hash))
	}
	// The paths are made of slugs and hashes, so they need no quoting.
	done.Purge = []string{
		"FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --force --index-filter 'git rm -r -q --cached --ignore-unmatch " + strings.Join(done.Paths, " ") + "' --tag-name-filter cat -- --all",
		"git for-each-ref --format='delete %(refname)' refs/original | git update-ref --stdin",
		"git reflog expire --expire=now --all && git gc --quiet --prune=now",
	}
	if up, _ := w.Upstream(ctx); up != nil { // without one, there is nowhere to push
		done.Purge = append(done.Purge, text.ShellWords("git", "push", "--force", up.Remote, "HEAD:refs/heads/"+up.Branch))
	}
	return done, nil
}
