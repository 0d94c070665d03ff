//go:build interop

package interop

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/fakeissues"
	"github.com/passport/passport/internal/dev/fixture/manual"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// A chat takes posts at a secret address, unless it is down.
type chat struct {
	mu     sync.Mutex
	isDown bool
	lines  []string
}

func (c *chat) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var message struct{ Text string }
	if c.isDown || request.URL.Path != "/"+canary || json.NewDecoder(request.Body).Decode(&message) != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	line, _, _ := strings.Cut(message.Text, "\n")
	c.lines = append(c.lines, line)
}

func (c *chat) setDown(isDown bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isDown = isDown
}

// An alertWorld is a registry on the stand-in that observes one server, with an issue tracker and a chat.
type alertWorld struct {
	*runner
	pagesURL string
	server   *testreg.Server
	tracker  fakeissues.Tracker
	chat     chat
}

func newAlertWorld(t *testing.T) *alertWorld {
	t.Parallel()
	w := &alertWorld{server: testreg.NewServer(t)}
	w.runner, w.pagesURL = newGitHub(t)
	api := httptest.NewServer(&w.tracker)
	t.Cleanup(api.Close)
	hook := httptest.NewServer(&w.chat)
	t.Cleanup(hook.Close)
	w.env = append(w.env, "GITHUB_API_URL="+api.URL)
	w.secrets["PASSPORT_WEBHOOK_URL"] = hook.URL + "/" + canary
	w.sh("cp tools/passport stubs")
	w.skipsBuild = true

	w.offer("read", "write", "@team $(touch owned)")
	w.asOperator(`passport init --url %s --anchor none
		passport add weather --url %s/mcp --allow-private
		git remote add origin ../remote.git
		git push --quiet --set-upstream origin main`, w.pagesURL, w.server.URL)
	w.addSigningKey()
	w.expect("publish", nil, "serves the log")
	return w
}

// offer sets the server's tools.
func (w *alertWorld) offer(names ...string) {
	var tools []string
	for _, name := range names {
		tools = append(tools, fmt.Sprintf(`{"name": %q, "inputSchema": {"type": "object"}}`, name))
	}
	w.server.SetTools(strings.Join(tools, ","))
}

// expectTold wants these to be all the titles of issues so far, and the chat to have so many lines.
func (w *alertWorld) expectTold(chatLines int, titles ...string) {
	w.t.Helper()
	var got []string
	for _, issue := range w.tracker.Issues() {
		got = append(got, issue.Title)
		if strings.Contains(issue.Title+issue.Body, "@") {
			w.t.Errorf("an issue may mention someone: %q", issue)
		}
	}
	w.chat.mu.Lock()
	defer w.chat.mu.Unlock()
	if !slices.Equal(got, titles) || len(w.chat.lines) != chatLines {
		w.t.Fatalf("the issues are %q and the chat has %q; want %q and %d lines:\n%s", got, w.chat.lines, titles, chatLines, &w.log)
	}
}

const (
	firstBreak  = "weather: changed, breaking: ·team·touch·owned·"
	secondBreak = "weather: changed, breaking: write"
)

func TestWorkflowsSendAlerts(t *testing.T) {
	w := newAlertWorld(t)

	// The run that turns alerts on tells of its own changes, and of none before.
	w.asOperator(`git pull --quiet
		printf '[alerts]\nissues = "breaking"\nwebhook = "non-breaking"\nallow_private = true\n' >>content/registry.toml
		git commit --quiet --all --message Alerts
		git push --quiet`)
	w.offer("read", "write")
	w.expect("publish", nil)
	w.expectTold(1, firstBreak)

	w.offer("read", "write", "list")
	w.expect("publish", nil)
	w.expectTold(2, firstBreak)

	// Neither a chat that is down nor a deployment that fails holds up an issue.
	w.chat.setDown(true)
	w.sh("echo deployment_failed >statuses")
	w.offer("read", "list")
	w.expect("publish", []string{"publish", "alert"}, "Not every alert was sent to: webhook")
	w.expectTold(2, firstBreak, secondBreak)

	w.chat.setDown(false)
	w.sh("echo succeed >statuses")
	w.expect("publish", nil)
	w.expectTold(3, firstBreak, secondBreak)
}

// The team's workflow is the one in the manual. For brevity, the team uses the registry's repository.
func TestActionFollowsARegistry(t *testing.T) {
	w := newAlertWorld(t)
	_, workflow, _ := strings.Cut(manual.Read(t, "docs/guides/follow-a-registry.md").Text, "```yaml\n")
	workflow, _, _ = strings.Cut(workflow, "```")
	workflow = strings.Replace(workflow, "https://you.github.io/registry", w.pagesURL+"\n          allow-private: true", 1)
	w.secrets["CHAT_URL"] = w.secrets["PASSPORT_WEBHOOK_URL"]
	setWorkflow := func(text string) {
		w.check(os.WriteFile(filepath.Join(w.dir, "registry/.github/workflows/passport-follow.yml"), []byte(text), 0o644))
	}
	setWorkflow(workflow)
	w.asOperator(`git pull --quiet
		actionlint
		cp keys/jwks.json .github/registry-jwks.json
		git add .github/registry-jwks.json
		git commit --quiet --message Pin
		git push --quiet
		cp -R ../live ../old`)
	w.expect("follow", nil, "following")

	w.offer("read", "write")
	w.expect("publish", nil)

	// A job that could not remember what it told tells nothing.
	setWorkflow(strings.Replace(workflow, "contents: write", "contents: read", 1))
	w.expect("follow", []string{"follow"}, "Give the job contents: write")
	w.expectTold(0)

	setWorkflow(workflow)
	for range 2 {
		w.expect("follow", nil)
		w.expectTold(1, firstBreak)
	}

	w.sh("rm -r live; mv old live")
	w.expect("follow", []string{"follow"}, "rollback")
	w.sh("git -C remote.git ls-tree --name-only passport-follow | grep '^issues.json.rollback-'")
}
