package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// An examEvidence is the result of one exam, with the time at which it was given.
type examEvidence struct {
	// Payload has only the time in its header.
	Payload *receipt.Verification `json:"payload"`
	Tools   []string              `json:"tools"`

	// Objects and Reasons are derived from the rest, so a job's word is not taken for them.
	Objects [][]byte `json:"-"`
	Reasons []string `json:"-"`
}

func newExamEvidence(evidence *exam.Evidence, observedAt string) *examEvidence {
	return &examEvidence{
		Payload: &receipt.Verification{Header: receipt.Header{ObservedAt: observedAt}, Result: *evidence.Result},
		Tools:   evidence.Tools,
		Objects: evidence.Objects,
		Reasons: evidence.Reasons,
	}
}

// examName names an exam by its benchmark, or by its market if that has no benchmark.
func examName(e exam.Scope) string {
	return cmp.Or(e.BenchmarkID(), e.Market)
}

// examsFor returns the exams that an engine should have results for.
//
// If the operator chose a benchmark, that is the only exam, and there is none if the engine does not
// declare its market. Otherwise each declared market has an exam on its first benchmark, and one on
// any other benchmark whose result was signed by a key that has since been revoked.
func examsFor(
	manifest *engine.Manifest, current *standing.Standing, benchmarks []*engine.Benchmark, chosen *engine.Benchmark,
) []exam.Scope {
	markets := manifest.Strategy.Markets
	if chosen != nil {
		if !slices.Contains(markets, chosen.Market) {
			return nil
		}
		return []exam.Scope{{Market: chosen.Market, Benchmark: chosen}}
	}

	var exams []exam.Scope
	for _, market := range markets {
		exams = append(exams, exam.Scope{Market: market, Benchmark: firstBenchmark(benchmarks, market)})
	}
	for _, benchmark := range benchmarks {
		result := current.Exam(benchmark.Market, benchmark.ID)
		if result == nil || !result.KeyRevoked {
			continue
		}
		repeat := exam.Scope{Market: benchmark.Market, Benchmark: benchmark}
		if slices.Contains(markets, benchmark.Market) && !slices.Contains(exams, repeat) {
			exams = append(exams, repeat)
		}
	}
	return exams
}

// engineTask divides an engine's exams into those that are due and those whose results stand. With
// again, all of them are due.
func engineTask(subject *content.Subject, current *standing.Standing, exams []exam.Scope, again bool) *task {
	manifest := subject.Manifest
	t := &task{Subject: subject}
	if current.Declared != nil {
		t.manifestChanged = current.Declared.Declared().ManifestHash != manifest.Hash()
	}
	if again {
		t.dueExams = exams
		return t
	}

	// A scheduled run must not undo a revocation, so a revoked engine needs a new version.
	revokedInThisVersion := func(result *standing.Exam) bool {
		return result.Lifecycle == standing.Revoked && result.Attribution.Version == manifest.Engine.Version
	}
	if current.Lifecycle() == standing.Revoked && slices.ContainsFunc(current.Exams, revokedInThisVersion) {
		t.keptResults = current.Exams
		return t
	}

	stands := func(result *standing.Exam) bool {
		upToDate := !result.KeyRevoked && result.ManifestHash == manifest.Hash()
		return upToDate || revokedInThisVersion(result)
	}
	for _, e := range exams {
		result := current.Exam(e.Market, e.BenchmarkID())
		if result != nil && stands(result) {
			t.keptResults = append(t.keptResults, result)
		} else {
			t.dueExams = append(t.dueExams, e)
		}
	}
	return t
}

// findEndpoints finds the endpoint of each engine that has an exam due.
func findEndpoints(environment env.Env, tasks []*task, opts Options) error {
	var due []*task
	for _, t := range tasks {
		if len(t.dueExams) > 0 {
			due = append(due, t)
		}
	}
	if opts.Endpoint != "" && len(due) > 1 {
		return problem.Usagef("--endpoint is one engine's address, and %d engines are due", len(due)).
			Hintf(`name the engine: "passport run %s --endpoint URL"`, due[0].Slug)
	}

	for _, t := range due {
		endpoint, err := checkedEndpoint(environment, t.Subject, opts)
		switch {
		case err == nil:
			t.endpoint = endpoint
		case errors.Is(err, target.ErrUnset):
			t.leaveUntried(err)
		case len(tasks) == 1 || opts.Endpoint != "":
			return err
		default:
			t.misconfigure(err)
		}
	}
	return nil
}

// checkedEndpoint returns an engine's endpoint, unless its manifest would give that endpoint away.
func checkedEndpoint(environment env.Env, subject *content.Subject, opts Options) (mcp.Endpoint, error) {
	endpoint, err := subjects.EngineEndpoint(environment, subject, opts.Endpoint)
	if err != nil {
		return mcp.Endpoint{}, err
	}
	endpoint.AllowPrivate = endpoint.AllowPrivate || opts.AllowPrivate
	endpoint.Timeout = opts.Timeout

	if err := exam.CheckManifest(endpoint, subject.Manifest); err != nil {
		return mcp.Endpoint{}, problem.Usagef("%s: %w", content.ManifestFile(subject.Slug), err)
	}
	return endpoint, nil
}

// examine gives an engine its due exams. It keeps the results of all of them or of none, since half
// of a run would leave a passport that mixes two versions.
func examine(ctx context.Context, w *workspace.Workspace, t *task) {
	var results []*examEvidence
	for _, due := range t.dueExams {
		w.Notef("examining %s on %s", t.Slug, examName(due))
		evidence, err := exam.Run(ctx, t.endpoint, t.Manifest, due)
		if err != nil {
			t.failure = err
			return
		}
		results = append(results, newExamEvidence(evidence, w.Timestamp()))
	}
	t.evidence = results
}

// recordEngine signs the result of each exam. A manifest that has changed gets a receipt of its own
// if there was no exam, so that the passport does not show results for it that it has not earned.
func recordEngine(w *workspace.Workspace, t *task) (Report, error) {
	report := t.report()
	for _, evidence := range t.evidence {
		signed, err := w.Record(w.Key, receipt.TypeVerification, t.Slug, evidence.Payload, evidence.Objects...)
		if err != nil {
			return report, err
		}
		report.Results = append(report.Results, status.NewResult(signed, evidence.Reasons))
	}
	if !t.manifestChanged || len(t.evidence) > 0 {
		return report, nil
	}

	report.ManifestRecorded = true
	payload := &receipt.ManifestChange{Declaration: engine.Declare(t.Manifest)}
	_, err := w.Record(w.Key, receipt.TypeManifest, t.Slug, payload, t.Manifest.Canonical)
	return report, err
}
