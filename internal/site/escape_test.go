package site_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// markup has an element, two invisible characters, and the end of an attribute.
const markup = "<script>alert(1)</script>\u202e\U000E0041\" onclick=\"x"

const proseWithMarkup = `# A <i>page</i>

<script>alert(1)</script>

[a](javascript:alert(1)) [b](&#106;avascript:alert(1)) [c](terms.md#x) <b onclick="x">
`

var (
	unescapedMarkup = regexp.MustCompile("<script>|onclick=\"|avascript:|\u202e|\U000E0041")
	linkAttribute   = regexp.MustCompile(`(?:href|src)="([^"]*)"`)
)

func TestTextStaysTextAndLinksResolve(t *testing.T) {
	t.Parallel()
	files := mustRender(registryWithMarkup(t))
	for name, data := range files {
		switch path.Ext(name) {
		case ".html":
			checkNotices(t, name, data)
			checkLinks(t, name, files)
		case ".xml", ".svg":
			if err := xml.Unmarshal(data, new(struct{})); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		default:
			continue
		}
		found := unescapedMarkup.Find(data)
		if found != nil {
			t.Errorf("%s has %q", name, found)
		}
	}

	const fieldsWithMarkup = 6
	page := string(files["e/alpha/index.html"])
	if strings.Count(page, `U+202E</span><span class="point">U+E0041`) != fieldsWithMarkup {
		t.Errorf("not every field shows its invisible characters:\n%s", page)
	}
	feed := string(files["feed.xml"])
	if !strings.Contains(feed, "REVOKED: &lt;script&gt;") || !strings.Contains(feed, "e/service/changes/") {
		t.Errorf("the feed lacks a revocation or a change:\n%s", feed)
	}
}

// registryWithMarkup publishes a registry that has markup wherever a subject or an operator can write.
func registryWithMarkup(t *testing.T) *testreg.Registry {
	r := testreg.New(t, true)
	examineEngineWithMarkup(r)
	observeServiceWithMarkup(r)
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
	for _, name := range []string{"content/index.md", "content/terms.md", "content/subjects/alpha/about.md"} {
		r.Write(name, []byte(proseWithMarkup))
	}
	r.Publish()
	return r
}

func examineEngineWithMarkup(r *testreg.Registry) {
	engine := &example.Engine{Slug: "alpha", Name: markup, Version: "1.0.0", Markets: "US,JP"}
	var manifest map[string]any
	r.Check(json.Unmarshal([]byte(engine.Manifest(false)), &manifest))
	manifest["engine"].(map[string]any)["description"] = markup
	manifest["strategy"].(map[string]any)["universe"] = markup
	manifest["owner"] = map[string]any{"display_name": markup, "public_contact": markup, "ai_stack": []string{markup}}
	encoded, err := json.Marshal(manifest)
	r.Check(err)
	r.ExamineAs(engine, string(encoded))
}

// observeServiceWithMarkup observes one address before and after a change.
func observeServiceWithMarkup(r *testreg.Registry) {
	var server atomic.Pointer[mcp.Server]
	host := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server.Load() }, nil))
	defer host.Close()
	for _, text := range []string{markup, markup + " and more"} {
		server.Store(serverWithMarkup(text))
		r.ObserveAt("service", host.URL)
	}
}

// serverWithMarkup has the text in some places and markup in the others.
func serverWithMarkup(text string) *mcp.Server {
	identity := &mcp.Implementation{Name: markup, Title: markup, Version: markup}
	server := mcp.NewServer(identity, &mcp.ServerOptions{Instructions: text})

	parameter := map[string]any{"description": markup, "enum": []string{text}}
	schema := map[string]any{"type": "object", "properties": map[string]any{markup: parameter}}
	server.AddTool(&mcp.Tool{Name: "tool", Title: markup, Description: text, InputSchema: schema}, nil)
	arguments := []*mcp.PromptArgument{{Name: markup, Description: markup}}
	server.AddPrompt(&mcp.Prompt{Name: text, Description: markup, Arguments: arguments}, nil)
	server.AddResource(&mcp.Resource{URI: "notes://a", Name: markup, Description: markup, MIMEType: markup}, nil)
	return server
}

func checkNotices(t *testing.T, name string, page []byte) {
	t.Helper()
	for _, required := range []string{"or a service is safe", "MostlyNo Engine Passport", "Content-Security-Policy"} {
		if !bytes.Contains(page, []byte(required)) {
			t.Errorf("%s lacks %q", name, required)
		}
	}
}

// checkLinks wants each link within the site to be relative, and to lead to a file.
func checkLinks(t *testing.T, name string, files map[string][]byte) {
	t.Helper()
	for _, match := range linkAttribute.FindAllSubmatch(files[name], -1) {
		link, err := url.Parse(string(match[1]))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if link.IsAbs() || link.Path == "" {
			continue
		}
		_, found := files[path.Join(path.Dir(name), link.Path)]
		if !found || path.IsAbs(link.Path) {
			t.Errorf("%s links to %s", name, link)
		}
	}
}
