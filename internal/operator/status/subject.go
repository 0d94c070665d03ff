package status

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/sitedata"
)

// A Subject is what the log says of one subject.
type Subject struct {
	Subject string         `json:"subject"`
	Kind    canon.Optional `json:"kind"`
	// Lifecycle is null before the subject's first receipt.
	Lifecycle canon.Optional `json:"lifecycle"`

	// Results is for an engine, Service for a service, and Agent for an agent.
	Results []Result       `json:"results"`
	Service *Service       `json:"service"`
	Agent   *agent.Profile `json:"agent"`

	// SnapshotID is null unless a snapshot covers all of the subject's receipts.
	SnapshotID canon.Optional `json:"snapshot_id"`
	// Unobserved is absent unless the subject has receipts and its folder is gone.
	Unobserved *sitedata.Unobserved `json:"no_longer_observed,omitzero"`
}

// A Service is the newest observation of a service, and its newest change.
type Service struct {
	State       surface.Status  `json:"state"`
	ObservedAt  string          `json:"platform_observed_at"`
	Fingerprint string          `json:"fingerprint"`
	ChangedAt   canon.Optional  `json:"changed_at"`
	Change      *change.Summary `json:"change"`
	KeyRevoked  bool            `json:"signed_by_revoked_key"`
	// ChangesUnknownBefore is absent unless a revoked key signed an observation.
	ChangesUnknownBefore string `json:"changes_unknown_before,omitzero"`
	// MovedAt is absent unless the service's target has changed. All else is of the present target.
	MovedAt string `json:"moved_at,omitzero"`
	// Package is absent unless the service is one. ChangedIn is then the release that showed the change.
	Package   *surface.Package `json:"package,omitzero"`
	ChangedIn string           `json:"changed_in,omitzero"`
	// Listed is set if the newest observation has an inventory.
	Listed bool `json:"-"`
}

func subjectOf(w *workspace.Workspace, slug string) (Subject, error) {
	current := w.Ledger.Standing(slug)
	results, err := resultsOf(w.Ledger, current)
	if err != nil {
		return Subject{}, err
	}
	subject := Subject{
		Subject: slug,
		Kind:    canon.Optional(current.Kind()),
		Results: results,
		Service: serviceOf(w.Ledger, slug, current.ServiceState),
	}

	if len(current.Receipts) > 0 {
		subject.Lifecycle = canon.Optional(current.Lifecycle())
	}
	signer := current.Signer()
	if signer != nil {
		subject.Agent = &signer.Profile
	}
	if sitedata.FolderGone(w.FS(), slug) {
		subject.Unobserved = sitedata.UnobservedOf(current)
	}
	covering, err := w.Ledger.Composer(slug).Current()
	if err == nil {
		subject.SnapshotID = canon.Optional(covering.ID)
	}
	return subject, nil
}

// serviceOf returns nil for a subject that has never been observed.
func serviceOf(log *ledger.Ledger, slug string, state standing.ServiceState) *Service {
	if state.Latest == nil {
		return nil
	}
	latest := state.Latest.Observed()
	service := &Service{
		State:                latest.Status,
		ObservedAt:           state.InspectedAt(),
		Fingerprint:          latest.Fingerprint.Value,
		KeyRevoked:           state.KeyRevoked,
		ChangesUnknownBefore: sitedata.ChangesUnknownBefore(log, slug),
		Package:              state.Package(),
		Listed:               latest.HasInventory(),
	}
	if state.Moved != nil {
		service.MovedAt = state.Moved.ObservedAt
	}
	if state.Changed != nil {
		service.ChangedAt = canon.Optional(state.Changed.ObservedAt)
		service.ChangedIn = state.Changed.Observed().ReleaseVersion()
		service.Change = &state.Changed.Observed().Comparison
	}
	return service
}
