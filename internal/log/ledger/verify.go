package ledger

import (
	"errors"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// verify checks signatures, anchors and objects. These checks are costly and independent of each
// other, so they run in parallel.
func (ld *loader) verify() error {
	startEach(&ld.workers, ld.Entries, func(_ int, entry *Entry) error {
		ld.verifyReceipt(ld.files[entry.ID])
		return nil
	})

	// A leftover counts for nothing, but under a false name it could stand in for a missing receipt.
	for _, leftover := range ld.Leftovers {
		if err := ld.files[leftover.ID].misplaced; err != nil {
			ld.faultf(CheckReceipts, "%s: %v", leftover.Name, err)
		}
	}

	startEach(&ld.workers, ld.Epochs, func(i int, epoch *Epoch) error {
		anchorFile := ld.epochAnchors[i]
		if epoch.Key != nil && anchorFile.Data != nil && !ld.trustsSeals {
			epoch.Anchor = ld.verifyAnchor(anchorFile, epoch.Body(), epoch.Key)
		}
		return nil
	})

	objects, inventories := ld.objectsToCheck()
	startEach(&ld.workers, objects, func(_ int, hash string) error {
		_, err := ld.Object(hash)
		return ld.absorb(CheckObjects, err)
	})
	startEach(&ld.workers, inventories, func(_ int, entry *Entry) error {
		_, err := ld.Inventory(entry.Observed())
		if errors.Is(err, receipt.ErrInventory) {
			err = fmt.Errorf("%s: %w", entry.Name, err)
		}
		return ld.absorb(CheckObjects, err)
	})
	return ld.workers.Wait()
}

// objectsToCheck returns the hashes of the objects that entries rely on, and an entry for each
// inventory that is stored as deltas. Putting such an inventory together checks its objects too, so
// those are left out of the hashes. So are the lists of rounds, which readRounds checks.
func (ld *loader) objectsToCheck() (hashes []string, inventories []*Entry) {
	needed := map[string]bool{}
	inChain := map[string]bool{}
	chains := map[string]bool{}
	for _, entry := range ld.Entries {
		if ld.isExcerpt || !ld.needsFullCheck(entry) || entry.Round() != nil {
			continue
		}
		for _, hash := range entry.Body.Objects() {
			needed[hash] = true
		}

		observation := entry.Observed()
		if observation == nil || observation.InventoryObjects == nil {
			continue
		}
		chain := string(observation.InventoryHash) + strings.Join(observation.InventoryObjects, "")
		if !chains[chain] {
			chains[chain] = true
			inventories = append(inventories, entry)
		}
		for _, hash := range observation.InventoryObjects {
			inChain[hash] = true
		}
	}

	for hash := range needed {
		if !inChain[hash] {
			hashes = append(hashes, hash)
		}
	}
	return hashes, inventories
}

// verifyReceipt checks the signatures, the name and the anchor of a receipt.
func (ld *loader) verifyReceipt(file *parsedFile) {
	anchorFile := file.anchorFile
	file.anchorFile = AnchorFile{} // The entry outlives the load, and must not keep the file's bytes.

	key := ld.Keys.Find(file.KeyID)
	if key == nil {
		return // replay has reported the unknown key.
	}
	inFull := ld.needsFullCheck(&file.Entry)
	if inFull {
		if err := verifySignatures(&file.Entry, key); err != nil {
			ld.faultf(CheckReceipts, "%s: %v", file.Name, err)
			return
		}
	}
	if file.misplaced != nil {
		ld.faultf(CheckReceipts, "%s: %v", file.Name, file.misplaced)
		return
	}
	if inFull && anchorFile.Data != nil {
		file.Anchor = ld.verifyAnchor(anchorFile, file.Envelope.Payload, key)
	}
}

// verifySignatures checks the issuer's signature and, on an outcome, the agent's too.
func verifySignatures(entry *Entry, key *keyring.Key) error {
	if err := entry.Verify(key.Public); err != nil {
		return err
	}
	if entry.Reported() == nil {
		return nil
	}
	return entry.VerifySigner()
}

// verifyAnchor returns the anchor that a file holds, or nil after a fault. A bundle whose log or timestamp
// authority the trusted root does not list is no fault, since it may be true; its anchor has no facts.
func (ld *loader) verifyAnchor(file AnchorFile, artifact []byte, key *keyring.Key) *Anchor {
	bundle, err := canon.Transform(file.Data)
	if err != nil {
		ld.faultf(CheckAnchors, "%s: %v", file.Name, err)
		return nil
	}
	facts, err := ld.root.Verify(bundle, artifact, key.Issuer)
	if err != nil && !errors.Is(err, anchor.ErrUnlisted) {
		ld.faultf(CheckAnchors, "%s: %v", file.Name, err)
		return nil
	}
	return &Anchor{Bundle: bundle, Facts: facts, unknown: err}
}
