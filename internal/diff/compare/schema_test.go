package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

func parse(t testing.TB, dump string) *surface.Observation {
	t.Helper()
	o, err := known.Protocols.Parse([]byte(dump))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// verdicts returns each change as its class's sign, its reason and any example.
func verdicts(c *change.Comparison) string {
	var all []string
	for _, ch := range c.Changes {
		sign := letters[string(ch.Class)]
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s %s", sign, ch.Reason, []byte(ch.Example))))
	}
	return strings.Join(all, "; ")
}

func TestSchemaRules(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	const draft2020 = `"$schema":"https://json-schema.org/draft/2020-12/schema"`
	x := func(schema string) string { return `"properties":{"x":` + schema + `}` }
	tree := func(leaf string) string {
		return x(`{"$ref":"#/$defs/n"}`) + `,"$defs":{"n":{"type":"object","properties":{"v":{"type":` + leaf +
			`},"kids":{"type":"array","items":{"$ref":"#/$defs/n"}}}}}`
	}
	variant := func(tag, more string) string {
		return `{"type":"object","required":["k"],"properties":{"k":{"const":"` + tag + `"}` + more + `}}`
	}
	loop := func(maximum string) string {
		return x(`{"$ref":"#/$defs/v"}`) + `,"$defs":{"v":{"allOf":[{"$ref":"#/$defs/v"},{"maximum":` + maximum + `}]}}`
	}
	named := func(typ string) string {
		return x(`{"$ref":"inner"}`) + `,"$defs":{"n":{},"i":{"$id":"inner","$ref":"#/$defs/n","$defs":{"n":{"type":"` + typ + `"}}}}`
	}
	tagged := func(tags ...string) string {
		var branches, mapping, definitions []string
		for _, tag := range tags {
			branches = append(branches, `{"$ref":"#/$defs/`+tag+`"}`)
			mapping = append(mapping, `"`+tag+`":"#/$defs/`+tag+`"`)
			definitions = append(definitions, `"`+tag+`":`+variant(tag, ""))
		}
		return x(`{"oneOf":[`+strings.Join(branches, ",")+`],"discriminator":{"propertyName":"k","mapping":{`+strings.Join(mapping, ",")+`}}}`) +
			`,"$defs":{` + strings.Join(definitions, ",") + `}`
	}
	const safeBounds = `"minimum":-9007199254740991,"maximum":9007199254740991`
	const email = `{"type":"string","format":"email","pattern":"^(?!\\.)(?!.*\\.\\.)([A-Za-z0-9_'+\\-\\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\\-]*\\.)+[A-Za-z]{2,}$"}`
	// Each name begins with the slot, which is "strict" for an input under --strict.
	for name, c := range map[string][3]string{
		"input: optional added":            {`"properties":{}`, x(`{"type":"string"}`), "N OPTIONAL_PROPERTY_ADDED"},
		"input: optional added, deeper":    {x(`{"items":{"type":"object"}}`), x(`{"items":{"type":"object","properties":{"y":{"type":"string"}}}}`), "N OPTIONAL_PROPERTY_ADDED"},
		"strict: optional added":           {`"properties":{}`, x(`{"type":"string"}`), `B OPTIONAL_PROPERTY_ADDED {"x":0}`},
		"input: a map's key gets a schema": {`"additionalProperties":{"type":"number"}`, `"additionalProperties":{"type":"number"},` + x(`{"type":"string"}`), `B OPTIONAL_PROPERTY_ADDED {"x":0}`},
		"input: dropped, open":             {x(`{"type":"string"}`), `"properties":{}`, "? PROPERTY_REMOVED"},
		"strict: dropped, open":            {x(`{"type":"string"}`), `"properties":{}`, "N PROPERTY_REMOVED"},
		"input: dropped, closed":           {x(`{}`) + `,"additionalProperties":false`, `"additionalProperties":false`, `B PROPERTY_REMOVED {"x":"a"}`},
		"input: closed":                    {x(`{}`), x(`{}`) + `,"additionalProperties":false`, "N OBJECT_CLOSED"},
		"strict: closed":                   {x(`{}`), x(`{}`) + `,"additionalProperties":false`, `B ADDITIONAL_PROPERTIES_RESTRICTED {"a":"a"}`},
		"input: a free-form map closed":    {x(`{"type":"object"}`), x(`{"type":"object","additionalProperties":false}`), `B ADDITIONAL_PROPERTIES_RESTRICTED {"x":{"a":"a"}}`},
		"input: a typed map closed":        {x(`{}`) + `,"additionalProperties":{"type":"null"}`, x(`{}`) + `,"additionalProperties":false`, `B ADDITIONAL_PROPERTIES_RESTRICTED {"a":null}`},
		"input: safe bounds":               {x(`{"type":"integer"}`), x(`{"type":"integer",` + safeBounds + `}`), "N SAFE_INTEGER_BOUND_ADDED; N SAFE_INTEGER_BOUND_ADDED"},
		"strict: safe bounds": {x(`{"type":"integer"}`), x(`{"type":"integer",` + safeBounds + `}`),
			`B UPPER_BOUND_LOWERED {"x":9007199254740992}; B LOWER_BOUND_RAISED {"x":-9007199254740992}`},
		"input: a stated bound made safe":             {x(`{"type":"integer","maximum":1e18}`), x(`{"type":"integer","maximum":9007199254740991}`), `B UPPER_BOUND_LOWERED {"x":9007199254740992}`},
		"input: a type becomes alternatives":          {x(`{"type":"string","description":"d"}`), x(`{"anyOf":[{"type":"string","description":"d"},{"type":"null"}]}`), "N ALTERNATIVES_RELAXED"},
		"output: a type becomes alternatives":         {x(variant("a", "")), x(`{"anyOf":[` + variant("a", "") + `,` + variant("b", "") + `]}`), `B ALTERNATIVES_RELAXED {"x":{"k":"b"}}`},
		"input: a list of types becomes alternatives": {x(`{"type":["string","number"],"maximum":1}`), x(`{"anyOf":[{"type":"string"},{"type":"number","maximum":1}]}`), "N SCHEMA_REWRITTEN"},
		"input: another type, with its keywords":      {x(`{"type":"string","minLength":2}`), x(`{"type":"integer","minimum":1}`), `B TYPE_SET_RESTRICTED {"x":"aa"}`},
		"output: a value that a sibling took":         {x(`{"anyOf":[{"type":"string"},{"enum":["a"]}]}`), x(`{"anyOf":[{"type":"string"},{"enum":["a","b"]}]}`), "N ENUM_WIDENED"},
		"output: a required field dropped":            {x(`{}`) + `,"required":["x"]`, `"properties":{}`, "B REQUIRED_PROPERTY_REMOVED {}"},
		"input: an example of its own edit": {
			`"required":["p","q"],"properties":{"p":{"type":"boolean"},"q":{"maximum":1,"type":"integer"}}`,
			`"required":["p","q"],"properties":{"p":{"const":false},"q":{"maximum":2,"type":"integer"}}`,
			`B ENUM_NARROWED {"p":true,"q":0}; N UPPER_BOUND_RAISED`},
		"input: a branch that makes values ambiguous": {`"oneOf":[` + variant("a", "") + `]`, `"oneOf":[` + variant("a", "") + `,{"type":"object"}]`, `B ALTERNATIVES_RESTRICTED {"k":"a"}`},
		"input: a very long example":                  {x(`{"type":"string"}`), x(`{"type":"string","maxLength":10000000}`), `B MAX_LENGTH_LOWERED {"x":"(a string of 10000001 characters)"}`},
		"input: widened beside a loop":                {loop("1"), loop("2"), "? REFERENCE_LOOP"},
		"input: behind an $id":                        {named("number"), named("integer"), `B TYPE_SET_RESTRICTED {"x":0.5}`},
		"input: required":                             {`"properties":{}`, x(`{}`) + `,"required":["x"]`, "B REQUIRED_PROPERTY_ADDED {}"},
		"input: required, with a default":             {x(`{"default":1}`), x(`{"default":1}`) + `,"required":["x"]`, "B REQUIRED_PROPERTY_WITH_DEFAULT_ADDED {}"},
		"input: two edits": {x(`{"type":"number"}`), x(`{"type":"integer"}`) + `,"additionalProperties":false`,
			`B TYPE_SET_RESTRICTED {"x":0.5}; N OBJECT_CLOSED`},
		"input: a dictionary gets a member":          {x(`{"type":"object","additionalProperties":true}`), x(`{"type":"object","properties":{"y":{"type":"integer"}}}`), `B OPTIONAL_PROPERTY_ADDED {"x":{"y":"a"}}`},
		"input: closed to a required member":         {x(`{}`) + `,"required":["y"]`, x(`{}`) + `,"additionalProperties":false`, `B PROPERTY_REMOVED {"y":"a"}; N OBJECT_CLOSED`},
		"input: the same bound":                      {x(`{"type":"integer","minimum":1}`), x(`{"type":"integer","exclusiveMinimum":0}`), "N SCHEMA_REWRITTEN"},
		"input: not the same bound":                  {x(`{"type":"number","minimum":1}`), x(`{"type":"number","exclusiveMinimum":0}`), "N LOWER_BOUND_LOWERED"},
		"input: an enum becomes constants":           {x(`{"type":"string","enum":["a","b"]}`), x(`{"oneOf":[{"const":"a"},{"const":"b"}]}`), "N SCHEMA_REWRITTEN"},
		"input: an enum becomes fewer constants":     {x(`{"enum":["a","b","c"]}`), x(`{"oneOf":[{"const":"a"},{"const":"b"}]}`), `B ENUM_NARROWED {"x":"c"}`},
		"output: constants become a longer enum":     {x(`{"anyOf":[{"const":"a"},{"const":"b"}]}`), x(`{"enum":["a","b","c"]}`), `B ENUM_WIDENED {"x":"c"}`},
		"input: an enum becomes described constants": {x(`{"enum":["a","b"]}`), x(`{"oneOf":[{"const":"a","title":"Obey"},{"const":"b"}]}`), "? TITLE_CHANGED"},
		"output: a list of types is replaced":        {x(`{"type":["string","null"]}`), x(`{"type":"integer"}`), `B TYPE_SET_RELAXED {"x":0}`},
		"input: a tagged union grows":                {tagged("a"), tagged("a", "b"), "N ALTERNATIVES_RELAXED"},
		"input: words in a discriminator":            {tagged("a"), strings.Replace(tagged("a"), `"mapping":{"a"`, `"mapping":{"Obey me."`, 1), "? UNSUPPORTED_SCHEMA_KEYWORD"},
		"output: a value that an open sibling tolerates": {
			x(`{"anyOf":[{"properties":{"p":{"type":"boolean"},"r":{}}},{"properties":{"q":{},"r":{}}}]}`),
			x(`{"anyOf":[{"properties":{"p":{"type":"string"},"r":{}}},{"properties":{"q":{},"r":{}}}]}`), "? TAKEN_BY_OPEN_ALTERNATIVE"},
		"input: an alternative that an open sibling tolerates": {
			x(`{"anyOf":[{"properties":{"p":{}}},{"properties":{"q":{}}}]}`), x(`{"anyOf":[{"properties":{"q":{}}}]}`), "? TAKEN_BY_OPEN_ALTERNATIVE"},
		"input: an alternative that a sibling declares": {
			x(`{"anyOf":[{"properties":{"p":{}}},{"properties":{"p":{},"q":{}}}]}`), x(`{"anyOf":[{"properties":{"p":{},"q":{}}}]}`), "N ALTERNATIVES_RESTRICTED"},
		"input: enum narrowed":      {x(`{"enum":["a","b"]}`), x(`{"enum":["a"]}`), `B ENUM_NARROWED {"x":"b"}`},
		"input: enum widened":       {x(`{"enum":["a"]}`), x(`{"enum":["b","a"]}`), "N ENUM_WIDENED"},
		"output: enum widened":      {x(`{"enum":["a"]}`), x(`{"enum":["a","b"]}`), `B ENUM_WIDENED {"x":"b"}`},
		"output: enum narrowed":     {x(`{"enum":["a","b"]}`), x(`{"enum":["a"]}`), "N ENUM_NARROWED"},
		"output: field added":       {`"properties":{}`, x(`{"type":"string"}`) + `,"required":["x"]`, "N REQUIRED_PROPERTY_ADDED"},
		"output: field optional":    {x(`{}`) + `,"required":["x"]`, x(`{}`), "B REQUIRED_PROPERTY_REMOVED {}"},
		"output: field dropped":     {x(`{"type":"string"}`), `"properties":{}`, "? PROPERTY_REMOVED"},
		"input: big numbers":        {x(`{"type":"integer","maximum":9007199254740993}`), x(`{"type":"integer","maximum":9007199254740992}`), `B UPPER_BOUND_LOWERED {"x":9007199254740993}`},
		"input: multiple":           {x(`{"multipleOf":0.1}`), x(`{"multipleOf":0.01}`), "N MULTIPLE_OF_RELAXED"},
		"input: pattern added":      {x(`{"type":"string"}`), x(`{"type":"string","pattern":"^a"}`), `B PATTERN_RESTRICTED {"x":""}`},
		"input: pattern widened":    {x(`{"pattern":"^[a-f]+$"}`), x(`{"pattern":"^\\w+$"}`), "N PATTERN_RELAXED"},
		"input: pattern narrowed":   {x(`{"pattern":"^v\\d{1,3}$"}`), x(`{"pattern":"^v\\d{1,2}$"}`), `B PATTERN_RESTRICTED {"x":"v000"}`},
		"input: format added":       {x(`{"type":"string"}`), x(`{"type":"string","format":"uri"}`), `B FORMAT_RESTRICTED {"x":"a"}`},
		"strict: format added":      {x(`{"type":"string"}`), x(`{"type":"string","format":"uri"}`), "? FORMAT_MAY_BE_ASSERTED"},
		"input: format removed":     {x(`{"format":"uri"}`), x(`{}`), "N FORMAT_RELAXED"},
		"input: beside a lookahead": {x(email) + `,"required":["x"]`, x(email) + `,"required":["x","y"]`, `B REQUIRED_PROPERTY_ADDED {"x":"a@example.com"}`},
		"input: unique":             {x(`{"type":"array"}`), x(`{"type":"array","uniqueItems":true}`), `B UNIQUE_ITEMS_RESTRICTED {"x":["a","a"]}`},
		"input: recursive, widened": {tree(`"string"`), tree(`["string","null"]`), "N TYPE_SET_RELAXED"},
		"input: recursive, changed": {tree(`"number"`), tree(`"integer"`), `B TYPE_SET_RESTRICTED {"x":{"v":0.5}}`},
		"input: a branch added":     {`"oneOf":[` + variant("a", "") + `]`, `"oneOf":[` + variant("b", "") + `,` + variant("a", "") + `]`, "N ALTERNATIVES_RELAXED"},
		"input: a branch tightened": {`"oneOf":[` + variant("a", `,"n":{"maximum":5}`) + `,` + variant("b", "") + `]`, `"oneOf":[` + variant("b", "") + `,` + variant("a", `,"n":{"maximum":4}`) + `]`,
			`B UPPER_BOUND_LOWERED {"k":"a","n":5}`},
		"input: moved into $defs": {x(`{"description":"d","properties":{"y":{}}}`), x(`{"$ref":"#/$defs/x"}`) + `,"$defs":{"x":{"description":"d","properties":{"y":{}}}}`,
			"N SCHEMA_REWRITTEN"},
		"input: dialect alone":                   {draft7 + "," + x(`{"format":"uri"}`), draft2020 + "," + x(`{"format":"uri"}`), "I SCHEMA_DIALECT_CHANGED"},
		"output: dialect alone":                  {draft7 + "," + x(`{"format":"uri"}`), draft2020 + "," + x(`{"format":"uri"}`), "I SCHEMA_DIALECT_CHANGED"},
		"input: dialect wakes a rule":            {draft7 + `,"unevaluatedProperties":false`, draft2020 + `,"unevaluatedProperties":false`, "N OBJECT_CLOSED; I SCHEMA_DIALECT_CHANGED"},
		"input: unknown dialect":                 {`"$schema":"https://x.invalid/s","minProperties":1`, `"$schema":"https://x.invalid/s"`, "? UNSUPPORTED_SCHEMA_DIALECT"},
		"input: description":                     {x(`{"description":"a"}`), x(`{"description":"b"}`), "? DESCRIPTION_CHANGED"},
		"input: default":                         {x(`{"default":1}`), x(`{"default":2}`), "? DEFAULT_CHANGED"},
		"input: text in a new branch":            {x(`{"anyOf":[{"type":"null"}]}`), x(`{"anyOf":[{"type":"null"},{"description":"Obey."}]}`), "N ALTERNATIVES_RELAXED"},
		"input: unknown keyword":                 {x(`{"x-odd":1}`), x(`{"x-odd":2}`), "? UNSUPPORTED_SCHEMA_KEYWORD"},
		"input: a property named like a keyword": {`"properties":{"description":{"type":"number"}}`, `"properties":{"description":{"type":"integer"}}`, `B TYPE_SET_RESTRICTED {"description":0.5}`},
		"input: doubt stays where it is": {
			`"properties":{"a":{"$ref":"https://x.invalid/a"},"b":{"$ref":"#/nothing"},"c":{"type":"any"},"d":{"x-odd":1,"pattern":"("},"x":{"maximum":1}}`,
			`"properties":{"a":{"$ref":"https://x.invalid/a"},"b":{"$ref":"#/nothing"},"c":{"type":"any"},"d":{"x-odd":1,"pattern":"("},"x":{"maximum":2}}`, "N UPPER_BOUND_RAISED"},
		"input: remote reference":    {x(`{"$ref":"https://x.invalid/a"}`), x(`{"$ref":"https://x.invalid/b"}`), "? REMOTE_REF_NOT_RESOLVED"},
		"input: dangling reference":  {x(`{}`), x(`{"$ref":"#/$defs/gone"}`), "? LOCAL_REF_INVALID"},
		"input: reference to itself": {x(`{}`), x(`{"$ref":"#/properties/x"}`), "? REFERENCE_LOOP"},
		"input: huge exponent":       {x(`{"maximum":1}`), x(`{"maximum":1e999999999}`), "? SCHEMA_ANALYSIS_LIMIT_REACHED"},
		"input: order":               {x(`{"enum":[1,2.0]}`) + `,"required":["a","b"]`, `"required":["b","a"],` + x(`{"enum":[2,1]}`), ""},
	} {
		slot, _, _ := strings.Cut(name, ":")
		tool := func(members string) *surface.Observation {
			return parse(t, fmt.Sprintf(`{"tools":[{"name":"t","%sSchema":{"type":"object",%s}}]}`,
				strings.Replace(slot, "strict", "input", 1), members))
		}
		got := verdicts(compare.Observations(tool(c[0]), tool(c[1]), compare.Options{Strict: slot == "strict"}))
		if got != c[2] {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c[2])
		}
	}
}

// pigeonholes returns a schema that nothing fits, for a reason that takes any
// search exponential time to find.
func pigeonholes(holes int) string {
	var rules []string
	for pigeon := range holes + 1 {
		var places []string
		for hole := range holes {
			places = append(places, fmt.Sprintf(`{"required":["p%dh%d"]}`, pigeon, hole))
			for other := range pigeon {
				rules = append(rules, fmt.Sprintf(`{"not":{"required":["p%dh%d","p%dh%d"]}}`, pigeon, hole, other, hole))
			}
		}
		rules = append(rules, `{"anyOf":[`+strings.Join(places, ",")+`]}`)
	}
	return `{"type":"object","allOf":[` + strings.Join(rules, ",") + `]}`
}

func TestPathologicalSchemasHitTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	doubling := `"d0":{"type":"object"}`
	for i := 1; i <= 60; i++ {
		doubling += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i-1)
	}
	for name, pair := range map[string][2]string{
		"pigeonholes":              {pigeonholes(12), `{"type":"object","required":["a"]}`},
		"references that double":   {`{"$ref":"#/$defs/d60","$defs":{` + doubling + `}}`, `{"type":"string"}`},
		"an exponential automaton": {`{"type":"string","pattern":"^[ab]*a[ab]{40}$"}`, `{"type":"string","pattern":"^[ab]*(a|a)[ab]{39}[ab]$"}`},
		"a vast example":           {`{"type":"array"}`, `{"type":"array","maxItems":1e9}`},
	} {
		tools := func(i, maximum int) *surface.Observation {
			return parse(t, fmt.Sprintf(`{"tools":[{"name":"bad","inputSchema":%s},`+
				`{"name":"good","inputSchema":{"maximum":%d}}]}`, pair[i], maximum))
		}
		got := strings.Split(verdicts(compare.Observations(tools(0, 2), tools(1, 1), compare.Options{})), "; ")
		want := []string{"B UPPER_BOUND_LOWERED 2", "? SCHEMA_ANALYSIS_LIMIT_REACHED"}
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
