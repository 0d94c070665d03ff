package follow_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/follow"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
)

// A host serves a site on loopback, and notes what it is asked for.
type host struct {
	url string

	mu  sync.Mutex
	dir string
	// overrides has files to serve in place of the site's. A nil one is answered with 404.
	overrides map[string][]byte
	requests  []string
}

func (h *host) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	name := strings.TrimPrefix(request.URL.Path, "/")
	h.requests = append(h.requests, name)
	data, isOverridden := h.overrides[name]
	if !isOverridden {
		data, _ = os.ReadFile(filepath.Join(h.dir, name))
	}
	if data == nil {
		http.NotFound(w, request)
		return
	}
	_, _ = w.Write(data)
}

// serve replaces what the host serves.
func (h *host) serve(r *testreg.Registry, overrides map[string][]byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dir = r.Path("site")
	h.overrides = overrides
}

// takeRequests returns the paths that were asked for since the last call.
func (h *host) takeRequests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	requests := h.requests
	h.requests = nil
	return requests
}

// A world is a published registry of two services with two tools each, and a follower who has not yet looked.
type world struct {
	t        *testing.T
	registry *testreg.Registry
	host     *host
	options  follow.Options
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, registry: testreg.New(t, false), host: new(host)}
	record(w.registry, "alpha", "one", "two")
	record(w.registry, "beta", "one", "two")
	w.registry.Publish()

	w.host.serve(w.registry, nil)
	server := httptest.NewServer(w.host)
	t.Cleanup(server.Close)
	w.host.url = server.URL
	w.options = follow.Options{
		Address:      server.URL,
		AllowPrivate: true,
		StateFile:    filepath.Join(t.TempDir(), "state.json"),
		MinClass:     change.Informational,
		Warnf:        t.Logf,
	}
	w.pin()
	return w
}

// record signs an observation of a service that has a tool for each description.
func record(r *testreg.Registry, slug string, descriptions ...string) {
	r.Record(testreg.Sightings{slug: r.Listing("https://"+slug+".example/mcp", time.Now(), descriptions...)})
}

// pin makes the follower trust the registry's keys as they are now.
func (w *world) pin() {
	var err error
	w.options.Keys, err = keyring.ParseJWKS(w.registry.Read("keys/jwks.json"))
	w.registry.Check(err)
}

// look runs the follower, and returns what it told.
func (w *world) look() (told []*follow.News, err error) {
	w.host.takeRequests()
	collect := func(_ context.Context, news *follow.News) error {
		told = append(told, news)
		return nil
	}
	_, err = follow.Run(w.t.Context(), w.options, follow.TellFunc(collect))
	return told, err
}

// expect wants the follower to tell just these headlines.
func (w *world) expect(want ...string) []*follow.News {
	w.t.Helper()
	told, err := w.look()
	if err != nil {
		w.t.Fatal(err)
	}
	var got []string
	for _, news := range told {
		got = append(got, news.Headline())
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("told %q, want %q", got, want)
	}
	return told
}

// expectFailure wants an error, with nothing told and the state file as it was.
func (w *world) expectFailure(kind problem.Kind, message string) {
	w.t.Helper()
	before, _ := os.ReadFile(w.options.StateFile)
	told, err := w.look()
	if err == nil || problem.KindOf(err) != kind || !strings.Contains(err.Error(), message) {
		w.t.Fatalf("got %v (exit %d), want %q (exit %d)", err, problem.KindOf(err), message, kind)
	}
	after, _ := os.ReadFile(w.options.StateFile)
	if len(told) > 0 || string(before) != string(after) {
		w.t.Fatalf("a look that failed told %d pieces of news, or changed the state", len(told))
	}
}

// inEachSource runs a test against a live site, and against a clone, which is read by other code.
func inEachSource(t *testing.T, test func(w *world, serve func(*testreg.Registry))) {
	t.Parallel()
	t.Run("site", func(t *testing.T) {
		w := newWorld(t)
		test(w, func(r *testreg.Registry) { w.host.serve(r, nil) })
	})
	t.Run("clone", func(t *testing.T) {
		if testing.Short() {
			t.Skip(`"make test-all" runs this`)
		}
		w := newWorld(t)
		w.options.Address = w.registry.Dir
		test(w, func(r *testreg.Registry) { w.options.Address = r.Dir })
	})
}
