package known_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/discover"
)

// These tests give the protocol of toy_test.go one line in the table, and change nothing else.

const (
	menuPath    = "/.well-known/menu.json"
	catalogPath = "/.well-known/ard.json"
	twoDishes   = `{"dishes": [{"name": "soup", "description": "Hot."}, {"name": "pie"}]}`
)

// crawl observes a site that serves some files by their paths, beginning at one path. Every MCP
// endpoint that it finds has no tools.
func crawl(t *testing.T, start string, files map[string]string) *surface.Observation {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, ok := files[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, content)
	}))
	defer server.Close()

	address, err := url.Parse(server.URL + start)
	if err != nil {
		t.Fatal(err)
	}
	probe := func(context.Context, *url.URL) (*surface.Section, error) {
		observation, err := known.Protocols.Parse([]byte(`{"tools": []}`))
		if err != nil {
			return nil, err
		}
		return observation.Sections()[0], nil
	}
	options := discover.Options{URL: address, AllowPrivate: true, Timeout: time.Minute, Probe: probe}
	sections, err := discover.Crawl(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return known.Protocols.New(surface.Target{}, surface.Observer{}, sections...)
}

func readFile(t *testing.T, content, sourceType string) *surface.Observation {
	t.Helper()
	observation, err := observe.File([]byte(content), sourceType)
	if err != nil {
		t.Fatal(err)
	}
	return observation
}

func capabilitiesOf(observation *surface.Observation) string {
	var names []string
	for _, capability := range observation.Capabilities {
		names = append(names, capability.Part+": "+capability.Key)
	}
	return strings.Join(names, ", ")
}

func TestAProtocolWithoutItsLineIsNotRead(t *testing.T) {
	if _, err := observe.File([]byte(twoDishes), ""); err == nil {
		t.Error("a menu was recognized")
	}
	if _, err := known.OfType("menu"); err == nil {
		t.Error("menu is a type")
	}
}

func TestANewProtocolIsDiscovered(t *testing.T) {
	known.AddLine(t, menuFormat{})
	const menu = `{"dishes": [{"name": "soup"}]}`
	tests := map[string]struct {
		start string
		files map[string]string
		want  string
	}{
		"at its well-known path": {
			start: "/",
			files: map[string]string{menuPath: menu},
			want:  "menu /.well-known/menu.json: soup",
		},
		"by the path that the user gave": {
			start: "/today.menu",
			files: map[string]string{"/today.menu": menu},
			want:  "menu: soup",
		},
		"by its media type in a catalog": {
			start: "/",
			files: map[string]string{
				catalogPath: `{"entries": [{"type": "application/menu+json", "url": "/lunch"}]}`,
				"/lunch":    menu,
			},
			want: "menu /lunch: soup",
		},
		"inline in a catalog": {
			start: "/",
			files: map[string]string{
				catalogPath: `{"entries": [{"type": "application/menu+json", "identifier": "a", "data": ` + menu + `}]}`,
			},
			want: "menu #a: soup",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			observation := crawl(t, test.start, test.files)
			got := capabilitiesOf(observation)
			if got != test.want || observation.Status != surface.Valid {
				t.Errorf("got %q in a service that is %s, want %q", got, observation.Status, test.want)
			}
			isMenu := func(p surface.Protocol) bool { return p.Name == "menu" && p.Status == surface.Valid }
			if !slices.ContainsFunc(observation.Protocols, isMenu) {
				t.Errorf("the outline lacks the menu: %+v", observation.Protocols)
			}
		})
	}
}

func TestANewProtocolIsReadFromAFile(t *testing.T) {
	known.AddLine(t, menuFormat{})
	for _, sourceType := range []string{"", "menu"} {
		got := capabilitiesOf(readFile(t, twoDishes, sourceType))
		if got != "menu: pie, menu: soup" {
			t.Errorf("with the type %q: got %q", sourceType, got)
		}
	}
	if !strings.HasSuffix(known.Types(), " or menu") {
		t.Errorf("the types are %s", known.Types())
	}
}

func TestANewProtocolIsFingerprinted(t *testing.T) {
	known.AddLine(t, menuFormat{})
	original := readFile(t, twoDishes, "")
	saved, err := canon.Format(original)
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]struct {
		content string
		same    bool
	}{
		"saved":          {content: string(saved), same: true},
		"reordered":      {content: `{"dishes":[{"name":"pie"},{"description":"Hot.","name":"soup"}]}`, same: true},
		"an edited dish": {content: strings.Replace(twoDishes, "Hot.", "Cold.", 1)},
		"a new member":   {content: strings.Replace(twoDishes, "{", `{"day": "Monday", `, 1)},
	}
	for name, test := range tests {
		same := readFile(t, test.content, "").Fingerprints == original.Fingerprints
		if same != test.same {
			t.Errorf("%s: the fingerprint is the same: %t, want %t", name, same, test.same)
		}
	}
}

func TestANewProtocolIsComparedAndNamed(t *testing.T) {
	known.AddLine(t, menuFormat{})
	old := crawl(t, "/", map[string]string{menuPath: twoDishes})
	tests := map[string]struct {
		files map[string]string
		want  []string // the first line of each entry in the report
	}{
		"unchanged": {files: map[string]string{menuPath: twoDishes}},
		"other dishes": {
			files: map[string]string{menuPath: `{"dishes": [{"name": "soup", "description": "Cold."}, {"name": "tea"}]}`},
			want: []string{
				"breaking dish pie: removed",
				"non-breaking dish tea: added, unreviewed",
				"needs review dish soup: its description changed",
			},
		},
		"no menu": {want: []string{"breaking lunch menu /.well-known/menu.json: removed"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			comparison := compare.Observations(old, crawl(t, "/", test.files), compare.Options{})
			var got []string
			for line := range strings.Lines(report.Style{}.Changes(comparison.Changes, nil)) {
				if !strings.HasPrefix(line, " ") {
					words, _, _ := strings.Cut(line, " (")
					got = append(got, strings.Join(strings.Fields(words), " "))
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhatANewProtocolDeclaresIsRemovedOnlyIfThatIsKnown(t *testing.T) {
	known.AddLine(t, menuFormat{})
	const (
		withKitchen = `{"dishes": [], "kitchen": "/mcp"}`
		noKitchen   = `{"dishes": []}`
		catalog     = `{"entries": [{"type": "application/mcp-server-card+json", "url": "/card"}]}`
		cardStart   = `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
			"name": "com.example/a", "version": "1", "description": "A server."`
		withRemote = cardStart + `, "remotes": [{"type": "sse", "url": "/mcp"}]}`
		noRemote   = cardStart + `}`
	)
	tests := map[string]struct {
		old, current map[string]string
		removed      bool
	}{
		"the menu drops it": {
			old:     map[string]string{menuPath: withKitchen},
			current: map[string]string{menuPath: noKitchen},
			removed: true,
		},
		"the menu cannot be read": {
			old:     map[string]string{menuPath: withKitchen},
			current: map[string]string{menuPath: `{"dishes": 1}`},
		},
		"a card drops it": {
			old:     map[string]string{menuPath: noKitchen, catalogPath: catalog, "/card": withRemote},
			current: map[string]string{menuPath: noKitchen, catalogPath: catalog, "/card": noRemote},
			removed: true,
		},
		"a card drops it, and the menu cannot be read": {
			old:     map[string]string{menuPath: noKitchen, catalogPath: catalog, "/card": withRemote},
			current: map[string]string{menuPath: `{"dishes": 1}`, catalogPath: catalog, "/card": noRemote},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			comparison := compare.Observations(crawl(t, "/", test.old), crawl(t, "/", test.current), compare.Options{})
			removed := slices.ContainsFunc(comparison.Changes, func(c change.Change) bool {
				return c.Code == change.CodeEndpointRemoved
			})
			if removed != test.removed {
				t.Errorf("removed is %t, want %t:\n%s", removed, test.removed, report.Style{}.Changes(comparison.Changes, nil))
			}
		})
	}
}
