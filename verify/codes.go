package verify

import "github.com/passport/passport/internal/base/problem"

// The codes of errors that make a verdict [Invalid].
const (
	CodeTooLarge             = "INPUT_TOO_LARGE"
	CodeMalformed            = "MALFORMED"
	CodeUnsupportedVersion   = "UNSUPPORTED_VERSION"
	CodeUnsupportedAlgorithm = "UNSUPPORTED_ALGORITHM"
	CodeWrongPurpose         = "WRONG_PURPOSE" // it was signed for another use
	CodeEmbeddedKey          = "EMBEDDED_KEY"  // it brings a key of its own
	CodeUnknownKey           = "UNKNOWN_KEY"   // the pinned keys do not lead to its key
	CodeBadSignature         = "BAD_SIGNATURE"
	CodePayloadMismatch      = "PAYLOAD_MISMATCH"    // the snapshot shown is not the one signed
	CodeCredentialMismatch   = "CREDENTIAL_MISMATCH" // the credential is not that of the snapshot
	CodeWrongIssuer          = "WRONG_ISSUER"
	CodeWrongSubject         = "WRONG_SUBJECT"
	CodeKeyRevoked           = "KEY_REVOKED"         // which is not tampering
	CodeOutsideKeyTerm       = "OUTSIDE_KEY_TERM"    // its key had retired, or did not yet exist
	CodeCommitmentMismatch   = "COMMITMENT_MISMATCH" // one of the four hashes is wrong
	CodeInconsistent         = "INCONSISTENT"        // members that repeat each other disagree
	CodeUnknownPolicy        = "UNKNOWN_POLICY"
	CodeBadCheckpoint        = "BAD_CHECKPOINT"
	CodeBadProof             = "BAD_PROOF"
	CodeAggregateMismatch    = "AGGREGATE_MISMATCH" // a delta or a total does not follow from the outcomes
	CodeBadAnchor            = "BAD_ANCHOR"
)

// The codes of errors that leave a verdict [Unknown].
const (
	CodeEpochRequired      = "EPOCH_REQUIRED"      // the registry has yet to seal the subject's newest receipts
	CodeRetirementUnproven = "RETIREMENT_UNPROVEN" // its key has since retired; see [Options.ReadTile]
	CodeSuccessionUnproven = "SUCCESSION_UNPROVEN" // a credential's key, or the site's, is not shown to follow the pinned ones; see [Options.ReadPassport]
	CodeUnknownLog         = "UNKNOWN_LOG"         // see [Options.TrustedRoot]
	CodeProofsUnavailable  = "PROOFS_UNAVAILABLE"  // see [Options.ReadProofs]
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

func refuse(code problem.Code, format string, args ...any) error { return code.Errorf(format, args...) }

func undecided(code problem.Code, format string, args ...any) error {
	return code.Unknownf(format, args...)
}
