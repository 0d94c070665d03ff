package privatekey

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"strings"
	"testing"
)

// keyOfFirstRelease returns a key from a file with two blocks, which is all that release 0.1.0 wrote.
func keyOfFirstRelease(t *testing.T, seed byte) *Key {
	t.Helper()
	generated, err := Generate()
	if err != nil {
		t.Fatal(err)
	}
	checkpoint := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
	file, err := encodePEM("", generated.issuer, checkpoint)
	if err != nil {
		t.Fatal(err)
	}
	key, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// The expected seed is from "openssl kdf -keylen 32 -kdfopt digest:SHA256 … HKDF".
func TestTheDerivedWitnessKeyNeverChanges(t *testing.T) {
	got := hex.EncodeToString(keyOfFirstRelease(t, 1).witness.Seed())
	if got != "5d815ab166317d6c5c4f1d3cf6f36c2673179e22c3e9653935ef8bcf19dcaafd" {
		t.Errorf("got %s", got)
	}
}

func TestAnInheritedWitnessKeyIsSavedWhole(t *testing.T) {
	first := keyOfFirstRelease(t, 1)
	successor := keyOfFirstRelease(t, 2)
	successor.InheritWitnessKey(first)
	file, err := successor.Encode()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := Parse(file)
	if err != nil || !parsed.witness.Equal(first.witness) || parsed.ID != successor.ID {
		t.Fatalf("the key did not come back as it was saved: %v", err)
	}
	_, err = Parse(file[:len(file)-40])
	if err == nil || !strings.Contains(err.Error(), "third PEM block") {
		t.Errorf("a file that was cut short gave %v", err)
	}
}
