package a2a

import (
	"crypto"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/go-jose/go-jose/v4"
	"github.com/gowebpki/jcs"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// Only so many signatures of a card are tried, each with so many keys.
const (
	maxSignatures = 4
	maxKeys       = 16
)

// A signatureStatus is the verdict on a card's signatures.
type signatureStatus string

const (
	verified   signatureStatus = "verified"
	unverified signatureStatus = "unverified" // we could not tell
	invalid    signatureStatus = "invalid"
	unsigned   signatureStatus = "unsigned" // shown in a change, and never saved
)

var publicKeyAlgorithms = []jose.SignatureAlgorithm{
	jose.ES256, jose.ES384, jose.ES512,
	jose.EdDSA,
	jose.RS256, jose.RS384, jose.RS512,
	jose.PS256, jose.PS384, jose.PS512,
}

var (
	errNotJWS   = errors.New("it is not a JWS with a public-key algorithm")
	errMismatch = errors.New("it does not fit the card and the key on its origin")
)

// A fetchFunc is [format.Document.Fetch].
type fetchFunc func(url string) ([]byte, error)

// checkSignatures returns nil for a card without signatures. One good signature is enough. Failing
// that, a signature that does not fit outranks one that could not be checked.
//
// The key comes from the card's own origin, so a verified signature shows only that the card is that
// origin's.
func checkSignatures(card object, signatures []any, revision string, fetch fetchFunc) *surface.Signature {
	var verdict *surface.Signature
	for _, signature := range signatures[:min(len(signatures), maxSignatures)] {
		thumbprint, err := checkSignature(card, format.As[object](signature), fetch)
		switch {
		case err == nil:
			return &surface.Signature{Status: string(verified), Key: thumbprint}
		case errors.Is(err, errMismatch) && revision == revision10:
			verdict = &surface.Signature{Status: string(invalid), Reason: err.Error()}
		case errors.Is(err, errMismatch):
			reason := err.Error() + ", but v0.3 does not say which bytes are signed"
			verdict = &surface.Signature{Status: string(unverified), Reason: reason}
		case verdict == nil:
			verdict = &surface.Signature{Status: string(unverified), Reason: err.Error()}
		}
	}
	return verdict
}

// checkSignature returns the RFC 7638 thumbprint of the key that made one signature of a card.
func checkSignature(card, signature object, fetch fetchFunc) (string, error) {
	jws, header, err := parseSignature(signature)
	if err != nil {
		return "", err
	}
	keys, err := fetchKeys(header, fetch)
	if err != nil {
		return "", err
	}

	if key, ok := findSigner(jws, keys, card); ok {
		thumbprint, err := key.Thumbprint(crypto.SHA256)
		if err != nil {
			return "", err
		}
		return base64.RawURLEncoding.EncodeToString(thumbprint), nil
	}

	// The JavaScript SDK drops the security schemes from a card of its own type before it signs.
	if _, ok := card["securitySchemes"]; ok {
		rest := maps.Clone(card)
		delete(rest, "securitySchemes")
		if _, ok := findSigner(jws, keys, rest); ok {
			return "", errors.New("it covers all of the card but its security schemes")
		}
	}
	return "", errMismatch
}

// A protectedHeader says where the key of a signature is.
type protectedHeader struct {
	KeyID     string `json:"kid"`
	KeySetURL string `json:"jku"`
}

func parseSignature(signature object) (*jose.JSONWebSignature, *protectedHeader, error) {
	protected := format.As[string](signature["protected"])
	headerJSON, err := base64.RawURLEncoding.DecodeString(protected)
	if err != nil {
		return nil, nil, errNotJWS
	}
	header := new(protectedHeader)
	if err := canon.Extract(headerJSON, header); err != nil {
		return nil, nil, errNotJWS
	}

	detached := protected + ".." + format.As[string](signature["signature"])
	jws, err := jose.ParseDetached(detached, []byte{}, publicKeyAlgorithms)
	if err != nil {
		return nil, nil, errNotJWS
	}
	return jws, header, nil
}

// fetchKeys returns the public keys that a header may mean. If it names no key id, that is all the
// keys in its set.
func fetchKeys(header *protectedHeader, fetch fetchFunc) ([]jose.JSONWebKey, error) {
	if header.KeySetURL == "" {
		return nil, errors.New("it does not say where its key is")
	}
	data, err := fetch(header.KeySetURL)
	if err != nil {
		return nil, fmt.Errorf("its key was not read: %w", err)
	}

	// Each key is parsed alone, so that one of an unknown type voids no other.
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	_ = canon.Extract(data, &set) // A set that does not parse has no keys.
	var keys []jose.JSONWebKey
	for _, raw := range set.Keys {
		var key jose.JSONWebKey
		if err := key.UnmarshalJSON(raw); err != nil {
			continue
		}
		isMeant := header.KeyID == "" || key.KeyID == header.KeyID
		if isMeant && key.IsPublic() {
			keys = append(keys, key)
		}
		if len(keys) == maxKeys {
			break
		}
	}
	if len(keys) == 0 {
		return nil, errors.New("its key is not in the set that it names")
	}
	return keys, nil
}

// findSigner returns the key that signed a card in any of the forms in which cards are signed.
func findSigner(jws *jose.JSONWebSignature, keys []jose.JSONWebKey, card object) (*jose.JSONWebKey, bool) {
	for _, form := range signedForms(card) {
		payload, err := jcs.Transform(canon.Encode(form))
		if err != nil {
			continue
		}
		for _, key := range keys {
			if err := jws.DetachedVerify(payload, key); err == nil {
				return &key, true
			}
		}
	}
	return nil, false
}
