package subjects

import (
	"context"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Withdrawal is what withdrawing a subject did, and what it leaves to the operator.
type Withdrawal struct {
	Subject   string `json:"subject"`
	ReceiptID string `json:"receipt_id"`
	// Paths are gone from the work tree, but they remain in git's history.
	Paths []string `json:"paths"`
	// Purge has the shell commands that remove them from the history too.
	Purge []string `json:"purge"`
}

// Withdraw deletes a subject's content and receipts, and leaves a tombstone.
//
// The tombstone is written first, so that no receipt is ever missing without one. If a later step
// fails, the next commit of any command removes the evidence, and withdrawing again removes the rest.
func Withdraw(ctx context.Context, w *workspace.Workspace, subject, reason string) (*Withdrawal, error) {
	if err := receipt.CheckReason(reason); err != nil {
		return nil, err
	}
	if err := CheckKnown(w, subject); err != nil {
		return nil, err
	}

	if !w.Ledger.Withdrawn(subject) {
		if err := recordTombstone(w, subject, reason); err != nil {
			return nil, err
		}
	}
	contentDir := content.SubjectDir(subject)
	if err := w.Root.RemoveAll(contentDir); err != nil {
		return nil, err
	}
	if err := w.Commit(ctx, "Withdraw "+subject, contentDir); err != nil {
		return nil, err
	}

	tombstone := w.Ledger.Tombstone(subject)
	removedObjects := tombstone.Body.(*receipt.Tombstone).Removed
	paths := []string{contentDir, store.SubjectDir(subject)}
	for _, hash := range workspace.UnneededObjects(removedObjects, history.All(w.Ledger)) {
		paths = append(paths, store.ObjectPath(hash))
	}
	return &Withdrawal{
		Subject:   subject,
		ReceiptID: tombstone.ID,
		Paths:     paths,
		Purge:     purgeCommands(ctx, w, paths),
	}, nil
}

// recordTombstone signs a subject's tombstone, which lists the objects that only that subject needs.
func recordTombstone(w *workspace.Workspace, subject, reason string) error {
	if err := w.RequireKey(); err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(history.All(w.Ledger)), func(entry *ledger.Entry) bool {
		return entry.Subject == subject
	})
	objects := workspace.OwnObjects(history.Of(w.Ledger, subject))
	tombstone := &receipt.Tombstone{Reason: reason, Removed: workspace.UnneededObjects(objects, others)}
	_, err := w.Record(w.Key, receipt.TypeTombstone, subject, tombstone)
	return err
}

// purgeCommands returns the shell commands that remove some paths from all of git's history.
func purgeCommands(ctx context.Context, w *workspace.Workspace, paths []string) []string {
	// The paths are made of slugs and hashes, so they need no quoting.
	remove := "git rm -r -q --cached --ignore-unmatch " + strings.Join(paths, " ")
	commands := []string{
		"FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --force --index-filter '" + remove + "' --tag-name-filter cat -- --all",
		"git for-each-ref --format='delete %(refname)' refs/original | git update-ref --stdin",
		"git reflog expire --expire=now --all && git gc --quiet --prune=now",
	}

	upstream, err := w.Upstream(ctx)
	if err != nil || upstream == nil {
		return commands // There is nowhere to push.
	}
	return append(commands, text.ShellWords("git", "push", "--force", upstream.Remote, "HEAD:refs/heads/"+upstream.Branch))
}
