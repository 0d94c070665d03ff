package site_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

func render(r *testreg.Registry) (files map[string][]byte, built *site.Report, err error) {
	s, err := site.Load(os.DirFS(r.Dir))
	r.Check(err)
	files = map[string][]byte{}
	var mu sync.Mutex
	built, err = s.Render(func(name string, data []byte) error {
		mu.Lock()
		defer mu.Unlock()
		files[name] = bytes.Clone(data)
		return nil
	})
	return files, built, err
}

func TestTextStaysTextAndLinksResolve(t *testing.T) {
	const markup = "<script>alert(1)</script>\u202e\U000E0041\" onclick=\"x"
	r := testreg.New(t, true)
	e := &example.Engine{Slug: "alpha", Name: markup, Version: "1.0.0", Markets: "US,JP"}
	var m map[string]any
	r.Check(json.Unmarshal([]byte(e.Manifest(false)), &m))
	m["engine"].(map[string]any)["description"] = markup
	m["strategy"].(map[string]any)["universe"] = markup
	m["owner"] = map[string]any{"display_name": markup, "public_contact": markup, "ai_stack": []string{markup}}
	manifest, err := json.Marshal(m)
	r.Check(err)
	r.ExamineAs(e, string(manifest))
	for _, edition := range []string{"", " and more"} {
		server := mcp.NewServer(&mcp.Implementation{Name: markup, Title: markup, Version: markup}, &mcp.ServerOptions{Instructions: markup + edition})
		schema := map[string]any{"type": "object", "properties": map[string]any{markup: map[string]any{"description": markup, "enum": []string{markup + edition}}}}
		server.AddTool(&mcp.Tool{Name: "tool", Title: markup, Description: markup + edition, InputSchema: schema}, nil)
		server.AddPrompt(&mcp.Prompt{Name: markup + edition, Description: markup, Arguments: []*mcp.PromptArgument{{Name: markup, Description: markup}}}, nil)
		server.AddResource(&mcp.Resource{URI: "notes://a", Name: markup, Description: markup, MIMEType: markup}, nil)
		host := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
		r.ObserveAt("service", host.URL)
		host.Close()
	}
	r.Do(func(open *workspace.Workspace) (any, error) {
		return subjects.AddAgent(t.Context(), open, "helper", agent.Profile{Name: markup}, false)
	})
	r.Examine("revoked", "1.0.0", "")
	r.Do(func(open *workspace.Workspace) (any, error) {
		return subjects.Revoke(t.Context(), open, "revoked", markup)
	})
	r.Edit("content/registry.toml", `name = "`, `name = "<script>alert(1)</script>\u202e`)
	r.Examine("gone", "1.0.0", "")
	r.Withdraw("gone")
	prose := []byte("# A <i>page</i>\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1)) [b](&#106;avascript:alert(1)) [c](terms.md#x) <b onclick=\"x\">\n")
	for _, name := range []string{"content/index.md", "content/terms.md", "content/subjects/alpha/about.md"} {
		r.Write(name, prose)
	}
	r.Publish()

	files, _, err := render(r)
	r.Check(err)
	link := regexp.MustCompile(`(?:href|src)="([^"]*)"`)
	for name, page := range files {
		if !slices.Contains([]string{".html", ".xml", ".svg"}, path.Ext(name)) {
			continue
		}
		if bad := regexp.MustCompile("<script>|onclick=\"|avascript:|\u202e|\U000E0041").Find(page); bad != nil {
			t.Errorf("%s has %q", name, bad)
		}
		if path.Ext(name) != ".html" {
			if err := xml.Unmarshal(page, new(struct{})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		for _, required := range []string{"or a service is safe", "MostlyNo Engine Passport", "Content-Security-Policy"} {
			if !bytes.Contains(page, []byte(required)) {
				t.Errorf("%s lacks %q", name, required)
			}
		}
		for _, match := range link.FindAllSubmatch(page, -1) {
			u, err := url.Parse(string(match[1]))
			if r.Check(err); u.IsAbs() || u.Path == "" {
				continue
			}
			if _, found := files[path.Join(path.Dir(name), u.Path)]; !found || path.IsAbs(u.Path) {
				t.Errorf("%s links to %s", name, u)
			}
		}
	}
	if page := string(files["e/alpha/index.html"]); strings.Count(page, `U+202E</span><span class="point">U+E0041`) != 6 {
		t.Errorf("not every field shows its invisible characters:\n%s", page)
	}
	if feed := string(files["feed.xml"]); !strings.Contains(feed, "REVOKED: &lt;script&gt;") || !strings.Contains(feed, "e/service/changes/") {
		t.Errorf("the feed lacks a revocation or a change:\n%s", feed)
	}
}

func TestTemplateOverride(t *testing.T) {
	r := testreg.New(t, false)
	r.Write("templates/index.html", []byte("\ufeff{{template \"top\" .}}\r\nOurs"))
	r.Write("templates/home.html", nil)
	files, built, err := render(r)
	if r.Check(err); !bytes.HasSuffix(files["index.html"], []byte("<main id=\"main\">\nOurs")) || len(built.Warnings) != 1 {
		t.Errorf("got %s with warnings %q", files["index.html"], built.Warnings)
	}
	r.Write("templates/log.html", []byte("{{.Nothing}}"))
	if _, _, err := render(r); err == nil || !strings.Contains(err.Error(), "log.html:1") {
		t.Errorf("a broken template gave %v", err)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	r := testreg.New(t, false)
	r.Check(os.Symlink("../.git/config", r.Path("content/index.md")))
	if _, _, err := render(r); err == nil || !strings.Contains(err.Error(), "content/index.md") {
		t.Errorf("got %v", err)
	}
}

func TestStaticFilesAndMarkdownLimits(t *testing.T) {
	r := testreg.New(t, false)
	r.Write("content/static/img/logo.png", []byte("\x89PNG\r\n"))
	r.Write("content/mac.md", []byte("# Title\r\rText\r"))
	files, _, err := render(r)
	if r.Check(err); string(files["img/logo.png"]) != "\x89PNG\r\n" || !bytes.Contains(files["mac.html"], []byte("<p>Text</p>")) {
		t.Errorf("got %q and %s", files["img/logo.png"], files["mac.html"])
	}
	for name, data := range map[string]string{
		"content/static/jwks.json": "", "content/static/e/fake/passport.json": "", "content/lines.md": strings.Repeat("\n", 5001),
		"content/table.md": strings.Repeat("|-", 42), "content/lists.md": strings.Repeat("- ", 41) + "a", "content/marks.md": strings.Repeat("*a_ ", 5001),
	} {
		r.Write(name, []byte(data))
		if _, _, err := render(r); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gave %v", name, err)
		}
		r.Remove(name)
	}
}

func TestFilesGrowWithChangesAndNotWithRuns(t *testing.T) {
	r := testreg.New(t, false)
	pages := func() (n int) {
		files, _, err := render(r)
		r.Check(err)
		for name := range files {
			if strings.HasPrefix(name, "e/") {
				n++
			}
		}
		return n
	}
	r.Observe("alpha", 1)
	first := pages()
	for range 5 {
		r.Observe("alpha", 1)
	}
	if n := pages(); n != first {
		t.Errorf("five repeats made %d files", n-first)
	}
	if r.Observe("alpha", 2); pages() != first+2 {
		t.Errorf("a change made %d files, want its page and its JSON", pages()-first)
	}
}
