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
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// A runner stands in for GitHub's. It runs a workflow's own shell steps, and does the
// little that they need of the actions between them.
type runner struct {
	t          *testing.T
	dir        string // which has remote.git, artifacts/ and stubs/
	env        []string
	secrets    map[string]string
	protected  map[string]string // the secrets of the environment github-pages
	ref        string            // what a checkout gets
	skipsBuild bool              // the program is on the PATH already
	log        strings.Builder
}

type step struct {
	ID, Name, Uses, Run, If string
	Env, With               map[string]string
}

type job struct {
	If          string
	Environment struct{ Name string }
	Outputs     map[string]string
	Strategy    struct{ Matrix struct{ Job string } }
	Steps       []step
}

type definition struct {
	Jobs map[string]job
	Runs job // of a composite action
}

func (r *runner) check(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatalf("%v\n%s", err, &r.log)
	}
}

func (r *runner) read(name string) (d definition) {
	data, err := os.ReadFile(name)
	r.check(cmp.Or(err, yaml.Unmarshal(data, &d)))
	return d
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (r *runner) expand(s string, context map[string]string) string {
	return expression.ReplaceAllStringFunc(s, func(e string) string {
		name := expression.FindStringSubmatch(e)[1]
		value, known := context[name]
		if !known && !strings.HasPrefix(name, "secrets.") && !strings.HasPrefix(name, "needs.") && !strings.HasSuffix(name, ".faulty") {
			r.t.Fatalf("the runner has no %s", name)
		}
		return value
	})
}

// workflow runs jobs in the order given, and returns the names of those that failed.
func (r *runner) workflow(file string, order ...string) (failed []string) {
	r.log.Reset()
	r.check(os.RemoveAll(filepath.Join(r.dir, "artifacts")))
	jobs, needs := r.read(file).Jobs, map[string]string{}
	for _, name := range order {
		j, matrix := jobs[name], []map[string]string{nil}
		if from := j.Strategy.Matrix.Job; from != "" {
			matrix = nil
			_ = json.Unmarshal([]byte(needs[regexp.MustCompile(`needs[\w.]+`).FindString(from)]), &matrix) // none if the plan failed
		}
		if len(failed) > 0 && name == "publish" && !strings.Contains(j.If, "!cancelled()") {
			continue
		}
		for _, values := range matrix {
			context := map[string]string{"runner.temp": filepath.Join(r.dir, "temp"), "github.ref": r.ref, "github.token": "token", "github.run_attempt": "1"}
			maps.Copy(context, needs)
			for prefix, values := range map[string]map[string]string{"matrix.job.": values, "secrets.": r.secretsOf(j)} {
				for key, value := range values {
					context[prefix+key] = value
				}
			}
			r.check(cmp.Or(os.RemoveAll(context["runner.temp"]), os.RemoveAll(r.workspace()), os.MkdirAll(context["runner.temp"], 0o755)))
			if !r.steps(j.Steps, context) {
				failed = append(failed, strings.TrimSpace(name+" "+values["target"]))
				continue
			}
			for key, value := range j.Outputs {
				needs["needs."+name+".outputs."+key] = r.expand(value, context)
			}
		}
	}
	return failed
}

func (r *runner) secretsOf(j job) map[string]string {
	all := maps.Clone(r.secrets)
	if j.Environment.Name == "github-pages" {
		maps.Copy(all, r.protected)
	}
	return all
}

func (r *runner) workspace() string { return filepath.Join(r.dir, "workspace") }

func (r *runner) steps(steps []step, context map[string]string) (ok bool) {
	ok = true
	for _, s := range steps {
		if !ok && s.If == "" {
			continue
		}
		with := func(name string) string { return r.expand(s.With[name], context) }
		switch action, _, _ := strings.Cut(s.Uses, "@"); action {
		case "":
			ok = r.shell(s, context) && ok
		case "actions/checkout":
			r.sh("git clone --quiet --branch %s remote.git workspace", r.ref)
			if with("persist-credentials") == "false" {
				r.sh("git -C workspace remote set-url --push origin no-credentials")
			}
		case "./.github/actions/passport":
			ok = r.skipsBuild || r.steps(r.read(filepath.Join(r.workspace(), action, "action.yml")).Runs.Steps, context)
		case "actions/setup-go":
			r.sh("test -f %q", with("go-version-file"))
		case "actions/upload-artifact":
			r.sh("mkdir -p artifacts && if [ -d %q ]; then cp -R %[1]q artifacts/%q; fi", with("path"), with("name"))
		case "actions/upload-pages-artifact":
			r.sh("mkdir -p artifacts && cp -R %q artifacts/7 && if [ %q != true ]; then rm -rf artifacts/7/.[a-z]*; fi", with("path"), with("include-hidden-files"))
			context["steps."+s.ID+".outputs.artifact_id"] = "7"
		default:
			r.t.Fatalf("the runner has no %s", s.Uses)
		}
	}
	return ok
}

func (r *runner) command(dir, script string) *exec.Cmd {
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, r.env, &r.log, &r.log
	return cmd
}

// sh runs a command that must succeed.
func (r *runner) sh(format string, args ...any) {
	r.t.Helper()
	r.check(r.command(r.dir, fmt.Sprintf(format, args...)).Run())
}

func (r *runner) shell(s step, context map[string]string) bool {
	if strings.Contains(s.Run, "${{") {
		r.t.Errorf("step %q puts an expression in a shell line", s.Name)
	}
	temp := context["runner.temp"]
	outputs, paths := filepath.Join(temp, "outputs"), filepath.Join(temp, "paths")
	r.check(os.WriteFile(outputs, nil, 0o644))
	added, _ := os.ReadFile(paths) // none until the program is built
	cmd := r.command(r.workspace(), fmt.Sprintf("PATH=%s:$PATH\n%s", cmp.Or(strings.TrimSpace(string(added)), temp), s.Run))
	cmd.Env = append(cmd.Environ(), "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+outputs, "GITHUB_PATH="+paths)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expand(value, context))
	}
	fmt.Fprintf(&r.log, "== %s\n", s.Name)
	err := cmd.Run()
	written, _ := os.ReadFile(outputs) // it was made above
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		context["steps."+s.ID+".outputs."+name] = value
	}
	return err == nil
}
