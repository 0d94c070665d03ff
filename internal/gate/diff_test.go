package gate

import (
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func TestDiffVerdict(t *testing.T) {
	dump := `{"tools": [{"name": "read", "inputSchema": {"type": "object"}}]}`
	whole, err := observe.File([]byte(dump), "")
	if err != nil {
		t.Fatal(err)
	}
	cutShort := *whole
	cutShort.Status = surface.Truncated

	const passes problem.Kind = 0
	for _, c := range []struct {
		name      string
		old       *surface.Observation
		current   *surface.Observation
		highest   change.Class
		threshold change.Class
		want      problem.Kind
	}{
		{"below the threshold", whole, whole, change.Indeterminate, change.Breaking, passes},
		{"at the threshold", whole, whole, change.Indeterminate, change.Indeterminate, problem.Invalid},
		{"a break despite a gap", whole, &cutShort, change.Breaking, change.Breaking, problem.Invalid},
		{"a doubt that a gap may explain", whole, &cutShort, change.Indeterminate, change.Indeterminate, problem.Unknown},
		{"a gap on the new side", whole, &cutShort, change.NonBreaking, change.Breaking, problem.Unknown},
		{"a gap on the old side", &cutShort, whole, change.NonBreaking, change.Breaking, problem.Unknown},
	} {
		comparison := new(change.Comparison)
		comparison.Highest = c.highest
		err := DiffVerdict(c.old, c.current, comparison, c.threshold)
		got := passes
		if err != nil {
			got = problem.KindOf(err)
		}
		if got != c.want {
			t.Errorf("%s: exit status %d (%v), want %d", c.name, got, err, c.want)
		}
	}
}
