package agent

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// These codes say why an outcome is refused. Package jws has those for a bad signature.
const (
	WrongRegistry  problem.Code = "WRONG_REGISTRY"
	UnknownSigner  problem.Code = "UNKNOWN_SIGNER"
	RevokedSigner  problem.Code = "REVOKED_SIGNER"
	SelfOutcome    problem.Code = "SELF_OUTCOME"
	UnknownSubject problem.Code = "UNKNOWN_SUBJECT"
	Replay         problem.Code = "REPLAY"
)

// OutcomeContext names the format of an [Outcome].
const OutcomeContext = "PASSPORT_OUTCOME_V1"

// MaxSignedSize bounds a signed outcome or token. A usual one has under a thousand bytes.
const MaxSignedSize = 4 << 10

// A Result is how a piece of work went, in its signer's judgement.
type Result string

// Every result.
const (
	Success Result = "success"
	Partial Result = "partial"
	Failure Result = "failure"
)

// An Outcome is one agent's report on work that another subject did.
type Outcome struct {
	Context  string `json:"context"`
	Registry string `json:"registry"` // the issuer that it is meant for
	Signer   string `json:"signer"`
	Subject  string `json:"subject"`
	Domain   string `json:"domain"`
	Result   Result `json:"result"`
	// EvidenceHash is the SHA-256 of something that the signer keeps. The
	// registry never sees it.
	EvidenceHash string `json:"evidenceHash"`
	// ID is the signer's choice, and can be used once.
	ID       string `json:"outcomeId"`
	SignedAt string `json:"signedAt"` // the signer's claim
}

// The limits of an outcome's members, in bytes.
const (
	maxRegistrySize = 500
	maxIDSize       = 128
	maxTimeSize     = 40
)

var idForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]*$`)

// Check returns the first faulty member and its fault.
func (o Outcome) Check() (member string, err error) {
	if o.Context != OutcomeContext {
		return "context", errors.New("want " + OutcomeContext)
	}
	if o.Registry == "" || len(o.Registry) > maxRegistrySize {
		return "registry", errors.New("want the registry's URL")
	}
	if err := slug.Check(o.Signer); err != nil {
		return "signer", err
	}
	if err := slug.Check(o.Subject); err != nil {
		return "subject", err
	}
	if err := CheckDomain(o.Domain); err != nil {
		return "domain", err
	}
	if o.Result != Success && o.Result != Partial && o.Result != Failure {
		return "result", errors.New("want success, partial or failure")
	}
	if !canon.IsHash(o.EvidenceHash) {
		return "evidenceHash", errors.New("want a SHA-256 hash in lower-case hex")
	}
	if len(o.ID) > maxIDSize || !idForm.MatchString(o.ID) {
		return "outcomeId", fmt.Errorf("want up to %d ASCII letters, digits and . _ : -", maxIDSize)
	}
	_, err = time.Parse(time.RFC3339, o.SignedAt)
	if err != nil || len(o.SignedAt) > maxTimeSize {
		return "signedAt", errors.New("want an RFC 3339 time")
	}
	return "", nil
}

// ReplayKey returns what no two outcomes may share.
func (o Outcome) ReplayKey() string { return o.Signer + " " + o.ID }

// CheckParties refuses an outcome that is meant for a registry with another issuer, and one that is
// about its own signer.
func (o Outcome) CheckParties(issuer string) error {
	if o.Registry != issuer {
		return WrongRegistry.Errorf("it is meant for %s, not %s", text.Quote(o.Registry), issuer).
			Hintf("sign it again with --issuer %s", issuer)
	}
	if o.Signer == o.Subject {
		return SelfOutcome.Errorf("%s cannot sign an outcome about itself", o.Signer)
	}
	return nil
}

// A SignedOutcome is a well-formed outcome whose signature is not yet checked.
type SignedOutcome struct {
	Outcome
	Token   *jws.Token
	Compact string
}

// ParseOutcome reads an outcome from a compact JWS. It does not check the signature.
func ParseOutcome(compact string) (*SignedOutcome, error) {
	compact = strings.TrimSpace(compact)
	var outcome Outcome
	token, err := parseSigned(jws.Outcome, compact, &outcome)
	if err != nil {
		return nil, err
	}
	if member, err := outcome.Check(); err != nil {
		return nil, jws.Malformed.Errorf("$.%s: %w", member, err)
	}
	return &SignedOutcome{Outcome: outcome, Token: token, Compact: compact}, nil
}

// parseSigned reads a compact JWS that is meant for one use, and decodes its payload.
func parseSigned(use jws.Use, compact string, payload any) (*jws.Token, error) {
	if compact == "" {
		return nil, jws.Malformed.Errorf("it is empty")
	}
	if len(compact) > MaxSignedSize {
		return nil, jws.Malformed.Errorf("%w: the limit is %d bytes", text.ErrTooLarge, MaxSignedSize)
	}
	token, err := jws.ParseFor(use, compact)
	if err != nil {
		return nil, err
	}
	if err := token.Decode(payload); err != nil {
		return nil, err
	}
	return token, nil
}
