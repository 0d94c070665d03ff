package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
)

// A RestoreResult is what restoring did, and the state of the log afterwards.
type RestoreResult struct {
	Files    int   `json:"files"`
	Epoch    int   `json:"epoch"`
	TreeSize int64 `json:"tree_size"`
}

// Restore copies the evidence that the log has lost from one of the registry's own sites, and
// commits it. The source is a folder or a URL. Restore signs nothing.
//
// It writes nothing until the site's log has verified. It then writes each file after those that it
// rests on: objects, receipts, epochs and snapshots. A failure leaves the first part of these
// uncommitted, and running it again copies only what is still missing.
func Restore(ctx context.Context, w *workspace.Workspace, source string, allowPrivate bool) (*RestoreResult, error) {
	published, err := fetch.Open(source, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer published.Close()

	// Catching up must come first. Afterwards, it would drop the restored epochs as seals that had
	// lost a race.
	upstream, err := w.Upstream(ctx)
	if err != nil {
		return nil, err
	}
	if upstream != nil {
		if _, err := catchUp(ctx, w, upstream, ""); err != nil {
			return nil, err
		}
	}

	theirs, err := loadSiteLog(ctx, w, published)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(source), err)
	}
	if err := checkRestorable(w.Ledger, theirs); err != nil {
		return nil, err
	}
	if userfile.IsURL(source) {
		if err := checkNoUnknownRecovery(w.Ledger, theirs); err != nil {
			return nil, err
		}
	}

	if err := copyEvidence(w, theirs); err != nil {
		return nil, err
	}
	files := len(w.Writer.Written)
	if err := w.Commit(ctx, "Restore the log from a site"); err != nil {
		return nil, err
	}
	return &RestoreResult{Files: files, Epoch: len(w.Ledger.Epochs), TreeSize: w.Ledger.SealedSize()}, nil
}

// loadSiteLog verifies the log that a site serves.
func loadSiteLog(ctx context.Context, w *workspace.Workspace, published *fetch.Site) (*ledger.Ledger, error) {
	read := func(name string, limit int) ([]byte, error) {
		return published.Read(ctx, name, limit)
	}
	data, err := read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	if err != nil {
		return nil, err
	}
	index, err := sitedata.ParsePackIndex(data)
	if err != nil {
		return nil, err
	}

	root, err := store.TrustedRoot(w.FS())
	if err != nil {
		return nil, err
	}
	log, faults, err := ledger.Load(index.Source(read), root)
	if err != nil {
		return nil, err
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return log, log.CheckKnown()
}

// checkRestorable requires a site's log to be ours, at the same or a later time.
func checkRestorable(ours, theirs *ledger.Ledger) error {
	if theirs.Creation().ID != ours.Creation().ID {
		return problem.Usagef("that is the site of another registry")
	}
	latest := ours.Latest()
	if latest != nil && !site.Extends(theirs, latest.Checkpoint) {
		return problem.Invalidf("that site's log does not extend epoch %d of this one", latest.Number).
			Hintf("if the site is older, there is nothing to restore; " +
				"if this clone has a seal that was never pushed, restore in a fresh clone")
	}
	_, unchecked := theirs.Anchors()
	if len(unchecked) > 0 {
		return problem.Invalidf("%s", text.Visible(unchecked[0])).
			Hintf(`"passport keys trust" pins a root that lists that log`)
	}
	return nil
}

// checkNoUnknownRecovery refuses a site's log that replaces a lost key with one that ours does not
// know. No earlier key signs a recovery, so a host could add one and take the registry over.
func checkNoUnknownRecovery(ours, theirs *ledger.Ledger) error {
	for _, event := range theirs.KeyEvents() {
		succession, ok := event.Body.(*receipt.Succession)
		if !ok || event.Type != receipt.TypeRecovery {
			continue
		}
		newKey := succession.Key
		if ours.Keys.Find(newKey.ID) == nil {
			return problem.Invalidf("that site replaces a lost key with %s, and no key of this log vouches for that", newKey.ID).
				Hintf("if that key is yours, restore from a folder that has the site")
		}
	}
	return nil
}

// copyEvidence writes whatever another copy of the log has and this one lacks, except for the
// evidence of subjects that are withdrawn here.
func copyEvidence(w *workspace.Workspace, theirs *ledger.Ledger) error {
	entries := slices.DeleteFunc(slices.Clone(history.All(theirs)), func(entry *ledger.Entry) bool {
		// A head is copied with its epoch.
		return w.Ledger.Withdrawn(entry.Subject) || entry.Type == receipt.TypeHead
	})

	// The objects come first, since they are yet to be read from the site and that can fail.
	if err := copyObjects(w, theirs, entries); err != nil {
		return err
	}
	if err := copyReceipts(w, entries); err != nil {
		return err
	}
	if len(theirs.KeyEvents()) > len(w.Ledger.KeyEvents()) {
		if err := w.WriteJWKS(theirs.Keys); err != nil {
			return err
		}
	}
	if err := copyEpochs(w, theirs); err != nil {
		return err
	}
	if err := copyCosignatures(w, theirs); err != nil {
		return err
	}
	return copySnapshots(w, theirs)
}

func copyObjects(w *workspace.Workspace, theirs *ledger.Ledger, entries []*ledger.Entry) error {
	for _, entry := range entries {
		for _, hash := range entry.Body.Objects() {
			name := store.ObjectPath(hash)
			if w.Exists(name) {
				continue
			}
			object, err := theirs.Object(hash)
			if err != nil {
				return err
			}
			if err := w.Writer.JSON(name, object); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyReceipts(w *workspace.Workspace, entries []*ledger.Entry) error {
	ourFiles := map[string]string{} // by receipt id
	for _, entry := range slices.Concat(history.All(w.Ledger), w.Ledger.Leftovers) {
		ourFiles[entry.ID] = entry.Name
	}

	for _, entry := range entries {
		name, present := ourFiles[entry.ID]
		if !present {
			var err error
			name, err = w.Writer.Receipt(entry.Receipt)
			if err != nil {
				return err
			}
		}
		if err := copyAnchor(w, name, entry.Anchor); err != nil {
			return err
		}
	}
	return nil
}

func copyEpochs(w *workspace.Workspace, theirs *ledger.Ledger) error {
	for _, epoch := range theirs.Epochs {
		if epoch.Number > len(w.Ledger.Epochs) {
			if err := w.Writer.Epoch(epoch.Number, theirs.SealOf(epoch)); err != nil {
				return err
			}
		}
		if err := copyAnchor(w, store.EpochPath(epoch.Number), epoch.Anchor); err != nil {
			return err
		}
	}
	return nil
}

func copyCosignatures(w *workspace.Workspace, theirs *ledger.Ledger) error {
	if !slices.ContainsFunc(theirs.Epochs, func(epoch *ledger.Epoch) bool { return len(epoch.Cosignatures) > 0 }) {
		return nil
	}
	policy, err := store.WitnessPolicy(w.FS())
	if err != nil {
		return err
	}
	_ = w.LoadKey() // Without the key, only the registry's own lines are left out.
	for _, epoch := range theirs.Epochs {
		if err := w.Writer.Cosignatures(epoch.Number, restorableCosignatures(w, policy, epoch)); err != nil {
			return err
		}
	}
	return nil
}

func copySnapshots(w *workspace.Workspace, theirs *ledger.Ledger) error {
	for _, issued := range theirs.AllSnapshots() {
		present := issued.Sequence <= len(w.Ledger.Snapshots(issued.Subject))
		if present || w.Ledger.Withdrawn(issued.Subject) {
			continue
		}
		if err := w.Writer.Snapshot(issued.Record); err != nil {
			return err
		}
	}
	return nil
}

// copyAnchor writes their anchor of a receipt or an epoch, if they have one and this log does not.
func copyAnchor(w *workspace.Workspace, anchoredFile string, theirs *ledger.Anchor) error {
	name := store.AnchorPath(anchoredFile)
	if theirs == nil || w.Exists(name) {
		return nil
	}
	return w.Writer.JSON(name, theirs.Bundle)
}
