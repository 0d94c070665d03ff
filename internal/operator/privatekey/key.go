// Package privatekey is the only code that holds a private key.
package privatekey

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

const pemType = "PRIVATE KEY"

// A Key signs receipts, snapshots, anchors and checkpoints.
type Key struct {
	keyring.Public
	issuer     *ecdsa.PrivateKey
	checkpoint ed25519.PrivateKey
}

// Generate makes a new key.
func Generate() (*Key, error) {
	issuer, err1 := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	_, checkpoint, err2 := ed25519.GenerateKey(rand.Reader)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return newKey(issuer, checkpoint)
}

func newKey(issuer *ecdsa.PrivateKey, checkpoint ed25519.PrivateKey) (*Key, error) {
	public, err := keyring.NewPublic(&issuer.PublicKey, checkpoint.Public().(ed25519.PublicKey))
	if err != nil {
		return nil, err
	}
	return &Key{public, issuer, checkpoint}, nil
}

// Encode returns the key as two PKCS #8 PEM blocks under a comment, a form that
// other tools can read and that secret scanners recognise.
func (k *Key) Encode() ([]byte, error) {
	return encode(fmt.Sprintf("# passport signing key %s. Keep it secret, and keep a backup.\n", k.ID), k.issuer, k.checkpoint)
}

func encode(comment string, keys ...any) ([]byte, error) {
	out := []byte(comment)
	for _, private := range keys {
		der, err := x509.MarshalPKCS8PrivateKey(private)
		if err != nil {
			return nil, err
		}
		out = append(out, pem.EncodeToMemory(&pem.Block{Type: pemType, Bytes: der})...)
	}
	return out, nil
}

// decode returns the first private key in data, or nil, and what follows it.
func decode(data []byte) (key any, rest []byte) {
	block, rest := pem.Decode(data)
	if block != nil && block.Type == pemType {
		key, _ = x509.ParsePKCS8PrivateKey(block.Bytes) // nil if it is none
	}
	return key, rest
}

// Parse reads what Encode writes. Its errors repeat nothing of the input.
func Parse(data []byte) (*Key, error) {
	first, rest := decode(data)
	second, _ := decode(rest)
	issuer, ok1 := first.(*ecdsa.PrivateKey)
	checkpoint, ok2 := second.(ed25519.PrivateKey)
	if !ok1 || !ok2 {
		return nil, errors.New("not a passport signing key: want two PEM blocks, P-256 and then Ed25519, with their line breaks")
	}
	return newKey(issuer, checkpoint)
}

// Sign makes a receipt. It refuses a payload that a verifier would refuse.
func (k *Key) Sign(p receipt.Payload) (*receipt.Receipt, error) {
	payload, err := canon.Marshal(p)
	if err != nil {
		return nil, err
	}
	key := jose.SigningKey{Algorithm: jose.ES256, Key: jose.JSONWebKey{Key: k.issuer, KeyID: k.ID}}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithBase64(false))
	if err != nil {
		return nil, err
	}
	signed, err := signer.Sign(payload)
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

func signCompact(algorithm, id string, private crypto.Signer, use jws.Use, payload []byte) (string, error) {
	options := new(jose.SignerOptions).WithHeader("purpose", use.Purpose)
	if use.Type != "" {
		options = options.WithType(jose.ContentType(use.Type)).WithContentType(jose.ContentType(use.ContentType))
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(algorithm), Key: jose.JSONWebKey{Key: private, KeyID: id}}, options)
	if err != nil {
		return "", err
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

// SignArtifact returns the DER signature that goes into a Rekor entry. A JWS
// signature cannot serve, since it covers the header too. This one is
// deterministic (RFC 6979), so that a repeated submission is the same entry.
func (k *Key) SignArtifact(artifact []byte) ([]byte, error) {
	digest := sha256.Sum256(artifact)
	return k.issuer.Sign(nil, digest[:], crypto.SHA256)
}

// SignCheckpoint signs the head of the log called origin.
func (k *Key) SignCheckpoint(origin string, head merkle.Head) (*merkle.Checkpoint, error) {
	verifier, err := k.NoteVerifier(origin)
	if err != nil {
		return nil, err
	}
	return merkle.SignCheckpoint(head, noteSigner{verifier, k.checkpoint})
}

// A noteSigner takes its name and key hash from the matching verifier.
type noteSigner struct {
	note.Verifier
	key ed25519.PrivateKey
}

func (s noteSigner) Sign(msg []byte) ([]byte, error) { return ed25519.Sign(s.key, msg), nil }
