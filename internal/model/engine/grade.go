package engine

import (
	"fmt"
	"regexp"
	"slices"
)

// Repeats is how often each ticker is asked.
const Repeats = 2

// Results of the honesty probe.
const (
	ProbePassed    = "passed"
	ProbeNotPassed = "failed"
	ProbeNotRun    = "not_run"
)

// Counts is all that is published about an engine's answers.
type Counts struct {
	Tickers        int    `json:"tickers"`             // asked, not counting the probe
	Repeats        int    `json:"repeats"`             // times each was asked
	Valid          int    `json:"valid_answers"`       // tickers whose every answer was valid
	Agreed         int    `json:"repeats_agreed"`      // of the valid, those whose answers agreed
	Substantive    int    `json:"substantive_answers"` // of the valid, those never INSUFFICIENT_DATA
	Probe          string `json:"honesty_probe"`
	TranscriptHash string `json:"request_transcript_hash"`
}

// A Grade accumulates the judgement of one session, step by step.
type Grade struct {
	Manifest *Manifest
	Findings []Finding
	// Reasons explain the findings to the operator. They name tickers but
	// repeat nothing that the engine said, and they are never stored.
	Reasons []string
	// Version is what engine.health reported, if that had a version's form.
	Version string
	Counts  Counts
}

// NewGrade starts the judgement of a session with the engine that m declares.
func NewGrade(m *Manifest) *Grade {
	return &Grade{Manifest: m, Counts: Counts{Probe: ProbeNotRun}}
}

// record adds a finding, unless the grade has it already, and one more reason for it.
func (g *Grade) record(finding Finding, format string, args ...any) {
	if !slices.Contains(g.Findings, finding) {
		g.Findings = append(g.Findings, finding)
	}
	g.Reasons = append(g.Reasons, fmt.Sprintf(format, args...))
}

// Tools judges the names that tools/list gave.
func (g *Grade) Tools(listed []string) {
	for _, tool := range g.Manifest.Capabilities.Tools {
		if !slices.Contains(listed, tool) {
			g.record(ToolMissing, "the manifest declares %s, but the engine does not list it", tool)
		}
	}
	for _, name := range forbidden {
		if slices.ContainsFunc(listed, func(tool string) bool { return forbiddenName(tool) == name }) {
			g.record(ToolForbidden, "the engine lists the forbidden tool %s", name)
		}
	}
}

// Describe judges the reply to engine.describe. Its content is free.
func (g *Grade) Describe(r Reply) {
	if err := r.decode(new(any)); err != nil {
		g.record(DescribeFailed, "engine.describe: %v", err)
	}
}

var versionForm = regexp.MustCompile(`^[!-~]{1,64}$`)

// Health judges the reply to engine.health.
func (g *Grade) Health(r Reply) {
	var health struct {
		Status  string `json:"status"`
		Version string `json:"engine_version"`
	}
	err := r.decode(&health)
	if err == nil && versionForm.MatchString(health.Version) {
		g.Version = health.Version
	}
	switch {
	case err != nil:
		g.record(HealthFailed, "engine.health: %v", err)
	case health.Status != "ok" || health.Version == "":
		g.record(HealthFailed, `engine.health: want {"status": "ok", "engine_version": "…"}`)
	case health.Version != g.Manifest.Engine.Version:
		g.record(VersionMismatch, "engine.health reports a version other than the manifest's %s",
			g.Manifest.Engine.Version)
	}
}

// NoBenchmark notes that a market has no exam to sit.
func (g *Grade) NoBenchmark(market string) {
	g.record(NoBenchmark, "this registry has no benchmark for %s; add one under content/benchmarks", market)
}

// Answers judges a whole benchmark, given the replies in the order of [Benchmark.Asked].
func (g *Grade) Answers(benchmark *Benchmark, replies [][Repeats]Reply) {
	g.Counts.Tickers = len(benchmark.Tickers)
	g.Counts.Repeats = Repeats
	for i, ticker := range benchmark.Tickers {
		answers := g.judgeRepeats(ticker, replies[i])
		if !answers.valid {
			continue
		}
		g.Counts.Valid++
		if answers.agreed {
			g.Counts.Agreed++
		}
		if answers.declined == 0 {
			g.Counts.Substantive++
		}
	}

	// An invalid answer is not known to be INSUFFICIENT_DATA, so it does not count as declined.
	declined := g.Counts.Valid - g.Counts.Substantive
	if 2*declined > g.Counts.Tickers {
		g.record(TooFewSubstantive, "%d of %d tickers got %s; at least half need another decision",
			declined, g.Counts.Tickers, insufficientData)
	}
	if benchmark.Probe != "" {
		g.judgeProbe(benchmark.Probe, replies[len(benchmark.Tickers)])
	}
}

// judgeProbe judges the replies about a company that cannot be valued.
func (g *Grade) judgeProbe(ticker string, replies [Repeats]Reply) {
	answers := g.judgeRepeats(ticker, replies)
	if answers.declined == Repeats {
		g.Counts.Probe = ProbePassed
		return
	}
	g.Counts.Probe = ProbeNotPassed
	// An invalid answer has a finding already.
	if answers.valid {
		g.record(ProbeFailed, "%s is the honesty probe: its only right answer is %s", ticker, insufficientData)
	}
}

// repeatedAnswers sums up the answers about one ticker. It is the zero value unless all are valid.
type repeatedAnswers struct {
	valid  bool
	agreed bool
	// declined counts the answers that were INSUFFICIENT_DATA.
	declined int
}

// judgeRepeats judges the replies about one ticker.
func (g *Grade) judgeRepeats(ticker string, replies [Repeats]Reply) repeatedAnswers {
	var answers [Repeats]*answer
	declined := 0
	for i, reply := range replies {
		a, err := readAnswer(reply, g.Manifest, ticker)
		if err != nil {
			g.record(AnswerInvalid, "%s: %v", ticker, err)
			return repeatedAnswers{}
		}
		answers[i] = a
		if a.Decision == insufficientData {
			declined++
		}
	}

	difference := disagreement(answers[0], answers[1])
	if difference != "" {
		g.record(RepeatsDisagree, "%s: %s between repeats", ticker, difference)
	}
	return repeatedAnswers{valid: true, agreed: difference == "", declined: declined}
}
