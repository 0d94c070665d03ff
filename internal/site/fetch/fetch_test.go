package fetch_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/site/fetch"
)

// content has a byte order mark and a CRLF, which a reader of text might drop.
const content = "\ufeffexact\r\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, target string, allowPrivate bool) *fetch.Site {
	t.Helper()
	site, err := fetch.Open(target, allowPrivate)
	check(t, err)
	t.Cleanup(site.Close)
	return site
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAFolderAndAHostReadAlike(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "registry")
	check(t, os.Mkdir(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(dir, "checkpoint"), []byte(content), 0o644))
	host := serve(t, http.FileServer(http.Dir(parent)).ServeHTTP)

	for _, target := range []string{dir, host + "/registry", host + "/registry/", host + "/registry/index.html"} {
		site := open(t, target, true)
		got, err := site.Read(t.Context(), "checkpoint", len(content))
		if err != nil || string(got) != content {
			t.Errorf("%s: got %q and the error %v", target, got, err)
		}
		_, err = site.Read(t.Context(), "checkpoint", len(content)-1)
		if !errors.Is(err, text.ErrTooLarge) {
			t.Errorf("%s: past the limit, got the error %v", target, err)
		}
		_, err = site.Read(t.Context(), "other", 100)
		if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "other: ") {
			t.Errorf("%s: for a missing file, got the error %v", target, err)
		}
	}
}

func TestAFileIsMissingOnlyIfTheHostSaysSo(t *testing.T) {
	tests := []struct {
		status  int
		body    string
		missing bool
	}{
		{status: 404, missing: true},
		{status: 410, missing: true},
		{status: 200, body: "<!DOCTYPE html><title>Home</title>", missing: true},
		{status: 401},
		{status: 403},
		{status: 503},
	}
	for _, test := range tests {
		host := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		_, err := open(t, host, true).Read(t.Context(), "checkpoint", 10)
		if err == nil || errors.Is(err, fs.ErrNotExist) != test.missing {
			t.Errorf("HTTP %d: got the error %v", test.status, err)
		}
	}
}

func TestNothingOutsideAFolderIsRead(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "site")
	check(t, os.Mkdir(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(parent, "private"), []byte(content), 0o644))
	names := []string{"../private"}
	if runtime.GOOS != "windows" {
		check(t, os.Symlink("../private", filepath.Join(dir, "file")))
		check(t, os.Symlink("..", filepath.Join(dir, "folder")))
		names = append(names, "file", "folder/private")
	}
	for _, name := range names {
		got, err := open(t, dir, false).Read(t.Context(), name, 100)
		if err == nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestConsentCoversOnlyThePrivateHostThatWasNamed(t *testing.T) {
	var contacted atomic.Bool
	private := serve(t, func(http.ResponseWriter, *http.Request) { contacted.Store(true) })
	redirecting := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, private, http.StatusFound) })

	for _, site := range []*fetch.Site{open(t, private, false), open(t, redirecting, true)} {
		_, err := site.Read(t.Context(), "checkpoint", 100)
		if !errors.Is(err, safehttp.ErrBlocked) || contacted.Load() {
			t.Errorf("got the error %v, and the host was contacted: %t", err, contacted.Load())
		}
	}
}

func TestWhichFileAPassportsURLMeans(t *testing.T) {
	host := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) })
	tests := map[string]string{
		"/e/alpha":                   "/e/alpha/passport.json",
		"/e/alpha/":                  "/e/alpha/passport.json",
		"/e/alpha/index.html":        "/e/alpha/passport.json",
		"/e/alpha/bundle.json":       "/e/alpha/bundle.json",
		"/api/public/alpha/passport": "/api/public/alpha/passport",
	}
	for path, want := range tests {
		got, err := fetch.Passport(t.Context(), host+path, true, 100)
		if err != nil || string(got) != want {
			t.Errorf("%s: got %s and the error %v, want %s", path, got, err, want)
		}
	}
}

func TestOpenRefusesWhatIsNoSite(t *testing.T) {
	for _, target := range []string{filepath.Join(t.TempDir(), "missing"), "file:///", "https://"} {
		_, err := fetch.Open(target, false)
		if err == nil || problem.KindOf(err) != problem.Usage {
			t.Errorf("%s: got the error %v", target, err)
		}
	}
}
