package exam

import (
	"errors"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/receipt"
)

// evidence turns a finished session into a payload and the objects it names.
func (s *session) evidence(p Paper, sentToken bool) (*Evidence, error) {
	g, m := s.grade, s.grade.Manifest
	tools, err1 := canon.Marshal(s.tools)
	contract, err2 := canon.Marshal(m.Contract)
	transcript, err3 := canon.Marshal(s.client.Transcript)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	v := &receipt.Verification{
		Declaration: receipt.Declare(m), Market: p.Market, ProtocolVersion: Revision,
		CapabilityFingerprint: canon.Hash(tools), OutputSchemaFingerprint: canon.Hash(contract),
		ObservedEngineVersion: receipt.Optional(g.Version), SourceObservation: s.observations(sentToken), Sandbox: g.Counts,
	}
	v.Sandbox.TranscriptHash = canon.Hash(transcript)
	v.Conclude(g.Findings)
	e := &Evidence{Payload: v, Objects: [][]byte{m.Canonical, tools}, Reasons: g.Reasons}
	if b := p.Benchmark; b != nil {
		benchmark, err := canon.Marshal(b)
		if err != nil {
			return nil, err
		}
		v.BenchmarkID, v.BenchmarkHash, v.BenchmarkAsOf = receipt.Optional(b.ID), receipt.Optional(canon.Hash(benchmark)), receipt.Optional(b.AsOf)
		e.Objects = append(e.Objects, benchmark)
	}
	return e, nil
}

// observations says, for each claim of a manifest, whether this session looked.
func (s *session) observations(sentToken bool) map[string]receipt.Claim {
	claim := func(observed bool, yes, no string) receipt.Claim {
		if observed {
			return receipt.Claim{Observed: true, Note: yes}
		}
		return receipt.Claim{Note: no}
	}
	return map[string]receipt.Claim{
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
