package verify

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// The values of [TrustResult.RootAuthentication].
const (
	RootEstablished    = "established"
	RootNotEstablished = "not-established"
)

// A TrustResult is the outcome of verifying a trust passport or a bare proof, under
// the names of the trust passport specification. Each of its flags is true only for a
// check that was made and passed: false may mean failed, or not checked. Errors says
// what failed.
type TrustResult struct {
	Valid   bool    `json:"valid"` // whether Verdict is [Valid]
	Verdict Verdict `json:"verdict"`
	Kind    Kind    `json:"kind"`

	// SignatureValid means that a trusted key signed these very bytes, for this purpose.
	SignatureValid bool `json:"signatureValid"`
	// IssuerVerified means that they also name the expected issuer.
	IssuerVerified bool `json:"issuerVerified"`
	// IssuerKeyValidAtIssuance means that the key is not revoked, and that the
	// snapshot's epoch and claimed time lie within its term.
	IssuerKeyValidAtIssuance bool `json:"issuerKeyValidAtIssuance"`
	// IntegrityVerified means that the four commitments hold, and that the members
	// which repeat each other agree.
	IntegrityVerified bool `json:"integrityVerified"`
	// CredentialVerified means that the W3C credential is signed and holds this snapshot.
	CredentialVerified bool `json:"credentialVerified"`
	// MerkleProofValid means that every included proof leads to its root.
	MerkleProofValid bool `json:"merkleProofValid"`
	// AggregateVerified means that every outcome was at hand, and that they give the
	// scores and the network value under the policies named.
	AggregateVerified bool `json:"aggregateVerified"`
	// ExternalAnchorAvailable means that an outside log dates the snapshot's epoch.
	ExternalAnchorAvailable bool `json:"externalAnchorAvailable"`
	// RootAuthentication says whether a trusted key signed the root that the proofs lead to.
	RootAuthentication string `json:"rootAuthentication"`

	// Errors is empty only if the verdict is valid. Failures come before open questions.
	Errors   []Finding `json:"errors"`
	Warnings []Finding `json:"warnings"`
	// Claims is nil unless a trust passport is valid.
	Claims *TrustClaims `json:"claims"`
}

// A Finding is one error or warning. It is an error value too.
type Finding struct {
	Code string `json:"code"`
	// Message is for people; its wording may change. It has no control characters.
	Message string `json:"message"`
}

// Error returns the code and the message.
func (f *Finding) Error() string {
	return f.Code + ": " + f.Message
}

// findingOf returns an error as a finding. An error without a code comes from a parser.
func findingOf(err error) Finding {
	code, message := problem.CodeOf(err)
	if code == "" {
		code = CodeMalformed
	}
	return Finding{Code: string(code), Message: text.Visible(message)}
}

// warningf formats a warning.
func warningf(code problem.Code, format string, args ...any) Finding {
	return findingOf(code.Errorf(format, args...))
}

// A report is a [TrustResult] in the making.
type report struct {
	TrustResult
	// openQuestions are kept apart from the failures in Errors until the verdict is given.
	openQuestions []Finding
}

func newReport(kind Kind) report {
	return report{TrustResult: TrustResult{Kind: kind, RootAuthentication: RootNotEstablished}}
}

// check records the error of a step, if there is one, and reports whether the step passed.
func (r *report) check(err error) bool {
	if err != nil {
		r.record(err)
	}
	return err == nil
}

// record adds an error from [unknownf] as an open question, and any other as a failure.
func (r *report) record(err error) {
	classified, ok := errors.AsType[*problem.Error](err)
	if ok && classified.Kind == problem.Unknown {
		r.openQuestions = append(r.openQuestions, findingOf(err))
		return
	}
	r.Errors = append(r.Errors, findingOf(err))
}

func (r *report) warn(code problem.Code, format string, args ...any) {
	r.Warnings = append(r.Warnings, warningf(code, format, args...))
}

// hasFailure reports whether a failure with this code was recorded.
func (r *report) hasFailure(code string) bool {
	return slices.ContainsFunc(r.Errors, func(failure Finding) bool { return failure.Code == code })
}

// conclude gives the verdict, and is called once. Only a valid file's claims reach the caller.
func (r *report) conclude() *TrustResult {
	switch {
	case len(r.Errors) > 0:
		r.Verdict = Invalid
	case len(r.openQuestions) > 0:
		r.Verdict = Unknown
	default:
		r.Verdict = Valid
	}
	r.Valid = r.Verdict == Valid
	if !r.Valid {
		r.Claims = nil
	}
	r.Errors = append(r.Errors, r.openQuestions...)
	return &r.TrustResult
}
