package signer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/signer"
)

const issuer = "https://registry.example"

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSigner(t *testing.T) (*signer.Signer, *signer.NewKey) {
	key, err := signer.GenerateKey(filepath.Join(t.TempDir(), "agent.key"), jws.EdDSA)
	check(t, err)
	reviewer, err := signer.Load(signer.Options{KeyFile: key.File, Slug: "reviewer", Issuer: issuer + "/"})
	check(t, err)
	return reviewer, key
}

func TestNothingOverwritesTheKey(t *testing.T) {
	reviewer, key := newSigner(t)
	before, err := os.ReadFile(key.File)
	check(t, err)
	statement := signer.Statement{Subject: "notes", Domain: "work", Result: "success", EvidenceFile: key.PublicFile}
	_, compact, err := reviewer.SignOutcome(statement, now)
	check(t, err)

	_, keygenErr := signer.GenerateKey(key.File, jws.EdDSA)
	saveErr := signer.SaveOutcome(key.File, compact)
	after, err := os.ReadFile(key.File)
	check(t, err)
	if keygenErr == nil || saveErr == nil || !bytes.Equal(before, after) {
		t.Errorf("making a key over the key gives %v, and saving an outcome there %v", keygenErr, saveErr)
	}

	// An earlier outcome may be replaced.
	check(t, signer.SaveOutcome(key.File+".jws", compact))
	check(t, signer.SaveOutcome(key.File+".jws", compact))
}

func TestTokenLastsAsLongAsAsked(t *testing.T) {
	reviewer, _ := newSigner(t)
	token, expiresAt, err := reviewer.Token(now, time.Hour)
	check(t, err)
	slug, _, err := agent.ParseToken(token, issuer, now)
	if err != nil || slug != "reviewer" || !expiresAt.Equal(now.Add(time.Hour)) {
		t.Errorf("the token is of %q until %v: %v", slug, expiresAt, err)
	}
	_, _, err = agent.ParseToken(token, issuer, expiresAt.Add(time.Second))
	if err == nil {
		t.Error("the token outlasts its time")
	}
}
