package verify

import (
	"bytes"
	"cmp"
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

var checkNames = []string{CheckFormat, CheckIssuer, CheckSubject, CheckSignature, CheckKey, CheckInclusion, CheckAnchor, CheckDisplay}

// A verifier is the state of one call of [Passport].
type verifier struct {
	opts      Options
	tallies   map[string]tally
	undecided bool
	warnings  []string

	doc        passport.Passport
	events     []*receipt.Receipt
	keys       *keyring.Ring // the pinned keys, brought up to date
	checkpoint *merkle.Checkpoint
	items      map[string]*item // by receipt id
}

// An item is a receipt of the passport, with its proofs.
type item struct {
	*receipt.Receipt
	passport.Proofs
}

func newVerifier(opts Options) *verifier {
	v := &verifier{opts: opts, tallies: map[string]tally{}, items: map[string]*item{}}
	for _, name := range checkNames {
		v.tallies[name] = tally{}
	}
	return v
}

func (v *verifier) report(check string, s Status, format string, args ...any) {
	v.tallies[check].add(s, fmt.Sprintf(format, args...))
}

// cannotTell reports a claim that the caller's options leave open.
func (v *verifier) cannotTell(check, format string, args ...any) {
	v.undecided = true
	v.report(check, NotChecked, format, args...)
}

// stop fails one check for a receipt, and keeps the checks that depend on it
// from passing on the strength of the other receipts.
func (v *verifier) stop(check, format string, args ...any) {
	v.report(check, Failed, format, args...)
	for _, name := range checkNames[1:] {
		v.report(name, NotChecked, "the %s check failed", check)
	}
}

func (v *verifier) failed() bool {
	return slices.ContainsFunc(checkNames, func(name string) bool { return len(v.tallies[name][Failed]) > 0 })
}

func (v *verifier) run(saved []byte) {
	data, err := v.parse(saved)
	if err != nil {
		v.stop(CheckFormat, "%v", err)
		return
	}
	v.report(CheckFormat, Passed, "a version %d passport", v.doc.Version)
	if !v.followKeys() {
		return
	}
	v.checkCheckpoint()
	for _, e := range v.evidence() {
		v.checkReceipt(e)
	}
	if !v.failed() {
		v.checkDisplay(data)
	}
}

func (v *verifier) parse(saved []byte) ([]byte, error) {
	data, err := text.Read(bytes.NewReader(saved), MaxSize)
	if err != nil {
		return nil, err
	}
	var head struct {
		Version int `json:"passport_version"`
	}
	switch err := cmp.Or(canon.CheckDepth(data, canon.MaxDepth), canon.Extract(data, &head)); {
	case err != nil:
		return nil, err
	case head.Version == 0:
		return nil, errors.New("there is no passport_version; want a site's e/SLUG/passport.json")
	case head.Version != passport.Version:
		return nil, fmt.Errorf("this release reads passport_version %d, not %d", passport.Version, head.Version)
	}
	return data, canon.Unmarshal(data, &v.doc)
}

// followKeys applies the passport's key events to the pinned keys.
func (v *verifier) followKeys() bool {
	var err error
	if v.events, err = receipt.OpenAll(v.doc.KeyEvents); err != nil {
		v.stop(CheckKey, "$.key_events%v", err)
		return false
	}
	for _, r := range v.events {
		v.checkIssuer(r)
	}
	if v.keys, err = receipt.Follow(v.opts.Keys.ring, v.events); err != nil {
		v.stop(CheckKey, "%v", err)
	}
	return err == nil
}

// evidence lists every receipt in the passport. The one at the top level should
// repeat a result; if it does not, it is checked in its own right, since it is
// the one that the specification tells readers to take.
func (v *verifier) evidence() []passport.Evidence {
	var all []passport.Evidence
	if v.doc.Service != nil {
		all = v.doc.Observations
	}
	if v.doc.Agent != nil {
		all = slices.Concat(all, v.doc.Agent.Receipts)
	}
	if v.doc.Engine == nil {
		return all
	}
	results := v.doc.Results
	if !slices.ContainsFunc(results, func(r passport.Result) bool { return reflect.DeepEqual(r, v.doc.Result) }) {
		results = append([]passport.Result{v.doc.Result}, results...)
	}
	for _, r := range results {
		if r.Receipt != nil {
			all = append(all, passport.Evidence{Receipt: *r.Receipt, Proofs: r.Proofs})
		}
	}
	return append(all, v.doc.LifecycleReceipts...)
}

func (v *verifier) checkIssuer(r *receipt.Receipt) {
	if r.Issuer != v.opts.Issuer {
		v.report(CheckIssuer, Failed, "issued by %s, not %s", text.Quote(r.Issuer), text.Quote(v.opts.Issuer))
	} else {
		v.report(CheckIssuer, Passed, "%s", r.Issuer)
	}
}

func (v *verifier) checkReceipt(e passport.Evidence) {
	r, err := e.Receipt.Open()
	if err != nil {
		v.stop(CheckSignature, "%v", err)
		return
	}
	key := v.keys.Find(r.KeyID)
	if key == nil {
		v.stop(CheckKey, "key %s is not among the pinned keys, and no pinned key names it as successor", r.KeyID)
		return
	}
	if err := r.Verify(key.Public); err != nil {
		v.stop(CheckSignature, "%v", err)
		return
	}
	v.report(CheckSignature, Passed, "ES256 by key %s", key.ID)
	v.checkIssuer(r)
	switch {
	case r.Subject != v.doc.Subject.Slug:
		v.report(CheckSubject, Failed, "the passport says %s, but a receipt is about %s", text.Quote(v.doc.Subject.Slug), text.Quote(r.Subject))
	case v.opts.Subject == "":
		v.report(CheckSubject, NotChecked, "about %s; no subject was expected", r.Subject)
	case v.opts.Subject != r.Subject:
		v.report(CheckSubject, Failed, "about %s, not %s", r.Subject, text.Quote(v.opts.Subject))
	default:
		v.report(CheckSubject, Passed, "%s", r.Subject)
	}
	it := &item{r, e.Proofs}
	v.checkKey(it, key)
	v.checkInclusion(it)
	v.checkAnchor(it, key)
	v.items[r.ID] = it
}

// checkDisplay composes the passport anew from its checked evidence.
func (v *verifier) checkDisplay(data []byte) {
	at, err := v.recompose(data)
	switch {
	case err != nil:
		v.report(CheckDisplay, Failed, "%v", err)
	case at != "":
		v.report(CheckDisplay, Failed, "%s does not follow from what was signed", at)
	default:
		v.report(CheckDisplay, Passed, "what the file shows follows from what was signed")
	}
}

func (v *verifier) recompose(data []byte) (differsAt string, err error) {
	in := passport.Inputs{
		KeyEvents:  v.events,
		KeyRevoked: func(id string) bool { return v.keys.Find(id).Status == keyring.Revoked },
		Checkpoint: string(v.doc.Checkpoint),
		Proofs:     func(r *receipt.Receipt) passport.Proofs { return v.items[r.ID].Proofs },
		Object: func(string) ([]byte, error) { // Compose checks its hash
			if v.doc.Service != nil {
				return canon.MarshalExact(v.doc.Inventory)
			} else if v.doc.Engine == nil || v.doc.Manifest == nil {
				return nil, errors.New("$.manifest is missing")
			}
			return v.doc.Manifest.Document, nil
		},
	}
	// The order of sealed receipts is proven. Unsealed ones come after them,
	// in an order that is the issuer's claim.
	last, sealed := int64(-1), true
	for i, id := range v.doc.LogOrder {
		it := v.items[id]
		if it == nil || slices.Contains(v.doc.LogOrder[:i], id) || it.Inclusion != nil && (!sealed || it.Inclusion.Index <= last) {
			return canon.Path("log_order", fmt.Sprint(i)), nil
		}
		if sealed = it.Inclusion != nil; sealed {
			last = it.Inclusion.Index
		}
		in.History = append(in.History, it.Receipt)
	}
	want, err := passport.Compose(in)
	if err != nil {
		return "", err
	}
	composed, err := canon.Format(want)
	if err != nil {
		return "", err
	}
	return canon.Differ(data, composed)
}
