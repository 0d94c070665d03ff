package privatekey_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// These ids, worked out from RFC 7638, are of the P-256 key whose scalar is 1, and of the Ed25519 key
// whose seed is all zeros.
const (
	p256ID    = "c71d01700fb0328870f1ab580c939eea"
	ed25519ID = "f593f4dcdbbc1ab5cf01491b28dc4738"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asPEM(t *testing.T, key any) string {
	t.Helper()
	der, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func ecdsaPEM(t *testing.T, curve elliptic.Curve) string {
	t.Helper()
	scalar := big.NewInt(1).FillBytes(make([]byte, curve.Params().BitSize/8))
	key, err := ecdsa.ParseRawPrivateKey(curve, scalar)
	check(t, err)
	return asPEM(t, key)
}

func ed25519PEM(t *testing.T) string {
	t.Helper()
	return asPEM(t, ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
}

func signingKey(t *testing.T) *privatekey.Key {
	t.Helper()
	key, err := privatekey.Parse([]byte(ecdsaPEM(t, elliptic.P256()) + ed25519PEM(t)))
	check(t, err)
	return key
}

func TestTheFileOfASigningKey(t *testing.T) {
	got, err := signingKey(t).Encode()
	check(t, err)
	want := "# passport signing key " + p256ID + ". Keep it secret, and keep a backup.\n" +
		ecdsaPEM(t, elliptic.P256()) + ed25519PEM(t)
	if string(got) != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestWhichFilesAreKeys(t *testing.T) {
	p256 := ecdsaPEM(t, elliptic.P256())
	p384 := ecdsaPEM(t, elliptic.P384())
	ed := ed25519PEM(t)
	tests := map[string]struct {
		file         string
		isSigningKey bool
		agentKeyID   string // "" if it is not an agent's key
	}{
		"both halves":         {file: p256 + ed, isSigningKey: true},
		"with CRLF":           {file: strings.ReplaceAll(p256+ed, "\n", "\r\n"), isSigningKey: true},
		"the halves swapped":  {file: ed + p256},
		"without line breaks": {file: strings.ReplaceAll(p256+ed, "\n", " ")},
		"P-256 alone":         {file: p256, agentKeyID: p256ID},
		"Ed25519 alone":       {file: ed, agentKeyID: ed25519ID},
		"P-384 alone":         {file: p384},
		"P-384 and Ed25519":   {file: p384 + ed},
		"nothing":             {},
	}
	for name, test := range tests {
		_, signingErr := privatekey.Parse([]byte(test.file))
		if (signingErr == nil) != test.isSigningKey {
			t.Errorf("%s: as a signing key, got the error %v", name, signingErr)
		}
		agentKey, agentErr := privatekey.ParseAgentKey([]byte(test.file))
		if (agentErr == nil) != (test.agentKeyID != "") || agentErr == nil && agentKey.ID != test.agentKeyID {
			t.Errorf("%s: as an agent's key, got %+v and the error %v", name, agentKey, agentErr)
		}
		said := errors.Join(signingErr, agentErr).Error()
		for word := range strings.FieldsSeq(test.file) {
			if len(word) > 20 && strings.Contains(said, word) {
				t.Errorf("%s: an error repeats the key: %s", name, said)
			}
		}
	}
}

// checkES256 checks the header and the signature of a JWS with the standard library alone.
func checkES256(t *testing.T, key *ecdsa.PublicKey, compact, wantHeader, signedPayload string) {
	t.Helper()
	parts := strings.Split(compact, ".")
	header, err := base64.RawURLEncoding.DecodeString(parts[0])
	check(t, err)
	if string(header) != wantHeader {
		t.Errorf("got the header %s, want %s", header, wantHeader)
	}
	signature, err := base64.RawURLEncoding.DecodeString(parts[2])
	check(t, err)
	digest := sha256.Sum256([]byte(parts[0] + "." + signedPayload))
	if !ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		t.Errorf("%s does not sign %s", compact, signedPayload)
	}
}

func TestSigningAReceipt(t *testing.T) {
	key := signingKey(t)
	body := &receipt.Revocation{
		Header: receipt.Header{
			Type:       receipt.TypeRevocation,
			Version:    1,
			Issuer:     "https://registry.example",
			ObservedAt: "2026-01-02T03:04:05.000Z",
			Subject:    "alpha",
		},
		Reason: "why",
	}
	signed, err := key.Sign(body)
	check(t, err)
	checkES256(t, key.Issuer, signed.Envelope.JWS,
		`{"alg":"ES256","b64":false,"crit":["b64"],"kid":"`+p256ID+`"}`,
		`{"issuer":"https://registry.example","platform_observed_at":"2026-01-02T03:04:05.000Z","previous":null,`+
			`"reason":"why","receipt_type":"revocation","receipt_version":1,"subject":"alpha"}`)

	body.Subject = "../alpha"
	if _, err := key.Sign(body); err == nil {
		t.Error("a receipt that no verifier takes was signed")
	}
}

func TestASignatureNamesItsUse(t *testing.T) {
	key := signingKey(t)
	headers := map[jws.Use]string{
		jws.Snapshot:   `{"alg":"ES256","kid":"` + p256ID + `","purpose":"passport-trust-snapshot"}`,
		jws.Credential: `{"alg":"ES256","cty":"vc","kid":"` + p256ID + `","purpose":"passport-trust-credential","typ":"vc+jwt"}`,
	}
	for use, header := range headers {
		compact, err := key.SignFor(use, []byte("{}"))
		check(t, err)
		checkES256(t, key.Issuer, compact, header, "e30")
	}
}

func TestAnArtifactAlwaysGetsTheSameSignature(t *testing.T) {
	key := signingKey(t)
	first, err := key.SignArtifact([]byte("artifact"))
	check(t, err)
	second, err := key.SignArtifact([]byte("artifact"))
	check(t, err)
	digest := sha256.Sum256([]byte("artifact"))
	if !ecdsa.VerifyASN1(key.Issuer, digest[:], first) || !bytes.Equal(first, second) {
		t.Errorf("got %x and then %x", first, second)
	}
}

func TestACheckpointIsASignedNote(t *testing.T) {
	checkpoint, err := signingKey(t).SignCheckpoint("registry.example", merkle.Head{Size: 3})
	check(t, err)

	body := "registry.example\n3\n" + strings.Repeat("A", 43) + "=\n"
	keyHash := []byte{0xf9, 0xb6, 0xd3, 0x5f}
	signature := ed25519.Sign(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), []byte(body))
	want := body + "\n— registry.example " + base64.StdEncoding.EncodeToString(append(keyHash, signature...)) + "\n"
	if checkpoint.Note != want {
		t.Errorf("got %q\nwant %q", checkpoint.Note, want)
	}
}

func TestLocateTakesTheFirstPlaceThatIsGiven(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, dir)
	}
	configDir, err := os.UserConfigDir()
	check(t, err)
	flagged := filepath.Join(dir, "flagged")
	named := filepath.Join(dir, "named")
	both := map[string]string{"PASSPORT_KEY_FILE": named, "PASSPORT_SIGNING_KEY": "the key's text"}

	tests := []struct {
		flag      string
		variables map[string]string
		want      string
		named     bool
	}{
		{flagged, both, flagged, true},
		{"", both, named, true},
		{"", map[string]string{"PASSPORT_SIGNING_KEY": "the key's text"}, "$PASSPORT_SIGNING_KEY", true},
		{"", nil, filepath.Join(configDir, "passport", "keys", "first.key"), false},
	}
	for _, test := range tests {
		location, err := privatekey.Locate(env.Of(test.variables), test.flag, "first")
		if err != nil || location.String() != test.want || location.Named() != test.named {
			t.Errorf("got %s and %v, want %s", location, err, test.want)
		}
	}

	_, err = privatekey.Locate(env.Of(nil), ed25519PEM(t), "first")
	if err == nil || strings.Contains(err.Error(), "BEGIN") {
		t.Errorf("for a key in place of a path, got the error %v", err)
	}
}

func TestAKeyIsSavedPrivatelyAndNeverOverwritten(t *testing.T) {
	location := privatekey.Location{File: filepath.Join(t.TempDir(), "new", "signing.key")}
	if _, err := location.Load(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before there is a key, got the error %v", err)
	}
	check(t, location.Save(signingKey(t)))

	other, err := privatekey.Generate()
	check(t, err)
	if err := location.Save(other); err == nil {
		t.Error("a second key was saved in the same place")
	}
	checkHolds(t, location.File, p256ID)

	if runtime.GOOS == "windows" {
		return
	}
	if location.Exposed() {
		t.Error("others may read a new key")
	}
	check(t, os.Chmod(location.File, 0o640))
	if !location.Exposed() {
		t.Error("a key that its group may read is not called exposed")
	}
}

func checkHolds(t *testing.T, file, id string) {
	t.Helper()
	key, err := privatekey.Location{File: file}.Load()
	check(t, err)
	if key.ID != id {
		t.Errorf("%s holds key %s, want %s", file, key.ID, id)
	}
}

func TestPromoteLosesNoKey(t *testing.T) {
	successor, err := privatekey.Generate()
	check(t, err)
	tests := map[string]struct {
		oldKeyAt []string // suffixes of the key's file
		refused  bool
	}{
		"a rotation":                 {oldKeyAt: []string{""}},
		"killed between the renames": {oldKeyAt: []string{".retired-old"}},
		"a file in the way":          {oldKeyAt: []string{"", ".retired-old"}, refused: true},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			location := privatekey.Location{File: filepath.Join(t.TempDir(), "key")}
			check(t, location.Next().Save(successor))
			for _, suffix := range test.oldKeyAt {
				check(t, privatekey.Location{File: location.File + suffix}.Save(signingKey(t)))
			}

			_, err := location.Promote("old")
			if (err != nil) != test.refused {
				t.Fatalf("got the error %v", err)
			}
			checkHolds(t, location.File+".retired-old", p256ID)
			if test.refused {
				checkHolds(t, location.File, p256ID)
				checkHolds(t, location.File+".next", successor.ID)
			} else {
				checkHolds(t, location.File, successor.ID)
			}
		})
	}
}

func TestAKeyMustBeOutsideTheRegistry(t *testing.T) {
	dir := t.TempDir()
	registry := filepath.Join(dir, "registry")
	check(t, os.Mkdir(registry, 0o755))
	inside := map[string]bool{"registry/key": true, "registry/new/folder/key": true, "registry-keys/key": false, "key": false}
	if runtime.GOOS != "windows" {
		check(t, os.Symlink(registry, filepath.Join(dir, "link")))
		inside["link/key"] = true
	}
	for name, refused := range inside {
		err := privatekey.Location{File: filepath.Join(dir, name)}.CheckOutside(registry)
		if (err != nil) != refused {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
