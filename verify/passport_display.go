package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkDisplay checks every member that nothing signs (passport rule 10). It composes the passport
// anew from the evidence that was checked, as the generator did, and compares that with the file.
// So no member can be displayed without being checked.
func (v *passportVerifier) checkDisplay(compare func() error) {
	switch {
	case v.isNewer:
		v.skip(CheckDisplay, "a later release wrote part of the file")
		return
	case v.unknownMemberErr != nil:
		v.abort(CheckFormat, "%v", v.unknownMemberErr)
		return
	case v.anyFailed():
		return
	}
	if err := compare(); err != nil {
		v.fail(CheckDisplay, "%v", err)
		return
	}
	v.pass(CheckDisplay, "what the file shows follows from what was signed")
}

func (v *passportVerifier) compareWithEvidence() error {
	inputs, err := v.checkedInputs()
	if err != nil {
		return err
	}
	want, err := passport.Compose(inputs)
	if err != nil {
		return err
	}
	// A later release may reword the notice. That of version 1 is frozen.
	if want.Version > 1 {
		want.Notice = v.doc.Notice
	}
	return v.compareWith(want)
}

// checkedInputs returns the evidence that was checked, for the file to be composed from.
func (v *passportVerifier) checkedInputs() (passport.Inputs, error) {
	history, err := v.history()
	if err != nil {
		return passport.Inputs{}, err
	}
	return passport.Inputs{
		History:       history,
		KeyEvents:     v.keyEvents,
		KeyRevoked:    func(id string) bool { return v.keys.Find(id).Status == keyring.Revoked },
		Checkpoint:    string(v.doc.Checkpoint),
		Head:          v.doc.Head,
		Rounds:        v.roundsOf,
		ListInclusion: v.listInclusion,
		Proofs:        v.proofsOf,
		Manifest:      v.shownManifest,
		Inventory:     v.shownInventory,
	}, nil
}

// compareWith compares the file's text with a document that was composed anew.
func (v *passportVerifier) compareWith(want any) error {
	composed, err := canon.Format(want)
	if err != nil {
		return err
	}
	path, err := canon.Differ(v.data, composed)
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

// proofsOf returns the checked proofs of a receipt or a round.
func (v *passportVerifier) proofsOf(r *receipt.Receipt) passport.Proofs {
	if r.Round() != nil {
		return v.rounds[r.ID].Proofs
	}
	return v.receipts[r.ID].Proofs
}

// shownManifest returns an engine's manifest, which [passport.Compose] checks against the signed hash.
func (v *passportVerifier) shownManifest(string) ([]byte, error) {
	if v.doc.Engine == nil || v.doc.Manifest == nil {
		return nil, errors.New("$.manifest is missing")
	}
	return v.doc.Manifest.Document, nil
}

// shownInventory is shownManifest for a service's inventory. It takes the members from the file's own
// text, so that the hash does not depend on how this release would write them.
func (v *passportVerifier) shownInventory(*receipt.Observation) ([]byte, error) {
	var members struct {
		Parts        json.RawMessage `json:"parts,omitzero"`
		Capabilities json.RawMessage `json:"capabilities,omitzero"`
		Consistency  json.RawMessage `json:"consistency,omitzero"`
	}
	if err := canon.Extract(v.data, &members); err != nil {
		return nil, err
	}
	return canon.MarshalExact(members)
}

func errDoesNotFollow(path string) error {
	return fmt.Errorf("%s does not follow from what was signed", path)
}
