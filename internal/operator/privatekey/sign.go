package privatekey

import (
	"crypto"
	"crypto/ed25519"
	"crypto/sha256"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// Sign makes a receipt, whose signature is a detached JWS over the unencoded payload (RFC 7797). It
// refuses a payload that a verifier would refuse.
func (k *Key) Sign(body receipt.Payload) (*receipt.Receipt, error) {
	payload, err := canon.Marshal(body)
	if err != nil {
		return nil, err
	}
	options := new(jose.SignerOptions).WithBase64(false)
	signed, err := signJWS(jws.ES256, k.ID, k.issuer, options, payload)
	if err != nil {
		return nil, err
	}
	detached, err := signed.DetachedCompactSerialize()
	if err != nil {
		return nil, err
	}
	return receipt.Envelope{Payload: payload, JWS: detached}.Open()
}

// SignFor returns a compact JWS that can serve only one use.
func (k *Key) SignFor(use jws.Use, payload []byte) (string, error) {
	return signCompact(jws.ES256, k.ID, k.issuer, use, payload)
}

func signCompact(algorithm, keyID string, key crypto.Signer, use jws.Use, payload []byte) (string, error) {
	options := new(jose.SignerOptions).WithHeader("purpose", use.Purpose)
	if use.Type != "" {
		options = options.WithType(jose.ContentType(use.Type)).WithContentType(jose.ContentType(use.ContentType))
	}
	signed, err := signJWS(algorithm, keyID, key, options, payload)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

func signJWS(
	algorithm, keyID string, key crypto.Signer, options *jose.SignerOptions, payload []byte,
) (*jose.JSONWebSignature, error) {
	signingKey := jose.SigningKey{
		Algorithm: jose.SignatureAlgorithm(algorithm),
		Key:       jose.JSONWebKey{Key: key, KeyID: keyID},
	}
	signer, err := jose.NewSigner(signingKey, options)
	if err != nil {
		return nil, err
	}
	return signer.Sign(payload)
}

// SignArtifact returns the DER signature that goes into a Rekor entry. A JWS signature cannot serve
// there, because it covers the JWS header too. This signature is deterministic (RFC 6979), so that
// submitting an artifact again finds the same entry.
func (k *Key) SignArtifact(artifact []byte) ([]byte, error) {
	digest := sha256.Sum256(artifact)
	return k.issuer.Sign(nil, digest[:], crypto.SHA256)
}

// SignCheckpoint signs the head of the log whose name is origin.
func (k *Key) SignCheckpoint(origin string, head merkle.Head) (*merkle.Checkpoint, error) {
	verifier, err := k.NoteVerifier(origin)
	if err != nil {
		return nil, err
	}
	return merkle.SignCheckpoint(head, noteSigner{Verifier: verifier, key: k.checkpoint})
}

// A noteSigner is a [note.Signer] that takes its name and key hash from the matching verifier.
type noteSigner struct {
	note.Verifier
	key ed25519.PrivateKey
}

func (s noteSigner) Sign(message []byte) ([]byte, error) {
	return ed25519.Sign(s.key, message), nil
}
