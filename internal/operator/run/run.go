package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// parallelExams is how many engines are examined at once.
const parallelExams = 8

// Options narrows or adjusts a run.
type Options struct {
	Slugs                          []string // empty for every subject
	Shard                          Shard
	Endpoint, Benchmark            string
	Again, AllowPrivate, AllowExec bool
	NoCommands                     bool          // leaves out the stdio subjects
	Timeout                        time.Duration // of one request
	// From is a folder that [Registry.Gather] wrote, to be signed in place of a new look.
	From string
}

// Run observes the services and the engines that are due, signs what it saw and
// makes one commit.
func Run(ctx context.Context, w *workspace.Workspace, opts Options) (Reports, error) {
	if err := w.RequireKey(); err != nil {
		return nil, err
	}
	tasks, err := schedule(w, opts)
	if err == nil && opts.From != "" {
		err = readEvidence(w, tasks, opts.From)
	} else if err == nil {
		err = look(ctx, w, tasks, opts)
	}
	if err != nil {
		return nil, err
	}

	holders := subjects.NewKeyHolders(w.Ledger)
	var reports Reports
	var recorded, settings []string
	for _, t := range tasks {
		report, err := recordTask(w, holders, t, opts.Again)
		if errors.Is(err, workspace.ErrUnreadable) {
			report = report.unrecorded(err)
		} else if err != nil {
			return nil, err
		}
		if reports = append(reports, report); report.recorded() {
			recorded, settings = append(recorded, t.Slug), append(settings, content.RecordedFile(t.Subject))
		}
	}
	if len(recorded) == 0 {
		return reports, w.CommitLeftovers(ctx)
	}
	if err := w.CommitWritten(ctx, "Record "+workspace.NameSubjects(recorded)); err != nil {
		return nil, err
	}
	w.WarnUncommitted(ctx, settings[:min(len(settings), 200)]...) // as many as any command line takes
	return reports, nil
}

// look contacts the subjects. One that fails never stops the others.
func look(ctx context.Context, w *workspace.Workspace, tasks []*task, opts Options) error {
	if err := connect(w.Env, tasks, opts); err != nil {
		return err
	}
	jobs := make([]*observe.Job, len(tasks))
	for i, t := range tasks {
		if t.Kind == kind.Service && !t.misconfigured {
			prepare(w, t, opts)
			jobs[i] = t.job
		}
	}
	var all, exams errgroup.Group
	all.Go(func() error {
		observe.Many(ctx, jobs, func(i int, o observe.Result) {
			tasks[i].observation, tasks[i].failure, tasks[i].untried = o.Observation, o.Err, o.Err != nil
			w.Notef("[%d/%d] %s", o.Done, o.Of, tasks[i].Slug)
		})
		return nil
	})
	exams.SetLimit(parallelExams)
	for _, t := range tasks {
		exams.Go(func() error {
			examine(ctx, w, t)
			return nil
		})
	}
	if err := errors.Join(exams.Wait(), all.Wait(), ctx.Err()); err != nil {
		return err
	}
	for _, t := range tasks {
		if t.observation != nil {
			t.observation = withinBudget(t.observation)
		}
	}
	return nil
}

// examine sits all of a task's papers or none: half a run would leave a passport
// that mixes two versions.
func examine(ctx context.Context, w *workspace.Workspace, t *task) {
	for _, p := range t.papers {
		if t.failure != nil {
			return
		}
		w.Notef("examining %s on %s", t.Slug, cmp.Or(p.BenchmarkID(), p.Market))
		evidence, err := exam.Run(ctx, t.endpoint, t.Manifest, p)
		if err != nil {
			t.evidence, t.failure = nil, err
			return
		}
		t.evidence = append(t.evidence, dated(evidence, w.Timestamp()))
	}
}

func recordTask(w *workspace.Workspace, holders *subjects.KeyHolders, t *task, again bool) (Report, error) {
	switch {
	case t.misconfigured:
		return t.report(), nil
	case t.Kind == kind.Agent:
		return recordAgent(w, holders, t)
	case t.observation != nil:
		return recordService(w, t, again)
	}
	o := t.report()
	for _, e := range t.evidence {
		signed, err := w.Record(w.Key, receipt.TypeVerification, t.Slug, e.Payload, e.Objects...)
		if err != nil {
			return o, err
		}
		o.Results = append(o.Results, status.NewResult(signed, e.Reasons))
	}
	if o.ManifestRecorded = t.changed && len(t.evidence) == 0; o.ManifestRecorded {
		change := &receipt.ManifestChange{Declaration: engine.Declare(t.Manifest)}
		_, err := w.Record(w.Key, receipt.TypeManifest, t.Slug, change, t.Manifest.Canonical)
		return o, err
	}
	return o, nil
}

// recordAgent is an agent's part in a run: its settings may have been edited, or
// have come in a pull request.
func recordAgent(w *workspace.Workspace, holders *subjects.KeyHolders, t *task) (Report, error) {
	p := subjects.ProfileInForce(w, t.Subject)
	if err := holders.Check(t.Slug, p); err != nil {
		t.misconfigure(problem.Usagef("%s: %w", content.SubjectFile(t.Slug), err))
		return t.report(), nil
	}
	o := t.report()
	e, changed, err := subjects.RecordProfile(w, holders, t.Slug, p, "")
	if changed {
		o.Status, o.ReceiptID, o.RevokedKeys = Recorded, string(e.ReceiptID), e.RevokedKeys
	}
	return o, err
}
