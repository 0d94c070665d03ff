//go:build interop

package interop

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/serve/preview"
)

// gh does what the workflow asks of GitHub's own program. As Pages does, it reports
// success for a commit that it has seen before, and keeps the old bytes.
const gh = `#!/bin/bash
set -e
cd "$(dirname "$0")/.."
if [ "$1 $2" = "run download" ]; then cp -R "artifacts/$7" "$9"; exit; fi
[ "$1 $2" = "api repos/you/registry/pages/deployments" ]
read -r id commit token < <(jq -r '"\(.artifact_id) \(.pages_build_version) \(.oidc_token)"')
[ "$token" = identity ] && [ "$commit" = "$(git -C remote.git rev-parse main)" ]
if [ -e frozen ] || grep -qs "$commit" deployed; then exit; fi
echo "$commit" >>deployed && rm -rf live && cp -R "artifacts/$id" live
`

// newGitHub returns a runner with an empty remote, a static host, and the program's
// source as a repository that its usual URL leads to.
func newGitHub(t *testing.T) (r *runner, url string) {
	t.Parallel()
	r = &runner{t: t, dir: t.TempDir(), ref: "main", secrets: map[string]string{}}
	pages := httptest.NewServer(preview.Handler(filepath.Join(r.dir, "live")))
	identity := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"value": "identity"}`) }))
	t.Cleanup(pages.Close)
	t.Cleanup(identity.Close)
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	r.check(err)
	python, err := exec.Command("python3", "-c", "import os, sys; print(os.path.dirname(sys.executable))").Output()
	r.check(err)
	r.env = []string{
		"PATH=" + strings.Join([]string{r.dir + "/stubs", strings.TrimSpace(string(python)), os.Getenv("PATH")}, ":"), "HOME=" + r.dir, "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + strings.Fields(string(caches))[0], "GOMODCACHE=" + strings.Fields(string(caches))[1], "GOFLAGS=-buildvcs=false",
		"GITHUB_RUN_ID=1", "GITHUB_REPOSITORY=you/registry", "ACTIONS_ID_TOKEN_REQUEST_URL=" + identity.URL, "ACTIONS_ID_TOKEN_REQUEST_TOKEN=x", "PATIENCE=0",
	}
	r.sh(`git config --global user.name test; git config --global user.email test@localhost; git config --global init.defaultBranch main
		git config --global url."$PWD/source".insteadOf https://github.com/passport/passport
		git init --quiet --bare remote.git; mkdir stubs source
		(cd %q && git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -cf -) | tar -xf - -C source
		cd source; git init --quiet; git add .; git commit --quiet --message Source; git tag v`+version.Number+`
		go build -o ../tools/ ./cmd/passport ./cmd/example-server; cp ../tools/example-server ../stubs`, fixture.Top(t))
	r.check(os.WriteFile(filepath.Join(r.dir, "stubs/gh"), []byte(gh), 0o755))
	return r, pages.URL
}

// operator runs commands in the operator's clone, with the key.
func (r *runner) operator(format string, args ...any) {
	r.t.Helper()
	r.sh(`export PATH=$PWD/tools:$PATH PASSPORT_KEY_FILE=$PWD/key; mkdir -p registry; cd registry`+"\n"+format, args...)
}

func (r *runner) expect(workflow string, failed []string, says ...string) {
	r.t.Helper()
	jobs := map[string][]string{"publish": {"plan", "observe", "command", "publish"}, "check": {"check"}}[workflow]
	got := r.workflow(filepath.Join(r.dir, "registry/.github/workflows/passport-"+workflow+".yml"), jobs...)
	if !slices.Equal(got, failed) || slices.ContainsFunc(says, func(s string) bool { return !strings.Contains(r.log.String(), s) }) || strings.Count(r.log.String(), "CANARY") != strings.Count(r.log.String(), "::add-mask::CANARY\n") {
		r.t.Fatalf("want %q to fail, %q in the log and no secret; %q failed:\n%s", failed, says, got, &r.log)
	}
}

func (r *runner) addSecret() {
	key, err := os.ReadFile(filepath.Join(r.dir, "key"))
	r.check(err)
	r.protected = map[string]string{"PASSPORT_SIGNING_KEY": string(key)}
}

func TestWorkflowsOfADataOnlyRegistry(t *testing.T) {
	r, url := newGitHub(t)
	server := httptest.NewServer(example.Site(1))
	defer server.Close()
	r.secrets["PASSPORT_ENV"] = "# ours\r\nexport SEARCH_KEY = 'CANARY' # for web\r\n"
	r.operator(`passport init --url %s --anchor none; actionlint
		passport add web --url '%s/mcp?key=${SEARCH_KEY}' --allow-private --publish-authenticated
		passport add local -- example-server -stdio
		passport add unset --publish-authenticated -- example-server -stdio -release '${UNSET}'
		passport agent keygen ../agent.key; passport add reviewer --agent --public-key ../agent.key.pub
		git remote add origin ../remote.git; git push --quiet --set-upstream origin main`, url, server.URL)
	r.addSecret()
	r.expect("publish", []string{"command unset"}, "::add-mask::CANARY\n::stop-commands::", "only-unset left no evidence", "web: valid, baseline", "local: valid, baseline", "serves the log at size 4")
	r.operator(`git pull --quiet; passport reproduce %s --allow-private; passport audit %[1]s --allow-private --max-age 1h`, url)

	// A pull request is checked without secrets, and the next run records it.
	r.skipsBuild, r.ref = true, "proposal"
	r.sh("cp tools/passport stubs")
	propose := func(commands string) {
		r.operator(`git switch --quiet -C proposal main; %s; git add .; git commit --quiet --message Propose; git push --quiet --force origin proposal; git switch --quiet main`, commands)
	}
	const sign = `passport outcome sign web --key ../agent.key --domain search --result success --evidence ../gh.txt -o 'content/outcomes/$(id) x.jws' --signer `
	r.sh("touch gh.txt")
	propose(sign + "nobody")
	r.expect("check", []string{"check"}, "UNKNOWN_SIGNER")
	propose(`mkdir content/subjects/typo; echo 'kind = "servce"' >content/subjects/typo/subject.toml`)
	r.expect("check", []string{"check"}, "typo/subject.toml: kind")
	propose(sign + `reviewer; mkdir content/subjects/helper; printf 'kind = "agent"\nowner = "two"\n' >content/subjects/helper/subject.toml`)
	r.expect("check", nil, "helper: a new agent; it claims the owner two", "would be recorded")
	r.operator(`git merge --quiet proposal; passport withdraw unset >/dev/null; git push --quiet`)
	r.ref = "main"
	r.expect("publish", nil, "helper: recorded its registration", "reviewer reports success", "serves the log at size 7")

	// With nothing new, it deploys the same commit again, which is live already.
	r.expect("publish", nil, "serves the log at size 7")

	// The remote is forced back to before that seal, and only the live site remembers it.
	r.sh(`git -C remote.git update-ref refs/heads/main "$(git -C registry rev-parse main)"`)
	restore := "passport restore " + url + " --allow-private"
	r.expect("publish", []string{"publish"}, "has a checkpoint of size 7 that this log does not extend", restore)
	r.operator(`%s; git rm --quiet content/outcomes/*.jws; git commit --quiet --message Recorded; git push --quiet`, restore)
	r.expect("publish", nil, "serves the log at size 7")

	r.sh("touch frozen")
	r.operator(`git pull --quiet; passport add late --agent; git push --quiet`)
	r.expect("publish", []string{"publish"}, "is stale")
	r.protected = nil
	r.expect("publish", []string{"publish"}, "Add the secret")
}

func TestWorkflowsOfAFork(t *testing.T) {
	r, url := newGitHub(t)
	r.sh("git clone --quiet source registry; rm -rf source")
	r.operator(`passport init --url %s --anchor none; grep -qx 'repository = "."' content/registry.toml; actionlint
		git remote set-url origin ../remote.git
		GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit --quiet --amend --no-edit; git push --quiet origin main`, url)
	r.addSecret()
	r.expect("publish", nil, "serves the log at size 1")
	r.sh(`test "$(git -C remote.git rev-list --count --grep 'Keep the schedule running' main)" = 1`)
	r.operator(`git pull --quiet; sed -i 's/^version = .*/version = "0.0.9"/' content/registry.toml; git commit --quiet --all --message Pin; git push --quiet`)
	r.expect("check", []string{"check"}, "generator.version is not that of the source")
}
