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
// A third key, the witness key, is the one by which witnesses know the log. It is derived from the
// Ed25519 key, unless the file has it as a third block. A rotation writes that block, so that the
// successor has the same witness key.
//
// Other tools can read that form, and secret scanners recognise it. An agent's key is one such
// block. No error from this package repeats any of a key's text.
package privatekey

import (
	"bytes"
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

	witness            ed25519.PrivateKey
	witnessIsInherited bool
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
	key := &Key{Public: public, issuer: issuer, checkpoint: checkpoint}
	if err := key.UseOwnWitnessKey(); err != nil {
		return nil, err
	}
	return key, nil
}

// Encode returns the text of the key's file.
func (k *Key) Encode() ([]byte, error) {
	comment := fmt.Sprintf("# passport signing key %s. Keep it secret, and keep a backup.\n", k.ID)
	if k.witnessIsInherited {
		return encodePEM(comment, k.issuer, k.checkpoint, k.witness)
	}
	return encodePEM(comment, k.issuer, k.checkpoint)
}

// Parse reads what [Key.Encode] writes.
func Parse(data []byte) (*Key, error) {
	first, rest := decodePEM(data)
	second, rest := decodePEM(rest)
	issuer, hasIssuer := first.(*ecdsa.PrivateKey)
	checkpoint, hasCheckpoint := second.(ed25519.PrivateKey)
	if !hasIssuer || !hasCheckpoint {
		return nil, errors.New("not a passport signing key: " +
			"want two PEM blocks, P-256 and then Ed25519, with their line breaks")
	}
	key, err := newKey(issuer, checkpoint)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(rest, []byte("-----")) {
		return key, nil
	}

	// Passing over a damaged block would silently give another witness key.
	third, _ := decodePEM(rest)
	witness, hasWitness := third.(ed25519.PrivateKey)
	if !hasWitness {
		return nil, errors.New("the third PEM block of the signing key is cut short, or is not an Ed25519 key")
	}
	key.witness = witness
	key.witnessIsInherited = true
	return key, nil
}
