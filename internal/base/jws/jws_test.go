package jws

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/base/problem"
)

const outcomeHeader = `{"alg":"EdDSA","kid":"k","purpose":"passport-outcome"}`

var (
	testKey    = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	anotherKey = ed25519.NewKeyFromSeed(slices.Repeat([]byte{1}, ed25519.SeedSize))
)

// sign returns a compact JWS by testKey, whatever the header says.
func sign(header, payload string) string {
	signed := encoding.EncodeToString([]byte(header)) + "." + encoding.EncodeToString([]byte(payload))
	return signed + "." + encoding.EncodeToString(ed25519.Sign(testKey, []byte(signed)))
}

// open does all that a reader of an outcome does, and returns the code of any refusal.
func open(t *testing.T, compact string, key crypto.PublicKey) problem.Code {
	t.Helper()
	token, err := ParseFor(Outcome, compact)
	if err == nil {
		err = token.Verify(key)
	}
	if err == nil {
		err = token.Decode(new(any))
	}
	if err == nil {
		return ""
	}
	code, _ := problem.CodeOf(err)
	if code == "" {
		t.Errorf("%v has no code", err)
	}
	return code
}

func TestEachRefusalHasItsCode(t *testing.T) {
	good := sign(outcomeHeader, `{"a":1}`)
	withHeader := func(old, changed string) string {
		return sign(strings.Replace(outcomeHeader, old, changed, 1), `{"a":1}`)
	}
	for name, test := range map[string]struct {
		compact string
		want    problem.Code
	}{
		"a good one":             {good, ""},
		"detached and attached":  {Attach(Detach(good), []byte(`{"a":1}`)), ""},
		"another payload":        {Attach(Detach(good), []byte(`{"a":2}`)), BadSignature},
		"the other algorithm":    {withHeader("EdDSA", "ES256"), BadSignature},
		"no algorithm":           {withHeader("EdDSA", "none"), UnsupportedAlgorithm},
		"a shared secret":        {withHeader("EdDSA", "HS256"), UnsupportedAlgorithm},
		"another purpose":        {withHeader("passport-outcome", "passport-agent-token"), WrongPurpose},
		"a type that is not due": {withHeader("{", `{"typ":"JWT",`), WrongPurpose},
		"a key of its own":       {withHeader("{", `{"jwk":{},`), EmbeddedKey},
		"a certificate":          {withHeader("{", `{"x5c":[],`), EmbeddedKey},
		"an unknown member":      {withHeader("{", `{"crit":["x"],`), Malformed},
		"a repeated member":      {withHeader("{", `{"alg":"ES256",`), Malformed},
		"a long header":          {withHeader(`"k"`, `"`+strings.Repeat("k", maxHeaderSize)+`"`), Malformed},
		"a fourth part":          {good + ".", Malformed},
		"a line break":           {good + "\n", Malformed},
		"padding":                {good + "==", Malformed},
		"an unsorted payload":    {sign(outcomeHeader, `{"b":1,"a":1}`), Malformed},
	} {
		got := open(t, test.compact, testKey.Public())
		if got != test.want {
			t.Errorf("%s: got the code %q, want %q", name, got, test.want)
		}
	}

	if open(t, good, anotherKey.Public()) != BadSignature {
		t.Error("another key was accepted")
	}
}

func TestES256FromAnotherLibraryVerifies(t *testing.T) {
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), slices.Repeat([]byte{1}, 32))
	if err != nil {
		t.Fatal(err)
	}
	options := new(jose.SignerOptions).WithHeader("kid", "k").WithHeader("purpose", Outcome.Purpose)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: private}, options)
	if err != nil {
		t.Fatal(err)
	}
	signed, err := signer.Sign([]byte(`{"a":1}`))
	if err != nil {
		t.Fatal(err)
	}
	compact, err := signed.CompactSerialize()
	if err != nil {
		t.Fatal(err)
	}

	for candidate, want := range map[string]problem.Code{
		compact: "",
		Attach(Detach(compact), []byte(`{"a":2}`)):  BadSignature,
		compact[:strings.LastIndex(compact, ".")+1]: BadSignature,
	} {
		got := open(t, candidate, &private.PublicKey)
		if got != want {
			t.Errorf("%s: got the code %q, want %q", candidate, got, want)
		}
	}
}

// The key and its thumbprint are those of RFC 8037, appendix A.3.
func TestKeyIDIsHalfOfTheThumbprint(t *testing.T) {
	public, err := encoding.DecodeString("11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo")
	if err != nil {
		t.Fatal(err)
	}
	got, err := KeyID(ed25519.PublicKey(public))
	if err != nil || got != "90facafea9b1556698540f70c0117a22" {
		t.Errorf("got %s, %v", got, err)
	}
}
