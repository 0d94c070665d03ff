package run

import (
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/workspace"
)

// RecordService signs an observation that no server could be made to produce.
func RecordService(w *workspace.Workspace, slug string, seen *surface.Observation) (Report, error) {
	t := &task{Subject: &content.Subject{Slug: slug, Kind: kind.Service}, observation: seen}
	return recordService(w, t, false)
}
