package audit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

func notFromLog(what string) error {
	return fmt.Errorf("%s does not follow from the log", what)
}

func compareBytes(served, want []byte) error {
	if !bytes.Equal(served, want) {
		return notFromLog("it")
	}
	return nil
}

// compareJSON ignores formatting, and names the first member that differs.
func compareJSON(served, want []byte) error {
	if bytes.Equal(served, want) {
		return nil
	}
	path, err := canon.Differ(served, want)
	if err != nil {
		return err
	}
	if path != "" {
		return notFromLog(path)
	}
	return nil
}

// compareValue compares a served file with the JSON of a value.
func compareValue(served []byte, value any) error {
	want, err := canon.Format(value)
	if err != nil {
		return err
	}
	return compareJSON(served, want)
}

// compareFile makes a file again, and compares the served copy with it.
func compareFile(served []byte, file output.File) error {
	want, err := file.Make()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(want, []byte("{")) {
		return compareJSON(served, want)
	}
	return compareBytes(served, want)
}

func (s *siteAudit) compareKeys(served []byte) error {
	if s.isEarlierKeySet(served) || s.isLaterKeySet(served) {
		return errOtherDeployment
	}
	return compareJSON(served, s.jwks)
}

// isEarlierKeySet reports whether the log had exactly this key set before one of its key events.
func (s *siteAudit) isEarlierKeySet(served []byte) bool {
	events := s.ledger.KeyEvents()
	for count := len(events) - 1; count > 0; count-- {
		earlier, err := ledger.KeysAfter(events[:count]).JWKS(s.ledger.Origin())
		if err == nil && bytes.Equal(served, earlier) {
			return true
		}
	}
	return false
}

// isLaterKeySet reports whether a key set says that the log has since been upgraded, or that one of
// its keys has since been retired or revoked.
func (s *siteAudit) isLaterKeySet(served []byte) bool {
	servedKeys, err := keyring.ParseJWKS(served)
	if err != nil {
		return false
	}
	if s.ledger.Keys.HeadsFrom == 0 && servedKeys.HeadsFrom > s.ledger.SealedSize() {
		return true
	}
	for _, logged := range s.ledger.Keys.Keys {
		later := servedKeys.Find(logged.ID)
		if later == nil || later.Status == logged.Status {
			continue
		}
		// A key never becomes active again, and a revocation is final.
		if later.Status != keyring.Active && logged.Status != keyring.Revoked {
			return true
		}
	}
	return false
}

func (s *siteAudit) compareIndex(served []byte) error {
	var index sitedata.Index
	if err := canon.Extract(served, &index); err != nil {
		return err
	}
	want, err := sitedata.IndexOf(s.ledger, index.Name, index.BaseURL)
	if err != nil {
		return err
	}
	if index.TreeSize != want.TreeSize || index.Unsealed != want.Unsealed {
		return errOtherDeployment
	}
	s.matchOptionalMembers(want, &index)
	return compareValue(served, want)
}

// matchOptionalMembers gives the expected index those optional members that the served one has.
// Their values still come from the log. A site has no content/, so only its index can say whose
// folder is gone, and generator 0.1.0 writes neither member.
func (s *siteAudit) matchOptionalMembers(want, served *sitedata.Index) {
	for i := range min(len(want.Subjects), len(served.Subjects)) {
		expected := &want.Subjects[i]
		listed := served.Subjects[i]
		if listed.Unobserved != nil {
			expected.Unobserved = sitedata.UnobservedOf(s.ledger.Standing(expected.Subject))
		}
		if expected.Service != nil && listed.Service != nil && listed.Service.ChangesUnknownBefore == "" {
			expected.Service.ChangesUnknownBefore = ""
		}
	}
}

// compareCheckpoint does not compare bytes, because a witness may have added its cosignature.
func (s *siteAudit) compareCheckpoint(served []byte) error {
	checkpoint, err := merkle.ParseCheckpoint(string(served))
	if err != nil {
		return err
	}
	l := s.ledger
	sameOrigin := checkpoint.Origin == l.Origin()
	switch {
	case sameOrigin && checkpoint.Size > l.SealedSize():
		// The signature cannot be checked, because even the key may be newer than this log.
		return errOtherDeployment
	case !sameOrigin || l.Keys.Signer(checkpoint) == nil:
		return errors.New("no key of this log signed it")
	case !l.Tree.Extends(checkpoint.Head):
		return errors.New("it is signed, but is of another tree than the epochs: the log is forked")
	case checkpoint.Size != l.SealedSize():
		return errOtherDeployment
	default:
		return nil
	}
}

// compareTrustFile compares a bundle, a credential or a page of proofs. Over HTTP, a file that
// differs but is not false is taken to be from another deployment.
func (s *siteAudit) compareTrustFile(slug string, served []byte, file output.File) error {
	mismatch := compareFile(served, file)
	if mismatch == nil || !s.overHTTP {
		return mismatch
	}

	result := verify.Proof(served)
	if verify.KindOf(served) != verify.KindProof {
		// The only error is for options that are incomplete, and these are complete.
		result, _ = verify.TrustPassport(served, s.verifyOptionsFor(slug))
	}
	isFalse := result.Verdict == verify.Invalid && result.Errors[0].Code != verify.CodeKeyRevoked
	if isFalse {
		return mismatch
	}
	return errOtherDeployment
}

func (s *siteAudit) verifyOptionsFor(slug string) verify.Options {
	options := s.verifyOptions
	options.Subject = slug
	return options
}

// comparePassport checks what a passport cannot show by itself: that it leaves out nothing which
// the log says about its subject. While anchors are unchecked, it can only verify the passport.
func (s *siteAudit) comparePassport(slug string, served []byte) error {
	var mismatch error
	if s.anchorsChecked {
		want, err := s.ledger.Passport(slug)
		if err != nil {
			return err
		}
		mismatch = compareValue(served, want)
		if mismatch == nil {
			return nil
		}
	}

	// What follows tells a false passport from a genuine one of another deployment.
	result, err := verify.Passport(served, s.verifyOptionsFor(slug))
	if err != nil {
		return err
	}
	var parsed passport.Passport
	_ = canon.Extract(served, &parsed) // The result reports any fault in the passport's form.
	sameCheckpoint := parsed.Checkpoint == s.ledger.Checkpoint()

	failed, hasFailed := firstFailedCheck(result.Checks)
	if hasFailed {
		// A revoked key is a state of the registry and not a forgery, but verify stops at it.
		stoppedAtRevokedKey := failed.Name == verify.CheckKey && s.hasRevokedKey()
		switch {
		case !stoppedAtRevokedKey:
			return errors.New(failed.Detail)
		case sameCheckpoint:
			return mismatch
		default:
			return errOtherDeployment
		}
	}

	if mismatch == nil {
		return nil
	}
	if sameCheckpoint {
		omitted := s.firstOmittedEntry(slug, &parsed)
		if omitted != nil {
			return fmt.Errorf("it leaves out %s, which its own checkpoint includes", omitted.Name)
		}
	}
	return errOtherDeployment
}

func firstFailedCheck(checks []verify.Check) (failed verify.Check, found bool) {
	for _, check := range checks {
		if check.Status == verify.Failed {
			return check, true
		}
	}
	return verify.Check{}, false
}

func (s *siteAudit) hasRevokedKey() bool {
	return slices.ContainsFunc(s.ledger.Keys.Keys, func(key *keyring.Key) bool { return key.Status == keyring.Revoked })
}

// firstOmittedEntry returns a sealed receipt that a passport must carry and does not, or nil.
func (s *siteAudit) firstOmittedEntry(slug string, p *passport.Passport) *ledger.Entry {
	required := s.ledger.Standing(slug).Receipts
	for _, entry := range history.Of(s.ledger, slug) {
		isRequired := entry.Sealed && slices.Contains(required, entry.Receipt)
		if isRequired && !slices.Contains(p.LogOrder, entry.ID) {
			return entry
		}
	}
	return nil
}
