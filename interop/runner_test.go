//go:build interop

package interop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/dev/fixture/fakeissues"
)

// A runner stands in for GitHub's. It runs a workflow's own shell steps, and does the
// little that they need of the actions between them.
type runner struct {
	t   *testing.T
	dir string // has remote.git, artifacts/ and stubs/
	env []string
	log strings.Builder

	secrets      map[string]string
	pagesSecrets map[string]string // are given only to jobs in the environment github-pages
	branch       string            // is what a checkout gets
	skipsBuild   bool              // is set once the program is on the PATH
	mayPush      bool              // is set while a job runs that has the permission contents: write

	history runHistory
	// afterJob is called, if it is set, with the name of each job that is about to end.
	afterJob func(name string)
}

// A definition is a workflow, which has Jobs, or a composite action, which has Runs.
type definition struct {
	Jobs   map[string]job
	Runs   job
	Inputs map[string]struct{ Default string }
}

type job struct {
	Name, If    string
	Needs       any // is one job's name, or a list of them
	Permissions map[string]string
	Uses        string
	Environment struct{ Name string }
	Outputs     map[string]string
	Strategy    struct{ Matrix struct{ Job string } }
	Steps       []step
}

type step struct {
	ID, Name, Uses, Run, If string
	Env, With               map[string]string
	ContinueOnError         bool `yaml:"continue-on-error"`
}

// variables holds what a workflow's expressions can name, such as "runner.temp".
type variables map[string]string

func (v variables) addAll(prefix string, values map[string]string) {
	for name, value := range values {
		v[prefix+name] = value
	}
}

// check ends the test on an error, and shows the log.
func (r *runner) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v\n%s", err, &r.log)
	}
}

func (r *runner) workspace() string { return filepath.Join(r.dir, "workspace") }

func (r *runner) temp() string { return filepath.Join(r.dir, "temp") }

func (r *runner) readDefinition(file string) definition {
	data, err := os.ReadFile(file)
	r.check(err)
	var parsed definition
	r.check(yaml.Unmarshal(data, &parsed))
	return parsed
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// optionalOutputs are those that a step may not write, or of a step that may fail or be skipped.
var optionalOutputs = []string{
	"steps.notes.outputs.artifacts",
	"steps.download.outputs.installed",
	"steps.publish.outputs.commit",
	"steps.publish.outputs.unrecorded",
	"steps.publish.outputs.faulty", // in the workflow of 0.1.0
	"steps.deploy.outputs.pending",
	"steps.go.outputs.missing",
}

// expand replaces each expression in a text. GitHub makes an unknown name empty, which would hide
// a misspelling, so here that is allowed only for names that a workflow expects to be absent.
func (r *runner) expand(text string, vars variables) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		name := expression.FindStringSubmatch(match)[1]
		value, known := vars[name]
		mayBeAbsent := strings.HasPrefix(name, "secrets.") ||
			strings.HasPrefix(name, "needs.") ||
			slices.Contains(optionalOutputs, name)
		if !known && !mayBeAbsent {
			r.t.Fatalf("the runner has no %s", name)
		}
		return value
	})
}

// runWorkflow runs the jobs one by one, and returns the names of those that failed.
func (r *runner) runWorkflow(file string) []string {
	r.log.Reset()
	r.check(os.RemoveAll(filepath.Join(r.dir, "artifacts")))
	jobs := r.readDefinition(file).Jobs
	outputs := variables{}
	r.beginRun(filepath.Base(file))
	defer r.endRun()

	var failed []string
	for _, name := range orderOf(jobs) {
		current := jobs[name]
		// A job that calls another workflow is left to that workflow's own test.
		if current.Uses != "" || !r.holds(current.If, !current.needsAny(failed), r.variablesFor(current, nil, outputs)) {
			continue
		}
		for _, matrixValues := range r.matrixOf(current, outputs) {
			vars := r.variablesFor(current, matrixValues, outputs)
			r.noteJob(cmp.Or(r.expand(current.Name, vars), name))
			succeeded := r.runJob(current, vars)
			if r.afterJob != nil {
				r.afterJob(name)
			}
			outputs["needs."+name+".result"] = outcomeOf(succeeded)
			if !succeeded {
				failed = append(failed, strings.TrimSpace(name+" "+matrixValues["target"]))
			}
			for output, value := range current.Outputs {
				// A job that failed still has the outputs that its steps had written.
				_, isWritten := vars[expression.FindStringSubmatch(value)[1]]
				if succeeded || isWritten {
					outputs["needs."+name+".outputs."+output] = r.expand(value, vars)
				}
			}
		}
	}
	return failed
}

func outcomeOf(succeeded bool) string {
	if succeeded {
		return "success"
	}
	return "failure"
}

func (j job) needs() []string {
	if j.Needs == nil {
		return nil
	}
	return strings.Fields(strings.Trim(fmt.Sprint(j.Needs), "[]"))
}

// needsAny takes the names of jobs, each of which may be followed by its target.
func (j job) needsAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(j.needs(), strings.Fields(name)[0]) })
}

// orderOf puts each job after those that it needs, and otherwise in the order of the alphabet.
func orderOf(jobs map[string]job) []string {
	var order []string
	var visit func(name string)
	visit = func(name string) {
		if slices.Contains(order, name) {
			return
		}
		for _, needed := range jobs[name].needs() {
			visit(needed)
		}
		order = append(order, name)
	}
	for _, name := range slices.Sorted(maps.Keys(jobs)) {
		visit(name)
	}
	return order
}

var earlierOutput = regexp.MustCompile(`needs[\w.]+`)

// matrixOf returns the values for each run of a job. A job without a matrix runs once.
func (r *runner) matrixOf(j job, outputs variables) []map[string]string {
	if j.Strategy.Matrix.Job == "" {
		return []map[string]string{nil}
	}
	planned := outputs[earlierOutput.FindString(j.Strategy.Matrix.Job)]
	if planned == "" {
		// The job that plans the matrix has failed.
		return nil
	}
	var matrix []map[string]string
	r.check(json.Unmarshal([]byte(planned), &matrix))
	return matrix
}

func (r *runner) variablesFor(j job, matrixValues map[string]string, outputs variables) variables {
	vars := variables{
		"runner.temp":        r.temp(),
		"github.ref":         r.branch,
		"github.token":       "no-issues",
		"github.repository":  "passport/passport",
		"runner.os":          "Linux",
		"github.run_attempt": "1",
	}
	// Only a job that asks for the permission gets the token that the issue tracker takes.
	if j.Permissions["issues"] == "write" {
		vars["github.token"] = fakeissues.Token
	}
	maps.Copy(vars, outputs)
	vars.addAll("matrix.job.", matrixValues)
	vars.addAll("secrets.", r.secrets)
	if j.Environment.Name == "github-pages" {
		vars.addAll("secrets.", r.pagesSecrets)
	}
	return vars
}

// runJob runs a job as on a fresh machine, and reports whether it succeeded.
func (r *runner) runJob(j job, vars variables) bool {
	r.check(os.RemoveAll(r.workspace()))
	r.check(os.RemoveAll(r.temp()))
	r.check(os.MkdirAll(r.temp(), 0o755))
	r.mayPush = j.Permissions["contents"] == "write"
	return r.runSteps(j.Steps, vars)
}

// runSteps reports whether every step succeeded. After a failure, only steps that ask for it run.
func (r *runner) runSteps(steps []step, vars variables) bool {
	succeeded := true
	for _, s := range steps {
		outcome := "steps." + s.ID + ".outcome"
		if !r.holds(s.If, succeeded, vars) {
			vars[outcome] = "skipped"
			continue
		}
		stepSucceeded := r.runStep(s, vars)
		vars[outcome] = outcomeOf(stepSucceeded)
		if !stepSucceeded && !s.ContinueOnError {
			succeeded = false
		}
	}
	return succeeded
}

func (r *runner) runStep(s step, vars variables) bool {
	input := func(name string) string { return r.expand(s.With[name], vars) }
	action, _, _ := strings.Cut(s.Uses, "@")
	switch action {
	case "":
		return r.runShellStep(s, vars)
	case "./.github/actions/passport":
		if r.skipsBuild {
			r.sh("mkdir temp/bin; echo 'the program' >temp/bin/passport")
			return true
		}
		return r.runComposite(filepath.Join(r.workspace(), action), s, vars)
	case "passport/passport":
		return r.runComposite(filepath.Join(r.dir, "source"), s, vars)
	case "actions/checkout":
		r.checkOut(input)
	case "actions/download-artifact":
		return r.download(input("artifact-ids"), input("path"))
	case "actions/setup-go":
		r.sh("cd workspace; test -f %q", input("go-version-file"))
	case "actions/setup-node":
		r.sh("command -v node npm >/dev/null")
	case "actions/upload-artifact":
		vars["steps."+s.ID+".outputs.artifact-id"] = r.upload(input("name"), input("path"))
	case "actions/upload-pages-artifact":
		const artifactID = "7"
		r.sh("mkdir -p artifacts")
		r.sh("cp -R %q artifacts/%s", input("path"), artifactID)
		if input("include-hidden-files") != "true" {
			r.sh("rm -rf artifacts/%s/.[a-z]*", artifactID)
		}
		vars["steps."+s.ID+".outputs.artifact_id"] = artifactID
	default:
		r.t.Fatalf("the runner has no %s", s.Uses)
	}
	return true
}

// runComposite runs the steps of the action in a folder, which see its inputs.
func (r *runner) runComposite(dir string, s step, outer variables) bool {
	composite := r.readDefinition(filepath.Join(dir, "action.yml"))
	vars := maps.Clone(outer)
	vars["github.action_path"] = dir
	for name, declared := range composite.Inputs {
		vars["inputs."+name] = r.expand(cmp.Or(s.With[name], declared.Default), outer)
	}
	for name := range s.With {
		if _, isDeclared := composite.Inputs[name]; !isDeclared {
			r.t.Fatalf("%s has no input %s", s.Uses, name)
		}
	}
	return r.runSteps(composite.Runs.Steps, vars)
}

// checkOut is as shallow as actions/checkout, and can push only if that could.
func (r *runner) checkOut(input func(name string) string) {
	depth := "--depth=" + cmp.Or(input("fetch-depth"), "1")
	if depth == "--depth=0" {
		depth = ""
	}
	r.sh(`git clone --quiet %s --branch %s "file://$PWD/remote.git" workspace`, depth, r.branch)
	ref := input("ref")
	if ref != "" && ref != r.branch {
		r.sh("git -C workspace fetch --quiet %s origin %q; git -C workspace checkout --quiet FETCH_HEAD", depth, ref)
	}
	if input("persist-credentials") == "false" || !r.mayPush {
		r.sh("git -C workspace remote set-url --push origin no-credentials")
	}
}

// runShellStep runs a step's script, adds its outputs to vars, and reports whether it succeeded.
func (r *runner) runShellStep(s step, vars variables) bool {
	// GitHub pastes an expression into the script's text, where its value could run as a command.
	if strings.Contains(s.Run, "${{") {
		r.t.Errorf("step %q puts an expression in a shell line", s.Name)
	}
	outputFile := filepath.Join(r.temp(), "outputs")
	r.check(os.WriteFile(outputFile, nil, 0o644))

	// The step that builds the program writes its folder to this file.
	pathFile := filepath.Join(r.temp(), "paths")
	script := s.Run
	added, err := os.ReadFile(pathFile)
	if err == nil {
		script = fmt.Sprintf("PATH=%s:$PATH\n%s", strings.TrimSpace(string(added)), script)
	}

	cmd := r.bash(r.workspace(), script)
	cmd.Env = append(cmd.Environ(), "RUNNER_TEMP="+r.temp(), "GITHUB_OUTPUT="+outputFile, "GITHUB_PATH="+pathFile)
	cmd.Env = append(cmd.Env,
		fmt.Sprint("GITHUB_RUN_ID=", r.history.runs[0].ID),
		"GITHUB_ACTION_PATH="+vars["github.action_path"],
		"GITHUB_STEP_SUMMARY="+filepath.Join(r.dir, "summary.md"),
	)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expand(value, vars))
	}
	fmt.Fprintf(&r.log, "== %s\n", s.Name)
	stepErr := cmd.Run()

	outputs, err := os.ReadFile(outputFile)
	r.check(err)
	for line := range strings.Lines(string(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		vars["steps."+s.ID+".outputs."+name] = value
	}
	return stepErr == nil
}

// bash returns a command that runs a script as GitHub does, with its output in the log.
func (r *runner) bash(dir, script string) *exec.Cmd {
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = r.env
	cmd.Stdout = &r.log
	cmd.Stderr = &r.log
	return cmd
}

// sh runs a script that must succeed.
func (r *runner) sh(format string, args ...any) {
	r.t.Helper()
	r.check(r.bash(r.dir, fmt.Sprintf(format, args...)).Run())
}
