package site_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/verify"
)

func siteSize(r *testreg.Registry) (size int, files map[string][]byte) {
	files = mustRender(r)
	for _, data := range files {
		size += len(data)
	}
	return size, files
}

// numbered fills a format with each number below count, and joins the results with commas.
func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestOneReplyAddsAtMostTenTimesItsSize(t *testing.T) {
	if testing.Short() {
		t.Skip("this test builds sites from large replies")
	}
	t.Parallel()
	const size = 400 << 10
	// described returns a tool whose description repeats the edition and a unit, up to the size.
	described := func(unit string) func(edition string) string {
		return func(edition string) string {
			return `{"name":"t","description":"` + strings.Repeat(edition+unit, size/len(edition+unit)) + `"}`
		}
	}
	cases := map[string]struct {
		// tools returns the JSON of the tools. Each edition differs, so that the second makes a change.
		tools func(edition string) string
		says  string // on the service's page
	}{
		"one invisible character": {
			func(edition string) string {
				return `{"name":"t","description":"` + edition + strings.Repeat("\x7f", size) + `"}`
			},
			"U+007F × 409600",
		},
		"invisible and visible in turn": {described("\x7f"), "more characters not shown"},
		"markup":                        {described("<&'"), "more characters not shown"},
		"many such descriptions": {
			func(edition string) string {
				return numbered(400, `{"name":"t%d","description":"`+strings.Repeat(edition+"\x7f", 500)+`"}`)
			},
			"only the start of each list is shown",
		},
		"deep nesting": {
			func(edition string) string {
				nested := strings.Repeat("[", 40) + strings.Repeat("0,", size/2) + "0" + strings.Repeat("]", 40)
				return `{"name":"t","` + edition + `":` + nested + "}"
			},
			"The full definitions are too long for this page",
		},
		"tiny tools": {
			func(edition string) string { return numbered(20_000, `{"name":"`+edition+`%d"}`) },
			"the rest could not be read (byte limit",
		},
		"tiny parameters": {
			func(edition string) string {
				return `{"name":"t","inputSchema":{"properties":{` + numbered(30_000, `"`+edition+`%d":{}`) + "}}}"
			},
			"It takes more than is listed here",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testreg.New(t, false)
			server := testreg.NewServer(t)
			server.SetTools(`{"name":"t"}`)
			r.ObserveAt("service", server.URL+"/mcp")
			small, _ := siteSize(r)

			sent := 0
			for _, edition := range []string{"a", "b"} {
				sent += server.SetTools(c.tools(edition))
				r.Run()
				grown, files := siteSize(r)
				if grown-small > 10*sent {
					t.Errorf("%d bytes were sent, and the site grew by %d", sent, grown-small)
				}
				if !bytes.Contains(files["e/service/index.html"], []byte(c.says)) {
					t.Errorf("the page does not say %q", c.says)
				}
			}
			r.Publish()
			report, err := audit.Run(t.Context(), r.Path("site"), audit.Options{})
			r.Check(err)
			if report.Verdict != verify.Valid {
				t.Errorf("the site does not pass its audit: %v", report.Faults)
			}
		})
	}
}

func TestADocumentThatExpandsIsNotKept(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	server := testreg.NewServer(t)
	server.Set("/openapi.yaml", "openapi: 3.1.0\ninfo: {title: x, version: '1'}\npaths: {}\n"+
		"x-a: &a "+strings.Repeat("a", 10_000)+"\nx-b: ["+strings.Repeat("*a,", 500)+"]\n")
	r.Do(func(open *workspace.Workspace) (any, error) {
		source := target.Source{URL: server.URL + "/openapi.yaml", AllowPrivate: true}
		if _, err := subjects.AddService(t.Context(), open, "api", source, subjects.ServiceOptions{}); err != nil {
			return nil, err
		}
		return run.Run(t.Context(), open, run.Options{})
	})
	latest := r.Ledger().Standing("api").Latest.Observed()
	if latest.Conclusive || latest.InventoryHash != "" || !strings.Contains(latest.Reason, "ten times its size") {
		t.Errorf("got %+v, want an inconclusive observation that says why", latest.Outline)
	}
}

func TestRealServicesAreKeptWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("this test builds sites from large documents")
	}
	t.Parallel()
	data := os.Getenv("PASSPORT_TESTDATA")
	if data == "" {
		t.Skip("PASSPORT_TESTDATA is not set")
	}
	for name, path := range map[string]string{
		"inventories/server-filesystem@2026.8.31.json": "/mcp",
		"openapi-history/discord-new.json":             "/openapi.json",
		"openapi-history/openai-new.yaml":              "/openapi.yaml",
	} {
		sent, err := os.ReadFile(filepath.Join(data, name))
		if err != nil {
			t.Fatal(err)
		}
		r := testreg.New(t, false)
		empty, _ := siteSize(r)
		server := testreg.NewServer(t)
		server.Set(path, string(sent))
		r.Do(func(open *workspace.Workspace) (any, error) {
			source := target.Source{URL: server.URL + path, AllowPrivate: true}
			return subjects.AddService(t.Context(), open, "real", source, subjects.ServiceOptions{})
		})
		r.Run()
		size, files := siteSize(r)
		t.Logf("%s: %d bytes sent, %d added", name, len(sent), size-empty)
		status := r.Ledger().Standing("real").Latest.Observed().Status
		if status != "valid" {
			t.Errorf("%s is %s", name, status)
		}
		if bytes.Contains(files["e/real/index.html"], []byte("only the start of each list")) {
			t.Errorf("the page of %s is cut", name)
		}
		if size-empty > 10*len(sent) {
			t.Errorf("%s has %d bytes, and adds %d", name, len(sent), size-empty)
		}
	}
}
