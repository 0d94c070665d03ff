package sitedata

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/standing"
)

// indexVersion is the index_version of [IndexFile].
const indexVersion = 1

// An Index is the content of [IndexFile]. Nothing in it is signed. All of it follows from the log,
// except the registry's name and address, and which subjects are no longer observed.
type Index struct {
	Version  int       `json:"index_version"`
	Name     string    `json:"name"`
	BaseURL  string    `json:"base_url"`
	Issuer   string    `json:"issuer"`
	Sample   bool      `json:"sample"`
	Notice   string    `json:"notice"`
	TreeSize int64     `json:"tree_size"`
	Unsealed int64     `json:"unsealed"`
	Subjects []Listing `json:"subjects"` // in the order of their slugs
}

// A Listing is one subject of an [Index].
type Listing struct {
	Subject   string             `json:"subject"`
	Kind      kind.Kind          `json:"kind"`
	Lifecycle standing.Lifecycle `json:"lifecycle"`
	Passport  string             `json:"passport"`
	Declared  *Declared          `json:"declared"` // null unless the subject is an engine
	Results   []ListedResult     `json:"results"`
	Service   *ListedService     `json:"service"` // null unless the subject is a service
	Agent     *ListedAgent       `json:"agent"`   // null unless the subject is an agent
	// Unobserved is absent unless the subject's folder is gone. [Index.MarkUnobserved] sets it.
	Unobserved *Unobserved `json:"no_longer_observed,omitzero"`

	// FirstMarket is the first market in an engine's manifest. It is not in the file.
	FirstMarket string `json:"-"`
}

// Declared is what a [Listing] repeats from an engine's manifest.
type Declared struct {
	Label   string `json:"label"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

// A ListedResult is an engine's tier on one benchmark.
type ListedResult struct {
	Market      string             `json:"market"`
	BenchmarkID canon.Optional     `json:"benchmark_id"`
	Tier        canon.Optional     `json:"tier"` // null under a revoked key
	Lifecycle   standing.Lifecycle `json:"lifecycle"`
	ObservedAt  string             `json:"platform_observed_at"`
}

// A ListedService is the newest observation of a service.
type ListedService struct {
	// ChangesUnknownBefore is absent unless a revoked key signed an observation.
	ChangesUnknownBefore string `json:"changes_unknown_before,omitzero"`

	Target      surface.Target       `json:"target"`
	Status      canon.Optional       `json:"status"` // null under a revoked key
	ObservedAt  string               `json:"platform_observed_at"`
	Fingerprint string               `json:"fingerprint"`
	LastChange  *passport.LastChange `json:"last_change"`
	// Package is absent unless the service is one. It is the current release.
	Package *surface.Package `json:"package,omitzero"`
	// LastMove is absent unless the service's target has changed.
	LastMove *passport.LastMove `json:"last_move,omitzero"`
}

// A ListedAgent is the newest registration of an agent.
type ListedAgent struct {
	Name         string         `json:"name"`
	Owner        canon.Optional `json:"owner"`
	Domains      []string       `json:"domains"`
	RegisteredAt string         `json:"platform_observed_at"`
	KeyRevoked   bool           `json:"signed_by_revoked_key"`
}

// IndexOf lists the subjects of a log.
func IndexOf(l *ledger.Ledger, name, baseURL string) (*Index, error) {
	index := &Index{
		Version:  indexVersion,
		Name:     name,
		BaseURL:  baseURL,
		Issuer:   l.Issuer,
		Sample:   l.Sample,
		Notice:   passport.Notice,
		TreeSize: l.SealedSize(),
		Unsealed: l.Unsealed(),
	}
	for _, slug := range l.Subjects() {
		listing, err := listingOf(l, slug)
		if err != nil {
			return nil, err
		}
		index.Subjects = append(index.Subjects, listing)
	}
	return index, nil
}

func listingOf(l *ledger.Ledger, slug string) (Listing, error) {
	state := l.Standing(slug)
	if len(state.Receipts) == 0 {
		return Listing{}, problem.Invalidf("%s has receipts, and none of them records a subject", slug)
	}
	listing := Listing{
		Subject:   slug,
		Kind:      state.Kind(),
		Lifecycle: state.Lifecycle(),
		Passport:  passport.File(slug),
		Results:   listResults(state.Exams),
	}
	switch listing.Kind {
	case kind.Agent:
		listing.Agent = listAgent(state)
	case kind.Service:
		listing.Service = listService(state.ServiceState)
		listing.Service.ChangesUnknownBefore = ChangesUnknownBefore(l, slug)
	case kind.Engine:
		manifest, err := RecordedManifest(l, state)
		if err != nil {
			return Listing{}, err
		}
		listing.FirstMarket = manifest.Strategy.Markets[0]
		listing.Declared = &Declared{
			Label:   engine.SelfDeclared,
			Name:    manifest.Engine.Name,
			Version: manifest.Engine.Version,
		}
	}
	return listing, nil
}

func listResults(exams []*standing.Exam) []ListedResult {
	var results []ListedResult
	for _, exam := range exams {
		results = append(results, ListedResult{
			Market:      exam.Market,
			BenchmarkID: exam.BenchmarkID,
			Tier:        exam.CountedTier(),
			Lifecycle:   exam.Lifecycle,
			ObservedAt:  exam.ObservedAt,
		})
	}
	return results
}

func listService(state standing.ServiceState) *ListedService {
	latest := state.Latest.Observed()
	listed := &ListedService{
		Target:      latest.Target,
		ObservedAt:  state.InspectedAt(),
		Fingerprint: state.Fingerprint().Value,
	}
	if !state.KeyRevoked {
		listed.Status = canon.Optional(latest.Status)
		listed.LastChange = passport.LastChangeOf(state)
		listed.Package = state.Package()
		listed.LastMove = passport.LastMoveOf(state)
	}
	return listed
}

func listAgent(state *standing.Standing) *ListedAgent {
	profile := state.Signer()
	return &ListedAgent{
		Name:         profile.Name,
		Owner:        canon.Optional(profile.Owner),
		Domains:      profile.Domains,
		RegisteredAt: state.Registered.ObservedAt,
		KeyRevoked:   state.Lapsed,
	}
}

// RecordedManifest returns the manifest that an engine's receipts recorded last.
func RecordedManifest(l *ledger.Ledger, state *standing.Standing) (*engine.Manifest, error) {
	data, err := l.Object(state.Declared.Declared().ManifestHash)
	if err != nil {
		return nil, err
	}
	return engine.RecordedManifest(data)
}
