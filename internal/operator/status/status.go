package status

import (
	"context"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/sitedata"
)

// A Result is a tier on one benchmark, as commands report it.
type Result struct {
	Market      string             `json:"market"`
	BenchmarkID canon.Optional     `json:"benchmark_id"`
	Version     string             `json:"version"`
	Tier        canon.Optional     `json:"tier"` // null under a revoked key
	Lifecycle   standing.Lifecycle `json:"lifecycle"`
	ObservedAt  string             `json:"platform_observed_at"`
	ReceiptID   string             `json:"receipt_id"`
	// New is set if this run made the receipt. Only then are there Reasons.
	New     bool     `json:"new,omitzero"`
	Reasons []string `json:"reasons,omitempty"`
	// Only a status has these. Leads marks the rejection that heads the engine's page and
	// badge, and RejectedSince each tier that was earned before it.
	Leads         bool `json:"leads,omitzero"`
	RejectedSince bool `json:"rejected_since,omitzero"`
}

func ResultOf(e *standing.Exam) Result {
	return Result{
		Market: e.Market, BenchmarkID: e.BenchmarkID, Version: e.Attribution.Version, Tier: e.CountedTier(),
		Lifecycle: e.Lifecycle, ObservedAt: e.ObservedAt, ReceiptID: e.Receipt.ID,
	}
}

func NewResult(r *receipt.Receipt, reasons []string) Result {
	result := ResultOf(&standing.Exam{Verification: r.Body.(*receipt.Verification), Receipt: r, Lifecycle: standing.Current})
	result.New, result.Reasons = true, reasons
	return result
}

// A Registry is the state of a registry, and what awaits its operator.
type Registry struct {
	Name      string `json:"name"`
	Issuer    string `json:"issuer"`
	Sample    bool   `json:"sample"`
	ActiveKey string `json:"active_kid"`
	// KeyProblem says why the operator could not sign now.
	KeyProblem     canon.Optional `json:"key_problem"`
	TreeSize       int64          `json:"tree_size"`
	Epochs         int            `json:"epochs"`
	UnpushedEpochs int            `json:"unpushed_epochs"`
	Unsealed       int64          `json:"unsealed"`
	AnchorLog      string         `json:"anchor_log"`
	Anchors        int            `json:"anchors"`
	PendingAnchors int            `json:"pending_anchors"`
	Subjects       []Subject      `json:"subjects"`
	Warnings       []string       `json:"warnings"`
}

// A Subject is the standing of one subject.
type Subject struct {
	Subject   string         `json:"subject"`
	Kind      canon.Optional `json:"kind"`
	Lifecycle canon.Optional `json:"lifecycle"` // null before its first receipt
	Results   []Result       `json:"results"`
	Service   *Service       `json:"service"`
	Agent     *agent.Profile `json:"agent"`
	// SnapshotID is null unless a snapshot covers all of its receipts.
	SnapshotID canon.Optional `json:"snapshot_id"`
	// Unobserved is absent unless the subject has receipts and its folder is gone.
	Unobserved *sitedata.Unobserved `json:"no_longer_observed,omitzero"`
}

// Registry reports without changing anything or using the network.
func Of(ctx context.Context, w *workspace.Workspace) (*Registry, error) {
	l := w.Ledger
	slugs, _, err := content.SubjectFolders(w.Root.FS()) // The warnings name those that are misnamed.
	if err != nil {
		return nil, err
	}
	s := &Registry{
		Name: w.Config.Name, Issuer: l.Issuer, Sample: l.Sample, ActiveKey: l.Keys.Active().ID,
		TreeSize: l.SealedSize(), Epochs: len(l.Epochs), UnpushedEpochs: len(publish.ProvisionalEpochs(ctx, w.Repo, w.Ledger)), Unsealed: l.Unsealed(),
		AnchorLog: w.Config.Anchor.Log, PendingAnchors: publish.CountPendingAnchors(w), Warnings: site.Unrecorded(w.Root.FS(), l),
	}
	s.Anchors, _ = l.Anchors()
	if err := w.RequireKey(); err != nil {
		s.KeyProblem = canon.Optional(err.Error())
	}
	for _, slug := range slices.Compact(slices.Sorted(slices.Values(append(slugs, l.Subjects()...)))) {
		subject, standing := Subject{Subject: slug}, l.Standing(slug)
		if len(standing.Receipts) > 0 {
			subject.Lifecycle = canon.Optional(standing.Lifecycle())
		}
		subject.Kind, subject.Service = canon.Optional(standing.Kind()), serviceStatus(standing.ServiceState)
		if subject.Service != nil {
			subject.Service.ChangesUnknownBefore = sitedata.ChangesUnknownBefore(l, slug)
		}
		if sitedata.FolderGone(w.Root.FS(), slug) {
			subject.Unobserved = sitedata.UnobservedOf(standing)
		}
		if signer := standing.Signer(); signer != nil {
			subject.Agent = &signer.Profile
		}
		if current, err := l.Composer(slug).Current(); err == nil {
			subject.SnapshotID = canon.Optional(current.ID)
		}
		subject.Results, err = results(w, standing)
		if err != nil {
			return nil, err
		}
		s.Subjects = append(s.Subjects, subject)
	}
	return s, nil
}

func results(w *workspace.Workspace, standing *standing.Standing) ([]Result, error) {
	if len(standing.Exams) == 0 {
		return nil, nil
	}
	manifest, err := sitedata.RecordedManifest(w.Ledger, standing)
	if err != nil {
		return nil, err
	}
	rejection := sitedata.LeadingRejection(standing, manifest.Strategy.Markets[0])
	var results []Result
	for _, e := range standing.Exams {
		result := ResultOf(e)
		result.Leads = e == rejection
		result.RejectedSince = sitedata.RejectedSince(standing, e, rejection)
		results = append(results, result)
	}
	return results, nil
}

// A Service is the newest observation of a service.
type Service struct {
	State       surface.Status  `json:"state"`
	ObservedAt  string          `json:"platform_observed_at"`
	Fingerprint string          `json:"fingerprint"`
	ChangedAt   canon.Optional  `json:"changed_at"`
	Change      *change.Summary `json:"change"`
	KeyRevoked  bool            `json:"signed_by_revoked_key"`
	// ChangesUnknownBefore is absent unless a revoked key signed an observation.
	ChangesUnknownBefore string `json:"changes_unknown_before,omitzero"`
	// Listed is set if the newest observation has a listing.
	Listed bool `json:"-"`
}

func serviceStatus(w standing.ServiceState) *Service {
	if w.Latest == nil {
		return nil
	}
	o := w.Latest.Observed()
	s := &Service{State: o.Status, ObservedAt: o.ObservedAt, Fingerprint: o.Fingerprint.Value, KeyRevoked: w.KeyRevoked, Listed: o.HasInventory()}
	if w.Changed != nil {
		s.ChangedAt, s.Change = canon.Optional(w.Changed.ObservedAt), &w.Changed.Observed().Comparison
	}
	return s
}
