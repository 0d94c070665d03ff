package observe_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

func read(t *testing.T, data []byte) *surface.Observation {
	t.Helper()
	o, err := observe.File(data, "")
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestPublicSamples(t *testing.T) {
	// Each gives its protocol, state and revision, and its numbers of parts and capabilities.
	for name, want := range map[string]string{
		"ard/ai-catalog.json":                          "ard valid 0.9 5 0",
		"ard/fda-ndc-catalog.json":                     "ard valid 0.9 2 0",
		"ard/local-business-catalog.json":              "ard valid 0.9 3 0",
		"ard/noaa-weather-catalog.json":                "ard valid 0.9 2 0",
		"ard/spec-nested-catalog.json":                 "ard valid 0.9 6 0",
		"a2a/agent-card-v0.3.json":                     "a2a valid 0.3 1 2",
		"a2a/agent-card-v1.0.json":                     "a2a valid 1.0 1 2",
		"server-card/catalog-without-displayname.json": "ard valid 0.9 2 0",
		"server-card/invalid-missing-name.json":        "mcp-server-card invalid  1 0",
		"server-card/invalid-missing-schema.json":      "mcp-server-card invalid  1 0",
		"server-card/valid-minimal.json":               "mcp-server-card valid v1 1 0",
		"server-card/valid-templated-remote.json":      "mcp-server-card valid v1 2 0",
		"openapi/3.2-tags-example.yaml":                "openapi valid 3.2.0 1 4",
		"openapi/non-oauth-scopes.yaml":                "openapi valid 3.1.0 1 1",
		"openapi/payment-discovery.json":               "openapi valid 3.1.0 1 2",
		"openapi/tictactoe.json":                       "openapi valid 3.1.0 1 3",
		"openapi/tictactoe.yaml":                       "openapi valid 3.1.0 1 4",
		"openapi/webhook-example.yaml":                 "openapi valid 3.1.0 1 1",
		"webmcp/search-cars.html":                      "webmcp observed passport-forms-v1 1 1",
	} {
		o := read(t, fixture.Data(t, name))
		got := ""
		for _, p := range o.Parts {
			if p.Location == "" {
				got = fmt.Sprint(p.Name, " ", p.Status, " ", p.Revision, " ", len(o.Parts), " ", len(o.Capabilities))
			}
		}
		saved, err := canon.Format(o)
		if got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		} else if read(t, saved).Fingerprints != o.Fingerprints {
			t.Errorf("%s: saving it changed its fingerprint", name)
		}
	}
	schemas := []string{
		"ard/ai-catalog.schema.json",
		"ard/ard-entry.schema.json",
		"a2a/schema-v0.3.json",
		"server-card/schema.json",
	}
	for _, name := range schemas {
		_, err := observe.File(fixture.Data(t, name), "")
		if err == nil {
			t.Errorf("%s was taken for a document", name)
		}
	}
}

// The two tictactoe samples are different documents, so each is converted.
func TestJSONAndYAMLHaveOneFingerprint(t *testing.T) {
	samples := []string{
		"tictactoe.json",
		"tictactoe.yaml",
		"payment-discovery.json",
		"3.2-tags-example.yaml",
		"webhook-example.yaml",
		"non-oauth-scopes.yaml",
	}
	for _, name := range samples {
		data := fixture.Data(t, "openapi/"+name)
		convert := json.Marshal
		if strings.HasSuffix(name, ".json") {
			convert = yaml.Marshal
		}
		var v any
		if err := yaml.Unmarshal(data, &v); err != nil {
			t.Fatal(err)
		}
		other, err := convert(v)
		if err != nil {
			t.Fatal(err)
		}
		a := read(t, data)
		b := read(t, other)
		if a.Status != surface.Valid || a.Fingerprints != b.Fingerprints {
			t.Errorf("%s: %s, with %v and %v", name, a.Status, a.Fingerprints, b.Fingerprints)
		}
	}
}

func TestFormsBecomeSchemas(t *testing.T) {
	o := read(t, []byte(`<form toolname="book" tooldescription="Books." id="f">
		<label>Seats <input type="number" name="seats" min="1" max="4" required></label>
		<input type="hidden" name="csrf" value="SECRET"><input name="old" disabled><input name="note" value="SECRET">
		<select name="class"><option value="a">First</option><option>Second</option></select>
	</form><input type="checkbox" name="meal" form="f"><template><form toolname="inert"></form></template>
	<script>document.write('<form toolname="scripted">')</script>`))
	if len(o.Capabilities) != 1 {
		t.Fatalf("got %+v", o.Capabilities)
	}
	got := string(o.Capabilities[0].Definition)
	wanted := []string{
		`"required":["seats"]`,
		`"description":"Seats"`,
		`"maximum":4`,
		`"enum":["Second","a"]`,
		`"meal":{"type":"boolean"}`,
	}
	for _, want := range wanted {
		if !strings.Contains(got, want) || strings.Contains(got, "SECRET") || strings.Contains(got, `"old"`) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}

// Whatever a document holds, its observation can be saved, read back and compared.
func FuzzDocumentSurvivesBeingSaved(f *testing.F) {
	for _, seed := range []string{
		`{"tools":[{"name":"a","description":"b","inputSchema":{"type":"object","properties":{"c":{"$ref":"#/$defs/d"}},"$defs":{"d":{"enum":[1]}}}}]}`,
		"openapi: 3.0.3\ninfo: {title: a, version: '1'}\npaths:\n  /b/{c}:\n    get: &d\n      parameters: [{name: c, in: path, required: true, schema: {$ref: '#/components/schemas/e'}}]\n      responses: {'200': {description: f}}\n    put: *d\ncomponents: {schemas: {e: {type: string, nullable: true}}}\n",
		`{"specVersion":"0.9","entries":[{"identifier":"urn:air:a.example:b:c","displayName":"d","type":"application/a2a-agent-card+json","data":{"name":"e","skills":[{"id":"f"}]}}]}`,
		`{"protocolVersion":"0.3.0","name":"a","description":"b","url":"https://a.example","version":"1","capabilities":{},"defaultInputModes":[],"defaultOutputModes":[],"skills":[{"id":"c","name":"d","description":"e","tags":[]}]}`,
		`<link rel="ai-catalog" href="/c.json"><form toolname="a" tooldescription="b"><input name="c" type="number" min="1" required><select name="d"><option>e</select></form>`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		o, err := observe.File(data, "")
		if err != nil {
			return
		}
		saved, err := canon.Format(o)
		if err != nil {
			t.Fatal(err)
		}
		again := read(t, saved)
		want := compare.Observations(o, o, compare.Options{}) // An invalid one needs review even so.
		c := compare.Observations(o, again, compare.Options{})
		if !reflect.DeepEqual(c, want) || !reflect.DeepEqual(o.Fingerprint(), again.Fingerprint()) {
			t.Errorf("it came back changed: %+v", c)
		}
	})
}
