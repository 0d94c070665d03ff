package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/pack"
)

// Restored is the outcome of restoring a log.
type Restored struct {
	Files    int   `json:"files"`
	Epoch    int   `json:"epoch"`
	TreeSize int64 `json:"tree_size"`
}

// Restore copies the evidence that the log has lost from one of the registry's sites,
// a folder or a URL, and commits it. It signs nothing.
func (r *Registry) Restore(ctx context.Context, target string, allowPrivate bool) (*Restored, error) {
	src, err := fetch.Open(target, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	// Catching up with the remote afterwards would drop the restored epochs as seals that lost a race.
	up, err := r.upstream(ctx)
	if err != nil {
		return nil, err
	}
	if up != nil {
		if _, err := r.sync(ctx, up, ""); err != nil {
			return nil, err
		}
	}
	theirs, err := r.loadSite(ctx, src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(target), err)
	}
	if err := r.checkRestorable(theirs, fetch.IsURL(target)); err != nil {
		return nil, err
	}
	if err := r.copyReceipts(theirs); err != nil {
		return nil, err
	}
	if err := r.copySeals(theirs); err != nil {
		return nil, err
	}
	files := len(r.writer.Written)
	if err := r.commit(ctx, "Restore the log from a site"); err != nil {
		return nil, err
	}
	return &Restored{Files: files, Epoch: len(r.Ledger.Epochs), TreeSize: r.Ledger.SealedSize()}, nil
}

// loadSite verifies the log that a site serves.
func (r *Registry) loadSite(ctx context.Context, src *fetch.Site) (*ledger.Ledger, error) {
	read := func(name string, limit int) ([]byte, error) { return src.Read(ctx, name, limit) }
	data, err := read(pack.IndexFile, pack.MaxIndexSize)
	if err != nil {
		return nil, err
	}
	index, err := pack.ParseIndex(data)
	if err != nil {
		return nil, err
	}
	root, err := store.TrustedRoot(r.root.FS())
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
func (r *Registry) checkRestorable(theirs *ledger.Ledger, overHTTP bool) error {
	if theirs.Entries[0].ID != r.Ledger.Entries[0].ID {
		return problem.Usagef("that is the site of another registry")
	}
	if latest := r.Ledger.Latest(); latest != nil && !site.Extends(theirs, latest.Checkpoint) {
		return problem.Invalidf("that site's log does not extend epoch %d of this one", latest.Number).
			Hintf("if the site is older, there is nothing to restore; if this clone has a seal that was never pushed, restore in a fresh clone")
	}
	if _, unchecked := theirs.Anchors(); len(unchecked) > 0 {
		return problem.Invalidf("%s", text.Visible(unchecked[0])).Hintf(`"passport keys trust" pins a root that lists that log`)
	}
	// No earlier key signs a recovery, so a host could add one and take the registry over.
	for _, e := range theirs.KeyEvents() {
		if s, ok := e.Body.(*receipt.Succession); ok && overHTTP && e.Type == receipt.TypeRecovery && r.Ledger.Keys.Find(s.Key.ID) == nil {
			return problem.Invalidf("that site replaces a lost key with %s, and no key of this log vouches for that", s.Key.ID).
				Hintf("if that key is yours, restore from a folder that has the site")
		}
	}
	return nil
}

// copyReceipts writes the receipts of another copy of the log, with their objects and
// anchors, that this one lacks. The objects come first, since reading them can fail.
func (r *Registry) copyReceipts(theirs *ledger.Ledger) error {
	ours := map[string]*ledger.Entry{}
	for _, e := range slices.Concat(ledger.Unfolded(r.Ledger.Entries), r.Ledger.Leftovers) {
		ours[e.ID] = e
	}
	entries := slices.DeleteFunc(ledger.Unfolded(theirs.Entries), func(e *ledger.Entry) bool { return r.Ledger.Withdrawn(e.Subject) })
	for _, e := range entries {
		for _, hash := range e.Body.Objects() {
			if r.exists(store.ObjectPath(hash)) {
				continue
			}
			object, err := theirs.Object(hash)
			if err != nil {
				return err
			}
			if err := r.writer.JSON(store.ObjectPath(hash), object); err != nil {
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
			if name, err = r.writer.Receipt(e.Receipt); err != nil {
				return err
			}
		}
		if err := r.copyAnchor(name, e.Anchor); err != nil {
			return err
		}
	}
	if len(theirs.KeyEvents()) <= len(r.Ledger.KeyEvents()) {
		return nil
	}
	return r.writeJWKS(theirs.Keys)
}

// copySeals writes the epochs, with their anchors, and the snapshots that this log lacks.
func (r *Registry) copySeals(theirs *ledger.Ledger) error {
	for _, ep := range theirs.Epochs {
		if ep.Number > len(r.Ledger.Epochs) {
			seal := ledger.Seal{Checkpoint: ep.Note, Leaves: theirs.Tree.Leaves(ep.Start, ep.Size)}
			if err := r.writer.Epoch(ep.Number, seal); err != nil {
				return err
			}
		}
		if err := r.copyAnchor(store.EpochPath(ep.Number), ep.Anchor); err != nil {
			return err
		}
	}
	for _, s := range theirs.AllSnapshots() {
		if r.Ledger.Withdrawn(s.Subject) || s.Sequence <= len(r.Ledger.Snapshots(s.Subject)) {
			continue
		}
		if err := r.writer.Snapshot(s.Record); err != nil {
			return err
		}
	}
	return nil
}

func (r *Registry) copyAnchor(name string, anchor *ledger.Anchor) error {
	if anchor == nil || r.exists(store.AnchorPath(name)) {
		return nil
	}
	return r.writer.JSON(store.AnchorPath(name), anchor.Bundle)
}
