// Package privatekey is the only code that holds a private key: the registry's signing [Key], or an
// [AgentKey]. A [Location] says where the signing key is kept.
//
// The signing key has two halves. A P-256 key signs receipts, snapshots and anchors, and an Ed25519
// key signs checkpoints. Its file has them in that order, as PKCS #8 PEM blocks under a comment:
//
//	# passport signing key ID. Keep it secret, and keep a backup.
//	(a PEM block of the type PRIVATE KEY, with the P-256 key)
//	(a PEM block of the type PRIVATE KEY, with the Ed25519 key)
//
// Other tools can read that form, and secret scanners recognise it. An agent's key is one such
// block. No error from this package repeats any of a key's text.
package privatekey

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/signed/keyring"
)

// A Key signs receipts, snapshots, anchors and checkpoints.
type Key struct {
	keyring.Public
	issuer     *ecdsa.PrivateKey
	checkpoint ed25519.PrivateKey
}

// Generate makes a new key.
func Generate() (*Key, error) {
	issuer, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	_, checkpoint, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	return newKey(issuer, checkpoint)
}

func newKey(issuer *ecdsa.PrivateKey, checkpoint ed25519.PrivateKey) (*Key, error) {
	public, err := keyring.NewPublic(&issuer.PublicKey, checkpoint.Public().(ed25519.PublicKey))
	if err != nil {
		return nil, err
	}
	return &Key{Public: public, issuer: issuer, checkpoint: checkpoint}, nil
}

// Encode returns the text of the key's file.
func (k *Key) Encode() ([]byte, error) {
	comment := fmt.Sprintf("# passport signing key %s. Keep it secret, and keep a backup.\n", k.ID)
	return encodePEM(comment, k.issuer, k.checkpoint)
}

// Parse reads what [Key.Encode] writes.
func Parse(data []byte) (*Key, error) {
	first, rest := decodePEM(data)
	second, _ := decodePEM(rest)
	issuer, hasIssuer := first.(*ecdsa.PrivateKey)
	checkpoint, hasCheckpoint := second.(ed25519.PrivateKey)
	if !hasIssuer || !hasCheckpoint {
		return nil, errors.New("not a passport signing key: " +
			"want two PEM blocks, P-256 and then Ed25519, with their line breaks")
	}
	return newKey(issuer, checkpoint)
}
