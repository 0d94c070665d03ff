package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// MaxRecordSize bounds a [Record]'s file.
const MaxRecordSize = 4 << 10

// A Record is all that a registry stores of a snapshot.
type Record struct {
	ID string `json:"snapshotId"`
	Issue
	Epoch int `json:"epochId"`
	// Hash lets a reader tell a snapshot that does not follow from the log from a bad signature.
	Hash string `json:"snapshotHash"`
	// The two signatures have their payloads taken out (RFC 7515, appendix F).
	JWS        string `json:"jws"`
	Credential string `json:"credential"`
}

// ParseRecord reads a record's file. If a later release wrote it, the error wraps [receipt.ErrNewer].
func ParseRecord(data []byte) (*Record, error) {
	var head struct {
		Version int `json:"snapshotVersion"`
	}
	if err := canon.Extract(data, &head); err != nil {
		return nil, err
	}
	if head.Version > Version {
		return nil, fmt.Errorf("this release does not know snapshotVersion %d: %w", head.Version, receipt.ErrNewer)
	}
	if head.Version < 1 {
		return nil, errors.New("$.snapshotVersion: want a number from 1")
	}

	record := new(Record)
	if err := canon.Unmarshal(data, record); err != nil {
		return nil, err
	}
	// These three faults are independent, so all are reported at once.
	_, timeErr := record.Time()
	subjectErr := slug.Check(record.Subject)
	policiesErr := record.Policies.Check()
	return record, errors.Join(timeErr, subjectErr, policiesErr)
}

// payloads returns what the snapshot's JWS and its credential sign.
func (s *Snapshot) payloads() (snapshot, credential []byte, err error) {
	snapshot, err = s.Canonical()
	if err != nil {
		return nil, nil, err
	}
	credential, err = CredentialOf(s, snapshot)
	if err != nil {
		return nil, nil, err
	}
	return snapshot, credential, nil
}

// Sign returns the record of a snapshot, given a way to make a compact JWS.
func (s *Snapshot) Sign(sign func(use jws.Use, payload []byte) (string, error)) (*Record, error) {
	snapshot, credential, err := s.payloads()
	if err != nil {
		return nil, err
	}
	signedSnapshot, err := sign(jws.Snapshot, snapshot)
	if err != nil {
		return nil, err
	}
	signedCredential, err := sign(jws.Credential, credential)
	if err != nil {
		return nil, err
	}
	return &Record{
		ID:         s.ID,
		Issue:      s.Issue,
		Epoch:      s.Epoch.ID,
		Hash:       s.SnapshotHash,
		JWS:        jws.Detach(signedSnapshot),
		Credential: jws.Detach(signedCredential),
	}, nil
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
		return nil, errors.New("the snapshot that it signs does not follow from the log: " +
			"it, or a receipt of its subject, was changed or removed")
	}
	snapshot, credential, err := s.payloads()
	if err != nil {
		return nil, err
	}
	return &Signed{
		Snapshot:   snapshot,
		JWS:        jws.Attach(r.JWS, snapshot),
		Credential: jws.Attach(r.Credential, credential),
	}, nil
}

// Verify checks that key made both signatures.
func (s *Signed) Verify(key keyring.Public) error {
	if err := verifyJWS(jws.Snapshot, s.JWS, key); err != nil {
		return err
	}
	return verifyJWS(jws.Credential, s.Credential, key)
}

func verifyJWS(use jws.Use, compact string, key keyring.Public) error {
	token, err := jws.ParseFor(use, compact)
	if err != nil {
		return err
	}
	if token.KeyID != key.ID {
		return fmt.Errorf("a signature names another key than %s", key.ID)
	}
	return token.Verify(key.Issuer)
}
