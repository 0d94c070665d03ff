package agent

import (
	"slices"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/text"
)

// A Signer is an agent as its receipts leave it.
type Signer struct {
	Slug string
	// Profile has no revoked key among its keys.
	Profile
	Revoked []string // the ids of keys that can never sign again
}

// Authenticate returns the key with which the agent signed a token.
func (s *Signer) Authenticate(token *jws.Token) (Key, error) {
	key, found := s.Key(token.KeyID)
	if slices.Contains(s.Revoked, token.KeyID) {
		return key, RevokedSigner.Errorf("key %s of %s is revoked", token.KeyID, s.Slug)
	}
	if !found {
		return key, UnknownSigner.Errorf("%s has no key %s", s.Slug, text.Quote(token.KeyID)).
			Hintf(`the registry's operator adds one with "passport agent add-key"`)
	}
	return key, token.Verify(key.Public())
}
