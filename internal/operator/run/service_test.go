package run_test

import (
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func TestAnUnreadableObservationIsRecordedAsInconclusive(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	seen, err := known.Protocols.Parse([]byte(`{"tools":[{"name":"a"}]}`))
	r.Check(err)
	seen.InspectedAt = canon.FormatTime(time.Now())
	seen.Reason = strings.Repeat("x", receipt.MaxSize)

	r.Do(func(w *workspace.Workspace) (any, error) {
		return run.Record(t.Context(), w, map[string]*surface.Observation{"service": seen})
	})

	const want = "what it sent cannot be stored in a form that readers accept"
	latest := r.Ledger().Standing("service").Latest.Observed()
	if latest.Conclusive || latest.Reason != want {
		t.Errorf("got %.200v, want an inconclusive observation that says why", latest.Outline)
	}
}
