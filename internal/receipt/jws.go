package receipt

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/keyring"
)

// An ES256 signature is 64 bytes: 86 characters of base64url.
var (
	detachedForm = regexp.MustCompile(`^[A-Za-z0-9_-]{1,512}\.\.[A-Za-z0-9_-]{86}$`)
	kidForm      = regexp.MustCompile(`^[0-9a-f]{32}$`)
)

// keyID checks the shape of a JWS and returns the key that it names. go-jose
// alone would also admit an encoded payload, b64 without crit, an embedded key
// and loose base64, some of which other verifiers refuse.
func keyID(jws string) (string, error) {
	if !detachedForm.MatchString(jws) {
		return "", errors.New("not a detached ES256 JWS of the form HEADER..SIGNATURE")
	}
	protected, signature, _ := strings.Cut(jws, "..")
	data, err1 := base64.RawURLEncoding.Strict().DecodeString(protected)
	_, err2 := base64.RawURLEncoding.Strict().DecodeString(signature)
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
	jws, err := jose.ParseDetached(r.Envelope.JWS, r.Envelope.Payload, []jose.SignatureAlgorithm{jose.ES256})
	if err == nil {
		_, err = jws.Verify(key.Issuer)
	}
	if err != nil || key.ID != r.KeyID {
		return fmt.Errorf("the signature does not verify under key %s: the receipt was changed after it was signed, or another key signed it", key.ID)
	}
	return nil
}
