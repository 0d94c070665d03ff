package registry

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
)

// Withdrawn is the outcome of a withdrawal.
type Withdrawn struct {
	Subject   string `json:"subject"`
	ReceiptID string `json:"receipt_id"`
	// Paths are gone from the work tree, and remain in git's history.
	Paths []string `json:"paths"`
	// Purge is the shell commands that remove them from the history too.
	Purge []string `json:"purge"`
}

// Withdraw deletes a subject's content and receipts, and leaves a tombstone. The
// tombstone comes first, so that no file is ever missing without one.
func (r *Registry) Withdraw(ctx context.Context, subject, reason string) (*Withdrawn, error) {
	if err := errors.Join(receipt.CheckReason(reason), r.checkKnown(subject)); err != nil {
		return nil, err
	}
	if !r.Ledger.Withdrawn(subject) {
		if err := r.needKey(); err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(slices.Clone(r.Ledger.Entries), func(e *ledger.Entry) bool { return e.Subject == subject })
		tombstone := &receipt.Tombstone{Reason: reason, Removed: unneeded(ownObjects(r.Ledger.History(subject)), others)}
		if _, err := r.record(r.key, receipt.TypeTombstone, subject, tombstone); err != nil {
			return nil, err
		}
	}
	if err := r.root.RemoveAll(content.SubjectDir(subject)); err != nil {
		return nil, err
	}
	if err := r.commit(ctx, "Withdraw "+subject, content.SubjectDir(subject)); err != nil {
		return nil, err
	}

	tombstone := r.Ledger.Tombstone(subject)
	w := &Withdrawn{Subject: subject, ReceiptID: tombstone.ID, Paths: []string{content.SubjectDir(subject), store.SubjectDir(subject)}}
	for _, hash := range unneeded(tombstone.Body.(*receipt.Tombstone).Removed, r.Ledger.Entries) {
		w.Paths = append(w.Paths, store.ObjectPath(hash))
	}
	// The paths are made of slugs and hashes, so they need no quoting.
	w.Purge = []string{
		"FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --force --index-filter 'git rm -r -q --cached --ignore-unmatch " + strings.Join(w.Paths, " ") + "' --tag-name-filter cat -- --all",
		"git for-each-ref --format='delete %(refname)' refs/original | git update-ref --stdin",
		"git reflog expire --expire=now --all && git gc --quiet --prune=now",
	}
	if up, _ := r.upstream(ctx); up != nil { // without one, there is nowhere to push
		w.Purge = append(w.Purge, text.ShellWords("git", "push", "--force", up.Remote, "HEAD:refs/heads/"+up.Branch))
	}
	return w, nil
}

// ownObjects returns the entries' objects, less the benchmarks: those are the
// registry's, and say nothing about a subject.
func ownObjects(entries []*ledger.Entry) (hashes []string) {
	for _, e := range entries {
		objects := e.Body.Objects()
		if v, ok := e.Body.(*receipt.Verification); ok {
			objects = slices.DeleteFunc(objects, func(hash string) bool { return hash == string(v.BenchmarkHash) })
		}
		hashes = append(hashes, objects...)
	}
	return hashes
}

// unneeded returns, sorted, those of hashes that none of entries relies on.
func unneeded(hashes []string, entries []*ledger.Entry) []string {
	needed := map[string]bool{}
	for _, e := range entries {
		for _, hash := range e.Body.Objects() {
			needed[hash] = true
		}
	}
	hashes = slices.Compact(slices.Sorted(slices.Values(hashes)))
	return slices.DeleteFunc(hashes, func(hash string) bool { return needed[hash] })
}

// removeWithdrawn deletes the evidence that tombstones excuse, whether this
// command wrote them, an interrupted one did, or another clone.
func (r *Registry) removeWithdrawn() (err error) {
	if len(r.Ledger.Leftovers) > 0 {
		r.cache.Clear() // which has copies of them
	}
	hashes := ownObjects(r.Ledger.Leftovers)
	var folders []string
	for _, e := range r.Ledger.Entries {
		if t, ok := e.Body.(*receipt.Tombstone); ok {
			hashes, folders = append(hashes, t.Removed...), append(folders, store.SubjectDir(e.Subject))
		}
	}
	for _, hash := range unneeded(hashes, r.Ledger.Entries) {
		err = errors.Join(err, r.root.RemoveAll(store.ObjectPath(hash)))
	}
	for _, folder := range folders {
		err = errors.Join(err, r.root.RemoveAll(folder))
	}
	return err
}
