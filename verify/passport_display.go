package verify

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkDisplay checks every member that nothing signs (passport rule 8). It composes the passport
// anew from the evidence that was checked, as the generator did, and compares that with the file.
// So no member can be displayed without being checked.
func (v *passportVerifier) checkDisplay(data []byte) {
	if err := v.compareWithEvidence(data); err != nil {
		v.fail(CheckDisplay, "%v", err)
		return
	}
	v.pass(CheckDisplay, "what the file shows follows from what was signed")
}

func (v *passportVerifier) compareWithEvidence(data []byte) error {
	history, err := v.history()
	if err != nil {
		return err
	}
	want, err := passport.Compose(passport.Inputs{
		History:    history,
		KeyEvents:  v.keyEvents,
		KeyRevoked: func(id string) bool { return v.keys.Find(id).Status == keyring.Revoked },
		Checkpoint: string(v.doc.Checkpoint),
		Proofs:     func(r *receipt.Receipt) passport.Proofs { return v.receipts[r.ID].Proofs },
		Object:     v.shownObject,
	})
	if err != nil {
		return err
	}
	composed, err := canon.Format(want)
	if err != nil {
		return err
	}
	path, err := canon.Differ(data, composed)
	if err != nil {
		return err
	}
	if path != "" {
		return errDoesNotFollow(path)
	}
	return nil
}

// history returns the receipts in the order of log_order, which decides what supersedes what.
// The order of sealed receipts must be that of their proven indexes. Unsealed receipts come after
// them, in an order that is the issuer's claim.
func (v *passportVerifier) history() ([]*receipt.Receipt, error) {
	var history []*receipt.Receipt
	var previous *signedReceipt
	listed := map[string]bool{}
	for i, id := range v.doc.LogOrder {
		r := v.receipts[id]
		if r == nil || listed[id] || !r.mayFollow(previous) {
			return nil, errDoesNotFollow(canon.Path("log_order", strconv.Itoa(i)))
		}
		listed[id] = true
		previous = r
		history = append(history, r.Receipt)
	}
	return history, nil
}

// mayFollow reports whether a receipt may come next after another, or first if that is nil.
func (r *signedReceipt) mayFollow(previous *signedReceipt) bool {
	if previous == nil || r.Inclusion == nil {
		return true
	}
	return previous.Inclusion != nil && previous.Inclusion.Index < r.Inclusion.Index
}

// shownObject returns the one object that a passport displays: a service's inventory or an engine's
// manifest. [passport.Compose] checks it against the hash that was signed.
func (v *passportVerifier) shownObject(string) ([]byte, error) {
	if v.doc.Service != nil {
		return canon.MarshalExact(v.doc.Inventory)
	}
	if v.doc.Engine == nil || v.doc.Manifest == nil {
		return nil, errors.New("$.manifest is missing")
	}
	return v.doc.Manifest.Document, nil
}

func errDoesNotFollow(path string) error {
	return fmt.Errorf("%s does not follow from what was signed", path)
}
