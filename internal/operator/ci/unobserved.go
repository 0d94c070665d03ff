package ci

import (
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// An UnobservedService is one that the operator registered, and of which the log shows nothing.
type UnobservedService struct {
	Subject string `json:"subject"`
	// Reason is for people, and its wording may change.
	Reason string `json:"reason"`
}

// Unobserved is all such services, by slug.
type Unobserved []UnobservedService

// FindUnobserved returns each service that has no observation, and each command or package that has never
// answered. An outage of a remote server is a finding about that server, but these are faults of the
// registry's own settings or machines. Imported subjects are left out, since nobody here chose them.
func FindUnobserved(w *workspace.Workspace) (Unobserved, error) {
	slugs, _, err := run.SelectSubjects(w, nil, run.Shard{})
	if err != nil {
		return nil, err
	}
	var unobserved Unobserved
	for _, slug := range slugs {
		settings, err := content.ReadSettings(w.FS(), slug)
		if err != nil {
			continue // The run has reported that.
		}
		if settings.Kind != kind.Service || subjects.IsImported(w, slug) {
			continue
		}
		observations := history.AllObservations(w.Ledger, slug)
		isProgram := len(settings.Command) > 0 || settings.Package != ""
		switch {
		case len(observations) == 0:
			unobserved = append(unobserved, UnobservedService{Subject: slug, Reason: "it has never been observed"})
		case isProgram && !hasStarted(observations):
			unobserved = append(unobserved, UnobservedService{Subject: slug, Reason: "it has never started and answered"})
		}
	}
	return unobserved, nil
}

// hasStarted looks only at the newest target, since an edit to a subject's settings can break it anew.
func hasStarted(observations []*ledger.Entry) bool {
	target := observations[len(observations)-1].Observed().Target
	return slices.ContainsFunc(observations, func(entry *ledger.Entry) bool {
		observed := entry.Observed()
		return observed.IsOf(target) && observed.Conclusive && observed.Status != surface.DidNotStart
	})
}

// Err returns an error unless there are none.
func (u Unobserved) Err() error {
	if len(u) == 0 {
		return nil
	}
	return problem.Invalidf("the log shows nothing of %s", text.Count(len(u), "service")).
		Hintf(`"passport run %s" says why; mend its settings, or remove its folder`, u[0].Subject)
}
