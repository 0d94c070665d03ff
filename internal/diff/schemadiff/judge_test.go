package schemadiff_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/model/change"
)

func decode(t *testing.T, schema string) any {
	t.Helper()
	value, err := canon.Decode([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func classes(changes []change.Change) string {
	var all []string
	for _, c := range changes {
		all = append(all, string(c.Class))
	}
	return strings.Join(all, " ")
}

func TestInputsAndOutputsBreakInOppositeDirections(t *testing.T) {
	const object = `"type":"object","properties":{"a":{"type":"string"}}`
	tests := []struct{ old, current, input, output string }{
		{`{"maximum":9}`, `{"maximum":9.0}`, "", ""},
		{`{"maximum":9}`, `{"maximum":5}`, "breaking", "non_breaking"},
		{`{"enum":["a"]}`, `{"enum":["a","b"]}`, "non_breaking", "breaking"},
		{`{"type":"string"}`, `{"type":"integer"}`, "breaking", "breaking"},
		{`{` + object + `}`, `{` + object + `,"required":["a"]}`, "breaking", "non_breaking"},
		{`{"description":"a"}`, `{"description":"b"}`, "indeterminate", "indeterminate"},
		{`{"$ref":"https://a.example/1"}`, `{"$ref":"https://a.example/2"}`, "indeterminate", "indeterminate"},
	}
	for _, test := range tests {
		var judge schemadiff.Judge
		input := classes(judge.Inputs(decode(t, test.old), decode(t, test.current)))
		output := classes(judge.Outputs(decode(t, test.old), decode(t, test.current)))
		if input != test.input || output != test.output {
			t.Errorf("from %s to %s: got %q and %q, want %q and %q",
				test.old, test.current, input, output, test.input, test.output)
		}
	}
}

func TestOnlyTheEditThatBreaksIsBlamed(t *testing.T) {
	const schema = `{"type":"object","properties":{"a":{"type":"integer","maximum":%d},"b":{"type":"integer","maximum":%d}}}`
	var judge schemadiff.Judge
	got := map[string]string{}
	for _, c := range judge.Inputs(decode(t, fmt.Sprintf(schema, 5, 5)), decode(t, fmt.Sprintf(schema, 4, 6))) {
		got[c.Path] = fmt.Sprintf("%s %s %s", c.Class, c.Reason, c.Example)
	}
	want := map[string]string{
		"$.properties.a.maximum": `breaking UPPER_BOUND_LOWERED {"a":5}`,
		"$.properties.b.maximum": "non_breaking UPPER_BOUND_RAISED ",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANewPropertyBreaksOnlyByPureContainment(t *testing.T) {
	const (
		old     = `{"type":"object","properties":{"a":{}}}`
		current = `{"type":"object","properties":{"a":{},"b":{"type":"string"}}}`
	)
	for strict, want := range map[bool]string{false: "non_breaking", true: "breaking"} {
		judge := schemadiff.Judge{Strict: strict}
		got := classes(judge.Inputs(decode(t, old), decode(t, current)))
		if got != want {
			t.Errorf("with Strict %t: got %q, want %q", strict, got, want)
		}
	}
}
