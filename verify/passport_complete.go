package verify

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
)

// checkComplete checks that the passport carries every receipt that it must at its checkpoint (passport
// rule 9). Without this, anyone could take a revocation out of a passport and leave the rest valid.
func (v *passportVerifier) checkComplete() {
	whyNot, err := v.proveComplete()
	switch {
	case err != nil:
		v.fail(CheckComplete, "%v", err)
	case whyNot == "":
		v.isComplete = true
		v.pass(CheckComplete, "no required receipt is left out, in the log of size %d", v.checkpoint.Size)
	case v.opts.RequireComplete:
		v.leaveOpen(CheckComplete, "%s, and completeness is required", whyNot)
	default:
		v.skip(CheckComplete, "%s, so the passport speaks only as of its own receipts", whyNot)
	}
}

// proveComplete returns an error for a proof that is false or wrongly absent. Otherwise it says why
// there can be no proof, or returns "" if there is one and it holds.
func (v *passportVerifier) proveComplete() (whyNot string, err error) {
	body, whyNot, err := v.proveKeyEvents()
	if body == nil {
		return whyNot, err
	}
	shown := v.doc.Head
	if shown.Entry == nil {
		if v.hasOnlySealedReceipts() {
			return "", errors.New("every receipt is sealed, and yet the proof of their entry is missing")
		}
		return "it has a receipt that is not yet sealed", nil
	}

	entry, err := required.EntryOfIDs(v.doc.Subject.Slug, v.doc.LogOrder)
	if err != nil {
		return "", fmt.Errorf("$.log_order: %w", err)
	}
	if err := shown.Entry.Check(body.Entries, entry.Bytes()); err != nil {
		return "", errors.New("the log's head requires other receipts than these: one was taken out, added or moved")
	}
	if !v.hasOnlySealedReceipts() || !v.hasOnlySealedRounds() {
		return "it has a receipt or a round that is not shown to be sealed", nil
	}
	return "", nil
}

// proveKeyEvents returns the file's head, if that shows that no key event is left out. Otherwise its
// results are as for [passportVerifier.proveComplete].
func (v *passportVerifier) proveKeyEvents() (body *receipt.LogHead, whyNot string, err error) {
	shown := v.doc.Head
	switch {
	case v.checkpoint == nil && shown != nil:
		return nil, "", errors.New("there is a head but no good checkpoint")
	case v.checkpoint == nil:
		return nil, "there is no good checkpoint", nil
	case shown == nil && v.keys.RequiresHead(v.checkpoint.Size):
		return nil, "", fmt.Errorf("there is no head, which this issuer's checkpoints have from size %d: "+
			"receipts may have been taken out", v.keys.HeadsFrom)
	case shown == nil:
		return nil, "it has no head, as in format 1", nil
	}

	head, err := v.openHead(shown)
	if err != nil {
		return nil, "", err
	}
	body, isKnown := head.Body.(*receipt.LogHead)
	if !isKnown {
		return nil, "a later release wrote its head", nil
	}
	signedEvents := v.keyEvents[:max(0, min(int64(len(v.keyEvents)), body.KeyEvents.Size))]
	if receipt.KeyEventsHead(signedEvents) != body.KeyEvents {
		return nil, "", errors.New("the log's head signs other key events than these: one was taken out, added or moved")
	}
	return body, "", nil
}

// openHead returns a head that the checkpoint's key signed, and that is the checkpoint's last leaf.
func (v *passportVerifier) openHead(shown *passport.Head) (*receipt.Receipt, error) {
	head, key := v.checkSignature(shown.Receipt)
	if head == nil {
		return nil, errors.New("the signature of its head does not hold")
	}
	if head.Type != receipt.TypeHead || head.ID != shown.ReceiptID {
		return nil, errors.New("$.head is not a head, or has another id")
	}
	isLastLeaf := shown.Inclusion.Index == v.checkpoint.Size-1 &&
		v.checkpoint.Includes(head.Leaf(), shown.Inclusion.Index, shown.Inclusion.Hashes) == nil
	if !isLastLeaf || key != v.keys.Signer(v.checkpoint) {
		return nil, errors.New("its head is not the one that ends its checkpoint")
	}
	return head, nil
}

// hasOnlySealedReceipts reports whether every receipt in log_order is at hand with an inclusion proof.
func (v *passportVerifier) hasOnlySealedReceipts() bool {
	for _, id := range v.doc.LogOrder {
		if v.receipts[id] == nil || v.receipts[id].Inclusion == nil {
			return false
		}
	}
	return true
}

func (v *passportVerifier) hasOnlySealedRounds() bool {
	for _, signed := range v.rounds {
		if signed.Inclusion == nil {
			return false
		}
	}
	return true
}
