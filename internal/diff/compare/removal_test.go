package compare_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
)

// files has the body, or the status, of each path and query.
type files = map[string]string

// Each history wants the changes to whole parts that its last step brings.
func TestWhatBecomesOfAPart(t *testing.T) {
	var site atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, present := site.Load().(files)[r.RequestURI]
		status, err := strconv.Atoi(body)
		if err == nil {
			w.WriteHeader(status)
		} else if !present {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, body)
		}
	}))
	defer server.Close()
	origin, _ := url.Parse(server.URL)
	probe := func(context.Context, *url.URL) (*surface.Section, error) {
		return parse(t, `{"tools": []}`).Sections()[0], nil
	}

	const (
		ard      = "/.well-known/ard.json"
		apiType  = "application/openapi+yaml"
		cardType = "application/mcp-server-card+json"
	)
	const card = `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json", "name": "a/b", "version": "1", "description": "d",
		"remotes": [{"type": "sse", "url": "/mcp"}]}`
	catalog := func(typesAndURLs ...string) string {
		var entries []string
		for pair := range slices.Chunk(typesAndURLs, 2) {
			entry := fmt.Sprintf(`{"identifier": "urn:air:a:%d", "type": %q, "url": %q}`, len(entries), pair[0], pair[1])
			entries = append(entries, entry)
		}
		return `{"entries": [` + strings.Join(entries, ",") + `]}`
	}
	doc := api("", "")
	withAPI := files{ard: catalog(apiType, "/a"), "/a": doc}
	withCard := files{ard: catalog(cardType, "/c"), "/c": card}
	badCard := files{ard: catalog(cardType, "/c2"), "/c2": "{}"}
	for name, c := range map[string]struct {
		history      []files
		status, want string
	}{
		"dropped": {
			history: []files{withAPI, {ard: catalog()}},
			status:  "valid",
			want:    "PROTOCOL_SURFACE_REMOVED openapi /a",
		},
		"on another origin": {
			history: []files{withAPI, {ard: catalog(apiType, "https://cdn.example/a")}},
			status:  "valid",
			want:    "NO_LONGER_FOLLOWED openapi https://cdn.example/a",
		},
		"of another type": {
			history: []files{withAPI, {ard: catalog("application/json", "/a")}},
			status:  "valid",
			want:    "NO_LONGER_FOLLOWED openapi /a",
		},
		"moved, and down": {
			history: []files{withAPI, {ard: catalog(apiType, "/b"), "/b": "503"}},
			status:  "truncated",
			want:    "CURRENT_OBSERVATION_INCONCLUSIVE openapi /b",
		},
		"behind a login": {
			history: []files{withAPI, {ard: withAPI[ard], "/a": "401"}},
			status:  "truncated",
			want:    "CURRENT_DOCUMENT_UNREADABLE openapi /a",
		},
		"its catalog is gone": {
			history: []files{withAPI, {}},
			status:  "not_detected",
			want:    "NO_LONGER_FOLLOWED openapi /a; PROTOCOL_SURFACE_REMOVED ard " + ard,
		},
		"which is said once": {history: []files{withAPI, {}, {}}, status: "not_detected", want: ""},
		"and is then back": {
			history: []files{withAPI, {}, {}, withAPI},
			status:  "valid",
			want:    "PROTOCOL_SURFACE_ADDED ard " + ard,
		},
		"its card stays wrong": {
			history: []files{withCard, badCard, badCard},
			status:  "truncated",
			want:    "CURRENT_DOCUMENT_UNREADABLE mcp-server-card /c2",
		},
		"two move at once": {
			history: []files{
				{ard: catalog(apiType, "/a?1", apiType, "/b?1"), "/a?1": doc, "/b?1": doc},
				{ard: catalog(apiType, "/a?2", apiType, "/b?2"), "/a?2": doc, "/b?2": doc},
			},
			status: "valid",
			want:   "DECLARATION_MOVED openapi /a?2; DECLARATION_MOVED openapi /b?2",
		},
		"a card hides no document": {
			history: []files{
				{ard: catalog(cardType, "/c", apiType, "/a"), "/c": card, "/a": doc},
				{ard: withCard[ard], "/c": "{}"},
			},
			status: "truncated",
			want:   "CURRENT_DOCUMENT_UNREADABLE mcp-server-card /c; CURRENT_OBSERVATION_INCONCLUSIVE mcp /mcp; PROTOCOL_SURFACE_REMOVED openapi /a",
		},
	} {
		var seen []*surface.Observation
		for _, step := range c.history {
			site.Store(step)
			sections, err := discover.Crawl(t.Context(), discover.Options{
				URL:          origin,
				AllowPrivate: true,
				Timeout:      time.Minute,
				Probe:        probe,
			})
			if err != nil {
				t.Fatal(err)
			}
			seen = append(seen, known.Protocols.New(surface.Target{}, surface.Observer{}, sections...))
		}
		var got []string
		last := seen[len(seen)-1]
		for _, ch := range compare.Observations(compare.Baseline(seen[:len(seen)-1]), last, compare.Options{}).Changes {
			if strings.HasSuffix(string(ch.Code), "_FAILED") {
				ch.Code = change.Code(ch.Reason)
			}
			if ch.EntityKind == "protocol" || ch.EntityKind == "endpoint" {
				got = append(got, string(ch.Code)+" "+ch.EntityID)
			}
		}
		slices.Sort(got)
		if strings.Join(got, "; ") != c.want || string(last.Status) != c.status {
			t.Errorf("%s: got %s, %q", name, last.Status, got)
		}
	}
}
