package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/model/agent"
)

func TestAnEngineThatFallsInTierHasChanged(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	answerAfter := func(fault string) string {
		r.Examine("alpha", "1.0.0", fault)
		return words(builtSite(mustRender(r)).between(t, "e/alpha/index.html", "Has it changed?", "</section>"))
	}
	const fall = "fell from SCHEMA_VERIFIED to REJECTED"
	expectInOrder(t, answerAfter(""), "Same manifest")
	expectInOrder(t, answerAfter("forbidden-tool"), "Yes, on", fall)
	expectInOrder(t, answerAfter(""), "Yes, on", fall, "rose from REJECTED to SCHEMA_VERIFIED")
}

func TestAScoreExplainsItsScaleAndItsCap(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Agent("writer", "one", "ES256")
	fan := r.Agent("fan", "two", "ES256")
	sibling := r.Agent("sibling", "one", "ES256")
	var outcomes []string
	for range 12 {
		outcomes = append(outcomes, fan.Reports("writer", "prose", agent.Success))
	}
	r.Submit(append(outcomes, sibling.Reports("writer", "prose", agent.Success))...)
	r.Seal()

	page := words(string(mustRender(r)["e/writer/index.html"]))
	expectInOrder(t, page, "score of 100, from 13 outcomes", "not a mark out of 100", "capped 2 outcomes", "would be 120")
	for note, want := range map[string]int{"0 capped from +10": 2, "0 not counted": 1} {
		if got := strings.Count(page, note); got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", note, got, want, page)
		}
	}
}

func TestASchemaThatMultipliesIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	// Each definition refers to the next ten times, which makes ten million paths.
	var definitions []string
	for i := range 7 {
		options := numbered(10, fmt.Sprintf(`{"$ref":"#/$defs/d%d","title":"%%d"}`, i+1))
		definitions = append(definitions, fmt.Sprintf(`"d%d":{"anyOf":[%s]}`, i, options))
	}
	r := testreg.New(t, false)
	server := testreg.NewServer(t)
	server.SetTools(`{"name":"t","inputSchema":{"type":"object","properties":{"a":{"$ref":"#/$defs/d0"}},` +
		`"$defs":{` + strings.Join(definitions, ",") + `,"d7":{"type":"string"}}}}`)
	r.ObserveAt("service", server.URL+"/mcp")
	expectInOrder(t, string(mustRender(r)["e/service/index.html"]), "It takes more than is listed here")
}

func TestOverridesOfAnEarlierEditionAreNamed(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, false)
	r.Observe("alpha", 1)
	r.Write("templates/style.css", []byte("body { color: teal; }"))
	r.Write("templates/verify/ui.js", []byte("export {};"))
	r.Write("templates/page.html", []byte("{{/* Templates, edition 2. */}}Ours"))
	_, built, err := render(r)
	r.Check(err)
	warnings := strings.Join(built.Warnings, "\n")
	expectInOrder(t, warnings, "templates/style.css lacks the comment", "templates/verify/ui.js replaces")
	expectNone(t, warnings, "page.html")

	r.Write("templates/log.html", []byte("{{.Page.Gone}}"))
	_, _, err = render(r)
	expectInOrder(t, fmt.Sprint(err, problem.HintOf(err)), "log.html:1", "if it was made for an earlier release")
}
