// Package run looks at a registry's subjects and signs what it sees. It observes each service,
// examines each engine that is due, and records each agent whose settings have changed.
//
// A run has three steps. It schedules a task for each subject, it contacts the subjects, and it
// records the results in one commit. A subject that fails, or whose files are faulty, costs only
// itself. The services that showed nothing new share one receipt, which is a round. A package gets a
// receipt for each of its new releases.
//
// Contacting a subject may run a stranger's code, so the second step can be done where there is no
// key. [Gather] then writes unsigned evidence to a folder, and [Run] checks and signs that evidence
// in place of contacting anything. A [Shard] divides the subjects among several such jobs.
package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// Options narrows or adjusts a run.
type Options struct {
	// Slugs names the subjects to run. If it is empty, they are all those of Shard.
	Slugs []string
	Shard Shard
	// NoCommands leaves out all that would run someone else's code: the stdio subjects and the packages.
	// The workflows of release 0.1.0 rely on that in the jobs that have secrets.
	NoCommands bool
	// Packages leaves out all but the packages.
	Packages bool

	// Endpoint replaces the address of the one engine that is due.
	Endpoint string
	// Benchmark is the id of the benchmark to use in place of each market's first.
	Benchmark string

	// Release is the one version to observe of a package. Backfill is how many releases before its
	// latest to observe as well.
	Release  string
	Backfill int

	// Again makes a receipt even where an earlier one still stands.
	Again        bool
	AllowPrivate bool
	AllowExec    bool
	// Timeout bounds one request.
	Timeout time.Duration

	// From is a folder that [Gather] wrote, whose evidence is signed in place of a new look.
	From string
}

// Run looks at the subjects that are due, signs what it saw, and makes one commit.
//
// If it fails partway, the receipts that it has written are valid, and the next command commits them.
func Run(ctx context.Context, w *workspace.Workspace, opts Options) (Reports, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	if opts.isWholeRun() {
		if err := syncSelections(ctx, w); err != nil {
			return nil, err
		}
	}
	tasks, err := schedule(w, opts)
	if err != nil {
		return nil, err
	}

	if opts.From != "" {
		err = readEvidence(w, tasks, opts.From)
	} else {
		err = contact(ctx, w, tasks, opts)
	}
	if err != nil {
		return nil, err
	}

	return recordAll(ctx, w, tasks, opts.Again)
}

// Record signs and commits observations that this process has made in some other way, by their
// services' slugs. It is how benchmarks and tests give a registry a history that no server produced.
func Record(ctx context.Context, w *workspace.Workspace, seen map[string]*surface.Observation) (Reports, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	var tasks []*task
	for _, slug := range slices.Sorted(maps.Keys(seen)) {
		subject := &content.Subject{Slug: slug, Kind: kind.Service}
		tasks = append(tasks, &task{Subject: subject, allowance: allowanceOf(w.Config), observation: seen[slug]})
	}
	return recordAll(ctx, w, tasks, false)
}

// recordAll signs what the tasks have found, and commits it.
func recordAll(ctx context.Context, w *workspace.Workspace, tasks []*task, again bool) (Reports, error) {
	if !again {
		if err := recordRounds(w, planRound(w, tasks)); err != nil {
			return nil, err
		}
	}

	var reports Reports
	holders := subjects.NewKeyHolders(w.Ledger)
	for _, t := range tasks {
		report, err := record(w, holders, t, again)
		if errors.Is(err, workspace.ErrUnreadable) {
			report = report.unrecorded(err)
		} else if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	if err := recordSightings(w, tasks, reports, again); err != nil {
		return nil, err
	}

	var recorded []*task
	for i, t := range tasks {
		if reports[i].recorded() {
			recorded = append(recorded, t)
		}
	}
	if err := commit(ctx, w, recorded); err != nil {
		return nil, err
	}
	return reports, nil
}

// commit commits the receipts of some tasks, and warns if the settings behind them are not committed.
func commit(ctx context.Context, w *workspace.Workspace, recorded []*task) error {
	// The settings are named on git's command line, and any system takes this many.
	const maxSettingsFiles = 200

	if len(recorded) == 0 {
		return w.CommitLeftovers(ctx)
	}
	var slugs, settingsFiles []string
	for _, t := range recorded {
		slugs = append(slugs, t.Slug)
		if len(settingsFiles) < maxSettingsFiles {
			settingsFiles = append(settingsFiles, content.RecordedFile(t.Subject))
		}
	}
	if err := w.CommitWritten(ctx, "Record "+workspace.NameSubjects(slugs)); err != nil {
		return err
	}
	w.WarnUncommitted(ctx, settingsFiles...)
	return nil
}

// record signs whatever a task has found.
func record(w *workspace.Workspace, holders *subjects.KeyHolders, t *task, again bool) (Report, error) {
	switch {
	case t.misconfigured:
		return t.report(), nil
	case t.Kind == kind.Agent:
		return recordAgent(w, holders, t)
	case t.findings != nil:
		return recordStatuses(w, t)
	case t.observation != nil:
		return recordService(w, t, again)
	case t.Kind == kind.Engine:
		return recordEngine(w, t)
	default:
		return t.report(), nil
	}
}

// recordAgent records an agent's settings, which may have been edited or have come in a pull request.
func recordAgent(w *workspace.Workspace, holders *subjects.KeyHolders, t *task) (Report, error) {
	profile := subjects.ProfileInForce(w, t.Subject)
	if err := holders.Check(t.Slug, profile); err != nil {
		t.misconfigure(problem.Usagef("%s: %w", content.SubjectFile(t.Slug), err))
		return t.report(), nil
	}

	report := t.report()
	registered, changed, err := subjects.RecordProfile(w, holders, t.Slug, profile, "")
	if err != nil {
		return report, err
	}
	if changed {
		report.Status = Recorded
		report.ReceiptID = string(registered.ReceiptID)
		report.RevokedKeys = registered.RevokedKeys
	}
	return report, nil
}
