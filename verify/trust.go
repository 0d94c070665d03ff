package verify

import (
	"bytes"
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// TrustPassport checks a bundle.json, a passport.vc.jwt, or a snapshot's compact JWS. Whatever is
// wrong with the file is in the result; the error is only for incomplete options.
func TrustPassport(data []byte, opts Options) (*TrustResult, error) {
	if err := opts.normalize(); err != nil {
		return nil, err
	}
	return verifyTrustPassport(data, opts, opts.Keys.ring).conclude(), nil
}

// A trustVerifier is the state of the checks of one snapshot.
type trustVerifier struct {
	report
	opts Options

	// bundle is the file. A bare credential or JWS is a bundle with that one member.
	bundle snapshot.Bundle
	// unknownMemberErr names a member of the bundle that this release does not know.
	unknownMemberErr error
	// keys is the pinned keys, brought up to date by the site's key events and the bundle's.
	keys *keyring.Ring
	site siteView

	// These are set once the signature holds: the key, the bytes that it signed, and their content.
	signer   *keyring.Key
	signed   []byte
	snapshot snapshot.Snapshot
}

// verifyTrustPassport makes every check, in the order of the snapshot rules.
func verifyTrustPassport(saved []byte, opts Options, pinned *keyring.Ring) *trustVerifier {
	v := &trustVerifier{report: newReport(KindBundle), opts: opts, keys: pinned}
	if v.check(v.authenticate(saved)) {
		v.checkSnapshot()
	}
	return v
}

// authenticate takes a file as far as a snapshot that a trusted key has signed (snapshot rules 1
// to 4). Nothing that the snapshot says is believed before then.
func (v *trustVerifier) authenticate(saved []byte) error {
	if err := v.parse(saved); err != nil {
		return err
	}
	if err := v.followKeys(); err != nil {
		return err
	}
	if err := v.checkSignature(); err != nil {
		return err
	}
	v.SignatureValid = true
	if err := v.decodeSnapshot(); err != nil {
		return err
	}
	return v.unknownMemberErr
}

// checkSnapshot checks what the signed snapshot says (snapshot rules 5 to 12). Each check is made
// whatever the others found, unless it would rest on one that failed.
func (v *trustVerifier) checkSnapshot() {
	v.check(v.checkSiteKeys())
	v.IssuerVerified = v.check(v.checkIssuer())
	v.check(v.checkSubject())
	knowsPolicies := v.check(v.snapshot.Policies.Check())
	v.IssuerKeyValidAtIssuance = v.check(v.checkKeyTerm())
	v.IntegrityVerified = v.check(v.checkIntegrity())
	if v.bundle.Credential != "" {
		v.CredentialVerified = v.check(v.checkCredential())
	}
	v.gatherClaims()

	// The proofs and the anchor lead to the epoch's root, so they mean nothing without it.
	if !v.check(v.checkCheckpoint()) {
		return
	}
	if v.IssuerVerified && v.IssuerKeyValidAtIssuance {
		v.RootAuthentication = RootEstablished
	}

	if v.opts.WitnessPolicy != nil {
		v.check(v.checkWitnesses())
	}

	outcomes, err := v.checkProofs()
	v.MerkleProofValid = v.check(err)
	if v.MerkleProofValid && v.IntegrityVerified && knowsPolicies {
		v.checkAggregate(outcomes)
	}

	if v.bundle.Anchor == nil {
		v.warn(CodeNotAnchored, "this copy shows no external anchor, so its times are the issuer's claim")
		return
	}
	v.ExternalAnchorAvailable = v.check(v.checkAnchor())
}

// parse sets v.bundle and v.Kind (snapshot rule 1).
func (v *trustVerifier) parse(saved []byte) error {
	data, err := decodeTrustText(saved)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("{")) {
		return v.parseBundle(data)
	}
	v.Kind = KindCredential
	return v.parseCompact(string(data))
}

// parseCompact reads a compact JWS (RFC 7515, section 7.1). One that is not a snapshot's is taken
// for a credential, and checkSignature refuses it if its purpose is another.
func (v *trustVerifier) parseCompact(compact string) error {
	token, err := jws.Parse(compact)
	if err != nil {
		return err
	}
	if token.Purpose == jws.Snapshot.Purpose {
		v.bundle.JWS = compact
	} else {
		v.bundle.Credential = compact
	}
	return nil
}

func (v *trustVerifier) parseBundle(data []byte) error {
	members, err := parseObject(data)
	if err != nil {
		return err
	}
	if awaitsSeal(data) {
		return unknownf(CodeEpochRequired, "this is no bundle: the subject has receipts that the registry has yet to seal")
	}
	if members["jwks"] != nil || members["jwk"] != nil || members["keys"] != nil {
		return invalidf(CodeEmbeddedKey, "the bundle brings keys of its own, and a document never vouches for itself")
	}
	if members["snapshot"] == nil || members["jws"] == nil || members["credential"] == nil {
		return errors.New("a bundle has snapshot, jws and credential; want a site's e/SLUG/bundle.json")
	}
	// A later release may add members. They are refused only once the signed version proves to be known.
	v.unknownMemberErr = canon.Unmarshal(data, &v.bundle)
	if v.unknownMemberErr != nil {
		if err := canon.Extract(data, &v.bundle); err != nil {
			return err
		}
	}
	if v.bundle.JWS == "" || v.bundle.Credential == "" {
		return errors.New("neither jws nor credential can be empty")
	}
	return nil
}

// checkIssuer checks that the snapshot names the issuer that the caller expects (snapshot rule 5).
func (v *trustVerifier) checkIssuer() error {
	if v.snapshot.Issuer != v.opts.Issuer {
		return invalidf(CodeWrongIssuer, "issued by %s, not %s", text.Quote(v.snapshot.Issuer), text.Quote(v.opts.Issuer))
	}
	return nil
}

// checkSubject checks that the snapshot is about the subject that the caller expects (snapshot
// rule 5).
func (v *trustVerifier) checkSubject() error {
	subject := v.snapshot.Subject
	if v.opts.Subject == "" {
		v.warn(CodeSubjectNotChecked, "it is about %s; no subject was expected", text.Quote(subject))
		return nil
	}
	if subject != v.opts.Subject {
		return invalidf(CodeWrongSubject, "it is about %s, not %s", text.Quote(subject), text.Quote(v.opts.Subject))
	}
	return nil
}

// checkIntegrity checks the four commitments, and that the members which repeat each other agree
// (snapshot rule 7).
func (v *trustVerifier) checkIntegrity() error {
	if err := v.checkCommitments(); err != nil {
		return err
	}
	member := v.snapshot.Disagreement()
	if member != "" {
		return invalidf(CodeInconsistent, "$.%s does not agree with the rest of the snapshot", member)
	}
	if v.snapshot.KeyID != v.signer.ID {
		return invalidf(CodeInconsistent, "$.keyId is not the key that signed it, %s", v.signer.ID)
	}
	return nil
}

func (v *trustVerifier) checkCommitments() error {
	stated := v.snapshot.Commitments
	derived, err := v.snapshot.Commit()
	if err != nil {
		return err
	}
	commitments := []struct{ member, stated, derived string }{
		{member: "passportHash", stated: stated.PassportHash, derived: derived.PassportHash},
		{member: "reputationRoot", stated: stated.ReputationRoot, derived: derived.ReputationRoot},
		{member: "evidenceRoot", stated: stated.EvidenceRoot, derived: derived.EvidenceRoot},
		{member: "snapshotHash", stated: stated.SnapshotHash, derived: derived.SnapshotHash},
	}
	for _, hash := range commitments {
		if hash.stated != hash.derived {
			return invalidf(CodeCommitmentMismatch, "%s is %s, but what it commits to hashes to %s",
				hash.member, receipt.Short(hash.stated), receipt.Short(hash.derived))
		}
	}
	return nil
}
