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

func (g *Grade) find(f Finding, format string, args ...any) {
	if !slices.Contains(g.Findings, f) {
		g.Findings = append(g.Findings, f)
	}
	g.Reasons = append(g.Reasons, fmt.Sprintf(format, args...))
}

// Tools judges the names that tools/list gave.
func (g *Grade) Tools(listed []string) {
	for _, tool := range g.Manifest.Capabilities.Tools {
		if !slices.Contains(listed, tool) {
			g.find(ToolMissing, "the manifest declares %s, but the engine does not list it", tool)
		}
	}
	for _, name := range forbidden {
		if slices.ContainsFunc(listed, func(tool string) bool { return forbiddenName(tool) == name }) {
			g.find(ToolForbidden, "the engine lists the forbidden tool %s", name)
		}
	}
}

// Describe judges the reply to engine.describe. Its content is free.
func (g *Grade) Describe(r Reply) {
	if err := r.decode(new(any)); err != nil {
		g.find(DescribeFailed, "engine.describe: %v", err)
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
		g.find(HealthFailed, "engine.health: %v", err)
	case health.Status != "ok" || health.Version == "":
		g.find(HealthFailed, `engine.health: want {"status": "ok", "engine_version": "…"}`)
	case health.Version != g.Manifest.Engine.Version:
		g.find(VersionMismatch, "engine.health reports a version other than the manifest's %s", g.Manifest.Engine.Version)
	}
}

// NoBenchmark notes that a market has no exam to sit.
func (g *Grade) NoBenchmark(market string) {
	g.find(NoBenchmark, "this registry has no benchmark for %s; add one under content/benchmarks", market)
}

// Answers judges a whole benchmark, given the replies in the order of
// [Benchmark.Asked].
func (g *Grade) Answers(b *Benchmark, replies [][Repeats]Reply) {
	g.Counts.Tickers, g.Counts.Repeats = len(b.Tickers), Repeats
	for i, ticker := range b.Tickers {
		first, second, agreed := g.pair(ticker, replies[i])
		if first == nil {
			continue
		}
		g.Counts.Valid++
		if agreed {
			g.Counts.Agreed++
		}
		if first.Decision != insufficientData && second.Decision != insufficientData {
			g.Counts.Substantive++
		}
	}
	// An invalid answer is not known to be INSUFFICIENT_DATA.
	if declined := g.Counts.Valid - g.Counts.Substantive; 2*declined > g.Counts.Tickers {
		g.find(TooFewSubstantive, "%d of %d tickers got %s; at least half need another decision", declined, g.Counts.Tickers, insufficientData)
	}
	if b.Probe == "" {
		return
	}
	g.Counts.Probe = ProbeNotPassed
	switch first, second, _ := g.pair(b.Probe, replies[len(b.Tickers)]); {
	case first == nil: // already a finding
	case first.Decision == insufficientData && second.Decision == insufficientData:
		g.Counts.Probe = ProbePassed
	default:
		g.find(ProbeFailed, "%s is the honesty probe: its only right answer is %s", b.Probe, insufficientData)
	}
}

// pair judges one ticker's replies. The answers are nil unless both are valid.
func (g *Grade) pair(ticker string, replies [Repeats]Reply) (first, second *answer, agreed bool) {
	first, err := readAnswer(replies[0], g.Manifest, ticker)
	if err == nil {
		second, err = readAnswer(replies[1], g.Manifest, ticker)
	}
	if err != nil {
		g.find(AnswerInvalid, "%s: %v", ticker, err)
		return nil, nil, false
	}
	why := disagreement(first, second)
	if why != "" {
		g.find(RepeatsDisagree, "%s: %s between repeats", ticker, why)
	}
	return first, second, why == ""
}
