package ci_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/workspace"
)

func TestMaskCommands(t *testing.T) {
	got := ci.MaskCommands(map[string]string{"SHORT": "x", "SAME": "x", "BLANK": " ", "LINES": "a%0A\r\n::error::b"})
	want := []string{"::add-mask::a%250A%0D%0A::error::b", "::add-mask::x"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachCommandGetsAJobOfItsOwn(t *testing.T) {
	tests := map[string]struct {
		subjects map[string]string
		want     []string
	}{
		"only an agent": {subjects: map[string]string{"alpha": "kind = 'agent'"}},
		"commands and URLs": {
			subjects: map[string]string{
				"alpha": "kind = 'service'\ncommand = ['a']",
				"beta":  "kind = 'service'\ncommand = ['b']",
				"gamma": "kind = 'service'\nurl = 'https://a.example'",
				"delta": "kind = 'service'\nurl = 'https://b.example'",
			},
			want: []string{"1/1", "alpha", "beta"},
		},
		"a faulty subject is left to its shard": {subjects: map[string]string{"alpha": "kind ="}, want: []string{"1/1"}},
	}
	for name, test := range tests {
		r := testreg.New(t, false)
		for slug, settings := range test.subjects {
			r.Write("content/subjects/"+slug+"/subject.toml", []byte(settings))
		}
		var jobs *ci.Jobs
		r.Do(func(w *workspace.Workspace) (_ any, err error) {
			jobs, err = ci.Plan(w)
			return jobs, err
		})

		var got []string
		for _, job := range slices.Concat(jobs.Shards, jobs.Commands) {
			got = append(got, job.Target)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestPackagesShareJobsOnlyWithEachOther(t *testing.T) {
	r := testreg.New(t, false)
	for i := range 60 {
		r.Write(fmt.Sprintf("content/subjects/package-%d/subject.toml", i), []byte("kind = 'service'\npackage = 'npm:a'"))
	}
	for _, want := range []int{3, 2} {
		var jobs *ci.Jobs
		r.Do(func(w *workspace.Workspace) (_ any, err error) {
			jobs, err = ci.Plan(w)
			return jobs, err
		})
		first := ci.Job{Target: fmt.Sprintf("1/%d", want), Folder: fmt.Sprintf("package-shard-1-of-%d", want)}
		if len(jobs.Packages) != want || jobs.Packages[0] != first || len(jobs.Shards)+len(jobs.Commands) > 0 {
			t.Errorf("got %+v, want %d shards of packages", jobs, want)
		}
		r.Edit("content/registry.toml", "[observe]", "[observe]\npackage_shards = 2")
	}
}

func TestAlertsArePlanned(t *testing.T) {
	r := testreg.New(t, false)
	plan := func(w *workspace.Workspace) (any, error) {
		jobs, err := ci.Plan(w)
		if err == nil && !slices.Equal(jobs.Alerts, []ci.Alert{{Destination: "webhook", Class: change.Indeterminate}}) {
			t.Errorf("got %+v", jobs.Alerts)
		}
		return nil, err
	}
	r.Edit("content/registry.toml", "[observe]", "[alerts]\nwebhook = 'needs-review'\n[observe]")
	r.Do(plan)

	// The file is public, so the error must not repeat what may be the secret address.
	r.Edit("content/registry.toml", "needs-review", "https://chat.example/SECRET")
	err := r.Try(plan)
	if err == nil || !strings.Contains(err.Error(), "alerts.webhook") || strings.Contains(err.Error(), "chat.example") {
		t.Errorf("got %v", err)
	}
}

// A step that names a secret or a cache is easy to add to the wrong job.
func TestSecretsAndNotesNeverMeet(t *testing.T) {
	data, err := os.ReadFile("github/workflows/passport-publish.yml")
	if err != nil {
		t.Fatal(err)
	}
	var workflow struct{ Jobs map[string]any }
	if err := yaml.Unmarshal(data, &workflow); err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{
		"secrets.":                     {"alert", "command", "observe", "publish"},
		"secrets.PASSPORT_SIGNING_KEY": {"publish"},
		"secrets.PASSPORT_WEBHOOK_URL": {"alert"},
		"issues:write":                 {"alert"},
		"contents:write":               {"alert", "plan", "publish"},
		"passport run":                 {"command", "observe", "packages", "publish"},
		"plan.outputs.digest":          {"alert", "command", "observe", "packages", "publish"},
		"--packages":                   {"packages"},
		"--allow-exec":                 {"command"},
		"import --sync":                {"plan"},
		"plan.outputs.notes":           {"packages"},
		"notes.zip":                    {"packages"},
		"uses:actions/cache":           nil,
	}
	for text, wanted := range want {
		var got []string
		for _, name := range slices.Sorted(maps.Keys(workflow.Jobs)) {
			if strings.Contains(fmt.Sprint(workflow.Jobs[name]), text) {
				got = append(got, name)
			}
		}
		if !slices.Equal(got, wanted) {
			t.Errorf("%q is in the jobs %q, want %q", text, got, wanted)
		}
	}
}
