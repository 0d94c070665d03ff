package snapshot

import (
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/standing"
)

// A Passport is a subject's standing in brief. It has types of its own, where
// passport.json may grow, because its bytes are frozen.
type Passport struct {
	Subject   string    `json:"agentPublicId"`
	Kind      kind.Kind `json:"kind"`
	Lifecycle string    `json:"lifecycle"`
	Identity  *Identity `json:"identity,omitzero"`
	Engine    *Engine   `json:"engine,omitzero"`
	Service   *Service  `json:"service,omitzero"`
}

// An Identity is an agent's registration. The owner is the registry's word.
type Identity struct {
	Name        string         `json:"name"`
	Owner       canon.Optional `json:"owner"`
	Domains     []string       `json:"domains"`
	Keys        []agent.Key    `json:"keys"`
	RevokedKeys int            `json:"revokedKeys"`
	KeyRevoked  bool           `json:"signedByRevokedKey"`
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
	Market      string         `json:"market"`
	BenchmarkID canon.Optional `json:"benchmarkId"`
	Tier        canon.Optional `json:"tier"` // null under a revoked key
	Lifecycle   string         `json:"lifecycle"`
	ReceiptID   string         `json:"receiptId"`
}

// A Service is what a service has shown since the last observation that differed.
type Service struct {
	URL         canon.Optional `json:"url"` // null for a command
	Status      string         `json:"status"`
	Since       string         `json:"since"`
	Fingerprint string         `json:"fingerprint"` // of the last inventory that was seen
	Projection  string         `json:"projectionVersion"`
	// LastChange is the highest class in the newest change, or null if none was seen.
	LastChange   canon.Optional `json:"lastChange"`
	LastChangeAt canon.Optional `json:"lastChangeAt"`
	KeyRevoked   bool           `json:"signedByRevokedKey"`
}

// brief cuts text whose length no receipt's rules bound. No real value comes near.
func brief[S ~string](s S, most int) S { return S(fmt.Sprintf("%.*s", most, s)) }

func passportOf(slug string, s *standing.Standing) Passport {
	p := Passport{Subject: slug, Kind: s.Kind(), Lifecycle: string(s.Lifecycle())}
	switch {
	case s.Registered != nil:
		a := s.Signer()
		p.Identity = &Identity{a.Name, canon.Optional(a.Owner), a.Domains, a.Keys, len(a.Revoked), s.Lapsed}
	case s.Latest != nil:
		p.Service = serviceOf(s.ServiceState)
	default:
		declared, listed := s.Declared.Declared(), min(len(s.Exams), reputation.MaxListed)
		p.Engine = &Engine{DeclaredVersion: brief(declared.Attribution.Version, 200), ManifestHash: declared.ManifestHash, Coverage: reputation.Cover(listed, len(s.Exams))}
		for _, e := range s.Exams[:listed] {
			p.Engine.Results = append(p.Engine.Results, Result{e.Market, brief(e.BenchmarkID, 40), e.CountedTier(), string(e.Lifecycle), e.Receipt.ID})
		}
	}
	return p
}

func serviceOf(w standing.ServiceState) *Service {
	latest, shown := w.Latest.Observed(), w.Shown().Fingerprint
	s := &Service{
		URL: canon.Optional(brief(latest.Target.InputURL, 2000)), Status: brief(string(latest.Status), 64), Since: latest.ObservedAt,
		Fingerprint: brief(shown.Value, 64), Projection: brief(shown.ProjectionVersion, 64), KeyRevoked: w.KeyRevoked,
	}
	if w.Changed != nil {
		s.LastChange, s.LastChangeAt = canon.Optional(brief(w.Changed.Observed().Comparison.Highest, 64)), canon.Optional(w.Changed.ObservedAt)
	}
	return s
}
