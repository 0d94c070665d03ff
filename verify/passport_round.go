package verify

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/round"
)

// checkRounds checks each round that a service's passport carries (passport rule 8).
func (v *passportVerifier) checkRounds() {
	for _, shown := range v.confirmations() {
		signed := v.checkEvidence(shown.Evidence)
		if signed == nil {
			continue
		}
		v.rounds[signed.ID] = signed
		if signed.CheckKnown() != nil {
			continue
		}
		if err := v.checkConfirmation(signed, shown); err != nil {
			v.fail(CheckInclusion, "receipt %s %v", receipt.Short(signed.ID), err)
		}
	}
}

func (v *passportVerifier) confirmations() []passport.Confirmation {
	if v.doc.Service == nil {
		return nil
	}
	return v.doc.Rounds
}

// checkConfirmation checks that a round lists an observation, and could have seen it again.
func (v *passportVerifier) checkConfirmation(signed *signedReceipt, shown passport.Confirmation) error {
	body := signed.Round()
	if body == nil {
		return errors.New("is not a round")
	}
	confirmed := v.receipts[shown.Confirms]
	if confirmed == nil {
		return errors.New("is said to confirm a receipt that the passport lacks")
	}
	if err := shown.ListInclusion.Check(body.Confirmed, round.IDOf(confirmed.Receipt).Bytes()); err != nil {
		return fmt.Errorf("is a round that is not proven to list receipt %s", receipt.Short(confirmed.ID))
	}
	if body.FirstObservedAt < confirmed.ObservedAt || !signed.mayFollow(confirmed) {
		return fmt.Errorf("is a round that comes before receipt %s, which it lists", receipt.Short(confirmed.ID))
	}
	return nil
}

// roundsOf returns the rounds that have been shown to confirm an observation.
func (v *passportVerifier) roundsOf(observation *receipt.Receipt) []*receipt.Receipt {
	var rounds []*receipt.Receipt
	for _, shown := range v.confirmations() {
		// A false receipt_id finds no round, or one whose own entry then differs from the composed one.
		signed := v.rounds[shown.ReceiptID]
		if shown.Confirms == observation.ID && signed != nil {
			rounds = append(rounds, signed.Receipt)
		}
	}
	return rounds
}

// listInclusion returns the proof that was checked for one of the rounds of [passportVerifier.roundsOf].
func (v *passportVerifier) listInclusion(round, observation *receipt.Receipt) merkle.Proof {
	for _, shown := range v.confirmations() {
		if shown.ReceiptID == round.ID && shown.Confirms == observation.ID {
			return shown.ListInclusion
		}
	}
	return merkle.Proof{}
}
