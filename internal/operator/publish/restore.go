package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
)

// RestoreResult is the outcome of restoring a log.
type RestoreResult struct {
	Files    int   `json:"files"`
	Epoch    int   `json:"epoch"`
	TreeSize int64 `json:"tree_size"`
}

// Restore copies the evidence that the log has lost from one of the registry's sites,
// a folder or a URL, and commits it. It signs nothing.
func Restore(ctx context.Context, w *workspace.Workspace, target string, allowPrivate bool) (*RestoreResult, error) {
	src, err := fetch.Open(target, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	// Catching up with the remote afterwards would drop the restored epochs as seals that lost a race.
	up, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	if up != nil {
		if _, err := catchUp(ctx, w, up, ""); err != nil {
			return nil, err
		}
	}
	theirs, err := loadSite(ctx, w, src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(target), err)
	}
	if err := checkRestorable(w, theirs, fetch.IsURL(target)); err != nil {
		return nil, err
	}
	if err := copyReceipts(w, theirs); err != nil {
		return nil, err
	}
	if err := copySeals(w, theirs); err != nil {
		return nil, err
	}
	files := len(w.Writer.Written)
	if err := w.Commit(ctx, "Restore the log from a site"); err != nil {
		return nil, err
	}
	return &RestoreResult{Files: files, Epoch: len(w.Ledger.Epochs), TreeSize: w.Ledger.SealedSize()}, nil
}

// loadSite verifies the log that a site serves.
func loadSite(ctx context.Context, w *workspace.Workspace, src *fetch.Site) (*ledger.Ledger, error) {
	read := func(name string, limit int) ([]byte, error) { return src.Read(ctx, name, limit) }
	data, err := read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	if err != nil {
		return nil, err
	}
	index, err := sitedata.ParsePackIndex(data)
	if err != nil {
		return nil, err
	}
	root, err := store.TrustedRoot(w.Root.FS())
	if err != nil {
		return nil, err
	}
	l, faults, err := ledger.Load(index.Source(read), root)
	if err != nil {
		return nil, err
	}
	return l, faults.Err()
}

// checkRestorable requires a site's log to be this one, at the same or a later time.
func checkRestorable(w *workspace.Workspace, theirs *ledger.Ledger, overHTTP bool) error {
	if theirs.Entries[0].ID != w.Ledger.Entries[0].ID {
		return problem.Usagef("that is the site of another registry")
	}
	if latest := w.Ledger.Latest(); latest != nil && !site.Extends(theirs, latest.Checkpoint) {
		return problem.Invalidf("that site's log does not extend epoch %d of this one", latest.Number).
			Hintf("if the site is older, there is nothing to restore; if this clone has a seal that was never pushed, restore in a fresh clone")
	}
	if _, unchecked := theirs.Anchors(); len(unchecked) > 0 {
		return problem.Invalidf("%s", text.Visible(unchecked[0])).Hintf(`"passport keys trust" pins a root that lists that log`)
	}
	// No earlier key signs a recovery, so a host could add one and take the registry over.
	for _, e := range theirs.KeyEvents() {
		if s, ok := e.Body.(*receipt.Succession); ok && overHTTP && e.Type == receipt.TypeRecovery && w.Ledger.Keys.Find(s.Key.ID) == nil {
			return problem.Invalidf("that site replaces a lost key with %s, and no key of this log vouches for that", s.Key.ID).
				Hintf("if that key is yours, restore from a folder that has the site")
		}
	}
	return nil
}

// copyReceipts writes the receipts of another copy of the log, with their objects and
// anchors, that this one lacks. The objects come first, since reading them can fail.
func copyReceipts(w *workspace.Workspace, theirs *ledger.Ledger) error {
	ours := map[string]*ledger.Entry{}
	for _, e := range slices.Concat(ledger.Unfolded(w.Ledger.Entries), w.Ledger.Leftovers) {
		ours[e.ID] = e
	}
	entries := slices.DeleteFunc(ledger.Unfolded(theirs.Entries), func(e *ledger.Entry) bool { return w.Ledger.Withdrawn(e.Subject) })
	for _, e := range entries {
		for _, hash := range e.Body.Objects() {
			if w.Exists(store.ObjectPath(hash)) {
				continue
			}
			object, err := theirs.Object(hash)
			if err != nil {
				return err
			}
			if err := w.Writer.JSON(store.ObjectPath(hash), object); err != nil {
				return err
			}
		}
	}
	for _, e := range entries {
		var name string
		if have := ours[e.ID]; have != nil {
			name = have.Name
		} else {
			var err error
			if name, err = w.Writer.Receipt(e.Receipt); err != nil {
				return err
			}
		}
		if err := copyAnchor(w, name, e.Anchor); err != nil {
			return err
		}
	}
	if len(theirs.KeyEvents()) <= len(w.Ledger.KeyEvents()) {
		return nil
	}
	return w.WriteJWKS(theirs.Keys)
}

// copySeals writes the epochs, with their anchors, and the snapshots that this log lacks.
func copySeals(w *workspace.Workspace, theirs *ledger.Ledger) error {
	for _, ep := range theirs.Epochs {
		if ep.Number > len(w.Ledger.Epochs) {
			seal := ledger.Seal{Checkpoint: ep.Note, Leaves: theirs.Tree.Leaves(ep.Start, ep.Size)}
			if err := w.Writer.Epoch(ep.Number, seal); err != nil {
				return err
			}
		}
		if err := copyAnchor(w, store.EpochPath(ep.Number), ep.Anchor); err != nil {
			return err
		}
	}
	for _, s := range theirs.AllSnapshots() {
		if w.Ledger.Withdrawn(s.Subject) || s.Sequence <= len(w.Ledger.Snapshots(s.Subject)) {
			continue
		}
		if err := w.Writer.Snapshot(s.Record); err != nil {
			return err
		}
	}
	return nil
}

func copyAnchor(w *workspace.Workspace, name string, anchor *ledger.Anchor) error {
	if anchor == nil || w.Exists(store.AnchorPath(name)) {
		return nil
	}
	return w.Writer.JSON(store.AnchorPath(name), anchor.Bundle)
}
