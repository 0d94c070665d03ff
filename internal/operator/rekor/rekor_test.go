package rekor_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/fakelog"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/signed/anchor"
)

func TestFaults(t *testing.T) {
	artifact := []byte(`{"content":"stays on this machine"}`)
	for name, c := range map[string]struct {
		faults []string
		fails  string
	}{
		"none":               {},
		"429":                {faults: []string{fakelog.Throttle}},
		"5xx, twice":         {faults: []string{fakelog.Crash, fakelog.Crash}},
		"lost reply":         {faults: []string{fakelog.LoseReply}},
		"lost reply, outage": {faults: []string{fakelog.LoseReply, fakelog.Down}, fails: "HTTP 503"},
		"outage":             {faults: []string{fakelog.Down}, fails: "HTTP 503"},
		"unsigned time":      {faults: []string{fakelog.WrongTime}, fails: "does not verify"},
		"garbage":            {faults: []string{fakelog.Garbage}, fails: "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			log := fakelog.Start()
			defer log.Close()
			root, err := anchor.ParseRoot(log.Root)
			if err != nil {
				t.Fatal(err)
			}
			key, err := privatekey.Generate()
			if err != nil {
				t.Fatal(err)
			}
			submit := func() ([]byte, error) {
				signature, err := key.SignArtifact(artifact)
				if err != nil {
					t.Fatal(err)
				}
				return rekor.NewClient(log.Config(), root).Anchor(t.Context(), artifact, signature, key.Public)
			}

			log.Fail(c.faults...)
			_, err = submit()
			wantFailure := c.fails != ""
			if (err != nil) != wantFailure {
				t.Fatalf("got %v, want %q", err, c.fails)
			}
			if err != nil && (!strings.Contains(err.Error(), c.fails) || strings.Contains(err.Error(), "own words")) {
				t.Fatalf("got %v, want %q without the server's own words", err, c.fails)
			}
			log.Fail()
			bundle, err := submit()
			if err != nil {
				t.Fatal(err)
			}
			facts, err := root.Verify(bundle, artifact, key.Issuer)
			if err != nil || facts.LogIndex != 1000 || facts.IntegratedAt == nil || facts.TimestampedAt == nil {
				t.Errorf("got %+v, %v", facts, err)
			}
			entries := log.Entries()
			if len(entries) != 1 || bytes.Contains(entries[0], []byte("stays on this machine")) ||
				!bytes.Contains(entries[0], []byte(canon.Hash(artifact))) {
				t.Errorf("want one entry with the hash alone, got %s", entries)
			}
		})
	}
}
