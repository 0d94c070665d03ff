package privatekey

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"

	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

// witnessKeyLabel must never change, since witnesses would stop knowing the registries that rest on it.
const witnessKeyLabel = "passport-witness-key-v1"

// UseOwnWitnessKey derives the witness key from the key that signs checkpoints. Deriving it means that a
// registry can join a witness without changing its key file, or the copy that CI holds.
func (k *Key) UseOwnWitnessKey() error {
	seed, err := hkdf.Key(sha256.New, k.checkpoint.Seed(), nil, witnessKeyLabel, ed25519.SeedSize)
	if err != nil {
		return err
	}
	k.witness = ed25519.NewKeyFromSeed(seed)
	k.witnessIsInherited = false
	return nil
}

// InheritWitnessKey gives a successor the witness key of an earlier key.
func (k *Key) InheritWitnessKey(earlier *Key) {
	k.witness = earlier.witness
	k.witnessIsInherited = true
}

// InheritsWitnessKey reports whether the witness key is that of an earlier key.
func (k *Key) InheritsWitnessKey() bool {
	return k.witnessIsInherited
}

// WitnessVKey returns the verifier key by which witnesses know the log whose name is origin.
func (k *Key) WitnessVKey(origin string) (string, error) {
	return note.NewEd25519VerifierKey(origin, k.witness.Public().(ed25519.PublicKey))
}

// SignForWitnesses returns the line that shows a witness that a checkpoint is the registry's. It is
// deterministic, and no reader trusts it.
func (k *Key) SignForWitnesses(checkpoint *merkle.Checkpoint) (witness.Line, error) {
	vkey, err := k.WitnessVKey(checkpoint.Origin)
	if err != nil {
		return "", err
	}
	verifier, err := note.NewVerifier(vkey)
	if err != nil {
		return "", err
	}
	signed, err := merkle.SignCheckpoint(checkpoint.Head, noteSigner{Verifier: verifier, key: k.witness})
	if err != nil {
		return "", err
	}
	return witness.LinesOf(signed)[0], nil
}
