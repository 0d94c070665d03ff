package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/passport/passport/internal/model/engine"
)

func reply(ticker, decision, more string) engine.Reply {
	return engine.Reply{JSON: fmt.Appendf(nil, `{"ticker":%q,"decision":%q,"data_as_of":"2026-12-24","engine_version":"1.0.0"%s}`, ticker, decision, more)}
}

func TestGradeAtTheBoundaries(t *testing.T) {
	m, err := engine.ParseManifest([]byte(manifest))
	if err != nil {
		t.Fatal(err)
	}
	watch := func(more string) engine.Reply { return reply("A", "WATCH", more) }
	declined := reply("A", "INSUFFICIENT_DATA", "")
	for name, c := range map[string]struct {
		replies [2]engine.Reply
		want    engine.Finding
	}{
		"exactly half substantive":  {[2]engine.Reply{watch(""), watch(`,"rationale":"differs","other":1`)}, ""},
		"none substantive":          {[2]engine.Reply{declined, declined}, engine.TooFewSubstantive},
		"value within 1%":           {[2]engine.Reply{watch(`,"fair_value":100`), watch(`,"fair_value":99`)}, ""},
		"value past 1%":             {[2]engine.Reply{watch(`,"fair_value":100`), watch(`,"fair_value":98.9`)}, engine.RepeatsDisagree},
		"value only once":           {[2]engine.Reply{watch(`,"fair_value":100`), watch("")}, engine.RepeatsDisagree},
		"confidence within 0.02":    {[2]engine.Reply{watch(`,"confidence":0.5`), watch(`,"confidence":0.52`)}, ""},
		"confidence past 0.02":      {[2]engine.Reply{watch(`,"confidence":0.5`), watch(`,"confidence":0.521`)}, engine.RepeatsDisagree},
		"another decision":          {[2]engine.Reply{watch(""), reply("A", "PASS", "")}, engine.RepeatsDisagree},
		"confidence above 1":        {[2]engine.Reply{watch(`,"confidence":50`), watch(`,"confidence":50`)}, engine.AnswerInvalid},
		"another ticker":            {[2]engine.Reply{watch(""), reply("B", "WATCH", "")}, engine.AnswerInvalid},
		"a decision not declared":   {[2]engine.Reply{reply("A", "BUY", ""), reply("A", "BUY", "")}, engine.AnswerInvalid},
		"two decisions in one text": {[2]engine.Reply{watch(`,"decision":"PASS"`), watch("")}, engine.AnswerInvalid},
	} {
		g := engine.NewGrade(m)
		other := reply("B", "INSUFFICIENT_DATA", "")
		g.Answers(&engine.Benchmark{Tickers: []string{"A", "B"}}, [][2]engine.Reply{c.replies, {other, other}})
		want := slices.DeleteFunc([]engine.Finding{c.want}, func(f engine.Finding) bool { return f == "" })
		if !slices.Equal(g.Findings, want) {
			t.Errorf("%s: got %v %q, want %v", name, g.Findings, g.Reasons, want)
		}
	}
}
