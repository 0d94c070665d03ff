package discover_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
)

const catalogPath = "/.well-known/ard.json"

func crawl(t *testing.T, path string, timeout time.Duration, h http.HandlerFunc) *surface.Observation {
	t.Helper()
	server := httptest.NewServer(h)
	defer server.Close()
	u, _ := url.Parse(server.URL + path)
	sections, err := discover.Crawl(t.Context(), discover.Options{
		URL:          u,
		AllowPrivate: true,
		Timeout:      timeout,
		Header:       http.Header{"X-Key": {"secret"}},
		Probe: func(context.Context, *url.URL) (*surface.Section, error) {
			return &surface.Section{Part: surface.Part{Protocol: surface.Protocol{Status: "not_mcp"}}}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return known.Protocols.New(surface.Target{}, surface.Observer{}, sections...)
}

func states(o *surface.Observation) string {
	var all []string
	for _, p := range o.Parts {
		all = append(all, p.ID+"="+string(p.Status))
	}
	return strings.Join(all, ", ")
}

func TestFaultsEndWithANamedState(t *testing.T) {
	var elsewhere atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) }))
	defer other.Close()
	var bomb bytes.Buffer
	zip := gzip.NewWriter(&bomb)
	if _, err := zip.Write(make([]byte, 40<<20)); err != nil {
		t.Fatal(err)
	}
	if err := zip.Close(); err != nil {
		t.Fatal(err)
	}
	aliases := "openapi: 3.1.0\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	body := func(s string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, s) }
	}
	status := func(n int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(n) }
	}
	for want, h := range map[string]http.HandlerFunc{
		"unreachable: too many redirects": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		},
		"declared_not_fetched: it redirects to": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL, http.StatusFound)
		},
		"unreachable: no complete reply in time": func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).Flush() // The body never comes.
			<-r.Context().Done()
		},
		"too_large: too large: the limit": func(w http.ResponseWriter, _ *http.Request) {
			for {
				_, err := w.Write(bytes.Repeat([]byte(" "), 1<<20))
				if err != nil {
					return
				}
			}
		},
		"too_large: too large": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = w.Write(bomb.Bytes()) // The client leaves early.
		},
		"too_large: too large: its YAML aliases": body(aliases),
		"invalid: nested more than":              body(`{"a":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}"),
		"invalid: $.info: missing":               body("openapi: 3.1.0"),
		"unsupported_version: $.swagger":         body(`{"swagger": "1.2"}`),
		"not_found: it answers with a web page":  body("<!doctype html><title>Home</title>"),
		"not_found: HTTP 410":                    status(http.StatusGone),
		"auth_required: HTTP 401":                status(http.StatusUnauthorized),
		"payment_required: HTTP 402":             status(http.StatusPaymentRequired),
	} {
		timeout := time.Minute
		if strings.HasSuffix(want, "in time") {
			timeout = 100 * time.Millisecond
		}
		o := crawl(t, "/openapi.yaml", timeout, h)
		if !strings.HasPrefix(string(o.Status)+": "+o.Reason, want) || o.Conclusive {
			t.Errorf("got %s: %s (conclusive: %v), want %s", o.Status, o.Reason, o.Conclusive, want)
		}
	}
	if elsewhere.Load() > 0 {
		t.Error("a redirect left the origin")
	}
}

func TestASiteThatAnswersEveryPathHasNothing(t *testing.T) {
	for _, home := range []string{"<!doctype html><title>Home</title>", `{"hello": "world"}`} {
		o := crawl(t, "", time.Minute, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, home) })
		got := states(o)
		if o.Status != surface.NotDetected || strings.Count(got, ".json=not_found") != 3 {
			t.Errorf("%s: got %s with %s", home, o.Status, got)
		}
	}
}

func TestAURLIsWhatItsPathSays(t *testing.T) {
	for path, want := range map[string]string{
		"/v1/mcp/":           "mcp=not_mcp",
		"/sse":               "mcp=not_mcp",
		"/x/agent-card.json": "a2a=not_found",
		"/ai-catalog.json":   "ard=not_found",
		"/api/openapi.yml":   "openapi=not_found",
		"/mcp/server-card":   "mcp-server-card=not_found",
		"/rpc?key=1": "a2a /.well-known/agent-card.json=not_found, ard /.well-known/ai-catalog.json=not_found, " +
			"ard /.well-known/ard.json=not_found, webmcp=not_found, webmcp /=not_found",
	} {
		o := crawl(t, path, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet || r.Header.Get("X-Key") != "secret" ||
				r.URL.RawQuery != "" {
				t.Errorf("%s: got %s %s with %v", path, r.Method, r.URL, r.Header)
			}
			http.NotFound(w, r)
		})
		got := states(o)
		if got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func catalog(urls ...string) string {
	var entries []string
	for _, u := range urls {
		entries = append(entries, fmt.Sprintf(`{"type": "application/ai-catalog+json", "url": %q}`, u))
	}
	return `{"entries": [` + strings.Join(entries, ",") + `]}`
}

func TestCatalogsAreFollowedWithinLimits(t *testing.T) {
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprint("/c", i))
	}
	for name, c := range map[string]struct {
		links            func(path string) []string
		requests, passed int
	}{
		"a cycle": {
			links:    func(string) []string { return []string{"/b", catalogPath + "#self"} },
			requests: 2,
			passed:   0,
		},
		"no end":    {links: func(path string) []string { return []string{path + "x"} }, requests: 5, passed: 1},
		"very many": {links: func(string) []string { return many }, requests: 64, passed: 137},
		"other URLs": {
			links:    func(string) []string { return []string{"file:///etc/passwd", "//other.example/c", "/%zz", "/{x}"} },
			requests: 1,
			passed:   4,
		},
	} {
		var requests atomic.Int32
		o := crawl(t, catalogPath, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			fmt.Fprint(w, catalog(c.links(r.URL.Path)...))
		})
		passed := strings.Count(states(o), "="+string(surface.NotFetched))
		if int(requests.Load()) != c.requests || passed != c.passed {
			t.Errorf("%s: %d requests, and %d passed over", name, requests.Load(), passed)
		}
		_, err := known.Protocols.Rederive(o)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestACardIsAskedForInItsNewestVersion(t *testing.T) {
	for served, want := range map[string]string{"1.0": "[1.0]", "": "[1.0 ]"} {
		var asked []string
		crawl(t, "/agent-card.json", time.Minute, func(w http.ResponseWriter, r *http.Request) {
			asked = append(asked, r.Header.Get("A2A-Version"))
			if r.Header.Get("A2A-Version") != served {
				w.WriteHeader(http.StatusBadRequest)
			}
		})
		if fmt.Sprint(asked) != want {
			t.Errorf("a server of version %q was asked for %q", served, asked)
		}
	}
}
