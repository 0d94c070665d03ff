package anchor_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/signed/anchor"
)

func TestProductionBundle(t *testing.T) {
	bundle, artifact := fixture.Data(t, "sigstore/managed-key.sigstore.json"), fixture.Data(t, "sigstore/a.txt")
	block, _ := pem.Decode(fixture.Data(t, "sigstore/managed-key.pub"))
	parsed, err := x509.ParsePKIXPublicKey(block.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	key := parsed.(*ecdsa.PublicKey)

	facts, err := anchor.Sigstore().Verify(bundle, artifact, key)
	if err != nil {
		t.Fatal(err)
	}
	// The index is the log's global one, not the shard's from the proof.
	if facts.LogIndex != 771488337 || facts.IntegratedAt.Format(time.RFC3339) != "2025-12-18T17:04:39Z" ||
		facts.TimestampedAt == nil || facts.PayloadSHA256 != canon.Hash(artifact) ||
		facts.LogURL != "https://rekor.sigstore.dev/api/v1/log/entries/"+*facts.UUID {
		t.Errorf("got %+v", facts)
	}

	stranger, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := anchor.Sigstore().Verify(bundle, artifact, &stranger.PublicKey); err == nil {
		t.Error("it verifies under another key")
	}
	if _, err := anchor.Sigstore().Verify(bundle, []byte("other"), key); err == nil {
		t.Error("it verifies for other bytes")
	}
	for name, edit := range map[string][2]string{
		"time":        {"1766077479", "1766077478"},
		"index":       {"771488337", "771488338"},
		"shard index": {"649584075", "649584074"},
		"version":     {`"0.0.1"`, `"0.0.2"`},
	} {
		edited := strings.Replace(string(bundle), edit[0], edit[1], 1)
		if _, err := anchor.Sigstore().Verify([]byte(edited), artifact, key); err == nil || errors.Is(err, anchor.ErrUnlisted) {
			t.Errorf("an edited %s gave %v", name, err)
		}
	}
}

func TestBuiltInRootIsSigstores(t *testing.T) {
	if path, err := canon.Differ(anchor.SigstoreRoot, fixture.Data(t, "sigstore/trusted_root.json")); path != "" || err != nil {
		t.Errorf("differs at %q, %v", path, err)
	}
}

func TestAnUnlistedTimestampAuthorityIsUnknown(t *testing.T) {
	r := testreg.New(t, true)
	r.Examine("engine", "1.0.0", "")
	r.Publish()
	l := r.Ledger()
	exam := l.History("engine")[0]
	if exam.Anchor.Facts.TimestampedAt == nil {
		t.Fatal("the anchor has no token")
	}

	var members map[string]any
	r.Check(canon.Unmarshal(r.Log.Root, &members))
	delete(members, "timestampAuthorities")
	root, err := anchor.ParseRoot(canon.Encode(members))
	r.Check(err)
	key := l.Keys.Active().Issuer

	_, err = root.Verify(exam.Anchor.Bundle, exam.Envelope.Payload, key)
	if !errors.Is(err, anchor.ErrUnlisted) {
		t.Errorf("an honest anchor gave %v", err)
	}
	stranger, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	r.Check(err)
	_, err = root.Verify(exam.Anchor.Bundle, exam.Envelope.Payload, &stranger.PublicKey)
	if err == nil || errors.Is(err, anchor.ErrUnlisted) {
		t.Errorf("an anchor of another key gave %v", err)
	}
}
