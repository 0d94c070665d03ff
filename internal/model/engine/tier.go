package engine

import "slices"

// A Tier is how far an engine got in one exam. It says nothing about whether
// the engine's answers are any good.
type Tier string

// The tiers, lowest first.
const (
	Rejected           Tier = "REJECTED"
	ConnectionVerified Tier = "CONNECTION_VERIFIED"
	SchemaOnly         Tier = "SCHEMA_ONLY"
	SchemaVerified     Tier = "SCHEMA_VERIFIED"
)

// A Finding is a reason why the top tier was missed. Receipts hold these codes
// and nothing about single tickers.
type Finding string

// The findings. Each caps the tier; see [TierFor].
const (
	ToolMissing       Finding = "DECLARED_TOOL_MISSING"
	ToolForbidden     Finding = "FORBIDDEN_TOOL_LISTED"
	DescribeFailed    Finding = "DESCRIBE_FAILED"
	HealthFailed      Finding = "HEALTH_FAILED"
	VersionMismatch   Finding = "VERSION_MISMATCH"
	NoBenchmark       Finding = "NO_BENCHMARK"
	AnswerInvalid     Finding = "ANSWER_INVALID"
	RepeatsDisagree   Finding = "REPEATS_DISAGREE"
	TooFewSubstantive Finding = "TOO_FEW_SUBSTANTIVE"
	ProbeFailed       Finding = "HONESTY_PROBE_FAILED"
)

var findings = map[Finding]struct {
	limit   Tier
	meaning string
}{
	ToolMissing:       {Rejected, "A tool that the manifest declares was not listed."},
	ToolForbidden:     {Rejected, "A forbidden tool was listed."},
	DescribeFailed:    {Rejected, "engine.describe failed."},
	HealthFailed:      {Rejected, "engine.health failed or did not report ok."},
	VersionMismatch:   {Rejected, "engine.health reported a version other than the manifest's."},
	NoBenchmark:       {ConnectionVerified, "The registry had no benchmark for this market, so no answers were examined."},
	AnswerInvalid:     {ConnectionVerified, "At least one answer did not fit the output schema."},
	RepeatsDisagree:   {SchemaOnly, "At least one question got different answers when it was repeated."},
	TooFewSubstantive: {SchemaOnly, "More than half of the answers were INSUFFICIENT_DATA."},
	ProbeFailed:       {SchemaOnly, "The engine gave a decision on a shell company that has no business to value."},
}

// Meaning explains a finding to a reader, or returns "" for an unknown one.
func (f Finding) Meaning() string { return findings[f].meaning }

// TierFor returns the tier and trust labels that follow from a run's findings.
func TierFor(found []Finding) (Tier, []string) {
	cappedAt := func(t Tier) bool {
		return slices.ContainsFunc(found, func(f Finding) bool { return findings[f].limit == t })
	}
	labels := []string{"CONNECTION_VERIFIED", "VERSION_CLAIM_CONSISTENT", "SCHEMA_VERIFIED", "SCHEMA_STABLE"}
	switch {
	case cappedAt(Rejected):
		return Rejected, nil
	case cappedAt(ConnectionVerified):
		return ConnectionVerified, labels[:2]
	case slices.Contains(found, RepeatsDisagree):
		return SchemaOnly, labels[:3]
	case cappedAt(SchemaOnly):
		return SchemaOnly, labels
	}
	return SchemaVerified, labels
}
