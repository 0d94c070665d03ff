package verify

import "github.com/passport/passport/internal/base/problem"

// The codes of errors that make a verdict [Invalid].
const (
	CodeTooLarge             = "INPUT_TOO_LARGE"
	CodeMalformed            = "MALFORMED"
	CodeUnsupportedAlgorithm = "UNSUPPORTED_ALGORITHM"
	CodeWrongPurpose         = "WRONG_PURPOSE" // the signature was made for another use
	CodeEmbeddedKey          = "EMBEDDED_KEY"  // the file brings a key of its own
	CodeUnknownKey           = "UNKNOWN_KEY"   // the pinned keys do not lead to the signing key
	CodeBadSignature         = "BAD_SIGNATURE"
	CodePayloadMismatch      = "PAYLOAD_MISMATCH"    // the snapshot shown is not the one signed
	CodeCredentialMismatch   = "CREDENTIAL_MISMATCH" // the credential is not that of the snapshot
	CodeWrongIssuer          = "WRONG_ISSUER"
	CodeWrongSubject         = "WRONG_SUBJECT"
	CodeKeyRevoked           = "KEY_REVOKED"         // the file rests on a revoked key; that is not tampering
	CodeOutsideKeyTerm       = "OUTSIDE_KEY_TERM"    // the key had retired, or did not yet exist
	CodeCommitmentMismatch   = "COMMITMENT_MISMATCH" // one of the four hashes is wrong
	CodeInconsistent         = "INCONSISTENT"        // members that repeat each other disagree
	CodeUnknownPolicy        = "UNKNOWN_POLICY"
	CodeBadCheckpoint        = "BAD_CHECKPOINT"
	CodeBadProof             = "BAD_PROOF"
	CodeAggregateMismatch    = "AGGREGATE_MISMATCH" // a delta or a total does not follow from the outcomes
	CodeBadAnchor            = "BAD_ANCHOR"
	CodeBadCosignature       = "BAD_COSIGNATURE" // a line in the name of one of the policy's witnesses is false
)

// The codes of errors that leave a verdict [Unknown].
const (
	// CodeUnsupportedVersion means that a later release wrote the file. It makes the verdict [Invalid]
	// only for a version that no release could have written.
	CodeUnsupportedVersion = "UNSUPPORTED_VERSION"
	// CodeEpochRequired means that the registry has yet to seal the subject's newest receipts.
	CodeEpochRequired = "EPOCH_REQUIRED"
	// CodeRetirementUnproven means that the key has retired since the file was saved.
	// See [Options.ReadTile].
	CodeRetirementUnproven = "RETIREMENT_UNPROVEN"
	// CodeSuccessionUnproven means that a credential's key, or the site's, is not shown to follow
	// the pinned keys. See [Options.ReadPassport].
	CodeSuccessionUnproven = "SUCCESSION_UNPROVEN"
	// CodeUnknownLog means that [Options.TrustedRoot] does not list the anchor's log or its timestamp
	// authority.
	CodeUnknownLog = "UNKNOWN_LOG"
	// CodeProofsUnavailable means that [Options.ReadProofs] did not give this snapshot's pages.
	CodeProofsUnavailable = "PROOFS_UNAVAILABLE"
	// CodeNotWitnessed means that the snapshot is not shown to meet [Options.WitnessPolicy].
	CodeNotWitnessed = "NOT_WITNESSED"
)

// The codes of warnings.
const (
	CodeSuperseded         = "SUPERSEDED" // see [TrustClaims.Superseded]
	CodeSubjectRevoked     = "SUBJECT_REVOKED"
	CodeSubjectStale       = "SUBJECT_STALE"
	CodePartialCoverage    = "PARTIAL_COVERAGE"
	CodeNoOutcomes         = "NO_OUTCOMES"
	CodeNotAnchored        = "NOT_ANCHORED"
	CodeKeyRetired         = "KEY_RETIRED"
	CodeSubjectNotChecked  = "SUBJECT_NOT_CHECKED"
	CodeRootNotEstablished = "ROOT_NOT_ESTABLISHED"
)

// The codes with which [Outcome] fails, besides those of any signature.
const (
	CodeWrongRegistry = "WRONG_REGISTRY"
	CodeUnknownSigner = "UNKNOWN_SIGNER"
	CodeSelfOutcome   = "SELF_OUTCOME"
)

// invalidf formats an error that makes the verdict [Invalid].
func invalidf(code problem.Code, format string, args ...any) error {
	return code.Errorf(format, args...)
}

// unknownf formats an error that leaves the verdict [Unknown], unless something else fails.
func unknownf(code problem.Code, format string, args ...any) error {
	return code.Unknownf(format, args...)
}
