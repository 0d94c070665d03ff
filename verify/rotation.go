package verify

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// An unverified is what a snapshot says before its signature is checked. It chooses which
// passport to read, and whether to say invalid or unknown. It never makes anything valid.
type unverified struct {
	Issuer   string `json:"issuer"`
	Subject  string `json:"agentPublicId"`
	IssuedAt string `json:"issuedAt"`
	Epoch    struct {
		TreeSize int64 `json:"treeSize"`
	} `json:"epoch"`
}

// peek returns the zero value for a malformed file, which later checks report.
func (v *trustVerifier) peek() unverified {
	compact := v.bundle.JWS
	if compact == "" {
		compact = v.bundle.Credential
	}
	token, err := jws.Parse(compact)
	if err != nil {
		return unverified{}
	}
	var payload struct {
		unverified
		Credential struct {
			Snapshot unverified `json:"snapshot"`
		} `json:"credentialSubject"`
	}
	if err := canon.Extract(token.Payload, &payload); err != nil {
		return unverified{}
	}
	if v.bundle.JWS == "" {
		return payload.Credential.Snapshot
	}
	return payload.unverified
}

// followSite applies the key events of the subject's passport on the site. They come before
// a bundle's own, so that whoever kept a retired key cannot name another successor.
// A site that cannot be read leaves the file to be judged as it would be offline.
func (v *trustVerifier) followSite() {
	subject := v.peek().Subject
	if v.opts.ReadPassport == nil || slug.Check(subject) != nil {
		return
	}
	data, err := v.opts.ReadPassport(subject)
	if err != nil {
		return
	}
	site := newVerifier(v.opts)
	if _, err := site.parse(data); err != nil {
		return
	}
	events, err := receipt.OpenAll(site.doc.KeyEvents)
	if err != nil {
		return
	}
	keys, err := receipt.Follow(v.keys, events)
	if err != nil {
		v.siteKeysErr = err
		return
	}
	v.keys = keys
	v.sitePassport = data
	if checkpoint, err := merkle.ParseCheckpoint(string(site.doc.Checkpoint)); err == nil {
		v.siteSize = checkpoint.Size
	}
}

// errUnknownKey judges a signer that the trusted keys lack. A bare credential has no key
// events, so it may be genuine and signed by a successor, unless the key history at hand
// already covers the moment that it claims.
func (v *trustVerifier) errUnknownKey(id string) error {
	if v.siteKeysErr != nil {
		return refuse(CodeUnknownKey, "%w", v.siteKeysErr)
	}
	claimed := v.peek()
	mayBeSuccessor := v.Kind == KindCredential && v.key == nil && claimed.Issuer == v.opts.Issuer && claimed.Epoch.TreeSize > v.siteSize
	for _, key := range v.keys.Keys {
		if key.Status == keyring.Active && claimed.IssuedAt < key.CreatedAt {
			mayBeSuccessor = false
		}
	}
	if mayBeSuccessor {
		return undecided(CodeSuccessionUnproven, "key %s is not among the pinned keys, and a credential cannot show that it is their successor; check the bundle.json beside it, or supply the site", text.Quote(id))
	}
	return refuse(CodeUnknownKey, "key %s is not among the pinned keys, and no pinned key names it as successor", text.Quote(id))
}
