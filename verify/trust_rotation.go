package verify

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A siteView is what [Options.ReadPassport] showed. It is the zero value if that showed nothing.
type siteView struct {
	// passport is the subject's passport.json, of which only the key events have been checked.
	passport []byte
	// treeSize is the size that its checkpoint claims.
	treeSize int64
	// keysErr is set in place of those two if the pinned keys do not lead to the site's.
	keysErr error
}

// followKeys brings the pinned keys up to date (snapshot rule 2). The site's key events come before
// the bundle's, so that whoever kept a retired key cannot name another successor.
func (v *trustVerifier) followKeys() error {
	v.followSiteKeys()
	events, err := receipt.OpenAll(v.bundle.KeyEvents)
	if err != nil {
		return invalidf(CodeMalformed, "$.keyEvents%w", err)
	}
	keys, err := receipt.Follow(v.keys, events)
	if errors.Is(err, receipt.ErrNewer) {
		return unknownf(CodeUnsupportedVersion, "%w; upgrade passport", err)
	}
	if err != nil {
		return invalidf(CodeUnknownKey, "%w", err)
	}
	for _, event := range events {
		if err := event.CheckKnown(); err != nil {
			v.record(unknownf(CodeUnsupportedVersion, "%w; upgrade passport", err))
		}
	}
	v.keys = keys
	return nil
}

// followSiteKeys applies the key events of the subject's passport on the site, and sets v.site.
// A site that cannot be read leaves the file to be judged as it would be offline.
func (v *trustVerifier) followSiteKeys() {
	if v.opts.ReadPassport == nil {
		return
	}
	subject := v.peek().Subject
	if err := slug.Check(subject); err != nil {
		return
	}
	data, err := v.opts.ReadPassport(subject)
	if err != nil {
		return
	}
	file, err := parsePassport(data)
	if err != nil {
		return
	}
	doc := file.doc
	events, err := receipt.OpenAll(doc.KeyEvents)
	if err != nil {
		return
	}

	keys, err := receipt.Follow(v.keys, events)
	if err != nil {
		v.site.keysErr = err
		return
	}
	v.keys = keys
	v.site.passport = data
	checkpoint, err := merkle.ParseCheckpoint(string(doc.Checkpoint))
	if err == nil {
		v.site.treeSize = checkpoint.Size
	}
}

// checkSiteKeys leaves the verdict open if the site uses keys that the pinned ones do not lead to.
// The key that signed the snapshot may then have been lost or revoked.
func (v *trustVerifier) checkSiteKeys() error {
	if v.site.keysErr != nil {
		return unknownf(CodeSuccessionUnproven, "the pinned keys do not lead to the site's: %w", v.site.keysErr)
	}
	return nil
}

// errUnknownKey returns the error for a signer that the trusted keys lack.
func (v *trustVerifier) errUnknownKey(id string) error {
	if errors.Is(v.site.keysErr, receipt.ErrNewer) {
		return unknownf(CodeUnsupportedVersion, "%w; upgrade passport", v.site.keysErr)
	}
	if v.site.keysErr != nil {
		return invalidf(CodeUnknownKey, "%w", v.site.keysErr)
	}
	if v.mayBeBySuccessor() {
		return unknownf(CodeSuccessionUnproven,
			"key %s is not among the pinned keys, and a credential cannot show that it is their successor; "+
				"check the bundle.json beside it, or supply the site", text.Quote(id))
	}
	return invalidf(CodeUnknownKey,
		"key %s is not among the pinned keys, and no pinned key names it as successor", text.Quote(id))
}

// mayBeBySuccessor reports whether a file under an unknown key could be genuine. A bare credential
// carries no key events, so a successor may have signed it, unless the key history at hand already
// covers the moment that it claims.
func (v *trustVerifier) mayBeBySuccessor() bool {
	if v.Kind != KindCredential {
		return false
	}
	claimed := v.peek()
	if claimed.Issuer != v.opts.Issuer || claimed.Epoch.TreeSize <= v.site.treeSize {
		return false
	}
	for _, key := range v.keys.Keys {
		if key.Status == keyring.Active && claimed.IssuedAt < key.CreatedAt {
			return false
		}
	}
	return true
}

// An unverifiedSnapshot is what a snapshot says before its signature is checked. It chooses which
// passport to read from the site, and whether to say invalid or unknown. It never makes anything
// valid.
type unverifiedSnapshot struct {
	Issuer   string `json:"issuer"`
	Subject  string `json:"agentPublicId"`
	IssuedAt string `json:"issuedAt"`
	Epoch    struct {
		TreeSize int64 `json:"treeSize"`
	} `json:"epoch"`
}

// peek reads the snapshot without checking its signature. It returns the zero value for a malformed
// file, which the later checks report.
func (v *trustVerifier) peek() unverifiedSnapshot {
	isCredential := v.bundle.JWS == ""
	compact := v.bundle.JWS
	if isCredential {
		compact = v.bundle.Credential
	}
	token, err := jws.Parse(compact)
	if err != nil {
		return unverifiedSnapshot{}
	}

	var payload struct {
		unverifiedSnapshot
		CredentialSubject struct {
			Snapshot unverifiedSnapshot `json:"snapshot"`
		} `json:"credentialSubject"`
	}
	if err := canon.Extract(token.Payload, &payload); err != nil {
		return unverifiedSnapshot{}
	}
	if isCredential {
		return payload.CredentialSubject.Snapshot
	}
	return payload.unverifiedSnapshot
}
