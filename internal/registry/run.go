package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/exam"
	"github.com/passport/passport/internal/mcp"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
)

// parallelExams is how many engines are examined at once.
const parallelExams = 8

// RunOptions narrows or adjusts a run.
type RunOptions struct {
	Slugs               []string // empty for every subject
	Endpoint, Benchmark string
	Again, AllowPrivate bool
	Timeout             time.Duration // of one request
}

// What a run did about a subject.
const (
	Examined  = "examined"
	Skipped   = "skipped"   // its results stand
	NotTried  = "not_tried" // it has no endpoint or token
	Unreached = "unreached"
)

// An Outcome is what a run did about one subject.
type Outcome struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	// State and Error say why an engine was not examined.
	State mcp.State `json:"state,omitempty"`
	Error string    `json:"error,omitempty"`
	Hint  string    `json:"hint,omitempty"`
	// ManifestRecorded is set if a changed manifest was recorded without an exam.
	ManifestRecorded bool     `json:"manifest_recorded"`
	Results          []Result `json:"results"`
}

// Outcomes is the outcome of a run.
type Outcomes []Outcome

// Run examines the engines that are due, signs what it saw and makes one commit.
func (r *Registry) Run(ctx context.Context, opts RunOptions) (Outcomes, error) {
	if err := r.needKey(); err != nil {
		return nil, err
	}
	tasks, err := r.schedule(opts)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(parallelExams)
	for _, t := range tasks {
		group.Go(func() error {
			r.examine(ctx, t)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	var outcomes Outcomes
	var recorded, manifests []string
	for _, t := range tasks {
		outcome, err := r.recordTask(t)
		if err != nil {
			return nil, err
		}
		if outcomes = append(outcomes, outcome); outcome.recorded() {
			recorded, manifests = append(recorded, t.Slug), append(manifests, content.ManifestFile(t.Slug))
		}
	}
	if len(recorded) == 0 {
		return outcomes, r.pickUp(ctx)
	}
	if err := r.commit(ctx, "Record "+listing(recorded)); err != nil {
		return nil, err
	}
	r.warnUncommitted(ctx, manifests...)
	return outcomes, nil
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
		evidence.Payload.ObservedAt = now()
		t.evidence = append(t.evidence, evidence)
	}
}

func (r *Registry) recordTask(t *task) (Outcome, error) {
	o := Outcome{Subject: t.Slug, Status: Skipped}
	switch {
	case errors.Is(t.failure, errUnset):
		o.Status = NotTried
	case t.failure != nil:
		o.Status, o.State = Unreached, mcp.StateOf(t.failure)
	case len(t.evidence) > 0:
		o.Status = Examined
	}
	if t.failure != nil {
		o.Error, o.Hint = t.failure.Error(), problem.HintOf(t.failure)
	}
	for _, e := range t.standing {
		o.Results = append(o.Results, resultOf(e))
	}
	for _, e := range t.evidence {
		signed, err := r.record(r.key, receipt.TypeVerification, t.Slug, e.Payload, e.Objects...)
		if err != nil {
			return o, err
		}
		o.Results = append(o.Results, newResult(signed, e.Reasons))
	}
	if o.ManifestRecorded = t.changed && len(t.evidence) == 0; o.ManifestRecorded {
		change := &receipt.ManifestChange{Declaration: receipt.Declare(t.Manifest)}
		_, err := r.record(r.key, receipt.TypeManifest, t.Slug, change, t.Manifest.Canonical)
		return o, err
	}
	return o, nil
}

func (o Outcome) recorded() bool { return o.Status == Examined || o.ManifestRecorded }

func (o Outcome) rejected() bool {
	return slices.ContainsFunc(o.Results, func(r Result) bool { return r.Tier == receipt.Optional(engine.Rejected) })
}

// Err returns the run's verdict. A recorded result is a success whatever it
// says, unless strict is set.
func (all Outcomes) Err(strict bool) error {
	some := func(match func(Outcome) bool) bool { return slices.ContainsFunc(all, match) }
	was := func(status string) bool { return some(func(o Outcome) bool { return o.Status == status }) }
	switch {
	case !was(Examined) && was(Unreached) && !some(func(o Outcome) bool { return o.Status == Unreached && o.State != mcp.Blocked }):
		return problem.Usagef("no engine was contacted")
	case strict && some(Outcome.rejected):
		return problem.Invalidf("an engine is REJECTED")
	case strict && was(Unreached):
		return problem.Invalidf("an engine was not reached")
	case !was(Examined) && was(Unreached):
		return problem.Unknownf("no engine was reached, so no result was recorded")
	case was(NotTried) && !some(Outcome.recorded):
		return problem.Usagef("no engine was examined")
	case strict && was(NotTried):
		return problem.Invalidf("an engine was not examined")
	}
	return nil
}
