package run

import (
	"cmp"
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A task is what one run has to do for one subject.
type task struct {
	*content.Subject
	changed  bool             // the manifest is not the one last recorded
	papers   []exam.Paper     // to sit now
	standing []*standing.Exam // results that make a paper unnecessary
	endpoint mcp.Endpoint

	evidence []*examEvidence // one for each paper, or none

	job         *observe.Job // a service's
	observation *surface.Observation

	failure error
	// untried means that the failure is ours, and says nothing of the subject.
	untried, noEvidence, misconfigured bool
}

// faultyTask is that of a subject whose files the operator must mend. It costs only that subject.
func faultyTask(slug string, fault error) *task {
	t := &task{Subject: &content.Subject{Slug: slug}}
	t.misconfigure(fault)
	return t
}

func (t *task) misconfigure(fault error) {
	t.failure = fault
	t.untried = true
	t.misconfigured = true
}

// schedule reads and checks every input of a run, and changes nothing.
func schedule(w *workspace.Workspace, opts Options) ([]*task, error) {
	// Those two flags are an engine's, so they leave the other kinds out.
	enginesOnly := opts.Benchmark != "" || opts.Endpoint != ""
	benchmarks, benchmarkFault := ReadBenchmarks(w)
	if benchmarkFault != nil && enginesOnly {
		return nil, benchmarkFault
	}
	chosen, err := findBenchmark(benchmarks, opts.Benchmark)
	if err != nil {
		return nil, err
	}
	slugs, misnamed, err := SelectSubjects(w, opts.Slugs, opts.Shard)
	if err != nil {
		return nil, err
	}
	var tasks []*task
	for _, slug := range slugs {
		s, fault := readSubject(w, slug)
		if fault == nil && s.Kind == kind.Engine {
			fault = benchmarkFault
		}
		switch {
		case fault != nil && len(slugs) == 1:
			return nil, fault
		case fault != nil:
			tasks = append(tasks, faultyTask(slug, fault))
		case opts.NoCommands && len(s.Command) > 0:
		case s.Kind == kind.Engine:
			t := engineTask(w, s, benchmarks, chosen, opts.Again)
			if t != nil {
				tasks = append(tasks, t)
			} else if len(opts.Slugs) > 0 {
				return nil, problem.Usagef("%s is a benchmark for %s, a market that %s does not declare", chosen.ID, chosen.Market, s.Slug)
			}
		case !enginesOnly:
			tasks = append(tasks, &task{Subject: s})
		case len(opts.Slugs) > 0:
			return nil, problem.Usagef("--endpoint and --benchmark are for engines, and %s is not one", s.Slug)
		}
	}
	if chosen != nil && len(tasks) == 0 {
		return nil, problem.Usagef("%s is a benchmark for %s, a market that no engine here declares", chosen.ID, chosen.Market)
	}
	for _, folder := range misnamed {
		tasks = append(tasks, faultyTask(text.Visible(folder.Name), folder.Fault))
	}
	return tasks, nil
}

// readSubject reads a subject's files, and refuses a kind that is not that of its receipts.
func readSubject(w *workspace.Workspace, slug string) (*content.Subject, error) {
	s, err := content.ReadSubject(w.Root.FS(), slug)
	if err != nil {
		return nil, err
	}
	if !subjects.CanBe(w, slug, s.Kind) {
		return nil, problem.Usagef("%s: kind: its receipts are of the kind %q, and that cannot change", content.SubjectFile(slug), w.Ledger.Standing(slug).Kind()).
			Hintf("put the kind back, or choose another slug")
	}
	return s, nil
}

// findBenchmark returns the benchmark with an id, or nil if the id is empty.
func findBenchmark(benchmarks []*engine.Benchmark, id string) (*engine.Benchmark, error) {
	if id == "" {
		return nil, nil
	}
	i := slices.IndexFunc(benchmarks, func(b *engine.Benchmark) bool { return b.ID == id })
	if i < 0 {
		return nil, problem.Usagef("there is no benchmark %s", text.Quote(id)).Hintf("the benchmarks are the files in %s", content.BenchmarksDir)
	}
	return benchmarks[i], nil
}

// engineTask returns nil if the chosen benchmark is for a market that the engine does not declare.
func engineTask(w *workspace.Workspace, s *content.Subject, benchmarks []*engine.Benchmark, chosen *engine.Benchmark, again bool) *task {
	papers := papersFor(s.Manifest, benchmarks, chosen)
	if len(papers) == 0 {
		return nil
	}
	current := w.Ledger.Standing(s.Slug)
	if chosen == nil {
		papers = append(papers, resits(current, s.Manifest, benchmarks, papers)...)
	}
	return newTask(s, current, papers, again)
}

// slugs returns the subjects named, or else all of a shard and its folders that are no subject's.
func SelectSubjects(w *workspace.Workspace, named []string, shard Shard) (chosen []string, misnamed []content.Misnamed, err error) {
	slugs, misnamed, err := content.SubjectFolders(w.Root.FS())
	if err != nil {
		return nil, nil, err
	}
	misnamed = slices.DeleteFunc(misnamed, func(folder content.Misnamed) bool { return len(named) > 0 || !shard.Has(folder.Name) })
	for _, slug := range named {
		if w.Ledger.Withdrawn(slug) {
			return nil, nil, subjects.ErrWithdrawn(slug)
		}
		if !slices.Contains(slugs, slug) {
			return nil, nil, subjects.ErrUnknown(slug)
		}
	}
	for _, slug := range slugs {
		switch {
		case len(named) > 0 && !slices.Contains(named, slug), !shard.Has(slug):
		case w.Ledger.Withdrawn(slug):
			w.Warnf(`%s was withdrawn; "passport withdraw %[1]s" removes %s`, slug, content.SubjectDir(slug))
		default:
			chosen = append(chosen, slug)
		}
	}
	return chosen, misnamed, nil
}

// benchmarks reads the registry's sets, and refuses any that was edited after a
// receipt named it.
func ReadBenchmarks(w *workspace.Workspace) ([]*engine.Benchmark, error) {
	benchmarks, err := content.ReadBenchmarks(w.Root.FS())
	if err != nil {
		return nil, err
	}
	used := map[string]string{}
	for _, e := range w.Ledger.Entries {
		if v, ok := e.Body.(*receipt.Verification); ok {
			used[string(v.BenchmarkID)] = cmp.Or(used[string(v.BenchmarkID)], string(v.BenchmarkHash))
		}
	}
	for _, b := range benchmarks {
		data, err := canon.Marshal(b)
		if err != nil {
			return nil, err
		}
		if hash := used[b.ID]; hash != "" && hash != canon.Hash(data) {
			return nil, problem.Usagef("%s has changed since a receipt used it, and a used benchmark is frozen", content.BenchmarkFile(b.ID)).
				Hintf("restore it, and save the new list under a new id")
		}
	}
	return benchmarks, nil
}

// papersFor returns the chosen benchmark, or the first for each declared market.
func papersFor(m *engine.Manifest, benchmarks []*engine.Benchmark, chosen *engine.Benchmark) (papers []exam.Paper) {
	for _, market := range m.Strategy.Markets {
		p := exam.Paper{Market: market, Benchmark: chosen}
		if i := slices.IndexFunc(benchmarks, func(b *engine.Benchmark) bool { return b.Market == market }); chosen == nil && i >= 0 {
			p.Benchmark = benchmarks[i]
		}
		if chosen == nil || chosen.Market == market {
			papers = append(papers, p)
		}
	}
	return papers
}

// resits returns the further papers whose results a revoked key signed.
func resits(current *standing.Standing, m *engine.Manifest, benchmarks []*engine.Benchmark, usual []exam.Paper) (papers []exam.Paper) {
	for _, b := range benchmarks {
		p, e := exam.Paper{Market: b.Market, Benchmark: b}, current.Exam(b.Market, b.ID)
		if e != nil && e.KeyRevoked && slices.Contains(m.Strategy.Markets, b.Market) && !slices.Contains(usual, p) {
			papers = append(papers, p)
		}
	}
	return papers
}

func newTask(s *content.Subject, current *standing.Standing, papers []exam.Paper, again bool) *task {
	t := &task{Subject: s, changed: current.Declared != nil && current.Declared.Declared().ManifestHash != s.Manifest.Hash()}
	// A scheduled run must not undo a revocation, so that takes a new version.
	revoked := func(e *standing.Exam) bool {
		return e.Lifecycle == standing.Revoked && e.Attribution.Version == s.Manifest.Engine.Version
	}
	if !again && current.Lifecycle() == standing.Revoked && slices.ContainsFunc(current.Exams, revoked) {
		t.standing = current.Exams
		return t
	}
	for _, p := range papers {
		e := current.Exam(p.Market, p.BenchmarkID())
		if !again && e != nil && (revoked(e) || !e.KeyRevoked && e.ManifestHash == s.Manifest.Hash()) {
			t.standing = append(t.standing, e)
		} else {
			t.papers = append(t.papers, p)
		}
	}
	return t
}

// connect finds the endpoint of each engine that has a paper to sit.
func connect(environment env.Env, tasks []*task, opts Options) error {
	due := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return len(t.papers) == 0 })
	if opts.Endpoint != "" && len(due) > 1 {
		return problem.Usagef("--endpoint is one engine's address, and %d engines are due", len(due)).Hintf(`name the engine: "passport run %s --endpoint URL"`, due[0].Slug)
	}
	for _, t := range due {
		err := t.connect(environment, opts)
		switch {
		case err == nil:
		case errors.Is(err, target.ErrUnset):
			t.failure = err
			t.untried = true
		case len(tasks) == 1 || opts.Endpoint != "":
			return err
		default:
			t.misconfigure(err)
		}
	}
	return nil
}

func (t *task) connect(environment env.Env, opts Options) error {
	endpoint, err := subjects.EngineEndpoint(environment, t.Subject, opts.Endpoint)
	if err != nil {
		return err
	}
	endpoint.AllowPrivate = endpoint.AllowPrivate || opts.AllowPrivate
	endpoint.Timeout = opts.Timeout
	if err := exam.CheckManifest(endpoint, t.Manifest); err != nil {
		return problem.Usagef("%s: %w", content.ManifestFile(t.Slug), err)
	}
	t.endpoint = endpoint
	return nil
}
