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

const (
	// An ES256 signature has 64 bytes, and this size in base64url.
	encodedSignatureSize = 86

	// maxEncodedHeaderSize leaves room for white space in the one header that is allowed.
	maxEncodedHeaderSize = 512
)

var (
	base64URL       = base64.RawURLEncoding.Strict()
	detachedPattern = regexp.MustCompile(`^[A-Za-z0-9_-]+\.\.[A-Za-z0-9_-]+$`)
	keyIDPattern    = regexp.MustCompile(`^[0-9a-f]{32}$`)

	errBase64 = errors.New("not canonical base64url")
	errHeader = errors.New(`the header is not exactly {"alg":"ES256","b64":false,"crit":["b64"],"kid":KEY}`)
)

// parseJWS checks the shape of a detached JWS, and returns the id of the key that it names. A JOSE
// library alone would also admit an encoded payload, b64 without crit, an embedded key and loose
// base64, some of which other verifiers refuse.
func parseJWS(detached string) (keyID string, err error) {
	encodedHeader, encodedSignature, _ := strings.Cut(detached, "..")
	hasRightSizes := len(encodedHeader) <= maxEncodedHeaderSize && len(encodedSignature) == encodedSignatureSize
	if !hasRightSizes || !detachedPattern.MatchString(detached) {
		return "", errors.New("not a detached ES256 JWS of the form HEADER..SIGNATURE")
	}
	header, err := base64URL.DecodeString(encodedHeader)
	if err != nil {
		return "", errBase64
	}
	if _, err := base64URL.DecodeString(encodedSignature); err != nil {
		return "", errBase64
	}
	return parseJWSHeader(header)
}

func parseJWSHeader(data []byte) (keyID string, err error) {
	var header struct {
		Algorithm string   `json:"alg"`
		B64       *bool    `json:"b64"`
		Critical  []string `json:"crit"`
		KeyID     string   `json:"kid"`
	}
	if err := canon.Unmarshal(data, &header); err != nil {
		return "", errHeader
	}
	// RFC 7797, section 6, requires crit to list b64.
	isUnencoded := header.B64 != nil && !*header.B64 && slices.Equal(header.Critical, []string{"b64"})
	if header.Algorithm != "ES256" || !isUnencoded || !keyIDPattern.MatchString(header.KeyID) {
		return "", errHeader
	}
	return header.KeyID, nil
}

// Verify checks that key signed the receipt (RFC 7797, section 3).
func (r *Receipt) Verify(key keyring.Public) error {
	if key.ID != r.KeyID {
		return errSignature(key)
	}
	encodedHeader, encodedSignature, _ := strings.Cut(r.Envelope.JWS, "..")
	signature, _ := base64URL.DecodeString(encodedSignature) // Open has checked the encoding.
	signingInput := slices.Concat([]byte(encodedHeader+"."), r.Envelope.Payload)
	return verifySignature(key, signingInput, signature)
}

// verifySignature checks a signature whose header is known to be the one that is allowed.
func verifySignature(key keyring.Public, signingInput, signature []byte) error {
	if !jws.VerifyES256(key.Issuer, signingInput, signature) {
		return errSignature(key)
	}
	return nil
}

func errSignature(key keyring.Public) error {
	return fmt.Errorf("the signature does not verify under key %s: "+
		"the receipt was changed after it was signed, or another key signed it", key.ID)
}
