package workspace

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
)

// OwnObjects returns the entries' objects, less the benchmarks: those are the
// registry's, and say nothing about a subject.
func OwnObjects(entries []*ledger.Entry) (hashes []string) {
	for _, e := range entries {
		objects := e.Body.Objects()
		if v, ok := e.Body.(*receipt.Verification); ok {
			objects = slices.DeleteFunc(objects, func(hash string) bool { return hash == string(v.BenchmarkHash) })
		}
		hashes = append(hashes, objects...)
	}
	return hashes
}

// UnneededObjects returns, sorted, those of hashes that none of entries relies on.
func UnneededObjects(hashes []string, entries []*ledger.Entry) []string {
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
func (w *Workspace) removeWithdrawn() (err error) {
	if len(w.Ledger.Leftovers) > 0 {
		w.Cache.Clear() // which has copies of them
	}
	hashes := OwnObjects(w.Ledger.Leftovers)
	var folders []string
	for _, e := range w.Ledger.Entries {
		if t, ok := e.Body.(*receipt.Tombstone); ok {
			hashes, folders = append(hashes, t.Removed...), append(folders, store.SubjectDir(e.Subject))
		}
	}
	for _, hash := range UnneededObjects(hashes, w.Ledger.Entries) {
		err = errors.Join(err, w.Root.RemoveAll(store.ObjectPath(hash)))
	}
	for _, folder := range folders {
		err = errors.Join(err, w.Root.RemoveAll(folder))
	}
	return err
}
