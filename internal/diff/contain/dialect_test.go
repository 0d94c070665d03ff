package contain_test

import (
	"fmt"
	"testing"

	"github.com/passport/passport/internal/diff/contain"
)

func TestPatternsMeanWhatECMA262Says(t *testing.T) {
	for _, c := range []struct {
		sub, super string
		answer     contain.Answer
	}{
		{`^[\w\s]+$`, `^[\x00-\x7f]+$`, contain.Found},
		{`^[^\n]*$`, `^.*$`, contain.Found},
		{`^.$`, `^[^\r\u2028]$`, contain.None},
		{`^\S$`, `^[^\v\ufeff]$`, contain.None},
		{`^[^\s]$`, `^[\S]$`, contain.None},
		{`^[\S]$`, `^[^\s]$`, contain.None},
		{`^-$`, `^[\s-_]$`, contain.None},
		{`^[.]\.\\s$`, `^\.[.]\\[s]$`, contain.None},
		{`^\n$`, `^[^]$`, contain.None},
		{`^\ud83d\ude00$`, `^a$`, contain.Found},
		{`^\u{1F600}$`, `^\ud83d\ude00$`, contain.None},
		{`^a$`, `^[[:alpha:]]$`, contain.Unknown},
		{`^\n$`, `(?s)^.$`, contain.Unknown},
	} {
		schema := func(pattern string) any { return map[string]any{"type": "string", "pattern": pattern} }
		r := contain.NewChecker(contain.Budget).Counterexample(schema(c.sub), schema(c.super))
		if r.Answer != c.answer {
			t.Errorf("%s in %s: got %+v", c.sub, c.super, r)
		}
	}
}

func TestDraft7IgnoresAllBesideAReference(t *testing.T) {
	const draft7 = `"$schema": "http://json-schema.org/draft-07/schema#"`
	for _, rule := range []string{`"const": 1`, `"contains": false`, `"propertyNames": false`, `"if": true, "then": false`} {
		sub := decode(t, fmt.Sprintf(`{%s, "$ref": "#/definitions/any", "definitions": {"any": {}}, %s}`, draft7, rule))
		r := contain.NewChecker(contain.Budget).Counterexample(sub, decode(t, "{"+draft7+","+rule+"}"))
		if r.Answer != contain.Found {
			t.Errorf("%s: got %+v", rule, r)
		}
	}
}
