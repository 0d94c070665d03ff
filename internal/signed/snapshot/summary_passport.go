package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/receipt"
)

// A receipt's rules do not bound the length of these texts, so a snapshot cuts them, to keep under
// [MaxSize]. The limits are in characters, and no real value comes near them.
const (
	maxVersionLength     = 200
	maxBenchmarkIDLength = 40
	maxURLLength         = 2000
	maxWordLength        = 64 // of a status, a class, a fingerprint or a projection's version
)

// maxResults bounds the results of an engine that a snapshot lists.
const maxResults = 50

func truncate[S ~string](text S, limit int) S {
	return S(fmt.Sprintf("%.*s", limit, text))
}

// passport returns the passport in brief. The summary must have an entry.
func (s *summary) passport(slug string) Passport {
	switch {
	case s.registration != nil:
		return Passport{Subject: slug, Kind: kind.Agent, Lifecycle: lifecycleRegistered, Identity: s.identity()}
	case s.observation != nil:
		return Passport{Subject: slug, Kind: kind.Service, Lifecycle: lifecycleObserved, Service: s.service()}
	}
	return Passport{Subject: slug, Kind: kind.Engine, Lifecycle: s.engineLifecycle(), Engine: s.engine()}
}

// identity returns an agent's registration less its revoked keys. Anyone may have signed a
// registration under a revoked issuer key, so such a one gives no owner and no keys.
func (s *summary) identity() *Identity {
	profile := s.registration.Body.(*receipt.Registration).Agent
	identity := &Identity{
		Name:        profile.Name,
		Domains:     profile.Domains,
		RevokedKeys: len(s.keyRevocations),
		KeyRevoked:  s.isVoid(s.registration),
	}
	if !identity.KeyRevoked {
		identity.Owner = canon.Optional(profile.Owner)
		identity.Keys = slices.DeleteFunc(slices.Clone(profile.Keys), s.revokesAgentKey)
	}
	return identity
}

func (s *summary) revokesAgentKey(key agent.Key) bool {
	return slices.ContainsFunc(s.keyRevocations, func(revocation *entry) bool {
		return revocation.Body.(*receipt.AgentKeyRevocation).Revokes == key.ID
	})
}

// service returns a service's state. During an outage its fingerprint is that of the last inventory.
func (s *summary) service() *Service {
	newest := s.observation.Observed()
	fingerprint := newest.Fingerprint
	if s.inventory != nil {
		fingerprint = s.inventory.Observed().Fingerprint
	}
	service := &Service{
		URL:         canon.Optional(truncate(newest.Target.InputURL, maxURLLength)),
		Status:      truncate(string(newest.Status), maxWordLength),
		Since:       newest.ObservedAt,
		Fingerprint: truncate(fingerprint.Value, maxWordLength),
		Projection:  truncate(fingerprint.ProjectionVersion, maxWordLength),
		KeyRevoked:  s.isVoid(s.observation),
	}
	if s.change != nil {
		service.LastChange = canon.Optional(truncate(s.change.Observed().Comparison.Highest, maxWordLength))
		service.LastChangeAt = canon.Optional(s.change.ObservedAt)
	}
	return service
}

// engine returns an engine's results, by market and then by the benchmark's date and id.
func (s *summary) engine() *Engine {
	exams := slices.SortedFunc(slices.Values(s.exams), func(a, b *exam) int {
		return cmp.Or(
			cmp.Compare(a.Market, b.Market),
			cmp.Compare(a.BenchmarkAsOf, b.BenchmarkAsOf),
			cmp.Compare(a.BenchmarkID, b.BenchmarkID),
		)
	})
	listed := exams[:min(len(exams), maxResults)]

	declared := s.manifest.Declared()
	engine := &Engine{
		DeclaredVersion: truncate(declared.Attribution.Version, maxVersionLength),
		ManifestHash:    declared.ManifestHash,
		Coverage:        reputation.NewCoverage(len(listed), len(exams)),
	}
	for _, e := range listed {
		result := Result{
			Market:      e.Market,
			BenchmarkID: truncate(e.BenchmarkID, maxBenchmarkIDLength),
			Lifecycle:   s.examLifecycle(e),
			ReceiptID:   e.entry.ID,
		}
		if !e.keyRevoked {
			result.Tier = canon.Optional(e.Tier)
		}
		engine.Results = append(engine.Results, result)
	}
	return engine
}

func (s *summary) examLifecycle(e *exam) string {
	switch {
	case e.revocation != nil:
		return lifecycleRevoked
	case e.ManifestHash != s.manifest.Declared().ManifestHash:
		return lifecycleStale
	}
	return lifecycleCurrent
}

// engineLifecycle returns the lifecycle of the most current result, or STALE if there is none.
func (s *summary) engineLifecycle() string {
	has := map[string]bool{}
	for _, e := range s.exams {
		has[s.examLifecycle(e)] = true
	}
	switch {
	case has[lifecycleCurrent]:
		return lifecycleCurrent
	case has[lifecycleRevoked] && !has[lifecycleStale]:
		return lifecycleRevoked
	}
	return lifecycleStale
}
