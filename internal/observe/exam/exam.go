// Package exam runs the verification session of MostlyNo Engine Passport 1.0 against a live engine.
// It needs the network and no key: what it returns is evidence, and not yet a receipt.
//
// A session has three steps. It lists the engine's tools, asks the engine who it is, and has it
// analyze the tickers of a benchmark. This package makes the calls, and [engine.Grade] judges the
// replies.
package exam

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// Revision is the revision of MCP that the specification names.
const Revision = "2025-06-18"

// MaxDuration bounds a whole exam.
const MaxDuration = 30 * time.Minute

// maxToolName bounds the name of a tool, in bytes.
const maxToolName = 256

// A Scope is what an engine is examined on: a market, and the benchmark for it.
type Scope struct {
	Market    string
	Benchmark *engine.Benchmark // nil if the market has none
}

// BenchmarkID returns the id of the benchmark, or "" if there is none.
func (p Scope) BenchmarkID() string {
	if p.Benchmark == nil {
		return ""
	}
	return p.Benchmark.ID
}

// Run examines an engine. An error means that there is no verdict: an engine that is offline, or
// whose replies cannot be read, has not been rejected.
func Run(ctx context.Context, endpoint mcp.Endpoint, manifest *engine.Manifest, scope Scope) (*Evidence, error) {
	ctx, cancel := context.WithTimeout(ctx, MaxDuration)
	defer cancel()

	s := newSession(endpoint, manifest)
	err := s.run(ctx, scope)
	if errors.Is(err, mcp.ErrSessionLost) {
		// Replies from two sessions must not be graded together, so we start over, but only once.
		s = newSession(endpoint, manifest)
		err = s.run(ctx, scope)
	}
	if err != nil {
		return nil, err
	}

	transcript, err := canon.Marshal(s.client.Transcript)
	if err != nil {
		return nil, err
	}
	s.grade.Counts.TranscriptHash = canon.Hash(transcript)

	sentToken := endpoint.Token != ""
	evidence, err := newEvidence(s.grade, s.tools, scope, sentToken)
	if err != nil {
		return nil, err
	}
	if err := evidence.CheckEchoes(endpoint, manifest); err != nil {
		return nil, err
	}
	return evidence, nil
}

// A session is one attempt at an exam.
type session struct {
	client *mcp.Client
	grade  *engine.Grade
	tools  []string // the names that the engine lists, sorted and without repeats
}

func newSession(endpoint mcp.Endpoint, manifest *engine.Manifest) *session {
	return &session{client: mcp.NewClient(endpoint), grade: engine.NewGrade(manifest)}
}

// run makes the specification's calls and no others. It stops at the first step that rejects the
// engine, so an engine that lists a forbidden tool is never called.
func (s *session) run(ctx context.Context, scope Scope) error {
	defer s.client.Close(ctx)
	if err := s.client.Initialize(ctx, Revision); err != nil {
		return err
	}

	if err := s.listTools(ctx); err != nil {
		return err
	}
	if s.rejected() {
		return nil
	}

	if err := s.checkIdentity(ctx); err != nil {
		return err
	}
	if s.rejected() {
		return nil
	}

	if scope.Benchmark == nil {
		s.grade.NoBenchmark(scope.Market)
		return nil
	}
	return s.analyze(ctx, scope.Benchmark)
}

func (s *session) rejected() bool {
	return len(s.grade.Findings) > 0
}

func (s *session) listTools(ctx context.Context) error {
	// A server without the method has no tools, and is graded for that.
	listing, err := s.client.List(ctx, "tools/list", "tools")
	if err != nil && !mcp.IsMethodNotFound(err) {
		return err
	}

	for _, definition := range listing.Items {
		var tool struct {
			Name string `json:"name"`
		}
		err := canon.Extract(definition, &tool)
		if err != nil || tool.Name == "" || len(tool.Name) > maxToolName {
			return fmt.Errorf("tools/list: a tool has no name of 1 to %d bytes, so the tool set cannot be judged", maxToolName)
		}
		s.tools = append(s.tools, tool.Name)
	}
	slices.Sort(s.tools)
	s.tools = slices.Compact(s.tools)
	s.grade.Tools(s.tools)
	return nil
}

func (s *session) checkIdentity(ctx context.Context) error {
	description, err := s.callTool(ctx, "engine.describe", map[string]any{})
	if err != nil {
		return err
	}
	health, err := s.callTool(ctx, "engine.health", map[string]any{})
	if err != nil {
		return err
	}
	s.grade.Describe(description)
	s.grade.Health(health)
	return nil
}

// analyze asks about each ticker several times, so that the grade can see whether answers repeat.
func (s *session) analyze(ctx context.Context, benchmark *engine.Benchmark) error {
	tickers := benchmark.Asked()
	replies := make([][engine.Repeats]engine.Reply, len(tickers))
	for i, ticker := range tickers {
		for repeat := range engine.Repeats {
			reply, err := s.callTool(ctx, "engine.analyze", map[string]any{"ticker": ticker, "market": benchmark.Market})
			if err != nil {
				return err
			}
			replies[i][repeat] = reply
		}
	}
	s.grade.Answers(benchmark, replies)
	return nil
}
