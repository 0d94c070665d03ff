package workspace

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
)

// removeWithdrawn deletes the evidence of every subject that has a tombstone, whether this command
// wrote the tombstone, an interrupted one did, or another clone. It removes all that it can, even
// if some file resists.
func (w *Workspace) removeWithdrawn() error {
	hashes := OwnObjects(w.Ledger.Leftovers)
	var folders []string
	for _, entry := range history.OfType(w.Ledger, receipt.TypeTombstone) {
		hashes = append(hashes, entry.Body.(*receipt.Tombstone).Removed...)
		folders = append(folders, store.SubjectDir(entry.Subject))
	}

	// The objects go first, because the receipts in the folders may be all that names them.
	var failures []error
	for _, hash := range UnneededObjects(hashes, history.All(w.Ledger)) {
		failures = append(failures, w.Root.RemoveAll(store.ObjectPath(hash)))
	}
	for _, folder := range folders {
		failures = append(failures, w.Root.RemoveAll(folder))
	}
	return errors.Join(failures...)
}

// OwnObjects returns the hashes of the objects that some entries name, except for benchmarks. A
// benchmark belongs to the registry, and says nothing about a subject.
func OwnObjects(entries []*ledger.Entry) []string {
	var hashes []string
	for _, entry := range entries {
		objects := entry.Body.Objects()
		if verification, ok := entry.Body.(*receipt.Verification); ok {
			objects = slices.DeleteFunc(objects, func(hash string) bool {
				return hash == string(verification.BenchmarkHash)
			})
		}
		hashes = append(hashes, objects...)
	}
	return hashes
}

// UnneededObjects returns the hashes that none of the entries names, sorted and without repeats.
func UnneededObjects(hashes []string, entries []*ledger.Entry) []string {
	needed := map[string]bool{}
	for _, entry := range entries {
		for _, hash := range entry.Body.Objects() {
			needed[hash] = true
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(hashes)))
	return slices.DeleteFunc(distinct, func(hash string) bool { return needed[hash] })
}
