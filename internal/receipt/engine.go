package receipt

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/engine"
)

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
func Declare(m *engine.Manifest) Declaration {
	return Declaration{Attribution{engine.SelfDeclared, m.Engine.Slug, m.Engine.Version, m.Strategy.Families}, m.Hash()}
}

// Declared returns the manifest that a receipt records, or nil if it records none.
func (r *Receipt) Declared() *Declaration {
	switch p := r.Body.(type) {
	case *Verification:
		return &p.Declaration
	case *ManifestChange:
		return &p.Declaration
	}
	return nil
}

// A ManifestChange records a new manifest without examining the engine, which
// makes the results under the old one STALE.
type ManifestChange struct {
	Header
	Declaration
}

// Objects returns the manifest.
func (m *ManifestChange) Objects() []string { return []string{m.ManifestHash} }

func (m *ManifestChange) check() error { return nil }

// A Verification is the record of one session with an engine, on one market.
type Verification struct {
	Header
	Declaration
	Market string `json:"market"`
	// The benchmark's members are null if the market had none.
	BenchmarkID   Optional `json:"benchmark_id"`
	BenchmarkHash Optional `json:"benchmark_hash"`
	BenchmarkAsOf Optional `json:"benchmark_as_of"`
	// CapabilityFingerprint is the hash of the sorted list of tool names.
	CapabilityFingerprint string `json:"capability_fingerprint"`
	// OutputSchemaFingerprint is the hash of the manifest's decision_contract.
	OutputSchemaFingerprint string           `json:"output_schema_fingerprint"`
	ProtocolVersion         string           `json:"mcp_protocol_version"`
	ObservedEngineVersion   Optional         `json:"observed_engine_version"`
	Status                  string           `json:"verification_status"`
	Tier                    engine.Tier      `json:"tier"`
	TrustLabels             []string         `json:"trust_labels"`
	Findings                []engine.Finding `json:"findings"`
	SourceObservation       map[string]Claim `json:"source_observation"`
	Sandbox                 engine.Counts    `json:"sandbox"`
}

// A Claim says whether a run looked at one thing that the manifest declares.
// Observed does not mean that it held: the findings say that.
type Claim struct {
	Observed bool   `json:"observed"`
	Note     string `json:"note"`
}

// Conclude sets the members that follow from a run's findings.
func (v *Verification) Conclude(findings []engine.Finding) {
	v.Findings = findings
	v.Tier, v.TrustLabels = engine.TierFor(findings)
	switch v.Tier {
	case engine.Rejected:
		v.Status = "REJECTED"
	case engine.SchemaVerified:
		v.Status = "VERIFIED"
	default:
		v.Status = "PARTIALLY_VERIFIED"
	}
}

// Objects returns the manifest, the tool set and the benchmark.
func (v *Verification) Objects() []string {
	objects := []string{v.ManifestHash, v.CapabilityFingerprint}
	if v.BenchmarkID != "" {
		objects = append(objects, string(v.BenchmarkHash))
	}
	return objects
}

func (v *Verification) check() error {
	if !slices.Contains(engine.Markets, v.Market) {
		return errors.New("$.market: not a known market")
	}
	if slices.ContainsFunc(v.Findings, func(f engine.Finding) bool { return f.Meaning() == "" }) {
		return errors.New("$.findings: not a known finding")
	}
	var want Verification
	want.Conclude(v.Findings)
	if v.Tier != want.Tier || v.Status != want.Status || !slices.Equal(v.TrustLabels, want.TrustLabels) {
		return errors.New("$.tier: the tier, status and labels do not follow from the findings")
	}
	return nil
}
