package surface_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/model/surface"
)

var vocabulary = surface.Vocabulary{
	{Protocol: surface.ARD, Noun: "catalog"},
	surface.MCPTerm,
	{Protocol: surface.WebMCP, Noun: "page"},
}

func parse(t *testing.T, content string) *surface.Observation {
	t.Helper()
	observation, err := vocabulary.Parse([]byte(content))
	if err != nil {
		t.Fatalf("reading %s: %v", content, err)
	}
	return observation
}

func hashOf(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// Receipts sign fingerprints, so the recipe is written out here byte for byte.
func TestTheRecipeOfAFingerprint(t *testing.T) {
	observation := parse(t, `{"protocolVersion": "2025-06-18", "serverInfo": {"name": "a"},
		"capabilities": {"tools": {}}, "tools": [{"name": "find", "description": "Finds."}]}`)

	tool := hashOf(`{"description":"Finds.","name":"find"}`)
	part := hashOf(`{"access":"open","digests":["mcp.tool ` + tool + ` find"],"evidence":"observed",` +
		`"inventories":{"mcp.prompt":"not_advertised","mcp.resource":"not_advertised",` +
		`"mcp.resource_template":"not_advertised","mcp.tool":"complete"},` +
		`"revision":"2025-06-18","server":[{"name":"a"},{"tools":{}},null],"status":"valid"}`)
	want := surface.Fingerprint{
		Algorithm:         "sha256",
		Canonicalization:  "RFC8785",
		ProjectionVersion: "passport-surface-v1",
		Value: hashOf(`{"authenticated":false,"clientCapabilities":{},"parts":{"mcp":"` + part + `"},` +
			`"projectionVersion":"passport-surface-v1"}`),
		Complete: true,
		Evidence: "derived",
	}
	if observation.Fingerprints.Passport != want {
		t.Errorf("got %+v\nwant %+v", observation.Fingerprints.Passport, want)
	}
}

func TestWhatChangesAFingerprint(t *testing.T) {
	tests := map[string]struct {
		before, after string // lists of tools
		same          bool
	}{
		"the order of tools":  {`{"name":"a"},{"name":"b"}`, `{"name":"b"},{"name":"a"}`, true},
		"a tool listed twice": {`{"name":"a"}`, `{"name":"a"},{"name":"a"}`, true},
		"a number's spelling": {`{"name":"a","n":100}`, `{"name":"a","n":1e2}`, true},
		"the order of required": {
			`{"name":"a","inputSchema":{"required":["x","y"]}}`, `{"name":"a","inputSchema":{"required":["y","x"]}}`, true,
		},
		"the order within a default": {
			`{"name":"a","inputSchema":{"default":[1,2]}}`, `{"name":"a","inputSchema":{"default":[2,1]}}`, false,
		},
		"an unknown member":        {`{"name":"a"}`, `{"name":"a","x":null}`, false},
		"an invisible character":   {`{"name":"a","title":"b"}`, `{"name":"a","title":"b\u200b"}`, false},
		"a digit past a float":     {`{"name":"a","n":9007199254740992}`, `{"name":"a","n":9007199254740993}`, false},
		"a repeated name's values": {`{"name":"a","x":1,"x":2}`, `{"name":"a","x":3,"x":2}`, false},
	}
	for name, test := range tests {
		before := parse(t, `{"tools":[`+test.before+`]}`)
		after := parse(t, `{"tools":[`+test.after+`]}`)
		same := before.Fingerprints == after.Fingerprints
		if same != test.same {
			t.Errorf("%s: the fingerprint is the same: %t, want %t", name, same, test.same)
		}
	}
}

func TestEveryItemGetsAKeyOfItsOwn(t *testing.T) {
	tests := map[string]struct {
		tools string
		want  []string
	}{
		"namesakes":       {`{"name":"a","n":1},{"name":"a","n":2},{"name":"a","n":3}`, []string{"a", "a#2", "a#3"}},
		"a number in use": {`{"name":"a","n":1},{"name":"a","n":2},{"name":"a#2"}`, []string{"a", "a#3", "a#2"}},
		"no name":         {`{"n":1}`, []string{"#" + hashOf(`{"n":1}`)[:12]}},
		"no object":       {`7`, []string{"#" + hashOf(`7`)[:12]}},
	}
	for name, test := range tests {
		var keys []string
		for _, capability := range parse(t, `{"tools":[`+test.tools+`]}`).Capabilities {
			keys = append(keys, capability.Key)
		}
		if !slices.Equal(keys, test.want) {
			t.Errorf("%s: got %q, want %q", name, keys, test.want)
		}
	}
}

func TestNotesOnATool(t *testing.T) {
	const badHeader = "its x-mcp-header is invalid"
	withProperties := func(properties string) string {
		return `{"name":"a","inputSchema":{"type":"object","properties":{` + properties + `}}}`
	}
	tests := []struct{ tool, want string }{
		{`{"name":"a","n":[9007199254740993]}`, "it has a number that a 64-bit float cannot hold"},
		{`{"name":"a","title":"\ud800"}`, "it has bad Unicode"},
		{`{"title":"a","inputSchema":{"type":"object"}}`, "it has no name"},
		{`{"name":"a","inputSchema":{}}`, "its input schema is not an object schema"},
		{withProperties(`"p":{"type":"string","x-mcp-header":"Region"}`), ""},
		{withProperties(`"p":{"type":"number","x-mcp-header":"Region"}`), badHeader},
		{withProperties(`"p":{"type":"string","x-mcp-header":"Two words"}`), badHeader},
		{withProperties(`"p":{"type":"string","x-mcp-header":"A"},"q":{"type":"string","x-mcp-header":"a"}`), badHeader},
	}
	for _, test := range tests {
		got := strings.Join(parse(t, `{"tools":[`+test.tool+`]}`).Capabilities[0].Notes, "; ")
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", test.tool, got, test.want)
		}
	}
}

func TestWhatADumpShowsOfAList(t *testing.T) {
	tests := []struct {
		dump     string
		status   surface.ListStatus
		evidence surface.Evidence
		complete bool
	}{
		{`{"tools":[]}`, "complete", "observed", true},
		{`{"tools":[],"nextCursor":null}`, "complete", "observed", true},
		{`{"tools":[],"nextCursor":"2"}`, "incomplete", "observed", false},
		{`{"prompts":[]}`, "unsupported", "not_observed", false},
		{`{"prompts":[],"capabilities":{"tools":{}}}`, "unsupported", "not_observed", false},
		{`{"prompts":[],"capabilities":{"tools":false}}`, "not_advertised", "declared", true},
		{`{"prompts":[],"capabilities":{}}`, "not_advertised", "declared", true},
	}
	for _, test := range tests {
		got := parse(t, test.dump).Parts[0].List(surface.Tool)
		if got.Status != test.status || got.Evidence != test.evidence || got.Complete != test.complete {
			t.Errorf("%s: got %+v, want %s and %s", test.dump, got, test.status, test.evidence)
		}
	}
}

func TestRederiveTakesNoDigestOnTrust(t *testing.T) {
	want := parse(t, `{"tools":[{"name":"b"},{"name":"c","x":1,"x":2}]}`)
	claimed := parse(t, `{"tools":[{"name":"a"},{"name":"c","x":1,"x":2}]}`)
	claimed.Capabilities[0].Definition = json.RawMessage(`{"name": "b"}`)
	claimed.Status = surface.Unreachable

	got, err := vocabulary.Rederive(claimed)
	if err != nil {
		t.Fatal(err)
	}
	if got.Capabilities[0].Key != "b" || got.Capabilities[0].Digest != hashOf(`{"name":"b"}`) {
		t.Errorf("got the tool %+v", got.Capabilities[0])
	}
	if got.Status != surface.Valid || got.Fingerprints != want.Fingerprints {
		t.Errorf("got %s with %+v, want valid with %+v", got.Status, got.Fingerprints, want.Fingerprints)
	}
}

func TestRederiveRefusesWhatNoObserverWrites(t *testing.T) {
	type observation = surface.Observation
	tests := []struct {
		spoil func(*observation)
		want  string
	}{
		{func(o *observation) { o.SchemaVersion = "9" }, "this release reads 0.5.0"},
		{func(o *observation) { o.Parts = nil }, "$.parts: want from 1 to 5000"},
		{func(o *observation) { o.Parts = append(o.Parts, o.Parts[0]) }, "$.parts[1].id"},
		{func(o *observation) { o.Parts[0].Location = "/other" }, "$.parts[0].id"},
		{func(o *observation) { o.Parts[0].Access = "" }, "status and access do not go together"},
		{func(o *observation) { o.Parts[0].Access = surface.Forbidden }, "status and access do not go together"},
		{func(o *observation) { o.Parts[0].Lists[0].Status = "fine" }, "a list has no known status"},
		{func(o *observation) { o.Parts[0].Lists = o.Parts[0].Lists[:3] }, "there is no list for mcp.prompt"},
		{func(o *observation) { o.Capabilities[0].Part = "other" }, "a part that is not there"},
		{func(o *observation) { o.Capabilities[0].Definition = nil }, "has no definition"},
		{
			func(o *observation) { o.Parts[0] = surface.Part{ID: "ftp", Protocol: surface.Protocol{Name: "ftp"}} },
			"does not know the protocol",
		},
	}
	for _, test := range tests {
		claimed := parse(t, `{"tools":[{"name":"a"}]}`)
		test.spoil(claimed)
		_, err := vocabulary.Rederive(claimed)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got the error %v, want %q", err, test.want)
		}
	}
}

// attempt returns a section that ended with a status. One that is valid was read.
func attempt(protocol surface.ProtocolName, location string, status surface.Status, declaredBy ...string) *surface.Section {
	section := new(surface.Section)
	section.Protocol = surface.Protocol{Name: protocol, Status: status}
	section.Location = location
	section.DeclaredBy = declaredBy
	if status == surface.Valid {
		section.Access = surface.Open
	}
	return section
}

func TestTheOutlineOfAnObservation(t *testing.T) {
	type sections = []*surface.Section
	page := func() *surface.Section { return attempt("webmcp", "/", "valid") }
	catalog := func() *surface.Section { return attempt("ard", "/a", "valid") }
	refused := attempt("mcp", "", "auth_required")
	refused.Access = "auth_required"

	tests := map[string]struct {
		sections sections
		want     string // the status, and then what holds of the observation
	}{
		"a server":             {sections{attempt("mcp", "", "valid")}, "valid conclusive repeatable complete inventory"},
		"an outage":            {sections{attempt("mcp", "", "unreachable")}, "unreachable"},
		"a demand to log in":   {sections{refused}, "auth_required conclusive"},
		"a firewall's refusal": {sections{attempt("mcp", "", "forbidden")}, "forbidden"},
		"a site that is down": {
			sections{attempt("webmcp", "/", "unreachable"), attempt("ard", "/a", "unreachable")}, "unreachable",
		},
		"a site with nothing": {sections{page(), attempt("ard", "/a", "not_found")}, "not_detected conclusive inventory"},
		"a path that is not used": {
			sections{catalog(), attempt("ard", "/b", "not_found")}, "valid conclusive repeatable complete inventory",
		},
		"a link to another origin": {
			sections{catalog(), attempt("ard", "/b", "declared_not_fetched", "ard /a")}, "valid conclusive repeatable inventory",
		},
		"a dead link": {
			sections{catalog(), attempt("ard", "/b", "not_found", "ard /a")}, "truncated conclusive repeatable inventory",
		},
		"a declared server that is down": {
			sections{catalog(), attempt("mcp", "/mcp", "unreachable", "ard /a")}, "truncated conclusive inventory",
		},
	}
	for name, test := range tests {
		o := vocabulary.New(surface.Target{}, surface.Observer{}, test.sections...)
		got := string(o.Status)
		if o.Conclusive {
			got += " conclusive"
		}
		if o.Repeatable() {
			got += " repeatable"
		}
		if o.Fingerprints.Passport.Complete {
			got += " complete"
		}
		if o.HasInventory() {
			got += " inventory"
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAPageWithoutFormsProvesNothing(t *testing.T) {
	page := attempt("webmcp", "/", "valid")
	page.Finalize()
	if page.Status != "not_detected" || page.Evidence != "not_observed" || page.Found() {
		t.Errorf("got %+v", page.Protocol)
	}
}

func TestOffers(t *testing.T) {
	tests := map[string][]string{
		``:              nil,
		`{"offers":[]}`: {"in a shape that is not known"},
		`{"offers":[{"currency":"USD","method":"x402"},{"method":"card","pricingMode":"fixed"}]}`: {"x402 USD", "card fixed"},
	}
	for payment, want := range tests {
		var capability surface.Capability
		if payment != "" {
			capability.Payment.Value = json.RawMessage(payment)
		}
		if !slices.Equal(capability.Offers(), want) {
			t.Errorf("%s: got %q, want %q", payment, capability.Offers(), want)
		}
	}
}
