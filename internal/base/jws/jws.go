// Package jws reads compact JSON Web Signatures (RFC 7515) that say what they are for.
//
// A compact JWS is HEADER.PAYLOAD.SIGNATURE, each in base64url. The header here has alg, kid and
// purpose, may have typ and cty, and has nothing else:
//
//	{"alg":"EdDSA","kid":"…","purpose":"passport-outcome"}
//
// The purpose keeps a signature that was made for one use from serving in another. The key always
// comes from the caller: a header that brings its own key is refused.
package jws

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"strings"

	"github.com/go-jose/go-jose/v4"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// The reasons why a JWS is refused.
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

// The uses of a signature.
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

// embeddedKeyMembers are those by which a header could bring a key, or say where to fetch one.
var embeddedKeyMembers = []string{"jwk", "jku", "x5c", "x5u"}

// Parse reads a compact JWS, whatever it is for.
func Parse(compact string) (*Token, error) {
	parts, err := decodeParts(compact)
	if err != nil {
		return nil, err
	}
	token := &Token{Payload: parts[1], compact: compact, signature: parts[2]}
	if err := token.readHeader(parts[0]); err != nil {
		return nil, err
	}
	return token, nil
}

// decodeParts returns the header, the payload and the signature.
func decodeParts(compact string) ([][]byte, error) {
	encoded := strings.SplitN(compact, ".", 4)
	// The base64 decoder skips line breaks, which would give one JWS many spellings.
	hasLineBreak := strings.Contains(compact, "\r") || strings.Contains(compact, "\n")
	if len(encoded) != 3 || len(encoded[0]) > maxHeaderSize || hasLineBreak {
		return nil, Malformed.Errorf("not a compact JWS of the form HEADER.PAYLOAD.SIGNATURE")
	}

	parts := make([][]byte, len(encoded))
	for i := range encoded {
		part, err := encoding.DecodeString(encoded[i])
		if err != nil {
			return nil, Malformed.Errorf("the JWS is not canonical base64url")
		}
		parts[i] = part
	}
	return parts, nil
}

func (t *Token) readHeader(header []byte) error {
	// The strict reading below would refuse an embedded key too, but not with a code of its own.
	var members map[string]json.RawMessage
	if err := canon.Unmarshal(header, &members); err != nil {
		return Malformed.Errorf("the JWS header: %w", err)
	}
	for _, name := range embeddedKeyMembers {
		if members[name] != nil {
			return EmbeddedKey.Errorf(
				"the JWS header names a key of its own in %q, and a document never vouches for itself", name)
		}
	}

	if err := canon.Unmarshal(header, t); err != nil {
		return Malformed.Errorf("the JWS header: %w", err)
	}
	if t.Algorithm != ES256 && t.Algorithm != EdDSA {
		return UnsupportedAlgorithm.Errorf("the JWS has alg %s; want %s or %s", text.Quote(t.Algorithm), ES256, EdDSA)
	}
	return nil
}

// ParseFor reads a compact JWS that must have been signed for one use.
func ParseFor(use Use, compact string) (*Token, error) {
	token, err := Parse(compact)
	if err != nil {
		return nil, err
	}
	if token.Purpose != use.Purpose {
		return nil, WrongPurpose.Errorf("it was signed for the purpose %s, not %q", text.Quote(token.Purpose), use.Purpose)
	}
	if token.Use != use {
		return nil, WrongPurpose.Errorf("for the purpose %q, the header's typ and cty must be %q and %q",
			use.Purpose, use.Type, use.ContentType)
	}
	return token, nil
}

// Verify checks that a P-256 or Ed25519 key signed the token, with the algorithm of its header.
func (t *Token) Verify(key crypto.PublicKey) error {
	headerAndPayload := []byte(t.compact[:strings.LastIndexByte(t.compact, '.')])
	valid := false
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		valid = t.Algorithm == ES256 && VerifyES256(key, headerAndPayload, t.signature)
	case ed25519.PublicKey:
		valid = t.Algorithm == EdDSA && ed25519.Verify(key, headerAndPayload, t.signature)
	}
	if !valid {
		return BadSignature.Errorf(
			"the signature does not verify under key %s: what it signs was changed, or another key signed it",
			text.Visible(t.KeyID))
	}
	return nil
}

// VerifyES256 checks a signature in the form that a JWS gives it: r and then s, of 32 bytes each.
func VerifyES256(key *ecdsa.PublicKey, signed, signature []byte) bool {
	const scalarSize = 32
	if len(signature) != 2*scalarSize {
		return false
	}
	r := new(big.Int).SetBytes(signature[:scalarSize])
	s := new(big.Int).SetBytes(signature[scalarSize:])
	digest := sha256.Sum256(signed)
	return ecdsa.Verify(key, digest[:], r, s)
}

// Decode reads the payload into v. The payload must be canonical JSON, so that its bytes can be
// rebuilt from its value.
func (t *Token) Decode(v any) error {
	canonical, err := canon.Transform(t.Payload)
	if err != nil {
		return Malformed.Errorf("the signed payload: %w", err)
	}
	if err := canon.Unmarshal(t.Payload, v); err != nil {
		return Malformed.Errorf("the signed payload: %w", err)
	}
	if !bytes.Equal(canonical, t.Payload) {
		return Malformed.Errorf("the signed payload is not in RFC 8785 form: sort its names, and leave out white space")
	}
	return nil
}

// Detach returns a well-formed compact JWS without its payload, as HEADER..SIGNATURE.
func Detach(compact string) string {
	header, rest, _ := strings.Cut(compact, ".")
	_, signature, _ := strings.Cut(rest, ".")
	return header + ".." + signature
}

// Attach puts back what [Detach] took out (RFC 7515, appendix F).
func Attach(detached string, payload []byte) string {
	header, signature, _ := strings.Cut(detached, "..")
	return header + "." + encoding.EncodeToString(payload) + "." + signature
}

// KeyID returns the first half of a key's RFC 7638 thumbprint, in hex.
func KeyID(public crypto.PublicKey) (string, error) {
	jwk := jose.JSONWebKey{Key: public}
	thumbprint, err := jwk.Thumbprint(crypto.SHA256)
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(thumbprint[:sha256.Size/2]), nil
}
