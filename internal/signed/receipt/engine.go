package receipt

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/model/engine"
)

// Declared returns the manifest that a receipt records, or nil if it records none.
func (r *Receipt) Declared() *engine.Declaration {
	switch body := r.Body.(type) {
	case *Verification:
		return &body.Declaration
	case *ManifestChange:
		return &body.Declaration
	}
	return nil
}

// A ManifestChange records a new manifest without examining the engine, which
// makes the results under the old one STALE.
type ManifestChange struct {
	Header
	engine.Declaration
}

// Objects returns the hash of the manifest.
func (m *ManifestChange) Objects() []string {
	return []string{m.ManifestHash}
}

func (m *ManifestChange) check() error {
	return nil
}

// A Verification is the record of one session with an engine, on one market.
type Verification struct {
	Header
	engine.Result
}

// Objects returns the hashes of the manifest, the tool set and any benchmark.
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
	for _, finding := range v.Findings {
		if finding.Meaning() == "" {
			return errors.New("$.findings: not a known finding")
		}
	}

	var want engine.Result
	want.Conclude(v.Findings)
	if v.Tier != want.Tier || v.Status != want.Status || !slices.Equal(v.TrustLabels, want.TrustLabels) {
		return errors.New("$.tier: the tier, status and labels do not follow from the findings")
	}
	return nil
}
