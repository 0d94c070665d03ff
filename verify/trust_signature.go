package verify

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/snapshot"
)

// checkSignature sets v.signer and v.signed, if a trusted key signed the snapshot (snapshot rule 3).
func (v *trustVerifier) checkSignature() error {
	if v.bundle.JWS == "" {
		return v.checkBareCredential()
	}
	payload, key, err := v.verifyJWS(jws.Snapshot, v.bundle.JWS)
	if err != nil {
		return err
	}
	v.signer = key
	v.signed = payload
	if v.bundle.Snapshot == nil {
		return nil // A bare JWS shows no second copy.
	}
	return checkShownCopy(v.bundle.Snapshot, payload)
}

// checkBareCredential is checkSignature for a credential that came without its bundle.
func (v *trustVerifier) checkBareCredential() error {
	payload, key, err := v.verifyJWS(jws.Credential, v.bundle.Credential)
	if err != nil {
		return err
	}
	var credential struct {
		Subject struct {
			Snapshot json.RawMessage `json:"snapshot"`
		} `json:"credentialSubject"`
	}
	if err := canon.Extract(payload, &credential); err != nil {
		return err
	}
	v.signer = key
	v.signed = credential.Subject.Snapshot
	return nil
}

// verifyJWS returns the payload of a compact JWS and the trusted key that signed it for one use
// (RFC 7515, section 5.2). The key may have any status: checkKeyTerm judges that.
func (v *trustVerifier) verifyJWS(use jws.Use, compact string) ([]byte, *keyring.Key, error) {
	token, err := jws.ParseFor(use, compact)
	if err != nil {
		return nil, nil, err
	}
	// The verifier chooses the algorithm, and never the header (RFC 8725, section 3.1).
	if token.Algorithm != jws.ES256 {
		return nil, nil, invalidf(CodeUnsupportedAlgorithm, "an issuer signs with %s, not %s", jws.ES256, token.Algorithm)
	}
	key := v.keys.Find(token.KeyID)
	if key == nil {
		return nil, nil, v.errUnknownKey(token.KeyID)
	}
	if err := token.Verify(key.Issuer); err != nil {
		return nil, nil, err
	}
	return token.Payload, key, nil
}

// checkShownCopy checks that the snapshot which a bundle shows to people is the one in its JWS.
func checkShownCopy(shown, signed []byte) error {
	canonical, err := canon.Transform(shown)
	if err == nil && bytes.Equal(canonical, signed) {
		return nil
	}
	path, _ := canon.Differ(shown, signed) // Only the message depends on the path.
	if path == "" {
		path = "$"
	}
	return invalidf(CodePayloadMismatch, "the snapshot shown is not the one that was signed; they differ at %s", path)
}

// decodeSnapshot sets v.snapshot (snapshot rule 4). Writing the snapshot in RFC 8785 form must give
// the signed bytes back, so that no member is missing, unknown or spelt in a second way.
func (v *trustVerifier) decodeSnapshot() error {
	if err := checkSnapshotVersion(v.signed); err != nil {
		return err
	}
	if err := canon.Unmarshal(v.signed, &v.snapshot); err != nil {
		return err
	}
	rewritten, err := v.snapshot.Canonical()
	if err != nil {
		return err
	}
	if !bytes.Equal(rewritten, v.signed) {
		return errors.New("the signed snapshot lacks a member, or is not in RFC 8785 form")
	}
	return nil
}

// checkSnapshotVersion reads the versions alone, so that a later format is not blamed for its
// unknown members.
func checkSnapshotVersion(signed []byte) error {
	var head struct {
		Context         string `json:"context"`
		Version         int    `json:"snapshotVersion"`
		PassportVersion string `json:"passportVersion"`
	}
	if err := canon.Extract(signed, &head); err != nil {
		return err
	}
	if head.Version > snapshot.Version {
		return unknownf(CodeUnsupportedVersion,
			"a later release wrote snapshotVersion %d, and its signature holds; upgrade passport", head.Version)
	}
	isKnown := head.Context == snapshot.Context &&
		head.Version >= 1 &&
		head.PassportVersion == snapshot.PassportVersion
	if !isKnown {
		return invalidf(CodeUnsupportedVersion,
			"this release reads the context %s, up to snapshotVersion %d and passportVersion %s",
			snapshot.Context, snapshot.Version, snapshot.PassportVersion)
	}
	return nil
}

// checkCredential checks that the snapshot's key signed exactly the W3C credential that the
// snapshot gives (snapshot rule 8).
func (v *trustVerifier) checkCredential() error {
	payload, key, err := v.verifyJWS(jws.Credential, v.bundle.Credential)
	if err != nil {
		return err
	}
	want, err := snapshot.CredentialOf(&v.snapshot, v.signed)
	if err != nil {
		return err
	}
	if key != v.signer || !bytes.Equal(payload, want) {
		return invalidf(CodeCredentialMismatch,
			"the credential is not the one that this snapshot gives, or another key signed it")
	}
	return nil
}
