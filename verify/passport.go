package verify

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/passport/passport/internal/base/canon"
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

	// doc is the file. Nothing in it is trusted until the display check has passed.
	doc       *passport.Passport
	keyEvents []*receipt.Receipt
	// keys is the pinned keys, brought up to date by keyEvents.
	keys *keyring.Ring
	// checkpoint is nil unless one of those keys signed the passport's checkpoint.
	checkpoint *merkle.Checkpoint
	// receipts has, by id, each receipt whose signature holds.
	receipts map[string]*signedReceipt
}

// A signedReceipt is a receipt whose signature holds, with the proofs that the passport gives.
type signedReceipt struct {
	*receipt.Receipt
	passport.Proofs
}

// verifyPassport makes every check, in the order of the passport rules.
func verifyPassport(saved []byte, opts Options) *passportVerifier {
	v := &passportVerifier{opts: opts, receipts: map[string]*signedReceipt{}}

	doc, data, err := parsePassport(saved)
	if err != nil {
		v.abort(CheckFormat, "%v", err)
		return v
	}
	v.doc = doc
	v.pass(CheckFormat, "a version %d passport", doc.Version)

	if err := v.followKeys(); err != nil {
		v.abort(CheckKey, "%v", err)
		return v
	}
	v.checkCheckpoint()
	for _, evidence := range evidenceIn(doc) {
		v.checkReceipt(evidence)
	}
	if !v.anyFailed() {
		v.checkDisplay(data)
	}
	return v
}

// parsePassport reads a passport strictly, and returns it with its text (passport rule 1).
func parsePassport(saved []byte) (*passport.Passport, []byte, error) {
	data, err := decodeText(saved, MaxSize)
	if err != nil {
		return nil, nil, err
	}
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return nil, nil, err
	}

	// The version is read first, so that a later format is not blamed for its unknown members.
	var head struct {
		Version int `json:"passport_version"`
	}
	if err := canon.Extract(data, &head); err != nil {
		return nil, nil, err
	}
	if head.Version == 0 {
		return nil, nil, errors.New("there is no passport_version; want a site's e/SLUG/passport.json")
	}
	if head.Version != passport.Version {
		return nil, nil, fmt.Errorf("this release reads passport_version %d, not %d", passport.Version, head.Version)
	}

	doc := new(passport.Passport)
	if err := canon.Unmarshal(data, doc); err != nil {
		return nil, nil, err
	}
	return doc, data, nil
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

// checkReceipt checks one receipt's signature (passport rule 4; RFC 7797, section 3). Only if that
// holds does it go on to what the receipt says, and to its proofs.
func (v *passportVerifier) checkReceipt(evidence passport.Evidence) {
	opened, err := evidence.Receipt.Open()
	if err != nil {
		v.abort(CheckSignature, "%v", err)
		return
	}
	key := v.keys.Find(opened.KeyID)
	if key == nil {
		v.abort(CheckKey, "key %s is not among the pinned keys, and no pinned key names it as successor", opened.KeyID)
		return
	}
	if err := opened.Verify(key.Public); err != nil {
		v.abort(CheckSignature, "%v", err)
		return
	}
	v.pass(CheckSignature, "ES256 by key %s", key.ID)

	signed := &signedReceipt{Receipt: opened, Proofs: evidence.Proofs}
	v.checkIssuer(opened)
	v.checkSubject(opened)
	v.checkReceiptKey(signed, key)
	v.checkInclusion(signed)
	v.checkAnchor(signed, key)
	v.receipts[signed.ID] = signed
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
		v.fail(CheckSubject, "the passport says %s, but a receipt is about %s", text.Quote(shown), text.Quote(r.Subject))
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
