package audit_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/serve/preview"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

// withoutRevocation serves a passport of alpha that has the newest checkpoint, and only its first receipt.
func withoutRevocation(r *testreg.Registry) http.HandlerFunc {
	l := r.Ledger()
	full, err := l.Passport("alpha")
	r.Check(err)
	stripped, err := passport.Compose(passport.Inputs{
		History:    ledger.Receipts(l.History("alpha")[:1]),
		KeyEvents:  ledger.Receipts(l.KeyEvents()),
		KeyRevoked: l.KeyRevoked,
		Checkpoint: l.Latest().Note,
		Head:       full.Head,
		Proofs:     func(*receipt.Receipt) passport.Proofs { return full.Proofs },
		Manifest:   l.Object,
	})
	r.Check(err)
	data, err := canon.Format(stripped)
	r.Check(err)
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

// With no head the passport verifies by itself, so only the log can show what it lacks.
func TestRevocationLeftOutOfAFormat1Passport(t *testing.T) {
	r := testreg.NewFormat1(t, false)
	r.Examine("alpha", "1.0.0", "")
	r.Revoke("alpha")
	r.SealInFormat1()
	r.PublishInFormat1()

	mux := http.NewServeMux()
	mux.Handle("/", preview.Handler(r.Path("site")))
	mux.Handle("/e/alpha/passport.json", withoutRevocation(r))
	host := httptest.NewServer(mux)
	defer host.Close()
	report, err := audit.Run(t.Context(), host.URL, audit.Options{AllowPrivate: true})
	r.Check(err)
	if len(report.Faults) != 1 || !strings.Contains(report.Faults[0].Message, "it leaves out") {
		t.Errorf("got %s with %q", report.Verdict, report.Faults)
	}
}

func TestLiveSite(t *testing.T) {
	r := testreg.New(t, false)
	r.Examine("alpha", "1.0.0", "")
	r.Publish()
	old := t.TempDir()
	r.Check(os.CopyFS(old, os.DirFS(r.Path("site"))))
	r.Rotate()
	r.Revoke("alpha")
	r.Publish()

	stale := preview.Handler(old).ServeHTTP
	homePage := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(r.Read("site/index.html")) }
	broken := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
	silent := withoutRevocation(r)

	both := func(path string, handler http.HandlerFunc, otherPath string, other http.HandlerFunc) http.HandlerFunc {
		mux := http.NewServeMux()
		mux.Handle("/", preview.Handler(r.Path("site")))
		mux.Handle(path, handler)
		mux.Handle(otherPath, other)
		return mux.ServeHTTP
	}

	for _, c := range []struct {
		name, path string
		handler    http.HandlerFunc
		want       verify.Verdict // "" for an error
		says       string
	}{
		{"whole", "/none", nil, verify.Valid, "completeness is unproven"},
		{"dot-folders dropped", "/.well-known/", http.NotFound, verify.Valid, ".well-known/mostlyno-jwks.json is missing"},
		{"stale keys", "/jwks.json", stale, verify.Unknown, "jwks.json: it is from another deployment"},
		{"stale passport", "/e/", stale, verify.Unknown, "a cache may be out of date"},
		{"stale checkpoint", "/log/checkpoint", stale, verify.Unknown, "a cache may be out of date"},
		{"stale index", "/log/index.json", stale, "", "a cache may be out of date"},
		{"home page for a pack", "/log/receipts/", homePage, verify.Invalid, "the host sent a web page in its place"},
		{"missing object", "/objects/", http.NotFound, verify.Invalid, "objects/"},
		{"refusing host", "/objects/", broken, "", "HTTP 403"},
		{"stale index, and no build.json to tell by", "/", both("/log/index.json", stale, "/build.json", broken), "", "HTTP 403"},
		{"a fault, and then a refusal", "/", both("/e/alpha/passport.json", silent, "/e/alpha/bundle.json", broken), verify.Invalid, "not every file was checked"},
		{"revocation left out", "/e/", silent, verify.Invalid, "the log's head requires other receipts"},
	} {
		t.Run(c.name, func(t *testing.T) {
			mux := http.NewServeMux()
			if c.path != "/" {
				mux.Handle("/", preview.Handler(r.Path("site")))
			}
			if c.handler != nil {
				mux.Handle(c.path, c.handler)
			}
			host := httptest.NewServer(http.StripPrefix("/a/b", mux))
			defer host.Close()
			var got verify.Verdict
			var said string
			if report, err := audit.Run(t.Context(), host.URL+"/a/b/", audit.Options{AllowPrivate: true}); err != nil {
				said = err.Error() + problem.HintOf(err)
			} else {
				got = report.Verdict
				said = fmt.Sprint(report)
			}
			if got != c.want || !strings.Contains(said, c.says) {
				t.Errorf("want %q and %q; got %q: %s", c.want, c.says, got, said)
			}
		})
	}
}

func TestFailedHostIsAskedNoMore(t *testing.T) {
	r := testreg.New(t, false)
	for i := range 2 * fetch.Parallel {
		r.Agent(fmt.Sprint("agent", i), "one", jws.EdDSA)
	}
	r.Publish()
	for path, most := range map[string]int64{"/": 1, "/e/": fetch.Parallel} {
		var refused atomic.Int64
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if !strings.HasPrefix(request.URL.Path, path) {
				preview.Handler(r.Path("site")).ServeHTTP(w, request)
				return
			}
			refused.Add(1)
			w.WriteHeader(http.StatusForbidden)
		}))
		_, err := audit.Run(t.Context(), host.URL, audit.Options{AllowPrivate: true})
		host.Close()
		if err == nil || !strings.Contains(err.Error(), "HTTP 403") || refused.Load() > most {
			t.Errorf("%s was refused %d times: %v", path, refused.Load(), err)
		}
	}
}
