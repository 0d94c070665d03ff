package snapshot

import (
	"fmt"

	"github.com/passport/passport/internal/agent"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/reputation"
)

// A Passport is a subject's standing in brief. It has types of its own, where
// passport.json may grow, because its bytes are frozen.
type Passport struct {
	Subject   string    `json:"agentPublicId"`
	Kind      string    `json:"kind"`
	Lifecycle string    `json:"lifecycle"`
	Identity  *Identity `json:"identity,omitzero"`
	Engine    *Engine   `json:"engine,omitzero"`
	Service   *Service  `json:"service,omitzero"`
}

// An Identity is an agent's registration. The owner is the registry's word.
type Identity struct {
	Name        string           `json:"name"`
	Owner       receipt.Optional `json:"owner"`
	Domains     []string         `json:"domains"`
	Keys        []agent.Key      `json:"keys"`
	RevokedKeys int              `json:"revokedKeys"`
	KeyRevoked  bool             `json:"signedByRevokedKey"`
}

// An Engine is the results of an engine.
type Engine struct {
	DeclaredVersion string              `json:"declaredVersion"`
	ManifestHash    string              `json:"manifestHash"`
	Results         []Result            `json:"results"`
	Coverage        reputation.Coverage `json:"resultCoverage"`
}

// A Result is a tier on one benchmark.
type Result struct {
	Market      string           `json:"market"`
	BenchmarkID receipt.Optional `json:"benchmarkId"`
	Tier        receipt.Optional `json:"tier"` // null under a revoked key
	Lifecycle   string           `json:"lifecycle"`
	ReceiptID   string           `json:"receiptId"`
}

// A Service is what a service has shown since the last observation that differed.
type Service struct {
	URL         receipt.Optional `json:"url"` // null for a command
	Status      string           `json:"status"`
	Since       string           `json:"since"`
	Fingerprint string           `json:"fingerprint"` // of the last inventory that was seen
	Projection  string           `json:"projectionVersion"`
	// LastChange is the highest class in the newest change, or null if none was seen.
	LastChange   receipt.Optional `json:"lastChange"`
	LastChangeAt receipt.Optional `json:"lastChangeAt"`
	KeyRevoked   bool             `json:"signedByRevokedKey"`
}

// brief cuts text whose length no receipt's rules bound. No real value comes near.
func brief[S ~string](s S, most int) S { return S(fmt.Sprintf("%.*s", most, s)) }

func passportOf(slug string, s *document.Standing) Passport {
	p := Passport{Subject: slug, Kind: s.Kind(), Lifecycle: string(s.Lifecycle())}
	switch {
	case s.Registered != nil:
		a := s.Signer()
		p.Identity = &Identity{a.Name, receipt.Optional(a.Owner), a.Domains, a.Keys, len(a.Revoked), s.Lapsed}
	case s.Latest != nil:
		p.Service = serviceOf(s.Watch)
	default:
		declared, listed := s.Declared.Declared(), min(len(s.Exams), reputation.MaxListed)
		p.Engine = &Engine{DeclaredVersion: brief(declared.Attribution.Version, 200), ManifestHash: declared.ManifestHash, Coverage: reputation.Cover(listed, len(s.Exams))}
		for _, e := range s.Exams[:listed] {
			p.Engine.Results = append(p.Engine.Results, Result{e.Market, brief(e.BenchmarkID, 40), e.CountedTier(), string(e.Lifecycle), e.Receipt.ID})
		}
	}
	return p
}

func serviceOf(w document.Watch) *Service {
	latest, shown := w.Latest.Observed(), w.Shown().Fingerprint
	s := &Service{
		URL: receipt.Optional(brief(latest.Target.InputURL, 2000)), Status: brief(latest.Status, 64), Since: latest.ObservedAt,
		Fingerprint: brief(shown.Value, 64), Projection: brief(shown.ProjectionVersion, 64), KeyRevoked: w.KeyRevoked,
	}
	if w.Changed != nil {
		s.LastChange, s.LastChangeAt = receipt.Optional(brief(w.Changed.Observed().Comparison.Highest, 64)), receipt.Optional(w.Changed.ObservedAt)
	}
	return s
}
