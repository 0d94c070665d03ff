package ledger

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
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
		if epoch.Key != nil && anchorFile.Data != nil {
			epoch.Anchor = ld.verifyAnchor(anchorFile, epoch.Body(), epoch.Key)
		}
		return nil
	})

	startEach(&ld.workers, ld.uncheckedObjects(), func(_ int, hash string) error {
		_, err := ld.Object(hash)
		return ld.absorb(CheckObjects, err)
	})
	return ld.workers.Wait()
}

// uncheckedObjects returns the hashes of the objects that entries rely on. It leaves out those of
// cached entries, which were checked before the cache was written.
func (ld *loader) uncheckedObjects() []string {
	checked := map[string]bool{}
	for _, entry := range ld.Entries {
		for _, hash := range entry.Body.Objects() {
			checked[hash] = checked[hash] || ld.files[entry.ID].cached > 0
		}
	}

	var hashes []string
	for hash, isChecked := range checked {
		if !isChecked {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// verifyReceipt checks the signatures, the name and the anchor of a receipt, and the signatures of
// its repeats.
func (ld *loader) verifyReceipt(file *parsedFile) {
	key := ld.Keys.Find(file.KeyID)
	if key == nil {
		return // replay has reported the unknown key.
	}
	ld.verifyRepeats(file, key)

	if file.cached == 0 {
		if err := verifySignatures(&file.Entry, key); err != nil {
			ld.faultf(CheckReceipts, "%s: %v", file.Name, err)
			return
		}
	}
	if file.misplaced != nil {
		ld.faultf(CheckReceipts, "%s: %v", file.Name, file.misplaced)
		return
	}
	if file.anchorFile.Data != nil {
		file.Anchor = ld.verifyAnchor(file.anchorFile, file.Envelope.Payload, key)
		file.anchorFile = AnchorFile{} // This frees the file's bytes.
	}
}

func (ld *loader) verifyRepeats(file *parsedFile, key *keyring.Key) {
	for i := file.cachedRepeats(); i < len(file.repeats); i++ {
		if err := file.form.Verify(&file.repeats[i].Repeat, file.previousID(i), key.Public); err != nil {
			ld.faultf(CheckReceipts, "%s: %v", file.unfold(i).Name, err)
		}
	}
}

// verifySignatures checks the issuer's signature and, on an outcome, the agent's too.
func verifySignatures(entry *Entry, key *keyring.Key) error {
	if err := entry.Verify(key.Public); err != nil {
		return err
	}
	outcome := entry.Reported()
	if outcome == nil {
		return nil
	}
	return outcome.VerifySigner()
}

// verifyAnchor returns the anchor that a file holds, or nil after a fault. A bundle from a log that
// the trusted root does not list is no fault, since it may be true; its anchor has no facts.
func (ld *loader) verifyAnchor(file AnchorFile, artifact []byte, key *keyring.Key) *Anchor {
	bundle, err := canon.Transform(file.Data)
	if err != nil {
		ld.faultf(CheckAnchors, "%s: %v", file.Name, err)
		return nil
	}
	facts, err := ld.root.Verify(bundle, artifact, key.Issuer)
	if err != nil && !errors.Is(err, anchor.ErrUnknownLog) {
		ld.faultf(CheckAnchors, "%s: %v", file.Name, err)
		return nil
	}
	return &Anchor{Bundle: bundle, Facts: facts}
}
