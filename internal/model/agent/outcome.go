package agent

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
)

// Why an outcome is refused, besides the codes of package jws.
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

// MaxSignedSize bounds a signed outcome or token. They have under a thousand bytes.
const MaxSignedSize = 4 << 10

// A Result is how a piece of work went, in its signer's judgement.
type Result string

// Every result.
const (
	Success Result = "success"
	Partial Result = "partial"
	Failure Result = "failure"
)

// An Outcome is one agent's word on work that another subject did.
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

var idForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]*$`)

// Check returns the first faulty member and its fault.
func (o Outcome) Check() (member string, err error) {
	must := func(ok bool, want string) error {
		if ok {
			return nil
		}
		return errors.New("want " + want)
	}
	_, timeErr := time.Parse(time.RFC3339, o.SignedAt)
	for _, c := range []struct {
		member string
		err    error
	}{
		{"context", must(o.Context == OutcomeContext, OutcomeContext)},
		{"registry", must(o.Registry != "" && len(o.Registry) <= 500, "the registry's URL")},
		{"signer", slug.Check(o.Signer)},
		{"subject", slug.Check(o.Subject)},
		{"domain", CheckDomain(o.Domain)},
		{"result", must(slices.Contains([]Result{Success, Partial, Failure}, o.Result), "success, partial or failure")},
		{"evidenceHash", must(canon.IsHash(o.EvidenceHash), "a SHA-256 hash in lower-case hex")},
		{"outcomeId", must(len(o.ID) <= 128 && idForm.MatchString(o.ID), "up to 128 ASCII letters, digits and . _ : -")},
		{"signedAt", must(timeErr == nil && len(o.SignedAt) <= 40, "an RFC 3339 time")},
	} {
		if c.err != nil {
			return c.member, c.err
		}
	}
	return "", nil
}

// ReplayKey returns what no two outcomes may share.
func (o Outcome) ReplayKey() string { return o.Signer + " " + o.ID }

// CheckParties refuses an outcome that is meant for another registry than
// issuer's, or that is about its own signer.
func (o Outcome) CheckParties(issuer string) error {
	switch {
	case o.Registry != issuer:
		return WrongRegistry.Errorf("it is meant for %s, not %s", text.Quote(o.Registry), issuer).Hintf("sign it again with --issuer %s", issuer)
	case o.Signer == o.Subject:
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

// ParseOutcome reads a compact JWS.
func ParseOutcome(compact string) (*SignedOutcome, error) {
	s := &SignedOutcome{Compact: strings.TrimSpace(compact)}
	var err error
	if s.Token, err = parseSigned(jws.Outcome, s.Compact, &s.Outcome); err != nil {
		return nil, err
	}
	if member, err := s.Check(); err != nil {
		return nil, jws.Malformed.Errorf("$.%s: %w", member, err)
	}
	return s, nil
}

func parseSigned(use jws.Use, compact string, payload any) (*jws.Token, error) {
	if compact == "" {
		return nil, jws.Malformed.Errorf("it is empty")
	} else if len(compact) > MaxSignedSize {
		return nil, jws.Malformed.Errorf("%w: the limit is %d bytes", text.ErrTooLarge, MaxSignedSize)
	}
	t, err := jws.ParseFor(use, compact)
	if err != nil {
		return nil, err
	}
	return t, t.Decode(payload)
}
