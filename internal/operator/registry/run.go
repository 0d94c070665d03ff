package registry

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/signed/receipt"
)

// parallelExams is how many engines are examined at once.
const parallelExams = 8

// RunOptions narrows or adjusts a run.
type RunOptions struct {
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
func (r *Registry) Run(ctx context.Context, opts RunOptions) (RunReports, error) {
	if err := r.needKey(); err != nil {
		return nil, err
	}
	tasks, err := r.schedule(opts)
	if err == nil && opts.From != "" {
		err = r.readEvidence(tasks, opts.From)
	} else if err == nil {
		err = r.look(ctx, tasks, opts)
	}
	if err != nil {
		return nil, err
	}

	var reports RunReports
	var recorded, settings []string
	for _, t := range tasks {
		report, err := r.recordTask(t, opts.Again)
		if errors.Is(err, errUnreadable) {
			report = report.unrecorded(err)
		} else if err != nil {
			return nil, err
		}
		if reports = append(reports, report); report.recorded() {
			recorded, settings = append(recorded, t.Slug), append(settings, content.RecordedFile(t.Subject))
		}
	}
	if len(recorded) == 0 {
		return reports, r.pickUp(ctx)
	}
	if err := r.commitWritten(ctx, "Record "+listing(recorded)); err != nil {
		return nil, err
	}
	r.warnUncommitted(ctx, settings[:min(len(settings), 200)]...) // as many as any command line takes
	return reports, nil
}

// look contacts the subjects. One that fails never stops the others.
func (r *Registry) look(ctx context.Context, tasks []*task, opts RunOptions) error {
	if err := connect(r.Env, tasks, opts); err != nil {
		return err
	}
	jobs := make([]*observe.Job, len(tasks))
	for i, t := range tasks {
		if t.Kind == kind.Service && !t.misconfigured {
			r.prepare(t, opts)
			jobs[i] = t.job
		}
	}
	var all, exams errgroup.Group
	all.Go(func() error {
		observe.Many(ctx, jobs, func(i int, o observe.Result) {
			tasks[i].observation, tasks[i].failure, tasks[i].untried = o.Observation, o.Err, o.Err != nil
			r.Notef("[%d/%d] %s", o.Done, o.Of, tasks[i].Slug)
		})
		return nil
	})
	exams.SetLimit(parallelExams)
	for _, t := range tasks {
		exams.Go(func() error {
			r.examine(ctx, t)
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
func (r *Registry) examine(ctx context.Context, t *task) {
	for _, p := range t.papers {
		if t.failure != nil {
			return
		}
		r.Notef("examining %s on %s", t.Slug, cmp.Or(p.BenchmarkID(), p.Market))
		evidence, err := exam.Run(ctx, t.endpoint, t.Manifest, p)
		if err != nil {
			t.evidence, t.failure = nil, err
			return
		}
		t.evidence = append(t.evidence, dated(evidence, r.now()))
	}
}

func (r *Registry) recordTask(t *task, again bool) (RunReport, error) {
	switch {
	case t.misconfigured:
		return t.report(), nil
	case t.Kind == kind.Agent:
		return r.recordAgent(t)
	case t.observation != nil:
		return r.recordService(t, again)
	}
	o := t.report()
	for _, e := range t.evidence {
		signed, err := r.record(r.key, receipt.TypeVerification, t.Slug, e.Payload, e.Objects...)
		if err != nil {
			return o, err
		}
		o.Results = append(o.Results, newResult(signed, e.Reasons))
	}
	if o.ManifestRecorded = t.changed && len(t.evidence) == 0; o.ManifestRecorded {
		change := &receipt.ManifestChange{Declaration: engine.Declare(t.Manifest)}
		_, err := r.record(r.key, receipt.TypeManifest, t.Slug, change, t.Manifest.Canonical)
		return o, err
	}
	return o, nil
}
