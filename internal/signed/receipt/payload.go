package receipt

import (
	"errors"
	"fmt"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// Version is the receipt_version that this release writes and reads.
const Version = 1

// A Type says which claim a receipt makes.
type Type string

// The types of receipt.
const (
	TypeCreation           Type = "registry_creation"
	TypeRotation           Type = "key_rotation"
	TypeRecovery           Type = "key_recovery"
	TypeKeyRevocation      Type = "key_revocation"
	TypeVerification       Type = "engine_verification"
	TypeManifest           Type = "engine_manifest"
	TypeObservation        Type = "interface_observation"
	TypeRegistration       Type = "agent_registration"
	TypeAgentKeyRevocation Type = "agent_key_revocation"
	TypeOutcome            Type = "outcome"
	TypeAnnulment          Type = "outcome_annulment"
	TypeRevocation         Type = "revocation"
	TypeTombstone          Type = "tombstone"
)

// newPayload makes an empty payload of each type.
var newPayload = map[Type]func() Payload{
	TypeCreation:           func() Payload { return new(Creation) },
	TypeRotation:           func() Payload { return new(Succession) },
	TypeRecovery:           func() Payload { return new(Succession) },
	TypeKeyRevocation:      func() Payload { return new(KeyRevocation) },
	TypeVerification:       func() Payload { return new(Verification) },
	TypeManifest:           func() Payload { return new(ManifestChange) },
	TypeObservation:        func() Payload { return new(Observation) },
	TypeRegistration:       func() Payload { return new(Registration) },
	TypeAgentKeyRevocation: func() Payload { return new(AgentKeyRevocation) },
	TypeOutcome:            func() Payload { return new(Outcome) },
	TypeAnnulment:          func() Payload { return new(Annulment) },
	TypeRevocation:         func() Payload { return new(Revocation) },
	TypeTombstone:          func() Payload { return new(Tombstone) },
}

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
	// Subject is a slug. Key events have none.
	Subject string `json:"subject,omitempty"`
	// Previous is the id of the newest receipt with the same Subject that the
	// writer knew. Writers can race, so two receipts may name the same one.
	Previous canon.Optional `json:"previous"`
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

// decodePayload reads a canonical payload as the type that it names, and checks its form.
func decodePayload(canonical []byte) (Payload, error) {
	var header Header
	if err := canon.Extract(canonical, &header); err != nil {
		return nil, err
	}
	create, known := newPayload[header.Type]
	if !known || header.Version != Version {
		return nil, fmt.Errorf("this release does not know receipt_type %s at receipt_version %d; "+
			"the receipt was edited, or a later release wrote it", text.Quote(string(header.Type)), header.Version)
	}

	payload := create()
	if err := canon.Unmarshal(canonical, payload); err != nil {
		return nil, err
	}
	if err := checkHeader(payload); err != nil {
		return nil, err
	}
	if err := checkHashes(payload.Objects()); err != nil {
		return nil, err
	}
	if err := payload.check(); err != nil {
		return nil, err
	}
	return payload, nil
}

func checkHeader(payload Payload) error {
	header := payload.Head()
	if _, err := canon.ParseTime(header.ObservedAt); err != nil {
		return fmt.Errorf("$.platform_observed_at: %w", err)
	}
	if err := checkSubject(payload); err != nil {
		return fmt.Errorf("$.subject: %w", err)
	}
	if header.Previous != "" && !canon.IsHash(string(header.Previous)) {
		return errors.New("$.previous: want a receipt's id or null")
	}
	return nil
}

func checkSubject(payload Payload) error {
	subject := payload.Head().Subject
	_, isKeyEvent := payload.(KeyEvent)
	if !isKeyEvent {
		return slug.Check(subject)
	}
	if subject != "" {
		return errors.New("a key event has none")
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
