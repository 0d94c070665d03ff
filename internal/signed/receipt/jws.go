package receipt

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/signed/keyring"
)

// The size of an ES256 signature, in bytes and in base64url.
const signatureSize, encodedSignatureSize = 64, 86

var (
	encoding     = base64.RawURLEncoding.Strict()
	detachedForm = regexp.MustCompile(`^[A-Za-z0-9_-]+\.\.[A-Za-z0-9_-]+$`)
	kidForm      = regexp.MustCompile(`^[0-9a-f]{32}$`)
)

// keyID checks the shape of a JWS and returns the key that it names. A JOSE
// library alone would also admit an encoded payload, b64 without crit, an embedded key
// and loose base64, some of which other verifiers refuse.
func keyID(detached string) (string, error) {
	protected, signature, _ := strings.Cut(detached, "..")
	if len(protected) > 512 || len(signature) != encodedSignatureSize || !detachedForm.MatchString(detached) {
		return "", errors.New("not a detached ES256 JWS of the form HEADER..SIGNATURE")
	}
	data, err1 := encoding.DecodeString(protected)
	_, err2 := encoding.DecodeString(signature)
	if err1 != nil || err2 != nil {
		return "", errors.New("not canonical base64url")
	}
	var h struct {
		Alg  string   `json:"alg"`
		B64  *bool    `json:"b64"`
		Crit []string `json:"crit"`
		Kid  string   `json:"kid"`
	}
	err := canon.Unmarshal(data, &h)
	if err != nil || h.Alg != "ES256" || h.B64 == nil || *h.B64 || !slices.Equal(h.Crit, []string{"b64"}) || !kidForm.MatchString(h.Kid) {
		return "", errors.New(`the header is not exactly {"alg":"ES256","b64":false,"crit":["b64"],"kid":KEY}`)
	}
	return h.Kid, nil
}

// Verify checks that key signed the receipt.
func (r *Receipt) Verify(key keyring.Public) error {
	protected, encoded, _ := strings.Cut(r.Envelope.JWS, "..")
	signature, _ := encoding.DecodeString(encoded) // checked when the receipt was opened
	if key.ID != r.KeyID {
		return errSignature(key)
	}
	return verify(key, slices.Concat([]byte(protected+"."), r.Envelope.Payload), signature)
}

// verify is RFC 7797's check, on a header that is known to be the one allowed.
func verify(key keyring.Public, signed, signature []byte) error {
	if !jws.VerifyES256(key.Issuer, signed, signature) {
		return errSignature(key)
	}
	return nil
}

func errSignature(key keyring.Public) error {
	return fmt.Errorf("the signature does not verify under key %s: the receipt was changed after it was signed, or another key signed it", key.ID)
}
