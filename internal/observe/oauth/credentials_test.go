package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/sigstore/sigstore/pkg/cryptoutils"

	"github.com/passport/passport/internal/dev/fixture/fakeauth"
)

func (s *scene) machineToken(client Client) (Token, error) {
	client.ID = fakeauth.ClientID
	grant := &ClientCredentials{Endpoint: s.endpoint, Client: client, Issuer: s.Issuer, AllowPrivate: true, Timeout: patience}
	return grant.Token(s.t.Context(), s.published(), "")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnAssertionIsSignedWithAKeyAsPeopleSaveIt(t *testing.T) {
	keys := []crypto.Signer{
		must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)),
		must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)),
		must(rsa.GenerateKey(rand.Reader, 2048)),
		ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)),
	}
	for _, key := range keys {
		s := newScene(t)
		s.ClientKey = key.Public()
		pem := string(must(cryptoutils.MarshalPrivateKeyToPEM(key)))
		jwk := string(must(jose.JSONWebKey{Key: key, KeyID: "one"}.MarshalJSON()))
		for i, saved := range []string{pem, jwk, "\uFEFF" + strings.ReplaceAll(pem, "\n", "\r\n"), strings.ReplaceAll(pem, "\n", `\n`)} {
			if _, err := s.machineToken(Client{Key: saved}); err != nil {
				t.Errorf("%T in form %d: %v", key, i, err)
			}
		}
		public := string(must(jose.JSONWebKey{Key: key.Public()}.MarshalJSON()))
		wantError(t, CheckKey(public), "want a private")
	}
}

func TestTheScopesAreThoseThatWereGranted(t *testing.T) {
	s := newScene(t, "grants=write offline_access admin write", "lacks=code_challenge_methods_supported")
	token, err := s.machineToken(Client{Secret: fakeauth.ClientSecret})
	if err != nil || !slices.Equal(token.Scopes, []string{"admin", "write"}) {
		t.Errorf("the scopes are %q: %v", token.Scopes, err)
	}
	for _, scopes := range []string{"read\x1b[2J", strings.Repeat("a", 20<<10)} {
		s.Set("grants=" + scopes)
		_, err = s.machineToken(Client{Secret: fakeauth.ClientSecret})
		wantError(t, err, "the scopes that the issuer")
	}
}

func TestASecretDoesNotFollowARedirect(t *testing.T) {
	s := newScene(t, "token=307")
	_, err := s.machineToken(Client{Secret: fakeauth.ClientSecret})
	wantError(t, err, "HTTP 307")
	s.wantCount("/elsewhere", 0)
}
