// Package jws reads compact JWSs that say what they are for.
//
// The protected header has alg, kid and purpose, may have typ and cty, and has
// nothing else. The purpose keeps a signature made for one use from serving in
// another. The key is always the caller's: a header that brings its own is refused.
package jws

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// Why a JWS is refused.
const (
	Malformed            problem.Code = "MALFORMED"
	WrongPurpose         problem.Code = "WRONG_PURPOSE"
	UnsupportedAlgorithm problem.Code = "UNSUPPORTED_ALGORITHM"
	EmbeddedKey          problem.Code = "EMBEDDED_KEY"
	BadSignature         problem.Code = "BAD_SIGNATURE"
)

// The algorithms. An issuer signs with ES256 only.
const (
	ES256 = "ES256"
	EdDSA = "EdDSA"
)

// A Use is the members of a header that say what a signature is for.
type Use struct {
	Purpose     string `json:"purpose"`
	Type        string `json:"typ,omitempty"`
	ContentType string `json:"cty,omitempty"`
}

// Every use that there is.
var (
	Snapshot   = Use{Purpose: "passport-trust-snapshot"}
	Credential = Use{Purpose: "passport-trust-credential", Type: "vc+jwt", ContentType: "vc"}
	Outcome    = Use{Purpose: "passport-outcome"}
	AgentToken = Use{Purpose: "passport-agent-token"}
)

// A Token is a well-formed JWS whose signature is not yet checked.
type Token struct {
	Algorithm string `json:"alg"`
	KeyID     string `json:"kid"`
	Use
	Payload []byte `json:"-"`

	compact   string
	signature []byte
}

const maxHeaderSize = 8 << 10

var encoding = base64.RawURLEncoding.Strict()

// Parse reads a compact JWS, whatever it is for.
func Parse(compact string) (*Token, error) {
	parts := strings.SplitN(compact, ".", 4)
	if len(parts) != 3 || len(parts[0]) > maxHeaderSize || strings.Contains(compact, "\r") || strings.Contains(compact, "\n") { // which the decoder would skip
		return nil, Malformed.Errorf("not a compact JWS of the form HEADER.PAYLOAD.SIGNATURE")
	}
	var decoded [3][]byte
	for i, part := range parts {
		var err error
		if decoded[i], err = encoding.DecodeString(part); err != nil {
			return nil, Malformed.Errorf("the JWS is not canonical base64url")
		}
	}
	var members map[string]json.RawMessage
	if err := canon.Unmarshal(decoded[0], &members); err != nil {
		return nil, Malformed.Errorf("the JWS header: %w", err)
	}
	for _, name := range []string{"jwk", "jku", "x5c", "x5u"} {
		if members[name] != nil {
			return nil, EmbeddedKey.Errorf("the JWS header names a key of its own in %q, and a document never vouches for itself", name)
		}
	}
	t := &Token{Payload: decoded[1], compact: compact, signature: decoded[2]}
	if err := canon.Unmarshal(decoded[0], t); err != nil {
		return nil, Malformed.Errorf("the JWS header: %w", err)
	}
	if t.Algorithm != ES256 && t.Algorithm != EdDSA {
		return nil, UnsupportedAlgorithm.Errorf("the JWS has alg %s; want %s or %s", text.Quote(t.Algorithm), ES256, EdDSA)
	}
	return t, nil
}

// ParseFor reads a compact JWS that must have been signed for one use.
func ParseFor(use Use, compact string) (*Token, error) {
	t, err := Parse(compact)
	switch {
	case err != nil:
		return nil, err
	case t.Purpose != use.Purpose:
		return nil, WrongPurpose.Errorf("it was signed for the purpose %s, not %q", text.Quote(t.Purpose), use.Purpose)
	case t.Use != use:
		return nil, WrongPurpose.Errorf("for the purpose %q, the header's typ and cty must be %q and %q", use.Purpose, use.Type, use.ContentType)
	}
	return t, nil
}

// Verify checks that key, which is a P-256 or Ed25519 one, signed the token.
func (t *Token) Verify(key crypto.PublicKey) error {
	signed, valid := []byte(t.compact[:strings.LastIndexByte(t.compact, '.')]), false
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		valid = t.Algorithm == ES256 && VerifyES256(key, signed, t.signature)
	case ed25519.PublicKey:
		valid = t.Algorithm == EdDSA && ed25519.Verify(key, signed, t.signature)
	}
	if !valid {
		return BadSignature.Errorf("the signature does not verify under key %s: what it signs was changed, or another key signed it", text.Visible(t.KeyID))
	}
	return nil
}

// VerifyES256 checks a signature as a JWS has it: r and then s, of 32 bytes each.
func VerifyES256(key *ecdsa.PublicKey, signed, signature []byte) bool {
	digest := sha256.Sum256(signed)
	return len(signature) == 64 && ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:]))
}

// Decode reads the payload, which must be canonical JSON.
func (t *Token) Decode(v any) error {
	canonical, err := canon.Transform(t.Payload)
	if err == nil {
		err = canon.Unmarshal(t.Payload, v)
	}
	switch {
	case err != nil:
		return Malformed.Errorf("the signed payload: %w", err)
	case string(canonical) != string(t.Payload):
		return Malformed.Errorf("the signed payload is not in RFC 8785 form: sort its names, and leave out white space")
	}
	return nil
}

// Detach returns a compact JWS without its payload, as HEADER..SIGNATURE.
func Detach(compact string) string {
	return compact[:strings.IndexByte(compact, '.')+1] + compact[strings.LastIndexByte(compact, '.'):]
}

// Attach puts back what [Detach] took out (RFC 7515, appendix F).
func Attach(detached string, payload []byte) string {
	header, signature, _ := strings.Cut(detached, "..")
	return header + "." + encoding.EncodeToString(payload) + "." + signature
}

// KeyID returns the first half of a key's RFC 7638 thumbprint, in hex.
func KeyID(public crypto.PublicKey) (string, error) {
	thumbprint, err := (&jose.JSONWebKey{Key: public}).Thumbprint(crypto.SHA256)
	return fmt.Sprintf("%.16x", thumbprint), err
}
