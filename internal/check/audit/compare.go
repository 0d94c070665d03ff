package audit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

func differs(does bool, what string) error {
	if does {
		return fmt.Errorf("%s does not follow from the log", what)
	}
	return nil
}

func compareJSON(got []byte, want any) error {
	return compareMade(got, func() ([]byte, error) { return canon.Format(want) })
}

func compareMade(got []byte, content func() ([]byte, error)) error {
	want, err := content()
	switch {
	case err != nil || bytes.Equal(got, want):
		return err
	case want[0] != '{':
		return differs(true, "it")
	}
	at, err := canon.Differ(got, want)
	return errors.Join(err, differs(at != "", at))
}

func (s *siteAudit) compareKeys(got []byte) error {
	events := s.ledger.KeyEvents()
	for n := len(events) - 1; n > 0; n-- {
		if earlier, err := ledger.KeysAfter(events[:n]).JWKS(s.ledger.Origin()); err == nil && bytes.Equal(got, earlier) {
			return errSkew
		}
	}
	if later, err := keyring.ParseJWKS(got); err == nil && slices.ContainsFunc(s.ledger.Keys.Keys, func(k *keyring.Key) bool {
		other := later.Find(k.ID)
		return other != nil && other.Status != k.Status && other.Status != keyring.Active && k.Status != keyring.Revoked
	}) {
		return errSkew // a key has since retired or been revoked
	}
	at, err := canon.Differ(got, s.jwks)
	return errors.Join(err, differs(at != "", at))
}

func (s *siteAudit) compareIndex(got []byte) error {
	var listed sitedata.Index
	if err := canon.Extract(got, &listed); err != nil {
		return err
	}
	want, err := sitedata.IndexOf(s.ledger, listed.Name, listed.BaseURL)
	if err != nil {
		return err
	}
	if listed.TreeSize != want.TreeSize || listed.Unsealed != want.Unsealed {
		return errSkew
	}
	s.allowOptional(want, &listed)
	return compareJSON(got, want)
}

// compareTrust tells a bundle, credential or page of proofs that is false from one
// that another deployment made.
func (s *siteAudit) compareTrust(slug string, got []byte, content func() ([]byte, error)) error {
	mismatch := compareMade(got, content)
	if mismatch == nil || !s.cached {
		return mismatch
	}
	opts := s.verify
	opts.Subject = slug
	result := verify.Proof(got)
	if verify.KindOf(got) != verify.KindProof {
		result, _ = verify.TrustPassport(got, opts) // the options are complete
	}
	if result.Verdict == verify.Invalid && result.Errors[0].Code != verify.CodeKeyRevoked {
		return mismatch
	}
	return errSkew
}

// compareCheckpoint allows for cosignatures that a witness has added.
func (s *siteAudit) compareCheckpoint(got []byte) error {
	l := s.ledger
	c, err := merkle.ParseCheckpoint(string(got))
	switch {
	case err != nil:
		return err
	case c.Origin == l.Origin() && c.Size > l.SealedSize():
		return errSkew // even its key may be newer than this log
	case c.Origin != l.Origin() || l.Keys.Signer(c) == nil:
		return errors.New("no key of this log signed it")
	case !l.Tree.Extends(c.Head):
		return errors.New("it is signed, but is of another tree than the epochs: the log is forked")
	case c.Size != l.SealedSize():
		return errSkew
	}
	return nil
}

// comparePassport looks for what one passport cannot show by itself: that it
// leaves out nothing which the log says about its subject.
func (s *siteAudit) comparePassport(slug string, got []byte, anchorsChecked bool) error {
	l := s.ledger
	var mismatch error
	if anchorsChecked {
		want, err := l.Passport(slug)
		if err != nil {
			return err
		}
		if mismatch = compareJSON(got, want); mismatch == nil {
			return nil
		}
	}
	opts := s.verify
	opts.Subject = slug
	result, err := verify.Passport(got, opts)
	if err != nil {
		return err
	}
	var doc passport.Passport
	_ = canon.Extract(got, &doc) // verify has reported any fault in its form
	anyRevoked := slices.ContainsFunc(l.Keys.Keys, func(k *keyring.Key) bool { return k.Status == keyring.Revoked })
	for _, c := range result.Checks {
		switch {
		case c.Status != verify.Failed:
		case c.Name == verify.CheckKey && anyRevoked:
			// That is a state, which verify does not look past.
			if doc.Checkpoint != l.Checkpoint() {
				return errSkew
			}
			return mismatch
		default:
			return errors.New(c.Detail)
		}
	}
	if mismatch == nil {
		return nil
	}
	standing := l.Standing(slug).Receipts
	for _, e := range l.History(slug) {
		if doc.Checkpoint == l.Checkpoint() && e.Sealed && slices.Contains(standing, e.Receipt) && !slices.Contains(doc.LogOrder, e.ID) {
			return fmt.Errorf("it leaves out %s, which its own checkpoint includes", e.Name)
		}
	}
	return errSkew
}
