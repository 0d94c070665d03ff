//go:build interop

package interop

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/example"
)

// The stages are the life of one registry, so each starts where the last one ended.
func TestWorkflowsOfADataOnlyRegistry(t *testing.T) {
	t.Parallel()
	r, pagesURL := newGitHub(t)
	server := httptest.NewServer(example.Site(1))
	defer server.Close()

	publishForTheFirstTime(r, pagesURL, server.URL)

	// The first run has tested the step that builds the program.
	r.sh("cp tools/passport stubs")
	r.skipsBuild = true

	checkAndMergePullRequests(r)
	restoreAfterARollback(r, pagesURL)

	failDeployments(r)

	// A deployment that does not go live is a failure.
	r.sh("touch frozen")
	r.asOperator(`git pull --quiet
		passport add late --agent
		git push --quiet`)
	r.expect("publish", []string{"publish"}, "is stale")

	r.pagesSecrets = nil
	r.expect("publish", []string{"publish"}, "Add the secret")
}

// One subject lacks its variable. Its job fails, and the others are published all the same.
func publishForTheFirstTime(r *runner, pagesURL, serverURL string) {
	r.secrets["PASSPORT_ENV"] = "# ours\r\nexport SEARCH_KEY = '" + canary + "' # for web\r\n"
	r.asOperator(`passport init --url %s --anchor none
		actionlint
		passport add web --url '%s/mcp?key=${SEARCH_KEY}' --allow-private --publish-authenticated
		passport add local -- example-server -stdio
		passport add unset --publish-authenticated -- example-server -stdio -release '${UNSET}'
		passport agent keygen ../agent.key
		passport add reviewer --agent --public-key ../agent.key.pub
		git remote add origin ../remote.git
		git push --quiet --set-upstream origin main`, pagesURL, serverURL)
	r.addSigningKey()
	r.expect("publish", []string{"plan", "publish"}, "generator.revision is not in", "git ls-remote")

	// The last command replaces the program's artifact. The job with the key notices, and builds its own.
	r.asOperator("%s; git push --quiet", pinGenerator)
	r.afterJob = func(string) {
		jobs := r.history.runs[0].jobs
		if jobs[len(jobs)-1].Name == "run unset" {
			r.sh("cp stubs/example-server artifacts/passport/passport")
		}
	}
	r.sh(": >gh.log")
	r.expect("publish", []string{"command unset", "publish"},
		"has another digest",
		"unset: it has never been observed",
		"::add-mask::"+canary+"\n::stop-commands::",
		"only-unset left no evidence",
		"web: valid, baseline",
		"local: valid, baseline",
		"serves the log at size 5",
	)
	r.afterJob = nil
	if builds := strings.Count(r.log.String(), "== Build it"); builds != 2 {
		r.t.Errorf("the program was built %d times, want once, and once more by the last job", builds)
	}
	r.sh(`test "$(grep -c '/artifacts?' gh.log)" = 1`)
	r.asOperator(`git pull --quiet
		passport reproduce %s --allow-private
		passport audit %[1]s --allow-private --max-age 1h`, pagesURL)
}

// A pull request is checked without secrets, and the run after its merge records it.
func checkAndMergePullRequests(r *runner) {
	// The outcome's file has a name that a careless script would run as a command.
	const signOutcomeAs = `passport outcome sign web --key ../agent.key --domain search --result success ` +
		`--evidence ../evidence.txt -o 'content/outcomes/$(id) x.jws' --signer `
	r.sh("touch evidence.txt")
	r.branch = "proposal"

	r.propose(signOutcomeAs + "nobody")
	r.expect("check", []string{"check"}, "UNKNOWN_SIGNER")

	r.propose(`mkdir content/subjects/typo
		echo 'kind = "servce"' >content/subjects/typo/subject.toml`)
	r.expect("check", []string{"check"}, "typo/subject.toml: kind")

	r.propose(signOutcomeAs + `reviewer
		mkdir content/subjects/helper
		printf 'kind = "agent"\nowner = "two"\n' >content/subjects/helper/subject.toml`)
	r.expect("check", nil, "helper: a new agent; it claims the owner two", "would be recorded")

	r.asOperator(`git merge --quiet proposal
		passport withdraw unset >/dev/null
		git push --quiet`)
	r.branch = "main"
	r.expect("publish", nil,
		"helper: recorded its registration",
		"reviewer reports success",
		"serves the log at size 9",
	)

	// With nothing new, the workflow deploys the same commit again, which is live already.
	r.expect("publish", nil, "serves the log at size 9")
}

// The remote is forced back to before the last seal, which only the live site remembers.
func restoreAfterARollback(r *runner, pagesURL string) {
	r.sh(`git -C remote.git update-ref refs/heads/main "$(git -C registry rev-parse main)"`)
	restore := "passport restore " + pagesURL + " --allow-private"
	r.expect("publish", []string{"publish"}, "has a checkpoint of size 9 that this log does not extend", restore)

	r.asOperator(`%s
		git rm --quiet content/outcomes/*.jws
		git commit --quiet --message Recorded
		git push --quiet`, restore)
	r.expect("publish", nil, "serves the log at size 9")
}

// Pages says how a deployment went, and one that does not end is cancelled.
func failDeployments(r *runner) {
	r.sh(`printf '%%s\n' deployment_in_progress 500 deployment_attempt_error deployment_content_failed >statuses`)
	r.expect("publish", []string{"publish"}, "Pages ended the deployment with deployment_content_failed")
	r.sh("test $(grep -c /cancel gh.log) = 0")

	r.sh("echo 500 >statuses")
	r.expect("publish", []string{"publish"}, "The status of the deployment cannot be read")
	r.sh("test $(grep -c /cancel gh.log) = 1")

	r.sh("echo deployment_queued >statuses")
	r.env = append(r.env, "DEPLOY_PATIENCE=0")
	r.expect("publish", []string{"publish"}, "Its status is deployment_queued")
	r.sh("test $(grep -c /cancel gh.log) = 2; echo succeed >statuses")
}

// The site is deployed in each case, and the job fails afterwards.
func TestWorkflowsFailWhenNothingIsRecorded(t *testing.T) {
	t.Parallel()
	r, pagesURL := newGitHub(t)
	r.sh("cp tools/passport stubs")
	r.skipsBuild = true
	r.asOperator(`passport init --url %s --anchor none
		passport add local -- example-server -stdio
		git remote add origin ../remote.git
		git push --quiet --set-upstream origin main`, pagesURL)
	r.addSigningKey()
	r.expect("publish", nil, "serves the log")

	r.afterJob = func(string) { r.sh("rm -f actions/artifacts/*/zip.reply") }
	r.expect("publish", []string{"publish"}, "only-local left no evidence", "serves the log", "The run reached no subject")
	r.afterJob = nil

	// A command that has answered before is no longer on the runner.
	r.sh("rm stubs/example-server; printf '#!/bin/sh\nexit 1\n' >stubs/example-server; chmod +x stubs/example-server")
	r.expect("publish", []string{"command local", "publish"}, "serves the log")

	r.sh(`cp tools/example-server stubs
		printf '#!/bin/sh\n[ "$1 $2" != "ci pending" ] && exec %s/tools/passport "$@"\n' >stubs/passport`, r.dir)
	r.expect("publish", []string{"publish"}, "serves the log", "Anchors or cosignatures are overdue")
}

func TestWorkflowsOfAFork(t *testing.T) {
	t.Parallel()
	r, pagesURL := newGitHub(t)

	// A fork must build its own source, so the original is taken away.
	r.sh(`git clone --quiet source registry
		rm -rf source`)
	r.asOperator(`passport init --url %s --anchor none
		grep -qx 'repository = "."' content/registry.toml
		actionlint
		git remote set-url origin ../remote.git
		GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit --quiet --amend --no-edit
		git push --quiet origin main`, pagesURL)
	r.addSigningKey()
	r.expect("publish", nil, "serves the log at size 2")

	// The last commit was old, and GitHub stops the schedule of a repository that has been idle.
	r.sh(`test "$(git -C remote.git rev-list --count --grep 'Keep the schedule running' main)" = 1`)

	r.asOperator(`git pull --quiet
		sed -i 's/^version = .*/version = "0.0.9"/' content/registry.toml
		git commit --quiet --all --message Pin
		git push --quiet`)
	r.expect("check", []string{"check"}, "generator.version is not that of the source")
}
