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

// A findingRule is the highest tier that a finding leaves in reach, and what it means to a reader.
type findingRule struct {
	limit   Tier
	meaning string
}

var findingRules = map[Finding]findingRule{
	ToolMissing: {
		limit:   Rejected,
		meaning: "A tool that the manifest declares was not listed.",
	},
	ToolForbidden: {
		limit:   Rejected,
		meaning: "A forbidden tool was listed.",
	},
	DescribeFailed: {
		limit:   Rejected,
		meaning: "engine.describe failed.",
	},
	HealthFailed: {
		limit:   Rejected,
		meaning: "engine.health failed or did not report ok.",
	},
	VersionMismatch: {
		limit:   Rejected,
		meaning: "engine.health reported a version other than the manifest's.",
	},
	NoBenchmark: {
		limit:   ConnectionVerified,
		meaning: "The registry had no benchmark for this market, so no answers were examined.",
	},
	AnswerInvalid: {
		limit:   ConnectionVerified,
		meaning: "At least one answer did not fit the output schema.",
	},
	RepeatsDisagree: {
		limit:   SchemaOnly,
		meaning: "At least one question got different answers when it was repeated.",
	},
	TooFewSubstantive: {
		limit:   SchemaOnly,
		meaning: "More than half of the answers were INSUFFICIENT_DATA.",
	},
	ProbeFailed: {
		limit:   SchemaOnly,
		meaning: "The engine gave a decision on a shell company that has no business to value.",
	},
}

// Meaning explains a finding to a reader, or returns "" for an unknown one.
func (f Finding) Meaning() string { return findingRules[f].meaning }

// TierFor returns the tier and the trust labels that follow from a run's findings.
func TierFor(findings []Finding) (Tier, []string) {
	limits := map[Tier]bool{}
	for _, finding := range findings {
		limits[findingRules[finding].limit] = true
	}
	if limits[Rejected] {
		return Rejected, nil
	}

	labels := []string{"CONNECTION_VERIFIED", "VERSION_CLAIM_CONSISTENT"}
	if limits[ConnectionVerified] {
		return ConnectionVerified, labels
	}
	labels = append(labels, "SCHEMA_VERIFIED")
	if !slices.Contains(findings, RepeatsDisagree) {
		labels = append(labels, "SCHEMA_STABLE")
	}
	if limits[SchemaOnly] {
		return SchemaOnly, labels
	}
	return SchemaVerified, labels
}
