package replay

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// observed returns a listing of one tool, or a failure to start if the outcome is a sentence. The machine
// is the runtime's name, version and platform, and then the sandbox.
func observed(t *testing.T, outcome, machine string) *surface.Observation {
	observation, err := observe.File([]byte(`{"tools":[{"name":"`+outcome+`","inputSchema":{}}]}`), "mcp")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(outcome, " ") {
		attempt := surface.Protocol{Name: surface.MCP, Status: surface.DidNotStart, Reason: outcome}
		observation = known.Protocols.New(surface.Target{}, surface.Observer{}, &surface.Section{Part: surface.Part{Protocol: attempt}})
	}
	words := strings.Fields(machine)
	observation.Package = &surface.Package{
		Runtime: surface.Runtime{Name: words[0], Version: words[1], Platform: words[2]},
		Sandbox: surface.Sandbox(words[3]),
	}
	return observation
}

func TestADifferenceCountsOnlyOnALikeMachine(t *testing.T) {
	const (
		node   = "node 22.1.0 linux/amd64 bubblewrap"
		python = "python 3.11.2 linux/amd64 bubblewrap"
		ended  = "it ended before it answered"
		slow   = "it did not answer in time"
	)
	cases := []struct {
		recorded, then, replayed, now string
		want                          Verdict
	}{
		{"read", node, "read", node, Same},
		{"read", node, "read", "node 24.0.0 darwin/arm64 none", Same},
		{"read", node, "write", node, Different},
		{"read", node, "write", "node 22.9.1 linux/amd64 bubblewrap", Different},
		{"read", node, "write", "node 24.1.0 linux/amd64 bubblewrap", Unknown},
		{"read", node, "write", "node 22.1.0 linux/arm64 bubblewrap", Unknown},
		{"read", node, "write", "node 22.1.0 linux/amd64 none", Unknown},
		{"read", python, "write", "python 3.11.9 linux/amd64 bubblewrap", Different},
		{"read", python, "write", "python 3.12.2 linux/amd64 bubblewrap", Unknown},
		{ended, node, ended, node, Same},
		{ended, node, "it closed its output", node, Same},
		{ended, node, "read", node, Different},
		{"read", node, ended, node, Different},
		{"read", node, slow, node, Unknown},
		{ended, node, slow, node, Unknown},
		{slow, node, "read", node, Unknown},
	}
	statuses := map[Verdict]problem.Kind{Different: problem.Invalid, Unknown: problem.Unknown}
	for _, c := range cases {
		result := judge(observed(t, c.recorded, c.then), observed(t, c.replayed, c.now))
		if result.Verdict != c.want {
			t.Errorf("%+v: the verdict is %s (%s)", c, result.Verdict, result.Doubt)
		}
		err := result.Err()
		if (err == nil) != (c.want == Same) || err != nil && problem.KindOf(err) != statuses[c.want] {
			t.Errorf("%+v: the error is %v", c, err)
		}
	}
}
