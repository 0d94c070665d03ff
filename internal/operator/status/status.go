// Package status tells an operator where a registry stands: what each subject's evidence says, and
// what still waits to be sealed, pushed or anchored. It changes nothing, and uses no network.
package status

import (
	"context"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

// A Registry is the state of a registry, and what awaits its operator.
type Registry struct {
	Name      string `json:"name"`
	Issuer    string `json:"issuer"`
	Sample    bool   `json:"sample"`
	ActiveKey string `json:"active_kid"`
	// KeyProblem says why the operator cannot sign, and is null if they can.
	KeyProblem canon.Optional `json:"key_problem"`

	TreeSize       int64 `json:"tree_size"`
	Epochs         int   `json:"epochs"`
	UnpushedEpochs int   `json:"unpushed_epochs"`
	Unsealed       int64 `json:"unsealed"`

	AnchorLog      string `json:"anchor_log"`
	Anchors        int    `json:"anchors"`
	PendingAnchors int    `json:"pending_anchors"`

	// Witnesses is nil for a registry without a witness policy.
	Witnesses *Witnesses `json:"witnesses,omitzero"`

	Subjects []Subject `json:"subjects"`
	Warnings []string  `json:"warnings"`
}

// Of returns the state of a registry. Its subjects are all that have a folder or a receipt.
func Of(ctx context.Context, w *workspace.Workspace) (*Registry, error) {
	log := w.Ledger
	anchors, _ := log.Anchors()
	registry := &Registry{
		Name:           w.Config.Name,
		Issuer:         log.Issuer,
		Sample:         log.Sample,
		ActiveKey:      log.Keys.Active().ID,
		TreeSize:       log.SealedSize(),
		Epochs:         len(log.Epochs),
		UnpushedEpochs: len(publish.ProvisionalEpochs(ctx, w.Repo, log)),
		Unsealed:       log.Unsealed(),
		AnchorLog:      w.Config.Anchor.Log,
		Anchors:        anchors,
		PendingAnchors: publish.CountPendingAnchors(w),
		Warnings:       site.Unrecorded(w.FS(), log),
	}
	if err := w.RequireKey(); err != nil {
		registry.KeyProblem = canon.Optional(err.Error())
	}

	if w.Exists(store.WitnessPolicyFile) {
		var err error
		registry.Witnesses, err = WitnessesOf(w)
		if err != nil {
			return nil, err
		}
	}

	// The warnings already name the folders whose names are not slugs.
	slugs, _, err := content.SubjectFolders(w.FS())
	if err != nil {
		return nil, err
	}
	slugs = append(slugs, log.Subjects()...)
	slices.Sort(slugs)
	for _, slug := range slices.Compact(slugs) {
		subject, err := subjectOf(w, slug)
		if err != nil {
			return nil, err
		}
		registry.Subjects = append(registry.Subjects, subject)
	}
	return registry, nil
}
