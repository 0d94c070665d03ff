//go:build interop

package interop

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/dev/fixture/index"
	"github.com/passport/passport/internal/dev/fixture/mcplisting"
	"github.com/passport/passport/internal/model/release"
)

// ubuntuStubs stand in for a runner that has no uv, and whose bubblewrap works only once it is installed and
// allowed a user namespace. They change nothing outside the job's folder. The last two lead to the real
// programs, and bwrap's notes in the file "starts" each package that it is to run.
var ubuntuStubs = map[string]string{
	"sudo": `echo "$*" >>TEMP/sudo`,
	"pipx": `echo "$*" >>TEMP/pipx`,
	"uv": `grep -qs '^install .*uv==' TEMP/pipx || exit 127
exec REAL "$@"`,
	"bwrap": `grep -qs '^apt-get install .* bubblewrap' TEMP/sudo || exit 127
grep -qs '^sysctl .*kernel.apparmor_restrict_unprivileged_userns=0' TEMP/sudo || exit 1
case "$*" in *" /app"*) echo >>TEMP/../starts ;; esac
exec REAL "$@"`,
}

// A packageWorld is a registry on the stand-in, with an index of packages and an MCP Registry.
type packageWorld struct {
	*runner
	index   index.Index
	listing mcplisting.Registry
}

func newPackageWorld(t *testing.T) (w *packageWorld, listingURL string) {
	r, pagesURL := newGitHub(t)
	w = &packageWorld{runner: r}
	indexServer := httptest.NewServer(&w.index)
	t.Cleanup(indexServer.Close)
	listingServer := httptest.NewServer(&w.listing)
	t.Cleanup(listingServer.Close)
	for name, value := range index.Variables(indexServer.URL) {
		r.env = append(r.env, name+"="+value)
	}

	for name, script := range ubuntuStubs {
		program, err := exec.LookPath(name)
		if strings.Contains(script, "REAL") {
			r.check(err)
		}
		script = strings.NewReplacer("TEMP", r.temp(), "REAL", program).Replace(script)
		r.check(os.WriteFile(filepath.Join(r.dir, "stubs", name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	r.sh("cp tools/passport stubs")
	r.skipsBuild = true

	r.asOperator(`passport init --url %s --anchor none
		git remote add origin ../remote.git`, pagesURL)
	r.addSigningKey()
	return w, listingServer.URL
}

func (w *packageWorld) publish(word string, year int, needs ...string) {
	name, err := release.Parse(word)
	w.check(err)
	p := index.Package{Name: name, Published: time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC), Needs: needs}
	if name.Package != "library" {
		p.Tools = `[{"name": "read", "inputSchema": {"type": "object"}}]`
	}
	w.index.Publish(p)
}

// expectStarts runs the workflow, in which packages must be started so many times.
func (w *packageWorld) expectStarts(want int, messages ...string) {
	w.t.Helper()
	w.sh(": >starts")
	w.expect("publish", nil, messages...)
	starts, err := os.ReadFile(filepath.Join(w.dir, "starts"))
	w.check(err)
	if len(starts) != want {
		w.t.Fatalf("packages were started %d times, want %d:\n%s", len(starts), want, &w.log)
	}
}

func TestWorkflowsObservePackages(t *testing.T) {
	t.Parallel()
	w, listingURL := newPackageWorld(t)
	w.secrets["PASSPORT_ENV"] = "KEY=" + canary
	w.publish("npm:library@1.0.0", 2020)
	w.publish("npm:notes@1.0.0", 2021, "library@^1.0.0")
	w.publish("pypi:weather@1.0.0", 2021)
	w.asOperator(`passport add notes --package npm:notes
		passport add local -- example-server -stdio
		passport import %s --allow-private --keep
		git push --quiet --set-upstream origin main`, listingURL)

	// An entry that appears after the operator's last push is observed in the very next run.
	w.listing.Publish("com.example/weather", mcplisting.Package("pypi", "weather"))
	w.expectStarts(2, "Registered example-weather-pypi-", "local: valid, baseline", "serves the log")
	w.asOperator(`git pull --quiet
		test "$(passport status | grep -c 'release 1.0.0: valid')" = 2`)

	// A new dependency that changes nothing is in no receipt, so only the notes can spare a second start.
	w.publish("npm:library@1.1.0", 2022)
	w.expectStarts(1)
	w.afterJob = func(name string) {
		if name == "command" {
			w.upload("notes-package-shard-1-of-1", w.copyOfArtifact("notes-package-shard-1-of-1"))
		}
	}
	w.listing.FailAt("com.example/weather")
	w.expectStarts(0, "::warning::A selection was not brought in step.", "serves the log")
	w.afterJob = nil

	// The notes of that run were replaced while a command ran, so they do not count.
	w.listing.FailAt("")
	w.listing.SetStatus("com.example/weather", "deleted")
	w.expectStarts(1, "Stopped example-weather-pypi-")

	// Nor do those of a pull request, which can name its branch and its workflow as it likes.
	w.history.runs[0].Event = "pull_request"
	w.expectStarts(1)

	// A package that does not start fails the run if the operator chose it, and not if a stranger listed it.
	for _, word := range []string{"npm:listed@1.0.0", "npm:chosen@1.0.0"} {
		name, err := release.Parse(word)
		w.check(err)
		w.index.Publish(index.Package{Name: name, Published: time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)})
	}
	w.listing.Publish("com.example/listed", mcplisting.Package("npm", "listed"))
	w.expect("publish", nil, "did_not_start")
	w.asOperator(`git pull --quiet
		passport add chosen --package npm:chosen
		git push --quiet`)
	w.expect("publish", []string{"publish"}, "chosen: it has never started", "serves the log")
}

func (w *packageWorld) copyOfArtifact(name string) string {
	dir := w.t.TempDir()
	w.check(os.CopyFS(dir, os.DirFS(filepath.Join(w.dir, "artifacts", name))))
	return dir
}

// The workflow of release 0.1.0 has no job for packages, and its shards have secrets.
func TestWorkflowOfTheFirstReleaseRunsNoPackage(t *testing.T) {
	t.Parallel()
	w, listingURL := newPackageWorld(t)
	old, err := filepath.Abs("testdata/passport-publish-0.1.0.yml")
	w.check(err)
	w.publish("npm:notes@1.0.0", 2021)
	w.asOperator(`cp %q .github/workflows/passport-publish.yml
		git commit --quiet --all --message Downgrade
		passport add notes --package npm:notes
		passport add local -- example-server -stdio
		passport import %s --allow-private --keep
		git push --quiet --set-upstream origin main`, old, listingURL)

	// The sandbox is made to work, so that it is not what keeps the package from running.
	program, err := exec.LookPath("bwrap")
	w.check(err)
	w.sh(`sed -i /^grep/d stubs/bwrap; grep -q %q stubs/bwrap`, program)

	requests := w.listing.Requests()
	w.expectStarts(0, "notes: not tried", `"passport ci workflows" adds that job`, "local: valid, baseline", "serves the log")
	if w.listing.Requests() != requests {
		t.Error("a job with a secret has read the MCP Registry")
	}
}
