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
	"github.com/passport/passport/internal/signed/required"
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

// A summary states a subject's required receipts as a passport in brief.
//
// Package standing reads the same receipts in nearly the same way, and the likeness is deliberate. Do
// not merge the two. A standing is for display, so it may be improved in any release. A summary decides
// bytes that issuers have signed and that every reader derives anew from the log, so a change here would
// make those signatures fail. New rules need a new snapshot [Version].
type summary struct {
	*required.Set
}

// passport returns the passport in brief. The subject must require a receipt.
func (s summary) passport(slug string) Passport {
	switch {
	case s.Registration != nil:
		return Passport{Subject: slug, Kind: kind.Agent, Lifecycle: lifecycleRegistered, Identity: s.identity()}
	case s.Observation != nil:
		return Passport{Subject: slug, Kind: kind.Service, Lifecycle: lifecycleObserved, Service: s.service()}
	}
	return Passport{Subject: slug, Kind: kind.Engine, Lifecycle: s.engineLifecycle(), Engine: s.engine()}
}

// identity returns an agent's registration less its revoked keys. Anyone may have signed a
// registration under a revoked issuer key, so such a one gives no owner and no keys.
func (s summary) identity() *Identity {
	profile := s.Registration.Body.(*receipt.Registration).Agent
	identity := &Identity{
		Name:        profile.Name,
		Domains:     profile.Domains,
		RevokedKeys: len(s.KeyRevocations),
		KeyRevoked:  s.Registration.KeyRevoked,
	}
	if !identity.KeyRevoked {
		identity.Owner = canon.Optional(profile.Owner)
		identity.Keys = slices.DeleteFunc(slices.Clone(profile.Keys), s.revokesAgentKey)
	}
	return identity
}

func (s summary) revokesAgentKey(key agent.Key) bool {
	return slices.ContainsFunc(s.KeyRevocations, func(revocation *required.Item) bool {
		return revocation.Body.(*receipt.AgentKeyRevocation).Revokes == key.ID
	})
}

// service returns a service's state. During an outage its fingerprint is that of the last inventory.
func (s summary) service() *Service {
	newest := s.Observation.Observed()
	fingerprint := newest.Fingerprint
	if s.Bounded != nil {
		fingerprint = s.Bounded.Observed().Fingerprint
	} else if s.Inventory != nil {
		fingerprint = s.Inventory.Observed().Fingerprint
	}
	service := &Service{
		URL:         canon.Optional(truncate(newest.Target.InputURL, maxURLLength)),
		Status:      truncate(string(newest.Status), maxWordLength),
		Since:       newest.ObservedAt,
		Fingerprint: truncate(fingerprint.Value, maxWordLength),
		Projection:  truncate(fingerprint.ProjectionVersion, maxWordLength),
		KeyRevoked:  s.Observation.KeyRevoked,
	}
	if s.Change != nil {
		service.LastChange = canon.Optional(truncate(s.Change.Observed().Comparison.Highest, maxWordLength))
		service.LastChangeAt = canon.Optional(s.Change.ObservedAt)
	}
	return service
}

// engine returns an engine's results, by market and then by the benchmark's date and id.
func (s summary) engine() *Engine {
	exams := slices.SortedFunc(slices.Values(s.Exams), func(a, b *required.Exam) int {
		return cmp.Or(
			cmp.Compare(a.Market, b.Market),
			cmp.Compare(a.BenchmarkAsOf, b.BenchmarkAsOf),
			cmp.Compare(a.BenchmarkID, b.BenchmarkID),
		)
	})
	listed := exams[:min(len(exams), maxResults)]

	declared := s.Manifest.Declared()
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
			ReceiptID:   e.Item.ID,
		}
		if !e.Item.KeyRevoked {
			result.Tier = canon.Optional(e.Tier)
		}
		engine.Results = append(engine.Results, result)
	}
	return engine
}

func (s summary) examLifecycle(e *required.Exam) string {
	switch {
	case e.Revocation != nil:
		return lifecycleRevoked
	case e.ManifestHash != s.Manifest.Declared().ManifestHash:
		return lifecycleStale
	}
	return lifecycleCurrent
}

// engineLifecycle returns the lifecycle of the most current result, or STALE if there is none.
func (s summary) engineLifecycle() string {
	has := map[string]bool{}
	for _, e := range s.Exams {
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
