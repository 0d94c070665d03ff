//go:build interop

package interop

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/serve/preview"
)

// ghStub does what the workflows ask of GitHub's own program. As Pages does, it reports success for
// a commit that it has seen before, and keeps the old bytes. A file named "frozen" stops every deployment
// in the same silent way. The file "statuses" has what to say of the next one, a line for each question.
const ghStub = `#!/bin/bash
set -e
if [ "$1 $2" = "release create" ]; then
	exec cp "${@:4:2}" "$(dirname "$0")/../released"
fi
cd "$(dirname "$0")/.."
echo "$*" >>gh.log
if [ "$1 $2" = "run download" ]; then
	cp -R "artifacts/$7" "$9"
	exit
fi
if [[ "$1 $2" = "api repos/you/registry/actions/"* ]]; then
	path=${2#repos/you/registry/}
	exec cat "${path%%\?*}.reply"
fi
case "$*" in
"api repos/you/registry/pages/deployments/d1/cancel --method POST"*) exit ;;
"api repos/you/registry/pages/deployments/d1")
	status=$(head -n 1 statuses)
	[ "$(wc -l <statuses)" = 1 ] || sed -i 1d statuses
	[ "$status" != 500 ]
	exec echo "{\"status\": \"$status\"}"
	;;
esac
[ "$1 $2" = "api repos/you/registry/pages/deployments" ]
read -r id commit token < <(jq -r '"\(.artifact_id) \(.pages_build_version) \(.oidc_token)"')
[ "$token" = identity ]
[ "$commit" = "$(git -C remote.git rev-parse main)" ]
echo '{"id": "d1"}'
if [ -e frozen ] || grep -qs "$commit" deployed; then
	exit
fi
echo "$commit" >>deployed
rm -rf live
cp -R "artifacts/$id" live
`

// canary is the value of a secret. It may appear in a log only in the command that masks it.
const canary = "CANARY"

// newGitHub returns a runner with an empty remote, and the URL of its Pages site. The program's
// source is there as a repository, which its usual URL leads to.
func newGitHub(t *testing.T) (r *runner, pagesURL string) {
	r = &runner{t: t, dir: t.TempDir(), branch: "main", secrets: map[string]string{}}
	pages := httptest.NewServer(preview.Handler(filepath.Join(r.dir, "live")))
	t.Cleanup(pages.Close)
	identity := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"value": "identity"}`)
	}))
	t.Cleanup(identity.Close)

	// The python3 on the PATH may be a wrapper that works only with the developer's home.
	pythonDir := mustRun(t, "python3", "-c", "import os, sys; print(os.path.dirname(sys.executable))")
	r.env = append(goCacheVars(t),
		"PATH="+r.dir+"/stubs:"+pythonDir+":"+os.Getenv("PATH"),
		"HOME="+r.dir,
		"GIT_CONFIG_NOSYSTEM=1",
		"GOFLAGS=-buildvcs=false",
		"GITHUB_REF_NAME=main",
		"GITHUB_REPOSITORY=you/registry",
		"ACTIONS_ID_TOKEN_REQUEST_URL="+identity.URL,
		"ACTIONS_ID_TOKEN_REQUEST_TOKEN=x",
		"PATIENCE=0",
		"POLL_INTERVAL=0",
	)

	r.sh(`git config --global user.name test
		git config --global user.email test@localhost
		git config --global init.defaultBranch main
		git config --global url."$PWD/source".insteadOf https://github.com/passport/passport
		git init --quiet --bare remote.git
		echo succeed >statuses
		mkdir stubs source`)
	r.sh(`cd %q
		git ls-files -z --cached --others --exclude-standard |
			tar --null --ignore-failed-read -T - -cf - |
			tar -xf - -C %q`, fixture.Top(t), filepath.Join(r.dir, "source"))
	r.sh(`cd source
		git init --quiet
		git add .
		git commit --quiet --message Source
		go build -o ../tools/ ./cmd/passport ./cmd/example-server
		cp ../tools/example-server ../stubs`)
	r.check(os.WriteFile(filepath.Join(r.dir, "stubs/gh"), []byte(ghStub), 0o755))
	return r, pages.URL
}

// asOperator runs a script in the operator's clone, with the signing key.
func (r *runner) asOperator(format string, args ...any) {
	r.t.Helper()
	r.sh(`export PATH=$PWD/tools:$PATH PASSPORT_KEY_FILE=$PWD/key
		mkdir -p registry
		cd registry
		%s`, fmt.Sprintf(format, args...))
}

// pinGenerator is the step that init asks for when a build does not know its commit.
const pinGenerator = `sed -i "s/^revision = .*/revision = \"$(git -C ../source rev-parse HEAD)\"/" content/registry.toml
	git commit --quiet --all --message Pin`

// propose pushes what a script changes as the branch of a pull request.
func (r *runner) propose(script string) {
	r.t.Helper()
	r.asOperator(`git switch --quiet -C proposal main
		%s
		git add .
		git commit --quiet --message Propose
		git push --quiet --force origin proposal
		git switch --quiet main`, script)
}

// addSigningKey makes the operator's key a secret of the environment github-pages.
func (r *runner) addSigningKey() {
	key, err := os.ReadFile(filepath.Join(r.dir, "key"))
	r.check(err)
	r.pagesSecrets = map[string]string{"PASSPORT_SIGNING_KEY": string(key)}
}

// expect runs a workflow. Just the named jobs must fail, and the log must have each message and no secret.
func (r *runner) expect(workflow string, wantFailed []string, messages ...string) {
	r.t.Helper()
	file := filepath.Join(r.dir, "registry/.github/workflows/passport-"+workflow+".yml")
	failed := r.runWorkflow(file)
	log := r.log.String()
	if !slices.Equal(failed, wantFailed) {
		r.t.Fatalf("the jobs %q failed, want %q:\n%s", failed, wantFailed, log)
	}
	for _, message := range messages {
		if !strings.Contains(log, message) {
			r.t.Fatalf("the log lacks %q:\n%s", message, log)
		}
	}
	if strings.Count(log, canary) != strings.Count(log, "::add-mask::"+canary+"\n") {
		r.t.Fatalf("the log has a secret:\n%s", log)
	}
}
