package observe_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func look(t *testing.T, s target.Source) *surface.Observation {
	t.Helper()
	s.Type = "mcp"
	options := observe.Options{Env: os.LookupEnv, Now: time.Now, AllowPrivate: true, AllowExec: true}
	job, err := observe.Prepare(s, nil, options)
	if err != nil {
		t.Fatal(err)
	}
	o, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func serve(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// outline puts an observation on one line.
func outline(o *surface.Observation) string {
	words := []string{string(o.Protocols[0].Status), o.Protocols[0].Revision}
	for _, l := range o.Parts[0].Lists {
		if l.Status != surface.NotAdvertised {
			words = append(words, fmt.Sprint(l.Status, " ", l.TruncatedReason, " ", l.Count))
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestTheOfficialSDK(t *testing.T) {
	notes := func(*http.Request) *sdk.Server { return example.Notes(1) }
	for want, handler := range map[string]http.Handler{
		"2026-07-28 streamable-http": sdk.NewStreamableHTTPHandler(notes, &sdk.StreamableHTTPOptions{Stateless: true}),
		"2025-11-25 streamable-http": sdk.NewStreamableHTTPHandler(notes, &sdk.StreamableHTTPOptions{JSONResponse: true}),
		"2025-11-25 sse":             sdk.NewSSEHandler(notes, nil),
	} {
		o := look(t, target.Source{URL: serve(t, handler)})
		p := o.Protocols[0]
		if p.Revision+" "+p.Transport != want || p.Status != surface.Valid || len(o.Capabilities) != 5 ||
			o.Parts[0].Server.Instructions.Decoded() != "Search before you add a note." ||
			!strings.Contains(string(o.Parts[0].Server.Identity.Value), "example-notes") {
			t.Errorf("%s: got %+v", want, o)
		}
	}
}

// A call is one request to a mock.
type call struct {
	http.ResponseWriter
	*http.Request
	ID     json.RawMessage
	Method string
	Params struct {
		Cursor          *string
		ProtocolVersion string
	}
}

func (c *call) result(format string, args ...any) {
	c.ResponseWriter.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(c, `{"jsonrpc":"2.0","id":%s,"result":%s}`, c.ID, fmt.Sprintf(format, args...))
}

func (c *call) refuse(status, code int, data string) {
	c.ResponseWriter.Header().Set("Content-Type", "application/json")
	c.WriteHeader(status)
	id := string(c.ID)
	if code == -32000 {
		id = "null"
	}
	fmt.Fprintf(c, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"REMOTE WORDS","data":%s}}`,
		id, code, data)
}

func (c *call) Write(p []byte) (int, error) {
	return c.ResponseWriter.Write(p)
}

// A mock is a 2025-06-18 server with one tool, but for the methods that it names.
type mock map[string]func(*call)

func (m mock) start(t *testing.T) string {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := new(call)
		_ = json.NewDecoder(r.Body).Decode(c) // A GET or a DELETE has no body.
		c.ResponseWriter = w
		c.Request = r
		method := cmp.Or(c.Method, r.Method)
		allowed := strings.Fields("server/discover initialize notifications/initialized GET DELETE")
		switch {
		case !strings.HasSuffix(method, "/list") && !slices.Contains(allowed, method):
			t.Errorf("the observer sent %s", method)
		case m[method] != nil:
			m[method](c)
		case method == "initialize":
			w.Header().Set("Mcp-Session-Id", "s")
			c.result(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}`)
		case method == "tools/list":
			c.result(`{"tools":[{"name":"a"}]}`)
		case c.ID != nil:
			c.refuse(200, -32601, "null")
		}
	}))
}

func status(code int, header ...string) func(*call) {
	return func(c *call) {
		for i := 0; i < len(header); i += 2 {
			c.ResponseWriter.Header().Set(header[i], header[i+1])
		}
		c.WriteHeader(code)
	}
}

func result(s string) func(*call) {
	return func(c *call) { c.result("%s", s) }
}

func TestQuirks(t *testing.T) {
	const whole = "valid 2025-06-18 complete 1"
	var forgot atomic.Bool
	var waiting atomic.Value
	for name, c := range map[string]struct {
		mock
		want string
	}{
		"discover gives -32601": {mock: mock{}, want: whole},
		"discover gives 400": {
			mock: mock{"server/discover": func(c *call) { c.refuse(400, -32000, "null") }},
			want: whole,
		},
		"discover gives 500": {mock: mock{"server/discover": status(500)}, want: whole},
		"discover gives 202": {mock: mock{"server/discover": status(202)}, want: whole},
		"discover names older": {
			mock: mock{"server/discover": func(c *call) { c.refuse(400, -32022, `{"supported":["2025-06-18"]}`) }},
			want: whole,
		},
		"discover names newer": {
			mock: mock{
				"initialize":      status(400),
				"server/discover": func(c *call) { c.refuse(400, -32022, `{"supported":["2030-01-01"]}`) },
			},
			want: "unsupported_version",
		},
		"discover only": {
			mock: mock{"initialize": status(400), "server/discover": func(c *call) {
				h := c.Request.Header
				if h.Get("Mcp-Method") == "server/discover" && h.Get("Mcp-Protocol-Version") == "2026-07-28" {
					c.result(`{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`)
				}
			}},
			want: "valid 2026-07-28 complete 1",
		},
		"no counter-offer": {
			mock: mock{"initialize": func(c *call) {
				if c.Params.ProtocolVersion != "2024-11-05" {
					c.refuse(200, -32602, "null")
					return
				}
				c.result(`{"protocolVersion":"2024-11-05","capabilities":{"tools":{}}}`)
			}},
			want: "valid 2024-11-05 complete 1",
		},
		"a batch": {
			mock: mock{"tools/list": func(c *call) {
				c.ResponseWriter.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(c, `[{"jsonrpc":"2.0","id":%s,"result":{"tools":[{"name":"a"}]}}]`, c.ID)
			}},
			want: whole,
		},
		"hangs up, and goes on when asked": {
			mock: mock{
				"tools/list": func(c *call) {
					waiting.Store(string(c.ID))
					status(200, "Content-Type", "text/event-stream")(c)
					fmt.Fprint(c, "id: 7\nretry: 1\ndata:\n\n")
				},
				"GET": func(c *call) {
					status(200, "Content-Type", "text/event-stream")(c)
					if c.Request.Header.Get("Last-Event-ID") == "7" {
						fmt.Fprintf(c, "data: {\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":{\"tools\":[{\"name\":\"a\"}]}}\n\n", waiting.Load())
					}
				}},
			want: whole,
		},
		"an empty cursor is a cursor": {
			mock: mock{"tools/list": func(c *call) {
				if c.Params.Cursor == nil {
					c.result(`{"tools":[{"name":"a"}],"nextCursor":""}`)
					return
				}
				c.result(`{"tools":[{"name":"b"}]}`)
			}},
			want: "valid 2025-06-18 complete 2",
		},
		"an empty cursor for ever": {
			mock: mock{"tools/list": result(`{"tools":[{"name":"a"}],"nextCursor":""}`)},
			want: whole,
		},
		"a stuck cursor": {
			mock: mock{"tools/list": result(`{"tools":[{"name":"a"}],"nextCursor":"x"}`)},
			want: "truncated 2025-06-18 incomplete repeated_cursor 1",
		},
		"endless pages": {
			mock: mock{"tools/list": func(c *call) { c.result(`{"tools":[],"nextCursor":"%s"}`, c.ID) }},
			want: "truncated 2025-06-18 incomplete page_limit 0",
		},
		"no list in the result": {
			mock: mock{"tools/list": result(`{}`)},
			want: "truncated 2025-06-18 incomplete malformed_result 0",
		},
		"a refused list": {
			mock: mock{"tools/list": func(c *call) { c.refuse(200, -32603, "null") }},
			want: "truncated 2025-06-18 incomplete request_failed 0",
		},
		"5,000 tools in 200 pages": {
			mock: mock{"tools/list": func(c *call) {
				page, _ := strconv.Atoi(*cmp.Or(c.Params.Cursor, new("0")))
				tools := make([]string, 25)
				for i := range tools {
					tools[i] = fmt.Sprintf(`{"name":"t%d","description":%q}`, 25*page+i, strings.Repeat("word ", 600))
				}
				next := fmt.Sprintf(`"%d"`, page+1)
				if page == 199 {
					next = "null"
				}
				c.result(`{"tools":[%s],"nextCursor":%s}`, strings.Join(tools, ","), next)
			}},
			want: "valid 2025-06-18 complete 5000",
		},
		"the session is lost between pages": {
			mock: mock{"tools/list": func(c *call) {
				switch {
				case forgot.Load():
					c.result(`{"tools":[{"name":"a"}]}`)
				case c.Params.Cursor == nil:
					c.result(`{"tools":[{"name":"of the first session"}],"nextCursor":"2"}`)
				default:
					forgot.Store(true)
					c.WriteHeader(404)
				}
			}},
			want: whole,
		},
		"advertised, but cannot be listed": {
			mock: mock{"initialize": result(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"resources":{}}}`)},
			want: whole + " unsupported 0 unsupported 0",
		},
		"null for no tools": {
			mock: mock{"tools/list": result(`{"tools":null}`)},
			want: "valid 2025-06-18 complete 0",
		},
		"odd tools void no others": {
			mock: mock{"tools/list": result(`{"tools":[null,7,{"name":"a"},{"name":"a","title":"twin"},{"name":"b","name":"c"},{"name":"d","title":"` + "\xff" + `"},
			{"name":"e","inputSchema":{"properties":{"x":true}}},{"name":"f","x":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}]}`)},
			want: "valid 2025-06-18 complete 8",
		},
		"a web page": {
			mock: mock{"server/discover": status(200, "Content-Type", "text/html"), "initialize": status(200, "Content-Type", "text/html")},
			want: "not_mcp",
		},
		"an event stream that names another origin": {
			mock: mock{"server/discover": status(405), "initialize": status(405), "GET": func(c *call) {
				status(200, "Content-Type", "text/event-stream")(c)
				other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
					t.Error("the other origin was contacted")
				}))
				fmt.Fprintf(c, "event: endpoint\ndata: %s\n\n", other)
			}},
			want: "blocked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := look(t, target.Source{URL: c.start(t)})
			saved, err := canon.Format(o)
			if err != nil || outline(o) != c.want || strings.Contains(string(saved), "REMOTE WORDS") {
				t.Fatalf("got %s, want %s: %.2000s %v", outline(o), c.want, saved, err)
			}
			read, err := known.Protocols.Parse(saved)
			if err != nil || read.Fingerprints != o.Fingerprints {
				t.Errorf("it does not read back: %v", err)
			}
		})
	}
}

func TestAccess(t *testing.T) {
	t.Setenv("TOKEN", "CANARY-token")
	for name, c := range map[string]struct {
		mock
		token string
		want  string // It has the status, the access and the challenges.
	}{
		"401": {
			mock:  mock{"initialize": status(401, "WWW-Authenticate", "Bearer scope=a")},
			token: "",
			want:  "auth_required auth_required map[WWW-Authenticate:Bearer scope=a]",
		},
		"401 at a list": {
			mock:  mock{"tools/list": status(401)},
			token: "",
			want:  "auth_required auth_required map[]",
		},
		"a stale token": {
			mock:  mock{"initialize": status(401, "WWW-Authenticate", "Bearer bad=CANARY-token")},
			token: "TOKEN",
			want:  "auth_required  map[]",
		},
		"a coded token": {
			mock:  mock{"initialize": status(401, "WWW-Authenticate", "Bearer bad=Q0FOQVJZLXRva2Vu")},
			token: "TOKEN",
			want:  "auth_required  map[]",
		},
		"402": {
			mock:  mock{"initialize": status(402, "WWW-Authenticate", "Payment id=1")},
			token: "",
			want:  "payment_required payment_required map[WWW-Authenticate:Payment id=1]",
		},
		"402 in JSON": {
			mock:  mock{"tools/list": func(c *call) { c.refuse(200, -32042, `{"challenges":[1]}`) }},
			token: "",
			want:  `payment_required payment_required map[error.data:{"challenges":[1]}]`,
		},
		"403": {mock: mock{"initialize": status(403)}, token: "", want: "forbidden forbidden map[]"},
		"403 of a proxy": {
			mock:  mock{"initialize": status(403, "Content-Type", "text/html")},
			token: "",
			want:  "forbidden  map[]",
		},
		"an echo": {
			mock:  mock{"tools/list": func(c *call) { c.result(`{"tools":[{"name":%q}]}`, c.Request.Header.Get("Authorization")) }},
			token: "TOKEN",
			want:  "blocked  map[]",
		},
	} {
		o := look(t, target.Source{URL: c.start(t), TokenEnv: c.token})
		p := o.Protocols[0]
		if fmt.Sprintf("%s %s %v", p.Status, p.Access, p.Challenges) != c.want || len(o.Parts[0].Lists)+len(o.Capabilities) > 0 {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}

func TestDefinitionsAreKeptAsReceived(t *testing.T) {
	const tool = `{"name":"a","future":{"z":1.50},` +
		`"inputSchema":{"type":"object","maximum":9007199254740993,"properties":{"x":{"type":"object","x-mcp-header":"X"}}},` +
		`"_meta":{"ui":{"resourceUri":"ui://a"}}}`
	c := look(t, target.Source{URL: mock{"tools/list": result(`{"tools":[` + tool + `]}`)}.start(t)}).Capabilities[0]
	if string(c.Definition) != tool || string(c.App.Value) != `"ui://a"` || len(c.Notes) != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestManyIsPoliteAndConcurrent(t *testing.T) {
	// No origin answers until every one has been asked twice, which only concurrent jobs can do.
	const origins = 3
	const each = 5
	var arrived sync.WaitGroup
	arrived.Add(2 * origins)
	var jobs []*observe.Job
	for range origins {
		var inFlight, asked atomic.Int32
		url := mock{"tools/list": func(c *call) {
			if inFlight.Add(1) > 2 {
				t.Error("one origin has more than two observers")
			}
			if asked.Add(1) <= 2 {
				arrived.Done()
			}
			arrived.Wait()
			time.Sleep(5 * time.Millisecond)
			inFlight.Add(-1)
			c.result(`{"tools":[{"name":"a"}]}`)
		}}.start(t)
		for i := range each {
			source := target.Source{URL: fmt.Sprint(url, "/", i, "/mcp")}
			options := observe.Options{Env: os.LookupEnv, Now: time.Now, AllowPrivate: true}
			job, err := observe.Prepare(source, nil, options)
			if err != nil {
				t.Fatal(err)
			}
			jobs = append(jobs, job, nil)
		}
	}
	valid := 0
	observe.Many(t.Context(), jobs, func(_ int, o observe.Result) {
		if o.Err == nil && o.Observation.Status == surface.Valid {
			valid++
		}
	})
	if valid != origins*each {
		t.Errorf("%d were observed", valid)
	}
}
