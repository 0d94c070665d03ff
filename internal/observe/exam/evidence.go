package exam

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// evidence turns a finished session into a payload and the objects it names.
func (s *session) evidence(p Paper, sentToken bool) (*Evidence, error) {
	g, m := s.grade, s.grade.Manifest
	tools, err1 := canon.Marshal(s.tools)
	contract, err2 := canon.Marshal(m.Contract)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	v := &engine.Result{
		Declaration: engine.Declare(m), Market: p.Market, ProtocolVersion: Revision,
		CapabilityFingerprint: canon.Hash(tools), OutputSchemaFingerprint: canon.Hash(contract),
		ObservedEngineVersion: canon.Optional(g.Version), SourceObservation: s.observations(sentToken), Sandbox: g.Counts,
	}
	v.Conclude(g.Findings)
	e := &Evidence{Result: v, Tools: s.tools, Objects: [][]byte{m.Canonical, tools}, Reasons: g.Reasons}
	if b := p.Benchmark; b != nil {
		benchmark, err := canon.Marshal(b)
		if err != nil {
			return nil, err
		}
		v.BenchmarkID, v.BenchmarkHash, v.BenchmarkAsOf = canon.Optional(b.ID), canon.Optional(canon.Hash(benchmark)), canon.Optional(b.AsOf)
		e.Objects = append(e.Objects, benchmark)
	}
	return e, nil
}

// observations says, for each claim of a manifest, whether this session looked.
func (s *session) observations(sentToken bool) map[string]engine.Claim {
	claim := func(observed bool, yes, no string) engine.Claim {
		if observed {
			return engine.Claim{Observed: true, Note: yes}
		}
		return engine.Claim{Note: no}
	}
	return map[string]engine.Claim{
		"deployment":        {Observed: true, Note: "An MCP server answered."},
		"tools":             {Observed: true, Note: "Listed by the server."},
		"authentication":    claim(!sentToken, "The server answered without a token.", "A token was sent; access without one was not tried."),
		"engine_version":    claim(s.grade.Version != "", "As reported by engine.health.", "No version was read from engine.health."),
		"decision_contract": claim(s.grade.Counts.Tickers > 0, "Answers were checked against it.", "No answers were examined."),
		"version_source":    {Note: "The deployment was not compared with any source code."},
		"owner":             {Note: "Identity was not checked."},
		"strategy":          {Note: "How answers are reached was not examined."},
		"permissions":       {Note: "Only tool names were seen, not what the tools do."},
	}
}

// Rederived returns evidence from elsewhere, if it is exactly what a session with
// those tools, findings and counts gives on this manifest and paper.
func (e *Evidence) Rederived(m *engine.Manifest, p Paper) (*Evidence, error) {
	claimed, s := e.Result, &session{grade: engine.NewGrade(m), tools: e.Tools}
	s.grade.Tools(s.tools)
	for _, f := range claimed.Findings {
		if f.Meaning() != "" && !slices.Contains(s.grade.Findings, f) {
			s.grade.Findings = append(s.grade.Findings, f)
		}
	}
	s.grade.Version, s.grade.Counts = string(claimed.ObservedEngineVersion), claimed.Sandbox
	derived, err := s.evidence(p, !claimed.SourceObservation["authentication"].Observed)
	if err != nil {
		return nil, err
	}
	a, err1 := canon.Marshal(claimed)
	b, err2 := canon.Marshal(derived.Result)
	const maxPayload, maxToolList = 16 << 10, 8 << 20
	if errors.Join(err1, err2) != nil || string(a) != string(b) {
		return nil, errors.New("it is not an exam of this manifest and benchmark")
	} else if toolList := derived.Objects[1]; len(a) > maxPayload || len(e.Tools) > mcp.MaxItems || len(toolList) > maxToolList {
		return nil, errors.New("it is larger than any exam would be")
	}
	return derived, nil
}
