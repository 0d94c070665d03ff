package engine

import "github.com/passport/passport/internal/base/canon"

// A Declaration is the manifest that a receipt records.
type Declaration struct {
	Attribution  Attribution `json:"attribution"`
	ManifestHash string      `json:"manifest_hash"`
}

// Attribution repeats from the manifest what the receipt is about.
type Attribution struct {
	Label       string   `json:"label"` // always SELF_DECLARED
	Engine      string   `json:"engine"`
	Version     string   `json:"version"`
	StrategyIDs []string `json:"strategy_ids"`
}

// Declare returns the declaration of a manifest.
func Declare(m *Manifest) Declaration {
	return Declaration{
		Attribution: Attribution{
			Label:       SelfDeclared,
			Engine:      m.Engine.Slug,
			Version:     m.Engine.Version,
			StrategyIDs: m.Strategy.Families,
		},
		ManifestHash: m.Hash(),
	}
}

// A Result is what one session with an engine established, on one market.
type Result struct {
	Declaration
	Market string `json:"market"`
	// The benchmark's members are null if the market had none.
	BenchmarkID   canon.Optional `json:"benchmark_id"`
	BenchmarkHash canon.Optional `json:"benchmark_hash"`
	BenchmarkAsOf canon.Optional `json:"benchmark_as_of"`
	// CapabilityFingerprint is the hash of the sorted list of tool names.
	CapabilityFingerprint string `json:"capability_fingerprint"`
	// OutputSchemaFingerprint is the hash of the manifest's decision_contract.
	OutputSchemaFingerprint string           `json:"output_schema_fingerprint"`
	ProtocolVersion         string           `json:"mcp_protocol_version"`
	ObservedEngineVersion   canon.Optional   `json:"observed_engine_version"`
	Status                  string           `json:"verification_status"`
	Tier                    Tier             `json:"tier"`
	TrustLabels             []string         `json:"trust_labels"`
	Findings                []Finding        `json:"findings"`
	SourceObservation       map[string]Claim `json:"source_observation"`
	Sandbox                 Counts           `json:"sandbox"`
}

// A Claim says whether a run looked at one thing that the manifest declares.
// Observed does not mean that it held: the findings say that.
type Claim struct {
	Observed bool   `json:"observed"`
	Note     string `json:"note"`
}

// Conclude sets the members that follow from a run's findings.
func (r *Result) Conclude(findings []Finding) {
	r.Findings = findings
	r.Tier, r.TrustLabels = TierFor(findings)
	switch r.Tier {
	case Rejected:
		r.Status = "REJECTED"
	case SchemaVerified:
		r.Status = "VERIFIED"
	default:
		r.Status = "PARTIALLY_VERIFIED"
	}
}
