package exam

import (
	"bytes"
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// No exam gives a larger payload or list of tools than these, in bytes.
const (
	maxPayloadSize  = 16 << 10
	maxToolListSize = 8 << 20
)

// Evidence is the outcome of a session that ran to a verdict.
type Evidence struct {
	Result *engine.Result
	Tools  []string
	// Objects are what Result names by hash: the manifest, the list of tools, and any benchmark.
	Objects [][]byte
	// Reasons explain the findings to the operator, and are not published. See [engine.Grade].
	Reasons []string
}

// toolListObject is the index of the list of tools in [Evidence.Objects].
const toolListObject = 1

// newEvidence turns the grade of a finished session into a result and the objects that it names.
func newEvidence(grade *engine.Grade, tools []string, scope Scope, sentToken bool) (*Evidence, error) {
	manifest := grade.Manifest
	toolList, err := canon.Marshal(tools)
	if err != nil {
		return nil, err
	}
	contract, err := canon.Marshal(manifest.Contract)
	if err != nil {
		return nil, err
	}

	result := &engine.Result{
		Declaration:             engine.Declare(manifest),
		Market:                  scope.Market,
		ProtocolVersion:         Revision,
		CapabilityFingerprint:   canon.Hash(toolList),
		OutputSchemaFingerprint: canon.Hash(contract),
		ObservedEngineVersion:   canon.Optional(grade.Version),
		SourceObservation:       observedClaims(grade, sentToken),
		Sandbox:                 grade.Counts,
	}
	result.Conclude(grade.Findings)
	objects := [][]byte{manifest.Canonical, toolList}

	if scope.Benchmark != nil {
		benchmark, err := canon.Marshal(scope.Benchmark)
		if err != nil {
			return nil, err
		}
		result.BenchmarkID = canon.Optional(scope.Benchmark.ID)
		result.BenchmarkHash = canon.Optional(canon.Hash(benchmark))
		result.BenchmarkAsOf = canon.Optional(scope.Benchmark.AsOf)
		objects = append(objects, benchmark)
	}
	return &Evidence{Result: result, Tools: tools, Objects: objects, Reasons: grade.Reasons}, nil
}

// observedClaims says, for each claim of a manifest, whether the session looked at it.
func observedClaims(grade *engine.Grade, sentToken bool) map[string]engine.Claim {
	claims := map[string]engine.Claim{
		"deployment":        {Observed: true, Note: "An MCP server answered."},
		"tools":             {Observed: true, Note: "Listed by the server."},
		"authentication":    {Note: "A token was sent; access without one was not tried."},
		"engine_version":    {Note: "No version was read from engine.health."},
		"decision_contract": {Note: "No answers were examined."},
		"version_source":    {Note: "The deployment was not compared with any source code."},
		"owner":             {Note: "Identity was not checked."},
		"strategy":          {Note: "How answers are reached was not examined."},
		"permissions":       {Note: "Only tool names were seen, not what the tools do."},
	}
	if !sentToken {
		claims["authentication"] = engine.Claim{Observed: true, Note: "The server answered without a token."}
	}
	if grade.Version != "" {
		claims["engine_version"] = engine.Claim{Observed: true, Note: "As reported by engine.health."}
	}
	if grade.Counts.Tickers > 0 {
		claims["decision_contract"] = engine.Claim{Observed: true, Note: "Answers were checked against it."}
	}
	return claims
}

// Rederived checks evidence that was gathered elsewhere, and returns it with its objects. The
// result must be exactly what a session with the same tools, findings and counts would give for
// this manifest, market and benchmark.
func (e *Evidence) Rederived(manifest *engine.Manifest, scope Scope) (*Evidence, error) {
	sentToken := !e.Result.SourceObservation["authentication"].Observed
	derived, err := newEvidence(e.claimedGrade(manifest), e.Tools, scope, sentToken)
	if err != nil {
		return nil, err
	}

	errMismatch := errors.New("it is not an exam of this manifest and benchmark")
	claimedPayload, err := canon.Marshal(e.Result)
	if err != nil {
		return nil, errMismatch
	}
	derivedPayload, err := canon.Marshal(derived.Result)
	if err != nil || !bytes.Equal(claimedPayload, derivedPayload) {
		return nil, errMismatch
	}

	tooManyTools := len(e.Tools) > mcp.MaxItems || len(derived.Objects[toolListObject]) > maxToolListSize
	if tooManyTools || len(claimedPayload) > maxPayloadSize {
		return nil, errors.New("it is larger than any exam would be")
	}
	return derived, nil
}

// claimedGrade rebuilds the grade that evidence claims. The tools are judged afresh. Any other
// finding is taken on trust, if it is one that this release knows.
func (e *Evidence) claimedGrade(manifest *engine.Manifest) *engine.Grade {
	grade := engine.NewGrade(manifest)
	grade.Tools(e.Tools)
	for _, finding := range e.Result.Findings {
		isKnown := finding.Meaning() != ""
		if isKnown && !slices.Contains(grade.Findings, finding) {
			grade.Findings = append(grade.Findings, finding)
		}
	}
	grade.Version = string(e.Result.ObservedEngineVersion)
	grade.Counts = e.Result.Sandbox
	return grade
}
