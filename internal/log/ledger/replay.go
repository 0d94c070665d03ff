package ledger

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// replay walks the log from its start. One rule gives keys their whole life
// cycle: each receipt and checkpoint is signed by the key that was active at
// its place in the log. Claimed times play no part, so none can be backdated.
func (ld *loader) replay() error {
	if len(ld.Entries) == 0 || ld.Entries[0].Type != receipt.TypeCreation || ld.Entries[0].Index != 0 {
		ld.faultf(CheckKeys, "the log does not begin with a %s receipt, so it has no key to be checked by", receipt.TypeCreation)
		return nil
	}
	ld.Issuer, ld.Sample = ld.Entries[0].Issuer, ld.Entries[0].Body.(*receipt.Creation).Sample

	epochs := ld.Epochs
	for _, e := range ld.Entries {
		for ; len(epochs) > 0 && epochs[0].Size <= e.Index; epochs = epochs[1:] {
			ld.checkSigner(epochs[0])
		}
		if e.Issuer != ld.Issuer {
			ld.faultf(CheckReceipts, "%s: its issuer is %s, not %s", e.Name, text.Quote(e.Issuer), ld.Issuer)
		}
		if err := ld.authorize(e); err != nil {
			ld.faultf(CheckKeys, "%s: %v", e.Name, err)
		}
		if err := ld.checkLink(e); err != nil {
			ld.faultf(CheckChains, "%s: %v", e.Name, err)
		}
		ld.chains[e.Subject] = append(ld.chains[e.Subject], e)
	}
	for _, ep := range epochs {
		ld.checkSigner(ep)
	}
	return nil
}

// authorize checks that the right key is named on an entry, and applies the
// entry if it is a key event.
func (ld *loader) authorize(e *Entry) error {
	event, isEvent := e.Body.(receipt.KeyEvent)
	switch key := ld.Keys.Find(e.KeyID); {
	case e.Type.SelfSigned():
		if e.KeyID != event.Introduces().ID {
			return errors.New("it is not signed by the key that it introduces")
		}
	case key == nil:
		return fmt.Errorf("it is signed by key %s, which is not a key of this registry", e.KeyID)
	case key != ld.Keys.Active():
		return fmt.Errorf("it is signed by key %s, which retired when the log had %d leaves, and it is not among them", key.ID, key.FinalTree.Size)
	}
	if !isEvent {
		return nil
	}
	if err := event.Apply(ld.Keys); err != nil {
		return err
	}
	if s, ok := event.(*receipt.Succession); ok && s.FinalTree != ld.Tree.Head(e.Index) {
		return fmt.Errorf("key %s retired with a log of %d leaves and root %s, which is not the log that precedes this receipt",
			s.Retires, s.FinalTree.Size, s.FinalTree.Root)
	}
	return nil
}

func (ld *loader) checkLink(e *Entry) error {
	id := string(e.Previous)
	if id == "" || e.Type == receipt.TypeTombstone || ld.broken[id[:idPrefixLength]] {
		return nil
	}
	switch previous := ld.files[id]; {
	case previous == nil && ld.isFolded(id):
		if index, _ := ld.leafOf(id); index >= e.Index || ld.Tree.Leaves(index, index+1)[0].Subject != merkle.SubjectHash(e.Subject) {
			return fmt.Errorf("its previous receipt, %s, is about another subject or comes after it", id[:idPrefixLength])
		}
	case previous == nil:
		return fmt.Errorf("its previous receipt, %s, is missing", id[:idPrefixLength])
	case previous.Subject != e.Subject:
		return fmt.Errorf("its previous receipt, %s, is about another subject", previous.Name)
	case previous.Index >= e.Index:
		return fmt.Errorf("its previous receipt, %s, comes after it in the log", previous.Name)
	}
	return nil
}

func (ld *loader) checkSigner(ep *Epoch) {
	active := ld.Keys.Active()
	if active == nil {
		return // authorize has reported why
	}
	if verifier, err := active.NoteVerifier(ld.Origin()); err != nil || !ep.SignedBy(verifier) {
		ld.faultf(CheckLog, "%s: the checkpoint is not signed for %s by key %s, which was active then", ep.Name, ld.Origin(), active.ID)
		return
	}
	ep.Key = active
}
