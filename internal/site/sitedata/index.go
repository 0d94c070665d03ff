package sitedata

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/standing"
)

// An Index is the content of [IndexFile]. Nothing in it is signed; all but the
// registry's name and address, and which subjects are no longer observed, follows from the log.
type Index struct {
	Version  int       `json:"index_version"`
	Name     string    `json:"name"`
	BaseURL  string    `json:"base_url"`
	Issuer   string    `json:"issuer"`
	Sample   bool      `json:"sample"`
	Notice   string    `json:"notice"`
	TreeSize int64     `json:"tree_size"`
	Unsealed int64     `json:"unsealed"`
	Subjects []Listing `json:"subjects"`
}

// A Listing is one subject of an [Index].
type Listing struct {
	Subject   string             `json:"subject"`
	Kind      kind.Kind          `json:"kind"`
	Lifecycle standing.Lifecycle `json:"lifecycle"`
	Passport  string             `json:"passport"`
	Declared  *Declared          `json:"declared"` // null unless it is an engine
	Results   []ListedResult     `json:"results"`
	Service   *ListedService     `json:"service"`
	Agent     *ListedAgent       `json:"agent"`
	// Unobserved is absent unless the subject's folder is gone. [IndexOf] leaves it unset.
	Unobserved *Unobserved `json:"no_longer_observed,omitzero"`

	FirstMarket string `json:"-"` // an engine's first
}

// A ListedAgent is the newest registration of one.
type ListedAgent struct {
	Name         string         `json:"name"`
	Owner        canon.Optional `json:"owner"`
	Domains      []string       `json:"domains"`
	RegisteredAt string         `json:"platform_observed_at"`
	KeyRevoked   bool           `json:"signed_by_revoked_key"`
}

// A ListedService is the newest observation of one.
type ListedService struct {
	// ChangesUnknownBefore is absent unless a revoked key signed an observation.
	ChangesUnknownBefore string `json:"changes_unknown_before,omitzero"`

	Target      surface.Target       `json:"target"`
	Status      canon.Optional       `json:"status"` // null under a revoked key
	ObservedAt  string               `json:"platform_observed_at"`
	Fingerprint string               `json:"fingerprint"`
	LastChange  *passport.LastChange `json:"last_change"`
}

func listService(w standing.ServiceState) *ListedService {
	o := w.Latest.Observed()
	s := &ListedService{Target: o.Target, ObservedAt: o.ObservedAt, Fingerprint: w.Shown().Fingerprint.Value}
	if !w.KeyRevoked {
		s.Status, s.LastChange = canon.Optional(o.Status), passport.LastChangeOf(w)
	}
	return s
}

// Declared is what a [Listing] repeats from a manifest.
type Declared struct {
	Label   string `json:"label"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

// A ListedResult is a tier on one benchmark.
type ListedResult struct {
	Market      string             `json:"market"`
	BenchmarkID canon.Optional     `json:"benchmark_id"`
	Tier        canon.Optional     `json:"tier"` // null under a revoked key
	Lifecycle   standing.Lifecycle `json:"lifecycle"`
	ObservedAt  string             `json:"platform_observed_at"`
}

// RecordedManifest returns the manifest that an engine's receipts recorded last.
func RecordedManifest(l *ledger.Ledger, s *standing.Standing) (*engine.Manifest, error) {
	data, err := l.Object(s.Declared.Declared().ManifestHash)
	if err != nil {
		return nil, err
	}
	return engine.RecordedManifest(data)
}

// IndexOf lists a log's subjects.
func IndexOf(l *ledger.Ledger, name, baseURL string) (*Index, error) {
	index := &Index{
		Version: 1, Name: name, BaseURL: baseURL, Issuer: l.Issuer, Sample: l.Sample, Notice: passport.Notice,
		TreeSize: l.SealedSize(), Unsealed: l.Unsealed(),
	}
	for _, slug := range l.Subjects() {
		s := l.Standing(slug)
		listing := Listing{Subject: slug, Kind: s.Kind(), Lifecycle: s.Lifecycle(), Passport: passport.File(slug)}
		switch listing.Kind {
		case kind.Agent:
			a := s.Signer()
			listing.Agent = &ListedAgent{a.Name, canon.Optional(a.Owner), a.Domains, s.Registered.ObservedAt, s.Lapsed}
		case kind.Service:
			listing.Service = listService(s.ServiceState)
			listing.Service.ChangesUnknownBefore = ChangesUnknownBefore(l, slug)
		case kind.Engine:
			m, err := RecordedManifest(l, s)
			if err != nil {
				return nil, err
			}
			listing.FirstMarket = m.Strategy.Markets[0]
			listing.Declared = &Declared{engine.SelfDeclared, m.Engine.Name, m.Engine.Version}
		}
		for _, e := range s.Exams {
			listing.Results = append(listing.Results, ListedResult{e.Market, e.BenchmarkID, e.CountedTier(), e.Lifecycle, e.ObservedAt})
		}
		index.Subjects = append(index.Subjects, listing)
	}
	return index, nil
}
