package verify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A trustVerifier is the state of one call of [TrustPassport].
type trustVerifier struct {
	report
	opts Options
	keys *keyring.Ring // the pinned keys, brought up to date

	// These are set if [Options.ReadPassport] gave a passport: the file and its tree
	// size, or else why the pinned keys do not lead to its keys.
	sitePassport []byte
	siteSize     int64
	siteKeysErr  error

	bundle    snapshot.Bundle
	key       *keyring.Key
	canonical []byte
	snap      snapshot.Snapshot
}

// run reads nothing of a snapshot until its signature holds. After that each check is
// made whatever the others say, unless it would rest on one that failed.
func (v *trustVerifier) run(saved []byte) {
	if !v.holds(v.parse(saved)) || !v.holds(v.followKeys()) {
		return
	}
	if v.SignatureValid = v.holds(v.checkSignature()); !v.SignatureValid || !v.holds(v.decode()) {
		return
	}
	if v.siteKeysErr != nil {
		v.holds(undecided(CodeSuccessionUnproven, "the pinned keys do not lead to the site's: %w", v.siteKeysErr))
	}
	s := &v.snap
	if v.IssuerVerified = s.Issuer == v.opts.Issuer; !v.IssuerVerified {
		v.holds(refuse(CodeWrongIssuer, "issued by %s, not %s", text.Quote(s.Issuer), text.Quote(v.opts.Issuer)))
	}
	if v.opts.Subject == "" {
		v.warn(CodeSubjectNotChecked, "it is about %s; no subject was expected", text.Quote(s.Subject))
	} else if s.Subject != v.opts.Subject {
		v.holds(refuse(CodeWrongSubject, "it is about %s, not %s", text.Quote(s.Subject), text.Quote(v.opts.Subject)))
	}
	knownPolicies := v.holds(s.Policies.Check())
	v.IssuerKeyValidAtIssuance = v.holds(v.checkTerm())
	v.IntegrityVerified = v.holds(cmp.Or(v.checkCommitments(), v.checkAgreement()))
	v.CredentialVerified = v.bundle.Credential != "" && v.holds(v.checkCredential())
	issued, _ := s.Time() // checkAgreement has reported one that is malformed
	v.Claims = &TrustClaims{
		Issuer: s.Issuer, Subject: s.Subject, Kind: string(s.Passport.Kind), Lifecycle: s.Passport.Lifecycle, SnapshotID: s.ID, IssuedAt: issued,
		Epoch: s.Epoch.ID, TreeSize: s.Epoch.TreeSize, Reputation: s.Reputation, NetworkValue: s.NetworkValue,
	}
	v.describeLifecycle()
	if !v.holds(v.checkCheckpoint()) {
		return
	}
	if v.IssuerVerified && v.IssuerKeyValidAtIssuance {
		v.RootAuthentication = RootEstablished
	}
	events, err := v.checkProofs()
	if v.MerkleProofValid = v.holds(err); v.MerkleProofValid && v.IntegrityVerified && knownPolicies {
		v.checkAggregate(events)
	}
	if v.bundle.Anchor == nil {
		v.warn(CodeNotAnchored, "this copy shows no external anchor, so its times are the issuer's claim")
	} else {
		v.ExternalAnchorAvailable = v.holds(v.checkAnchor())
	}
}

func (v *trustVerifier) parse(saved []byte) error {
	data, err := readTrust(saved)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		v.Kind = KindCredential
		t, err := jws.Parse(string(data))
		if err == nil && t.Purpose == jws.Snapshot.Purpose {
			v.bundle.JWS = string(data)
		} else {
			v.bundle.Credential = string(data)
		}
		return err
	}
	var members map[string]json.RawMessage
	if err := cmp.Or(canon.CheckDepth(data, canon.MaxDepth), canon.Unmarshal(data, &members)); err != nil {
		return err
	}
	var refusal snapshot.Refusal
	switch {
	case canon.Unmarshal(data, &refusal) == nil && refusal.Error.Code == snapshot.EpochRequired:
		return undecided(CodeEpochRequired, "this is no bundle: the subject has receipts that the registry has yet to seal")
	case members["jwks"] != nil, members["jwk"] != nil, members["keys"] != nil:
		return refuse(CodeEmbeddedKey, "the bundle brings keys of its own, and a document never vouches for itself")
	case members["snapshot"] == nil || members["jws"] == nil || members["credential"] == nil:
		return errors.New("a bundle has snapshot, jws and credential; want a site's e/SLUG/bundle.json")
	}
	if err := canon.Unmarshal(data, &v.bundle); err != nil || v.bundle.JWS != "" && v.bundle.Credential != "" {
		return err
	}
	return errors.New("neither jws nor credential can be empty")
}

func (v *trustVerifier) followKeys() error {
	v.followSite()
	events, err := receipt.OpenAll(v.bundle.KeyEvents)
	if err != nil {
		return refuse(CodeMalformed, "$.keyEvents%w", err)
	}
	if v.keys, err = receipt.Follow(v.keys, events); err != nil {
		return refuse(CodeUnknownKey, "%w", err)
	}
	return nil
}

// openJWS returns the payload of a JWS that a trusted key, of any status, has signed.
func (v *trustVerifier) openJWS(use jws.Use, compact string) ([]byte, *keyring.Key, error) {
	t, err := jws.ParseFor(use, compact)
	if err != nil {
		return nil, nil, err
	} else if t.Algorithm != jws.ES256 {
		return nil, nil, refuse(CodeUnsupportedAlgorithm, "an issuer signs with %s, not %s", jws.ES256, t.Algorithm)
	}
	key := v.keys.Find(t.KeyID)
	if key == nil {
		return nil, nil, v.errUnknownKey(t.KeyID)
	}
	return t.Payload, key, t.Verify(key.Issuer)
}

// checkSignature sets v.key and v.canonical.
func (v *trustVerifier) checkSignature() (err error) {
	if v.bundle.JWS == "" {
		var credential struct {
			Subject struct {
				Snapshot json.RawMessage `json:"snapshot"`
			} `json:"credentialSubject"`
		}
		var payload []byte
		if payload, v.key, err = v.openJWS(jws.Credential, v.bundle.Credential); err == nil {
			err = canon.Extract(payload, &credential)
		}
		v.canonical = credential.Subject.Snapshot
		return err
	}
	if v.canonical, v.key, err = v.openJWS(jws.Snapshot, v.bundle.JWS); err != nil || v.bundle.Snapshot == nil {
		return err
	}
	if shown, err := canon.Transform(v.bundle.Snapshot); err != nil || !bytes.Equal(shown, v.canonical) {
		at, _ := canon.Differ(v.bundle.Snapshot, v.canonical) // only the message depends on it
		return refuse(CodePayloadMismatch, "the snapshot shown is not the one that was signed; they differ at %s", cmp.Or(at, "$"))
	}
	return nil
}

// decode requires that writing the snapshot gives the signed bytes back, so none of its
// members is missing, unknown or spelt in a second way.
func (v *trustVerifier) decode() error {
	var head struct {
		Context  string `json:"context"`
		Version  int    `json:"snapshotVersion"`
		Passport string `json:"passportVersion"`
	}
	if err := canon.Extract(v.canonical, &head); err != nil {
		return err
	}
	if head.Context != snapshot.Context || head.Version != snapshot.Version || head.Passport != snapshot.PassportVersion {
		return refuse(CodeUnsupportedVersion, "this release reads the context %s, at snapshotVersion %d and passportVersion %s", snapshot.Context, snapshot.Version, snapshot.PassportVersion)
	}
	if err := canon.Unmarshal(v.canonical, &v.snap); err != nil {
		return err
	}
	if again, err := v.snap.Canonical(); err != nil || bytes.Equal(again, v.canonical) {
		return err
	}
	return errors.New("the signed snapshot lacks a member, or is not in RFC 8785 form")
}

// checkTerm holds a retired key to its final tree. The claimed time is checked too,
// but whoever kept the key could choose that.
func (v *trustVerifier) checkTerm() error {
	key, s := v.key, &v.snap
	switch {
	case key.Status == keyring.Revoked:
		return errRevoked(key)
	case s.IssuedAt < key.CreatedAt:
		return refuse(CodeOutsideKeyTerm, "it claims to be issued at %s, before key %s was made", text.Quote(s.IssuedAt), key.ID)
	case key.Status == keyring.Active && v.bundle.FinalTreeProof != nil:
		return refuse(CodeInconsistent, "there is a proof for the final tree of key %s, which has not retired", key.ID)
	case key.Status == keyring.Active:
		return nil
	case key.RetiredAt != "" && s.IssuedAt > key.RetiredAt:
		return refuse(CodeOutsideKeyTerm, "it claims to be issued at %s, after key %s retired", text.Quote(s.IssuedAt), key.ID)
	}
	final, epoch := *key.FinalTree, s.Epoch.Head()
	within := final.Extends(epoch, v.bundle.FinalTreeProof) == nil
	if v.bundle.FinalTreeProof == nil && 0 < epoch.Size && epoch.Size < final.Size {
		var err error
		if v.opts.ReadTile == nil {
			return undecided(CodeRetirementUnproven, "key %s has retired since this copy was saved; get the snapshot again from the site, or supply the site's log", key.ID)
		} else if within, err = merkle.TileSource(v.opts.ReadTile).Extends(final, epoch); err != nil {
			return undecided(CodeRetirementUnproven, "key %s has retired, and its final tree could not be read from the log: %w", key.ID, err)
		}
	}
	if !within {
		return refuse(CodeOutsideKeyTerm, "key %s is retired, and this epoch is not within the %d leaves that were sealed then", key.ID, final.Size)
	}
	v.warn(CodeKeyRetired, "key %s is retired; whoever kept it could still sign a snapshot of an old epoch, so prefer the current one", key.ID)
	return nil
}

func errRevoked(key *keyring.Key) error {
	return refuse(CodeKeyRevoked, "it rests on a revoked key, %s; that is not tampering, but nothing under that key counts", key.ID)
}

func (v *trustVerifier) checkCommitments() error {
	want, err := v.snap.Commit()
	if err != nil {
		return err
	}
	got := v.snap.Commitments
	for _, c := range [][3]string{
		{"passportHash", got.PassportHash, want.PassportHash}, {"reputationRoot", got.ReputationRoot, want.ReputationRoot},
		{"evidenceRoot", got.EvidenceRoot, want.EvidenceRoot}, {"snapshotHash", got.SnapshotHash, want.SnapshotHash},
	} {
		if c[1] != c[2] {
			return refuse(CodeCommitmentMismatch, "%s is %s, but what it commits to hashes to %s", c[0], receipt.Short(c[1]), receipt.Short(c[2]))
		}
	}
	return nil
}

func (v *trustVerifier) checkAgreement() error {
	if member := v.snap.Disagreement(); member != "" {
		return refuse(CodeInconsistent, "$.%s does not agree with the rest of the snapshot", member)
	} else if v.snap.KeyID != v.key.ID {
		return refuse(CodeInconsistent, "$.keyId is not the key that signed it, %s", v.key.ID)
	}
	return nil
}

func (v *trustVerifier) checkCredential() error {
	payload, key, err := v.openJWS(jws.Credential, v.bundle.Credential)
	if err != nil {
		return err
	}
	want, err := snapshot.CredentialOf(&v.snap, v.canonical)
	if err == nil && (key != v.key || !bytes.Equal(payload, want)) {
		err = refuse(CodeCredentialMismatch, "the credential is not the one that this snapshot gives, or another key signed it")
	}
	return err
}

func (v *trustVerifier) checkCheckpoint() error {
	s := &v.snap
	switch c, err := merkle.ParseCheckpoint(s.Epoch.Checkpoint); {
	case err != nil:
		return refuse(CodeBadCheckpoint, "$.epoch.checkpoint: %w", err)
	case c.Origin != merkle.Origin(s.Issuer) || c.Head != s.Epoch.Head():
		return refuse(CodeBadCheckpoint, "the checkpoint is not of this issuer's log, with the epoch's size and root")
	case v.keys.Signer(c) != v.key:
		return refuse(CodeBadCheckpoint, "the snapshot's key did not sign the checkpoint")
	}
	return nil
}

// checkAnchor does not ask the status of the anchoring key: the time is the outside
// log's word.
func (v *trustVerifier) checkAnchor() error {
	a := v.bundle.Anchor
	c, err := merkle.ParseCheckpoint(a.Checkpoint + "\n")
	key := v.keys.Find(a.KeyID)
	if err != nil || key == nil || c.Origin != merkle.Origin(v.snap.Issuer) || string(c.Body()) != a.Checkpoint || c.Extends(v.snap.Epoch.Head(), a.Hashes) != nil {
		return refuse(CodeBadAnchor, "the anchored checkpoint is not proven to extend the snapshot's epoch")
	}
	facts, err := v.opts.root().Verify(a.Anchor.Bundle, c.Body(), key.Issuer)
	if errors.Is(err, anchor.ErrUnknownLog) {
		return undecided(CodeUnknownLog, "%w", err)
	} else if err != nil {
		return refuse(CodeBadAnchor, "%w", err)
	}
	if !same(facts, a.Anchor.Facts) {
		return refuse(CodeBadAnchor, "what the bundle says of its anchor is not what the anchor proves")
	}
	v.Claims.ExistedBy = new(facts.ExistedBy())
	return nil
}

// same reports whether two values are the same JSON.
func same(a, b any) bool {
	x, err1 := canon.Marshal(a)
	y, err2 := canon.Marshal(b)
	return err1 == nil && err2 == nil && bytes.Equal(x, y)
}
