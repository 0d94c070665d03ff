package receipt

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// A Type says which claim a receipt makes.
type Type string

// The types of receipt.
const (
	TypeCreation           Type = "registry_creation"
	TypeRotation           Type = "key_rotation"
	TypeRecovery           Type = "key_recovery"
	TypeKeyRevocation      Type = "key_revocation"
	TypeUpgrade            Type = "log_upgrade"
	TypeRound              Type = "observation_round"
	TypeHead               Type = "log_head"
	TypeVerification       Type = "engine_verification"
	TypeManifest           Type = "engine_manifest"
	TypeObservation        Type = "interface_observation"
	TypeReleaseStatus      Type = "release_status"
	TypeRegistration       Type = "agent_registration"
	TypeAgentKeyRevocation Type = "agent_key_revocation"
	TypeOutcome            Type = "outcome"
	TypeAnnulment          Type = "outcome_annulment"
	TypeRevocation         Type = "revocation"
	TypeTombstone          Type = "tombstone"
)

// A Payload is the signed part of a receipt.
type Payload interface {
	// Head returns the members that every payload has.
	Head() *Header
	// Objects returns the hashes of the evidence that the receipt relies on.
	Objects() []string
	// check applies the rules of the payload's own type.
	check() error
}

// A Header is the members that every payload has.
type Header struct {
	Type    Type   `json:"receipt_type"`
	Version int    `json:"receipt_version"`
	Issuer  string `json:"issuer"`
	// ObservedAt is the issuer's claim, spelt as 2026-12-25T10:00:00.000Z. Only an anchor proves
	// a time.
	ObservedAt string `json:"platform_observed_at"`
	// Subject is a slug. Key events, rounds and heads have none.
	Subject string `json:"subject,omitempty"`
	// Previous is the id of the newest receipt with the same Subject that the
	// writer knew. Writers can race, so two receipts may name the same one.
	Previous canon.Optional `json:"previous"`
	// Extensions has optional additions by name. None of them alters what is current, so a reader
	// that does not know one lists it as not checked, and goes on.
	Extensions map[string]json.RawMessage `json:"extensions,omitzero"`
}

// Head returns the header, which every payload embeds.
func (h *Header) Head() *Header {
	return h
}

// Time returns the claimed time.
func (h *Header) Time() time.Time {
	claimed, _ := time.Parse(time.RFC3339, h.ObservedAt) // Open has checked the time.
	return claimed
}

// Objects returns no hashes. A payload that relies on objects has a method of its own.
func (h *Header) Objects() []string {
	return nil
}

// decodePayload reads a canonical payload as the type that it names, and checks its form. Of a type
// or a version that this release does not know, it reads only the header.
func decodePayload(canonical []byte) (Payload, error) {
	var header Header
	if err := canon.Extract(canonical, &header); err != nil {
		return nil, err
	}
	if err := header.checkEnvelope(); err != nil {
		return nil, err
	}
	codec := codecs[header.Type]
	if header.Version > codec.newest {
		return &Newer{Header: header}, nil
	}

	payload := codec.newPayload()
	if err := canon.Unmarshal(canonical, payload); err != nil {
		return nil, err
	}
	if codec.hasSubject && header.Subject == "" {
		return nil, errors.New("$.subject: missing")
	}
	if !codec.hasSubject && header.Subject != "" {
		return nil, fmt.Errorf("$.subject: a %s has none", header.Type)
	}
	if err := checkHashes(payload.Objects()); err != nil {
		return nil, err
	}
	if err := payload.check(); err != nil {
		return nil, err
	}
	return payload, nil
}

var typePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// checkEnvelope applies the rules that hold for every type and version, present or future.
func (h *Header) checkEnvelope() error {
	if !typePattern.MatchString(string(h.Type)) {
		return errors.New("$.receipt_type: want up to 64 lower-case letters, digits and underscores")
	}
	if h.Version < 1 {
		return errors.New("$.receipt_version: want a number from 1")
	}
	if _, err := canon.ParseTime(h.ObservedAt); err != nil {
		return fmt.Errorf("$.platform_observed_at: %w", err)
	}
	if h.Subject != "" {
		if err := slug.Check(h.Subject); err != nil {
			return fmt.Errorf("$.subject: %w", err)
		}
	}
	if h.Previous != "" && !canon.IsHash(string(h.Previous)) {
		return errors.New("$.previous: want a receipt's id or null")
	}
	return nil
}

func checkHashes(hashes []string) error {
	for _, hash := range hashes {
		if !canon.IsHash(hash) {
			return fmt.Errorf("%s is not a SHA-256 hash in hex", text.Quote(hash))
		}
	}
	return nil
}

// MaxReason bounds the reason that an operator gives, in bytes.
const MaxReason = 2000

// CheckReason refuses a reason that a receipt cannot hold.
func CheckReason(reason string) error {
	_, err := canon.Marshal(reason)
	if err != nil || len(reason) > MaxReason {
		return problem.Usagef("--reason must be UTF-8 text of at most %d bytes", MaxReason)
	}
	return nil
}
