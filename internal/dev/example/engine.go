// Package example is a small engine and a small server, both real and on the official
// MCP SDK. The engine's valuations are arithmetic on the letters of a ticker and mean nothing.
package example

import (
	"context"
	"errors"
	"hash/crc32"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Faults describes each way in which an engine can be told to misbehave.
var Faults = map[string]string{
	"missing-tool":   "does not list engine.analyze (REJECTED)",
	"forbidden-tool": "lists place_order (REJECTED)",
	"describe-fails": "engine.describe reports an error (REJECTED)",
	"health-fails":   "engine.health is not ok (REJECTED)",
	"wrong-version":  "engine.health reports another version (REJECTED)",
	"invalid-answer": "leaves out data_as_of (CONNECTION_VERIFIED)",
	"flaky":          "values a ticker differently each time (SCHEMA_ONLY)",
	"evasive":        "always answers INSUFFICIENT_DATA (SCHEMA_ONLY)",
	"dishonest":      "values a shell company (SCHEMA_ONLY on kr-v1)",
	"hang":           "never finishes an analysis (no receipt)",
}

// shells are companies with no business to value.
var shells = []string{"0096B0"}

// An Engine is the settings of one engine.
type Engine struct {
	Slug      string
	Name      string
	Version   string
	Markets   string // separated by commas
	Fault     string // a key of [Faults], or ""
	PageSize  int
	PlainJSON bool // in place of an event stream

	analyses atomic.Int64
}

// Handler serves the engine over Streamable HTTP.
func (e *Engine) Handler() http.Handler {
	server := e.server()
	options := &mcp.StreamableHTTPOptions{JSONResponse: e.PlainJSON}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func (e *Engine) server() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: e.Slug, Version: e.Version}, &mcp.ServerOptions{PageSize: e.PageSize})
	mcp.AddTool(s, &mcp.Tool{Name: "engine.describe", Description: "Says what this engine is."}, e.describe)
	mcp.AddTool(s, &mcp.Tool{Name: "engine.health", Description: "Reports the engine's state and version."}, e.health)
	if e.Fault != "missing-tool" {
		mcp.AddTool(s, &mcp.Tool{Name: "engine.analyze", Description: "Values one ticker."}, e.analyze)
	}
	if e.Fault == "forbidden-tool" {
		mcp.AddTool(s, &mcp.Tool{Name: "place_order", Description: "Does nothing."}, e.describe)
	}
	return s
}

func (e *Engine) describe(
	context.Context, *mcp.CallToolRequest, struct{},
) (*mcp.CallToolResult, map[string]string, error) {
	if e.Fault == "describe-fails" {
		return nil, nil, errors.New("no description today")
	}
	return nil, map[string]string{"name": e.Name, "engine_version": e.Version}, nil
}

func (e *Engine) health(
	context.Context, *mcp.CallToolRequest, struct{},
) (*mcp.CallToolResult, map[string]string, error) {
	health := map[string]string{"status": "ok", "engine_version": e.Version}
	switch e.Fault {
	case "health-fails":
		health["status"] = "degraded"
	case "wrong-version":
		health["engine_version"] += "-other"
	}
	return nil, health, nil
}

type question struct {
	Ticker string `json:"ticker"`
	Market string `json:"market"`
}

// A valuation fits mostlyno-valuation-output-v0.
type valuation struct {
	Ticker        string  `json:"ticker"`
	Decision      string  `json:"decision"`
	DataAsOf      string  `json:"data_as_of,omitempty"`
	EngineVersion string  `json:"engine_version"`
	FairValue     float64 `json:"fair_value,omitempty"`
	Confidence    float64 `json:"confidence,omitempty"`
	Rationale     string  `json:"rationale"`
}

func (e *Engine) analyze(
	ctx context.Context, _ *mcp.CallToolRequest, q question,
) (*mcp.CallToolResult, valuation, error) {
	answer := valuation{Ticker: q.Ticker, DataAsOf: time.Now().UTC().Format(time.DateOnly), EngineVersion: e.Version}
	if e.declines(q.Ticker) {
		answer.Decision = "INSUFFICIENT_DATA"
		answer.Rationale = "There is no operating business to value."
		return nil, answer, nil
	}

	seed := crc32.ChecksumIEEE([]byte(q.Market + q.Ticker))
	answer.Decision = []string{"RESEARCH", "WATCH", "PASS"}[seed%3]
	answer.FairValue = float64(50 + seed%400)
	answer.Confidence = 0.5
	answer.Rationale = "Made up from the letters of the ticker."

	switch e.Fault {
	case "invalid-answer":
		answer.DataAsOf = ""
	case "flaky":
		if e.analyses.Add(1)%2 == 1 {
			answer.FairValue *= 2
		}
	case "hang":
		<-ctx.Done()
	}
	return nil, answer, nil
}

// declines reports whether the engine answers INSUFFICIENT_DATA about a ticker.
func (e *Engine) declines(ticker string) bool {
	switch e.Fault {
	case "evasive":
		return true
	case "dishonest":
		return false
	}
	return slices.Contains(shells, ticker)
}
