//go:build interop

package interop

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/setup"
	"github.com/passport/passport/internal/operator/workspace"
)

// newRegistry creates a registry with an issuer of the test's choice, and one engine, alpha.
func newRegistry(t *testing.T, issuer string) *testreg.Registry {
	r := &testreg.Registry{T: t, Dir: t.TempDir(), KeyFile: filepath.Join(t.TempDir(), "key")}
	plan := setup.Options{URL: issuer, Anchor: content.Anchor{Log: content.NoLog}}
	opts := workspace.Options{
		Env:     os.LookupEnv,
		Now:     time.Now,
		KeyFile: r.KeyFile,
		Notef:   t.Logf,
		Warnf:   t.Logf,
	}
	_, err := setup.Init(t.Context(), r.Dir, plan, opts)
	r.Check(err)
	r.Examine("alpha", "1.0.0", "")
	return r
}

// deploy publishes a registry, and makes dir a copy of its site.
func deploy(r *testreg.Registry, dir string) {
	r.Publish()
	r.Check(os.RemoveAll(dir))
	r.Check(os.CopyFS(dir, os.DirFS(r.Path("site"))))
}

// observeNothing records an observation of a service whose server answers 404 to everything.
func observeNothing(r *testreg.Registry, slug string) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	err := r.TryObserveAt(slug, server.URL)
	if err == nil || err.Error() != "no subject was reached" {
		r.T.Fatalf("observing a server that has nothing: %v", err)
	}
}

// buildSite builds a registry's site without sealing anything, and returns the site's folder.
func buildSite(r *testreg.Registry) string {
	mustRun(r.T, "go", "run", "../cmd/passport", "-C", r.Dir, "build")
	return r.Path("site")
}
