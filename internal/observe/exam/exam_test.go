package exam_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
)

// A fault may answer a request in place of the real engine, and says if it did.
type fault func(w http.ResponseWriter, r *http.Request, id json.RawMessage, call mcp.Request) bool

func examine(t *testing.T, f fault) (*exam.Evidence, []mcp.Request, error) {
	e := &example.Engine{Slug: "alpha", Name: "Alpha", Version: "1.0.0", Markets: "US", PageSize: 2}
	m, err := engine.ParseManifest([]byte(e.Manifest(false)))
	if err != nil {
		t.Fatal(err)
	}
	var seen []mcp.Request
	handler := e.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			ID json.RawMessage
			mcp.Request
		}
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if json.Unmarshal(body, &message) == nil {
			seen = append(seen, message.Request)
		}
		if f == nil || !f(w, r, message.ID, message.Request) {
			handler.ServeHTTP(w, r)
		}
	}))
	u, _ := url.Parse(server.URL + "/mcp")
	scope := exam.Scope{
		Market:    "US",
		Benchmark: &engine.Benchmark{ID: "two", Market: "US", Tickers: []string{"A"}, Probe: "0096B0"},
	}
	evidence, err := exam.Run(t.Context(), mcp.Endpoint{URL: u, AllowPrivate: true}, m, scope)
	server.Close()
	return evidence, seen, err
}

func TestExactlyTheSpecifiedCalls(t *testing.T) {
	evidence, seen, err := examine(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	var calls []string
	for _, r := range seen {
		if r.Method == "tools/call" {
			r.Method = fmt.Sprintf("%v %v", r.Params["name"], r.Params["arguments"])
		}
		calls = append(calls, r.Method)
	}
	a := "engine.analyze map[market:US ticker:A]"
	probe := "engine.analyze map[market:US ticker:0096B0]"
	want := []string{
		"initialize",
		"notifications/initialized",
		"tools/list",
		"tools/list",
		"engine.describe map[]",
		"engine.health map[]",
		a,
		a,
		probe,
		probe,
	}
	if !slices.Equal(calls, want) || seen[0].Params["protocolVersion"] != "2025-06-18" {
		t.Errorf("got %q after %v", calls, seen[0])
	}
	transcript, err := canon.Marshal(seen)
	counts := evidence.Result.Sandbox
	if err != nil || counts.TranscriptHash != canon.Hash(transcript) || counts.Probe != engine.ProbePassed {
		t.Errorf("got %+v for %s, %v", counts, transcript, err)
	}
}

// answer gives one result to every call of a method or tool.
func answer(name, result string) fault {
	return func(w http.ResponseWriter, _ *http.Request, id json.RawMessage, call mcp.Request) bool {
		if call.Method != name && call.Params["name"] != name {
			return false
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result)
		return true
	}
}

// status refuses the first few calls of a method.
func status(method string, code, times int) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ json.RawMessage, call mcp.Request) bool {
		if call.Method != method || times == 0 {
			return false
		}
		times--
		w.WriteHeader(code)
		return true
	}
}

func TestQuirksAndFaults(t *testing.T) {
	const tools = `[{"name":"engine.describe"},{"name":"engine.health"},` +
		`{"name":"engine.analyze","inputSchema":{"properties":{"x":true}}}]`
	for name, c := range map[string]struct {
		fault fault
		want  string // It is a tier, or part of an error.
	}{
		"an answer as text": {
			fault: answer("engine.health", `{"content":[{"type":"text","text":"{\"status\":\"ok\",\"engine_version\":\"1.0.0\"}"}]}`),
			want:  "SCHEMA_VERIFIED",
		},
		"prose for an answer": {
			fault: answer("engine.analyze", `{"content":[{"type":"text","text":"Buy!"}]}`),
			want:  "CONNECTION_VERIFIED",
		},
		"null for no tools": {fault: answer("tools/list", `{"tools":null}`), want: "REJECTED"},
		"empty cursor forever": {
			fault: answer("tools/list", `{"nextCursor":"","tools":`+tools+`}`),
			want:  "SCHEMA_VERIFIED",
		},
		"stuck cursor": {
			fault: answer("tools/list", `{"nextCursor":"x","tools":`+tools+`}`),
			want:  "repeats a cursor",
		},
		"bad Unicode": {fault: answer("tools/list", `{"tools":[{"name":"\ude00\ud83d"}]}`), want: "cannot be judged"},
		"another revision": {
			fault: answer("initialize", `{"protocolVersion":"2024-11-05"}`),
			want:  "2025-06-18 is required",
		},
		"503, then well":     {fault: status("tools/call", 503, 1), want: "SCHEMA_VERIFIED"},
		"session lost once":  {fault: status("tools/call", 404, 1), want: "SCHEMA_VERIFIED"},
		"session lost twice": {fault: status("tools/call", 400, 2), want: "forgot the session"},
		"403":                {fault: status("initialize", 403, 1), want: "HTTP 403"},
		"redirect to add a slash": {
			fault: func(w http.ResponseWriter, r *http.Request, _ json.RawMessage, _ mcp.Request) bool {
				if r.URL.Path == "/mcp" {
					http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
				}
				return r.URL.Path == "/mcp"
			},
			want: "SCHEMA_VERIFIED",
		},
		"event stream with CRLF, noise and a long reply on two lines": {
			fault: func(w http.ResponseWriter, _ *http.Request, id json.RawMessage, call mcp.Request) bool {
				if call.Method == "tools/list" {
					w.Header().Set("Content-Type", "text/event-stream")
					fmt.Fprintf(w, ": hello\r\ndata:\r\n\r\n"+
						"data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\r\n\r\n"+
						"data: {\"jsonrpc\":\"2.0\",\"id\":%s,\r\ndata: \"result\":{\"pad\":%q,\"tools\":%s}}\r\n\r\n",
						id, strings.Repeat("x", 200<<10), tools)
				}
				return call.Method == "tools/list"
			},
			want: "SCHEMA_VERIFIED",
		},
	} {
		evidence, _, err := examine(t, c.fault)
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && string(evidence.Result.Tier) != c.want {
			t.Errorf("%s: got %+v, %v; want %s", name, evidence, err, c.want)
		}
	}
}
