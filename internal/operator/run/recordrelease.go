package run

import (
	"context"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
)

// A MadeRelease is an observation of a package that this process has made without installing anything.
type MadeRelease struct {
	Slug string
	// Package is npm:NAME or pypi:NAME.
	Package     string
	Observation *surface.Observation
	// Archived is set for a release that is observed as history, as with --backfill.
	Archived bool
	// Statuses are the index's new words on releases that were observed before.
	Statuses []StatusChange
}

// RecordRelease is [Record] for a package, and is likewise only for benchmarks and tests.
func RecordRelease(ctx context.Context, w *workspace.Workspace, made MadeRelease) (Reports, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	subject := &content.Subject{Slug: made.Slug, Kind: kind.Service, Source: target.Source{Package: made.Package}}
	seen := &observe.ObservedRelease{Observation: made.Observation}
	findings := &releaseFindings{
		ListedAt:  made.Observation.InspectedAt,
		Statuses:  made.Statuses,
		Sightings: []*sighting{{ObservedRelease: seen, Archived: made.Archived}},
	}
	return recordAll(ctx, w, []*task{{Subject: subject, allowance: allowanceOf(w.Config), findings: findings}}, false)
}
