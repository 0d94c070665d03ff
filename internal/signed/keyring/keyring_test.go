package keyring_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// These are the public forms of firstKey, worked out from RFC 7638 and c2sp.org/signed-note.
const (
	firstID       = "c71d01700fb0328870f1ab580c939eea"
	issuerMembers = `"kty":"EC","crv":"P-256",` +
		`"x":"axfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpY","y":"T-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"`
	checkpointMembers = `"kty":"OKP","crv":"Ed25519","x":"O2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik"`
	verifierKey       = "registry.example+f9b6d35f+ATtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop"

	issuerJWK = `{` + issuerMembers + `,"kid":"` + firstID + `","alg":"ES256","use":"sig",` +
		`"status":"active","created_at":"day 1"}`
	checkpointJWK = `{` + checkpointMembers + `,"kid":"` + firstID + `-checkpoint","alg":"EdDSA","use":"sig",` +
		`"verifier_key":"` + verifierKey + `","status":"active","created_at":"day 1"}`
	keySet = `{"keys":[` + issuerJWK + `,` + checkpointJWK + `]}`
)

// nthKey returns the pair whose P-256 scalar is n, and whose Ed25519 seed is the byte n-1 repeated.
func nthKey(t *testing.T, n byte) keyring.Public {
	t.Helper()
	issuer, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), append(make([]byte, 31), n))
	if err != nil {
		t.Fatal(err)
	}
	checkpoint := ed25519.NewKeyFromSeed(bytes.Repeat([]byte{n - 1}, ed25519.SeedSize))
	public, err := keyring.NewPublic(&issuer.PublicKey, checkpoint.Public().(ed25519.PublicKey))
	if err != nil {
		t.Fatal(err)
	}
	return public
}

func firstKey(t *testing.T) keyring.Public {
	t.Helper()
	return nthKey(t, 1)
}

func TestTheKeySetAsItIsPublished(t *testing.T) {
	ring := new(keyring.Ring)
	if err := ring.Add(firstKey(t), "day 1"); err != nil {
		t.Fatal(err)
	}
	written, err := ring.JWKS("registry.example")
	if err != nil {
		t.Fatal(err)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, written); err != nil || compact.String() != keySet {
		t.Errorf("got %s\nwant %s", written, keySet)
	}

	read, err := keyring.ParseJWKS([]byte(keySet))
	if err != nil {
		t.Fatal(err)
	}
	key := read.Active()
	if len(read.Keys) != 1 || !key.Issuer.Equal(firstKey(t).Issuer) || !key.Checkpoint.Equal(firstKey(t).Checkpoint) {
		t.Errorf("read %+v", read.Keys)
	}
}

func TestParseJWKSRefusesASetThatTheRulesCannotUse(t *testing.T) {
	tests := []struct{ set, want string }{
		{`{"keys":[]}`, "no ES256 key is listed"},
		{`{"keys":[` + issuerJWK + `]}`, "with its public Ed25519 checkpoint key"},
		{`{"keys":[` + issuerJWK + `,` + issuerJWK + `]}`, "is listed twice"},
		{strings.ReplaceAll(keySet, firstID, strings.Repeat("0", 32)), "its kid does not match its key"},
		{strings.Replace(keySet, `"y":"T`, `"y":"U`, 1), "$.keys[0]"},
		{strings.Replace(keySet, `"active"`, `"paused"`, 1), "want active, retired or revoked"},
		{strings.Replace(keySet, `"active"`, `"retired"`, 1), "a retired key needs its final_tree"},
		{strings.Replace(keySet, `"alg"`, `"d":"`+strings.Repeat("A", 42)+`E","alg"`, 1), "want a public P-256 key"},
	}
	for _, test := range tests {
		_, err := keyring.ParseJWKS([]byte(test.set))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got the error %v, want %q", test.set, err, test.want)
		}
	}
}

func TestAKeyEventCannotMisnameItsKey(t *testing.T) {
	for id, valid := range map[string]bool{firstID: true, nthKey(t, 2).ID: false} {
		written := `{"kid":"` + id + `","issuer_key":{` + issuerMembers + `},"checkpoint_key":{` + checkpointMembers + `}}`
		var public keyring.Public
		err := json.Unmarshal([]byte(written), &public)
		if (err == nil) != valid {
			t.Errorf("the kid %s gave the error %v", id, err)
		}
	}
}

func TestTheLifeOfAKey(t *testing.T) {
	first := firstKey(t)
	second := nthKey(t, 2)
	final := merkle.Head{Size: 7}
	active := keyring.History{Status: "active", CreatedAt: "day 1"}
	retired := keyring.History{Status: "retired", CreatedAt: "day 1", RetiredAt: "day 2", FinalTree: &final, Lost: true}
	revoked := retired
	revoked.Status = "revoked"
	revoked.RevokedAt = "day 3"

	ring := new(keyring.Ring)
	steps := []struct {
		name    string
		do      func() error
		allowed bool
		want    keyring.History // of the first key, afterwards
	}{
		{"adding it", func() error { return ring.Add(first, "day 1") }, true, active},
		{"revoking it while active", func() error { return ring.Revoke(first.ID, "never") }, false, active},
		{"retiring a stranger", func() error { return ring.Retire(second.ID, final, false, "never") }, false, active},
		{"retiring it in a clone", func() error { return ring.Clone().Retire(first.ID, final, false, "never") }, true, active},
		{"retiring it", func() error { return ring.Retire(first.ID, final, true, "day 2") }, true, retired},
		{"retiring it again", func() error { return ring.Retire(first.ID, merkle.Head{}, false, "never") }, false, retired},
		{"adding it again", func() error { return ring.Add(first, "never") }, false, retired},
		{"revoking a stranger", func() error { return ring.Revoke(second.ID, "never") }, false, retired},
		{
			"revoking it under a successor",
			func() error { return errors.Join(ring.Add(second, "day 2"), ring.Revoke(first.ID, "day 3")) },
			true, revoked,
		},
		{"revoking it again", func() error { return ring.Revoke(first.ID, "day 4") }, true, revoked},
	}
	for _, step := range steps {
		err := step.do()
		got := ring.Find(first.ID).History
		if (err == nil) != step.allowed || !reflect.DeepEqual(got, step.want) {
			t.Fatalf("%s: got %+v and the error %v, want %+v", step.name, got, err, step.want)
		}
	}
	if ring.Active().ID != second.ID {
		t.Errorf("the active key is %s, want %s", ring.Active().ID, second.ID)
	}
}
