package receipt_test

import (
	"bytes"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func revocation(reason string) *receipt.Revocation {
	return &receipt.Revocation{Reason: reason, Header: receipt.Header{
		Type: receipt.TypeRevocation, Version: 1, Issuer: "https://registry.example", ObservedAt: "2026-12-25T00:00:00.000Z", Subject: "alpha",
	}}
}

func TestFileRoundTrip(t *testing.T) {
	key := must(privatekey.Generate())
	fixture.Property(t, func(t *rapid.T) {
		signed := must(key.Sign(revocation(rapid.StringN(1, 50, -1).Draw(t, "reason"))))
		file := must(signed.File())
		var compact bytes.Buffer
		if err := json.Compact(&compact, file); err != nil || !bytes.Contains(compact.Bytes(), signed.Envelope.Payload) {
			t.Fatalf("compacting %s does not give the signed bytes: %v", file, err)
		}
		read, err := receipt.Parse(bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")))
		if err != nil || read.ID != signed.ID || read.Verify(key.Public) != nil {
			t.Fatalf("%s does not read back: %v", file, err)
		}
	})
}

// Each header is validly signed, so only its shape can be why it is refused.
func TestHeaderShape(t *testing.T) {
	key := must(privatekey.Generate())
	payload := must(key.Sign(revocation("Why."))).Envelope.Payload
	encode := base64.RawURLEncoding.EncodeToString
	sign := func(header string) string {
		protected := encode(fmt.Appendf(nil, header, key.ID))
		var sig struct{ R, S *big.Int }
		must(asn1.Unmarshal(must(key.SignArtifact(append([]byte(protected+"."), payload...))), &sig))
		return protected + ".." + encode(append(sig.R.FillBytes(make([]byte, 32)), sig.S.FillBytes(make([]byte, 32))...))
	}
	check := func(jws string) error {
		r, err := receipt.Envelope{Payload: payload, JWS: jws}.Open()
		if err != nil {
			return err
		}
		return r.Verify(key.Public)
	}
	good := sign(`{"kid":%q,"crit":["b64"],"b64":false,"alg":"ES256"}`)
	if err := check(good); err != nil {
		t.Fatal(err)
	}
	for name, jws := range map[string]string{
		"no crit":          sign(`{"alg":"ES256","b64":false,"kid":%q}`),
		"no b64":           sign(`{"alg":"ES256","crit":["b64"],"kid":%q}`),
		"b64 true":         sign(`{"alg":"ES256","b64":true,"crit":["b64"],"kid":%q}`),
		"more in crit":     sign(`{"alg":"ES256","b64":false,"crit":["b64","exp"],"kid":%q}`),
		"alg none":         sign(`{"alg":"none","b64":false,"crit":["b64"],"kid":%q}`),
		"another member":   sign(`{"alg":"ES256","b64":false,"crit":["b64"],"kid":%q,"typ":"JWT"}`),
		"a member twice":   sign(`{"alg":"none","alg":"ES256","b64":false,"crit":["b64"],"kid":%q}`),
		"upper case":       sign(`{"ALG":"ES256","b64":false,"crit":["b64"],"kid":%q}`),
		"another kid":      sign(`{"alg":"ES256","b64":false,"crit":["b64"],"kid":"%.24s00000000"}`),
		"attached payload": strings.Replace(good, "..", "."+encode(payload)+".", 1),
		"padding":          good + "==",
		"no signature":     good[:strings.Index(good, "..")+2],
	} {
		if check(jws) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

// One key in 128 has a coordinate that begins with a zero byte.
func TestKeySetKeepsLeadingZeros(t *testing.T) {
	key := must(privatekey.Generate())
	for must(key.Issuer.Bytes())[1] != 0 {
		key = must(privatekey.Generate())
	}
	ring := new(keyring.Ring)
	if err := ring.Add(key.Public, ""); err != nil {
		t.Fatal(err)
	}
	read := must(keyring.ParseJWKS(must(ring.JWKS("registry.example"))))
	if err := must(key.Sign(revocation("Why."))).Verify(read.Active().Public); err != nil {
		t.Error(err)
	}
}
