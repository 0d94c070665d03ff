package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
)

// MaxRecordSize bounds a [Record]'s file.
const MaxRecordSize = 4 << 10

// A Record is all that a registry stores of a snapshot.
type Record struct {
	ID string `json:"snapshotId"`
	Issue
	Epoch int `json:"epochId"`
	// Hash tells a snapshot that no longer follows from the log from a bad signature.
	Hash string `json:"snapshotHash"`
	// The two signatures have their payloads taken out.
	JWS        string `json:"jws"`
	Credential string `json:"credential"`
}

// ParseRecord reads a record's file.
func ParseRecord(data []byte) (*Record, error) {
	r := new(Record)
	if err := canon.Unmarshal(data, r); err != nil {
		return nil, err
	}
	if r.Version != Version {
		return nil, fmt.Errorf("this release does not know snapshotVersion %d; the file was edited, or a later release wrote it", r.Version)
	}
	_, err := r.Time()
	return r, errors.Join(err, slug.Check(r.Subject), r.Policies.Check())
}

// Time returns the claimed time of issue.
func (i Issue) Time() (time.Time, error) {
	t, err := canon.ParseTime(i.IssuedAt)
	if err != nil {
		return t, fmt.Errorf("$.issuedAt: %w", err)
	}
	return t, nil
}

// CredentialOf returns the canonical W3C credential that holds a snapshot, whose
// own canonical bytes are given too. Terms beyond the base context fall to its
// vocabulary for issuers, so there is no further context to fetch.
func CredentialOf(s *Snapshot, canonical []byte) ([]byte, error) {
	passport := s.Issuer + "/" + passport.Dir(s.Subject)
	frame, err := canon.Marshal(map[string]any{
		"@context":          []string{"https://www.w3.org/ns/credentials/v2", "https://www.w3.org/ns/credentials/undefined-terms/v2"},
		"type":              []string{"VerifiableCredential", "TrustPassportCredential"},
		"id":                s.Issuer + "/" + File(s.Subject, s.ID),
		"issuer":            s.Issuer,
		"validFrom":         s.IssuedAt,
		"credentialSubject": map[string]any{"id": passport, "snapshot": nil},
	})
	// In a string the quotes would be escaped, so this can only be the member.
	before, after, _ := bytes.Cut(frame, []byte(`"snapshot":null`))
	return slices.Concat(before, []byte(`"snapshot":`), canonical, after), err
}

// payloads returns what the snapshot's JWS and its credential sign.
func (s *Snapshot) payloads() (snapshot, credential []byte, err error) {
	if snapshot, err = s.Canonical(); err == nil {
		credential, err = CredentialOf(s, snapshot)
	}
	return snapshot, credential, err
}

// Sign returns the record of a snapshot, given a way to make a compact JWS.
func (s *Snapshot) Sign(sign func(use jws.Use, payload []byte) (string, error)) (*Record, error) {
	snapshot, credential, err := s.payloads()
	if err != nil {
		return nil, err
	}
	first, err1 := sign(jws.Snapshot, snapshot)
	second, err2 := sign(jws.Credential, credential)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return &Record{s.ID, s.Issue, s.Epoch.ID, s.SnapshotHash, jws.Detach(first), jws.Detach(second)}, nil
}

// Signed is a snapshot with its signatures.
type Signed struct {
	Snapshot   json.RawMessage `json:"snapshot"`
	JWS        string          `json:"jws"`
	Credential string          `json:"credential"`
}

// Join puts a record's signatures on the snapshot that was composed for it.
func (r *Record) Join(s *Snapshot) (*Signed, error) {
	if s.ID != r.ID || s.SnapshotHash != r.Hash {
		return nil, errors.New("the snapshot that it signs does not follow from the log: it, or a receipt of its subject, was changed or removed")
	}
	snapshot, credential, err := s.payloads()
	return &Signed{snapshot, jws.Attach(r.JWS, snapshot), jws.Attach(r.Credential, credential)}, err
}

// Verify checks that key made both signatures.
func (s *Signed) Verify(key keyring.Public) error {
	check := func(use jws.Use, compact string) error {
		t, err := jws.ParseFor(use, compact)
		if err != nil {
			return err
		} else if t.KeyID != key.ID {
			return fmt.Errorf("a signature names another key than %s", key.ID)
		}
		return t.Verify(key.Issuer)
	}
	if err := check(jws.Snapshot, s.JWS); err != nil {
		return err
	}
	return check(jws.Credential, s.Credential)
}
