package ci_test

import (
	"slices"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/testreg"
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
