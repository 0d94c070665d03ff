package ledger

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// replay walks the log from its start, and builds the key ring and each subject's history.
//
// One rule gives keys their whole life cycle: each receipt and checkpoint is signed by the key that
// was active at its place in the log. Claimed times play no part, so nothing can be backdated.
func (ld *loader) replay() {
	if ld.Creation() == nil {
		ld.faultf(CheckKeys, "the log does not begin with a %s receipt, so it has no key to be checked by",
			receipt.TypeCreation)
		return
	}
	creation, isKnown := ld.Creation().Body.(*receipt.Creation)
	if !isKnown {
		ld.noteNewer(ld.Creation().Name, ld.Creation().CheckKnown())
		return
	}
	ld.Issuer = creation.Issuer
	ld.Sample = creation.Sample

	unchecked := ld.Epochs
	for _, entry := range ld.Entries {
		// The epochs that end before this entry are checked before the entry can change the keys.
		for len(unchecked) > 0 && unchecked[0].Size <= entry.Index {
			ld.checkEpochSigner(unchecked[0])
			unchecked = unchecked[1:]
		}
		ld.replayEntry(entry)
		if entry.MayChangeKeys() {
			return // Nobody who cannot read the event knows which key is active after it.
		}
	}
	for _, epoch := range unchecked {
		ld.checkEpochSigner(epoch)
	}
}

func (ld *loader) replayEntry(entry *Entry) {
	if entry.Issuer != ld.Issuer {
		ld.faultf(CheckReceipts, "%s: its issuer is %s, not %s", entry.Name, text.Quote(entry.Issuer), ld.Issuer)
	}
	if err := ld.authorize(entry); err != nil {
		ld.faultf(CheckKeys, "%s: %v", entry.Name, err)
	}
	if err := ld.checkPrevious(entry); err != nil {
		ld.faultf(CheckChains, "%s: %v", entry.Name, err)
	}
	if err := entry.CheckKnown(); err != nil {
		ld.noteNewer(entry.Name, err)
	}

	_, isKeyEvent := entry.Body.(receipt.KeyEvent)
	switch {
	case entry.Subject != noSubject:
		ld.histories[entry.Subject] = append(ld.histories[entry.Subject], entry)
	case isKeyEvent:
		ld.keyEvents = append(ld.keyEvents, entry)
	case entry.Round() != nil:
		ld.rounds = append(ld.rounds, entry)
	}
}

// noteNewer records a file that a later release wrote.
func (ld *loader) noteNewer(name string, cause error) {
	ld.Newer = append(ld.Newer, fmt.Sprintf("%s: %v", name, cause))
}

// authorize checks that an entry names the right key, and applies the entry if it is a key event.
// The signature itself is checked later, in parallel with the others.
func (ld *loader) authorize(entry *Entry) error {
	if err := ld.checkKeyID(entry); err != nil {
		return err
	}
	event, ok := entry.Body.(receipt.KeyEvent)
	if !ok {
		return nil
	}
	if err := event.Apply(ld.Keys); err != nil {
		return err
	}

	succession, ok := event.(*receipt.Succession)
	if ok && succession.FinalTree != ld.Tree.Head(entry.Index) {
		return fmt.Errorf("key %s retired with a log of %d leaves and root %s, which is not the log that precedes this receipt",
			succession.Retires, succession.FinalTree.Size, succession.FinalTree.Root)
	}
	return nil
}

func (ld *loader) checkKeyID(entry *Entry) error {
	event, isKeyEvent := entry.Body.(receipt.KeyEvent)
	if isKeyEvent && entry.Type.SelfSigned() {
		if entry.KeyID != event.Introduces().ID {
			return errors.New("it is not signed by the key that it introduces")
		}
		return nil
	}

	if entry.Type.SelfSigned() && entry.CheckKnown() != nil {
		return nil // Its key is in a body that this release cannot read.
	}

	key := ld.Keys.Find(entry.KeyID)
	if key == nil {
		return fmt.Errorf("it is signed by key %s, which is not a key of this registry", entry.KeyID)
	}
	if key != ld.Keys.Active() {
		return fmt.Errorf("it is signed by key %s, which retired when the log had %d leaves, and it is not among them",
			key.ID, key.FinalTree.Size)
	}
	return nil
}

// checkPrevious checks that an entry's previous is an earlier receipt of the same subject.
func (ld *loader) checkPrevious(entry *Entry) error {
	id := string(entry.Previous)
	switch {
	case id == "":
		return nil
	case entry.Type == receipt.TypeTombstone:
		return nil // The withdrawal has removed its previous.
	case ld.broken[shortID(id)]:
		return nil // The file of its previous has a fault of its own.
	}

	previous, found := ld.files[id]
	if !found {
		return fmt.Errorf("its previous receipt, %s, is missing", shortID(id))
	}
	if previous.Subject != entry.Subject {
		return fmt.Errorf("its previous receipt, %s, is about another subject", previous.Name)
	}
	if previous.Index >= entry.Index {
		return fmt.Errorf("its previous receipt, %s, comes after it in the log", previous.Name)
	}
	return nil
}

// checkEpochSigner checks that the active key signed an epoch's checkpoint, and sets the epoch's key.
func (ld *loader) checkEpochSigner(epoch *Epoch) {
	active := ld.Keys.Active()
	if active == nil {
		return // authorize has reported why no key is active.
	}
	if !ld.isSignedBy(epoch, active) {
		ld.faultf(CheckLog, "%s: the checkpoint is not signed for %s by key %s, which was active then",
			epoch.Name, ld.Origin(), active.ID)
		return
	}
	epoch.Key = active
}

// isSignedBy reports whether a key signed an epoch's checkpoint as its file has it. The note is parsed
// again because addEpoch has given the epoch the size of its leaves. If some were removed, that is a
// fault of the leaves, and says nothing against the signature.
func (ld *loader) isSignedBy(epoch *Epoch, key *keyring.Key) bool {
	verifier, err := key.NoteVerifier(ld.Origin())
	if err != nil {
		return false
	}
	stated, err := merkle.ParseCheckpoint(epoch.Note)
	return err == nil && stated.SignedBy(verifier)
}
