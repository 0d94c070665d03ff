package verify

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// Passport checks a passport.json. Whatever is wrong with the passport is in the result; the
// error is only for incomplete options.
func Passport(data []byte, opts Options) (*Result, error) {
	if err := opts.normalize(); err != nil {
		return nil, err
	}
	v := verifyPassport(data, opts)
	result := v.result()
	if result.Valid {
		result.Claims.Superseded = v.superseded(result.Claims)
	}
	return result, nil
}

// A passportVerifier is the state of the checks of one passport.json.
type passportVerifier struct {
	checklist
	opts Options

	// Nothing in the file is trusted until the display check has passed.
	passportFile
	// isNewer is set if a later release wrote the file, or one of its receipts.
	isNewer bool

	keyEvents []*receipt.Receipt
	// keys is the pinned keys, brought up to date by keyEvents.
	keys *keyring.Ring
	// checkpoint is nil unless one of those keys signed the passport's checkpoint.
	checkpoint *merkle.Checkpoint
	// These have, by id, each of the subject's receipts and each round whose signature holds.
	receipts map[string]*signedReceipt
	rounds   map[string]*signedReceipt
	// isComplete is set once the complete check has passed.
	isComplete bool
}

// A signedReceipt is a receipt whose signature holds, with the proofs that the passport gives.
type signedReceipt struct {
	*receipt.Receipt
	passport.Proofs
}

func newPassportVerifier(opts Options) *passportVerifier {
	return &passportVerifier{
		checklist: checklist{hasWitnessPolicy: opts.WitnessPolicy != nil},
		opts:      opts,
		receipts:  map[string]*signedReceipt{},
		rounds:    map[string]*signedReceipt{},
	}
}

// verifyPassport makes every check, in the order of the passport rules.
func verifyPassport(saved []byte, opts Options) *passportVerifier {
	v := newPassportVerifier(opts)
	file, err := parsePassport(saved)
	if err != nil {
		v.stop(CheckFormat, err)
		return v
	}
	v.passportFile = file
	v.pass(CheckFormat, "a version %d passport", v.doc.Version)
	v.noteNewer(checkPassportVersion(v.doc.Version))

	if err := v.followKeys(); err != nil {
		v.stop(CheckKey, err)
		return v
	}
	v.checkReceipts()
	v.checkComplete()
	v.checkDisplay(v.compareWithEvidence)
	return v
}

// checkReceipts checks the checkpoint, and then each receipt and round.
func (v *passportVerifier) checkReceipts() {
	v.checkCheckpoint()
	v.checkWitnesses()
	for _, evidence := range evidenceIn(v.doc) {
		v.checkOwnReceipt(evidence)
	}
	v.checkRounds()
}

// followKeys applies the passport's key events to the pinned keys (passport rule 2).
func (v *passportVerifier) followKeys() error {
	events, err := receipt.OpenAll(v.doc.KeyEvents)
	if err != nil {
		return fmt.Errorf("$.key_events%w", err)
	}
	for _, event := range events {
		v.checkIssuer(event)
	}
	keys, err := receipt.Follow(v.opts.Keys.ring, events)
	if err != nil {
		return err
	}
	for _, event := range events {
		v.noteUnchecked(event)
	}
	v.keyEvents = events
	v.keys = keys
	return nil
}

// evidenceIn lists every receipt in a passport, besides the key events.
func evidenceIn(doc *passport.Passport) []passport.Evidence {
	var all []passport.Evidence
	if doc.Service != nil {
		all = append(all, doc.Observations...)
	}
	if doc.Agent != nil {
		all = append(all, doc.Agent.Receipts...)
	}
	if doc.Engine == nil {
		return all
	}

	// The result at the top level should repeat one in the list. If it does not, it is checked in
	// its own right, because the engine passport specification tells readers to take that one.
	results := doc.Results
	isRepeated := slices.ContainsFunc(results, func(result passport.Result) bool {
		return reflect.DeepEqual(result, doc.Result)
	})
	if !isRepeated {
		results = append([]passport.Result{doc.Result}, results...)
	}
	for _, result := range results {
		if result.Receipt != nil {
			all = append(all, passport.Evidence{Receipt: *result.Receipt, Proofs: result.Proofs})
		}
	}
	return append(all, doc.LifecycleReceipts...)
}

// checkOwnReceipt checks one of the subject's receipts.
func (v *passportVerifier) checkOwnReceipt(evidence passport.Evidence) {
	signed := v.checkEvidence(evidence)
	if signed != nil {
		v.checkSubject(signed.Receipt)
		v.receipts[signed.ID] = signed
	}
}

// checkEvidence checks a receipt and its proofs. It returns nil unless the signature holds.
func (v *passportVerifier) checkEvidence(evidence passport.Evidence) *signedReceipt {
	opened, key := v.checkSignature(evidence.Receipt)
	if opened == nil {
		return nil
	}
	signed := &signedReceipt{Receipt: opened, Proofs: evidence.Proofs}
	v.checkReceiptKey(signed, key)
	v.checkInclusion(signed)
	v.checkAnchor(signed, key)
	return signed
}

// checkSignature returns a receipt and its key, or nil unless the signature holds (passport rule 4;
// RFC 7797, section 3). Only then does it look at what the receipt says.
func (v *passportVerifier) checkSignature(envelope receipt.Envelope) (*receipt.Receipt, *keyring.Key) {
	opened, err := envelope.Open()
	if err != nil {
		v.abort(CheckSignature, "%v", err)
		return nil, nil
	}
	key := v.keys.Find(opened.KeyID)
	if key == nil {
		v.abort(CheckKey, "key %s is not among the pinned keys, and no pinned key names it as successor", opened.KeyID)
		return nil, nil
	}
	if err := opened.Verify(key.Public); err != nil {
		v.abort(CheckSignature, "%v", err)
		return nil, nil
	}
	v.pass(CheckSignature, "ES256 by key %s", key.ID)
	v.checkIssuer(opened)
	v.noteUnchecked(opened)
	return opened, key
}

// checkIssuer checks that a receipt names the issuer that the caller expects (passport rule 4).
func (v *passportVerifier) checkIssuer(r *receipt.Receipt) {
	if r.Issuer != v.opts.Issuer {
		v.fail(CheckIssuer, "issued by %s, not %s", text.Quote(r.Issuer), text.Quote(v.opts.Issuer))
		return
	}
	v.pass(CheckIssuer, "%s", r.Issuer)
}

// checkSubject checks that a receipt is about the passport's subject, and that this is the subject
// that the caller expects (passport rule 4).
func (v *passportVerifier) checkSubject(r *receipt.Receipt) {
	shown := v.doc.Subject.Slug
	switch {
	case r.Subject != shown:
		v.fail(CheckSubject, "the file says %s, but a receipt is about %s", text.Quote(shown), text.Quote(r.Subject))
	case v.opts.Subject == "":
		v.skip(CheckSubject, "about %s; no subject was expected", r.Subject)
	case r.Subject != v.opts.Subject:
		v.fail(CheckSubject, "about %s, not %s", r.Subject, text.Quote(v.opts.Subject))
	default:
		v.pass(CheckSubject, "%s", r.Subject)
	}
}

// newestReceipt returns the last receipt of a valid passport, in the log's order.
func (v *passportVerifier) newestReceipt() *signedReceipt {
	order := v.doc.LogOrder
	return v.receipts[order[len(order)-1]]
}
