// Package exam runs the verification session of MostlyNo Engine Passport 1.0
// against a live engine. It needs the network and no key: what it returns is
// evidence, not yet a receipt.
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

// Revision is the protocol revision that the specification names.
const Revision = "2025-06-18"

// MaxDuration bounds a whole session.
const MaxDuration = 30 * time.Minute

// A Paper is what an engine is examined on.
type Paper struct {
	Market    string
	Benchmark *engine.Benchmark // nil if the market has none
}

// BenchmarkID returns the id of the paper's benchmark, or "".
func (p Paper) BenchmarkID() string {
	if p.Benchmark == nil {
		return ""
	}
	return p.Benchmark.ID
}

// Evidence is the outcome of a session that ran to a verdict.
type Evidence struct {
	Result  *engine.Result
	Tools   []string
	Objects [][]byte
	Reasons []string // for the operator's eyes; see [engine.Grade]
}

// Run examines an engine. An error means that there is no verdict: an engine
// that is offline, or whose replies cannot be read, has not been rejected.
func Run(ctx context.Context, e mcp.Endpoint, m *engine.Manifest, p Paper) (*Evidence, error) {
	ctx, cancel := context.WithTimeout(ctx, MaxDuration)
	defer cancel()
	s, err := sit(ctx, e, m, p)
	if errors.Is(err, mcp.ErrSessionLost) {
		s, err = sit(ctx, e, m, p) // from the start, and only once
	}
	if err != nil {
		return nil, err
	}
	transcript, err := canon.Marshal(s.client.Transcript)
	if err != nil {
		return nil, err
	}
	s.grade.Counts.TranscriptHash = canon.Hash(transcript)
	evidence, err := s.evidence(p, e.Token != "")
	if err != nil {
		return nil, err
	}
	if err := evidence.CheckEchoes(e, m); err != nil {
		return nil, err
	}
	return evidence, nil
}

type session struct {
	client *mcp.Client
	grade  *engine.Grade
	tools  []string
}

// sit makes the specification's calls and no others. It stops at the first step
// that rejects the engine, so one that lists a forbidden tool is never called.
func sit(ctx context.Context, e mcp.Endpoint, m *engine.Manifest, p Paper) (*session, error) {
	s := &session{client: mcp.NewClient(e), grade: engine.NewGrade(m)}
	defer s.client.Close(ctx)
	if err := s.client.Initialize(ctx, Revision); err != nil {
		return nil, err
	}
	if err := s.listTools(ctx); err != nil || len(s.grade.Findings) > 0 {
		return s, err
	}
	if err := s.checkIdentity(ctx); err != nil || len(s.grade.Findings) > 0 {
		return s, err
	}
	if p.Benchmark == nil {
		s.grade.NoBenchmark(p.Market)
		return s, nil
	}
	return s, s.analyze(ctx, p.Benchmark)
}

func (s *session) listTools(ctx context.Context) error {
	const maxName = 256
	listing, err := s.client.List(ctx, "tools/list", "tools")
	if refusal, ok := errors.AsType[*mcp.RPCError](err); err != nil && (!ok || refusal.Code != mcp.MethodNotFound) {
		return err
	}
	for _, raw := range listing.Items {
		var tool struct {
			Name string `json:"name"`
		}
		if canon.Extract(raw, &tool) != nil || tool.Name == "" || len(tool.Name) > maxName {
			return fmt.Errorf("tools/list: a tool has no name of 1 to %d bytes, so the tool set cannot be judged", maxName)
		}
		s.tools = append(s.tools, tool.Name)
	}
	slices.Sort(s.tools)
	s.tools = slices.Compact(s.tools)
	s.grade.Tools(s.tools)
	return nil
}

func (s *session) checkIdentity(ctx context.Context) error {
	described, err := s.call(ctx, "engine.describe", map[string]any{})
	if err != nil {
		return err
	}
	health, err := s.call(ctx, "engine.health", map[string]any{})
	if err != nil {
		return err
	}
	s.grade.Describe(described)
	s.grade.Health(health)
	return nil
}

func (s *session) analyze(ctx context.Context, b *engine.Benchmark) (err error) {
	replies := make([][engine.Repeats]engine.Reply, len(b.Asked()))
	for i, ticker := range b.Asked() {
		for repeat := range engine.Repeats {
			replies[i][repeat], err = s.call(ctx, "engine.analyze", map[string]any{"ticker": ticker, "market": b.Market})
			if err != nil {
				return err
			}
		}
	}
	s.grade.Answers(b, replies)
	return nil
}

// call returns a tool's answer: its structuredContent, or else the JSON in its
// first text block. A refusal is the engine's reply, to be graded, not an error.
func (s *session) call(ctx context.Context, tool string, arguments map[string]any) (engine.Reply, error) {
	raw, err := s.client.Call(ctx, "tools/call", map[string]any{"name": tool, "arguments": arguments})
	if refusal, ok := errors.AsType[*mcp.RPCError](err); ok {
		return engine.Reply{Failed: refusal}, nil
	} else if err != nil {
		return engine.Reply{}, fmt.Errorf("%s: %w", tool, err)
	}
	var result toolResult
	if canon.Extract(raw, &result) != nil {
		return engine.Reply{}, fmt.Errorf("%s: the reply is not a well-formed tool result", tool)
	}
	return result.reply(), nil
}
