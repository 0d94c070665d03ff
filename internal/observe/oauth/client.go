package oauth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
)

// A Client is who we are to an issuer. With neither a secret nor a key, it is a public client.
type Client struct {
	ID     string `json:"id"`
	Secret string `json:"secret,omitempty"`
	// Key is a private key, as PEM or a JWK, that signs assertions in place of a secret (RFC 7523).
	Key string `json:"key,omitempty"`
	// AuthMethod is set if the issuer chose one when it registered the client.
	AuthMethod string `json:"auth_method,omitempty"`
}

// The ways to present a secret.
const (
	secretInHeader = "client_secret_basic"
	secretInForm   = "client_secret_post"
)

// usesBasic reports whether the client's secret goes in a header, which is the default of RFC 8414.
func (c Client) usesBasic(issuer Issuer) bool {
	if c.Secret == "" {
		return false
	}
	if c.AuthMethod != "" {
		return c.AuthMethod == secretInHeader
	}
	return slices.Contains(issuer.AuthMethods, secretInHeader) || !slices.Contains(issuer.AuthMethods, secretInForm)
}

// assertionLifetime allows for a clock that is a little behind the issuer's.
const assertionLifetime = 5 * time.Minute

// addAssertion adds a new signed assertion to a form, if the client has a key. Its audience is the
// issuer and not the token endpoint, so that no other issuer can be made to accept it.
func (c Client) addAssertion(form url.Values, issuer Issuer) error {
	if c.Key == "" {
		return nil
	}
	signer, err := newSigner(c.Key)
	if err != nil {
		return err
	}
	now := time.Now()
	assertion, err := jwt.Signed(signer).Claims(jwt.Claims{
		Issuer:   c.ID,
		Subject:  c.ID,
		Audience: jwt.Audience{issuer.URL},
		ID:       rand.Text(),
		IssuedAt: jwt.NewNumericDate(now),
		Expiry:   jwt.NewNumericDate(now.Add(assertionLifetime)),
	}).Serialize()
	if err != nil {
		return errNoKey
	}
	form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
	form.Set("client_assertion", assertion)
	return nil
}

// errNoKey stands for the errors of the parsers, which may repeat a part of the key.
var errNoKey = errors.New("want a private EC, RSA or Ed25519 key, as a JWK or as PEM without a passphrase")

// CheckKey refuses a text that cannot sign an assertion.
func CheckKey(key string) error {
	return Client{Key: key}.addAssertion(url.Values{}, Issuer{})
}

func newSigner(text string) (jose.Signer, error) {
	var key jose.JSONWebKey
	var err error
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if strings.HasPrefix(text, "{") {
		err = key.UnmarshalJSON([]byte(text))
	} else {
		// A file of variables has one line for each, so people write PEM there with \n.
		key.Key, err = cryptoutils.UnmarshalPEMToPrivateKey([]byte(strings.ReplaceAll(text, `\n`, "\n")), nil)
	}
	if err != nil {
		return nil, errNoKey
	}

	algorithm := jose.SignatureAlgorithm(key.Algorithm)
	if algorithm == "" {
		algorithm = usualAlgorithm(key.Key)
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil)
	if err != nil {
		return nil, errNoKey
	}
	return signer, nil
}

func usualAlgorithm(key any) jose.SignatureAlgorithm {
	switch key := key.(type) {
	case *ecdsa.PrivateKey:
		bySize := map[int]jose.SignatureAlgorithm{256: jose.ES256, 384: jose.ES384, 521: jose.ES512}
		return bySize[key.Params().BitSize]
	case *rsa.PrivateKey:
		return jose.RS256
	case ed25519.PrivateKey:
		return jose.EdDSA
	}
	return ""
}
