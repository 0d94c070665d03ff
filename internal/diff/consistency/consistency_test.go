package consistency_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

func document(t *testing.T, protocol surface.ProtocolName, content string) *surface.Section {
	t.Helper()
	section := &formattest.Read(t, known.Named(protocol), content).Section
	section.Name = protocol
	section.Access = surface.Open
	return section
}

// endpoint returns an MCP server that gave some replies, and that a server card declares.
func endpoint(t *testing.T, replies string) *surface.Section {
	t.Helper()
	observation, err := known.Protocols.Parse([]byte(replies))
	if err != nil {
		t.Fatal(err)
	}
	section := observation.Sections()[0]
	section.DeclaredBy = []string{"mcp-server-card"}
	return section
}

// unread returns a part that a server card declares, and that was not read.
func unread(protocol surface.ProtocolName, status surface.Status) *surface.Section {
	attempt := surface.Protocol{Name: protocol, Status: status}
	return &surface.Section{Part: surface.Part{Protocol: attempt, DeclaredBy: []string{"mcp-server-card"}}}
}

// checkResults checks the results, in order, of the checks whose names have a prefix.
func checkResults(t *testing.T, prefix, want string, sections ...*surface.Section) {
	t.Helper()
	observation := known.Protocols.New(surface.Target{Origin: "https://service.example"}, surface.Observer{}, sections...)
	findings := consistency.Of(observation).Findings
	var got []string
	for _, finding := range findings {
		if strings.HasPrefix(finding.Check, prefix) {
			got = append(got, string(finding.Result))
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q, from %+v", got, want, findings)
	}
}

func TestADeclaredDocument(t *testing.T) {
	tests := map[surface.Status]string{
		"invalid":              "mismatch",
		"not_found":            "mismatch",
		"unreachable":          "indeterminate",
		"declared_not_fetched": "indeterminate",
	}
	for status, want := range tests {
		checkResults(t, "declared_document", want, unread(surface.OpenAPI, status))
	}
}

func TestAdvertisedLists(t *testing.T) {
	tests := map[string]string{
		`{"capabilities": {"tools": {}}, "tools": []}`:                    "match",
		`{"capabilities": {"tools": {}}, "tools": [], "nextCursor": "a"}`: "indeterminate",
		`{"capabilities": {"prompts": {}}, "tools": []}`:                  "mismatch match",
		`{"capabilities": {"resources": {}}, "resources": []}`:            "match not_applicable",
	}
	for replies, want := range tests {
		checkResults(t, "advertised_list", want, endpoint(t, replies))
	}
}

func TestACardAndItsEndpoint(t *testing.T) {
	const card = `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
		"name": "com.example/weather", "version": "1", "description": "Forecasts."}`
	named := func(identity string) *surface.Section {
		return endpoint(t, `{"tools": [], "serverInfo": `+identity+`}`)
	}
	// The results are those for the name, for speaking MCP and for the version.
	tests := map[string]*surface.Section{
		"match match match":            named(`{"name": "com.example/weather", "version": "1"}`),
		"indeterminate match mismatch": named(`{"name": "weather", "version": "2"}`),
		"mismatch match indeterminate": named(`{"name": "other"}`),
		"mismatch":                     unread(surface.MCP, surface.NotMCP),
		"indeterminate":                unread(surface.MCP, surface.Unreachable),
	}
	for want, server := range tests {
		checkResults(t, "card_", want, document(t, surface.ServerCard, card), server)
	}
}

const openAPIStart = "openapi: 3.1.0\ninfo: {title: a, version: '1'}\n"

func TestTheServersOfAnOpenAPIDocument(t *testing.T) {
	tests := map[string]string{
		`{url: /v1}`:                           "match",
		`{url: 'https://service.example:443'}`: "match",
		`{url: 'http://service.example'}`:      "mismatch",
		`{url: '{base}/v1'}`:                   "indeterminate",
		`{url: 'https://{host}', variables: {host: {default: other.example}}}`: "mismatch",
	}
	for server, want := range tests {
		checkResults(t, "openapi_server", want, document(t, surface.OpenAPI, openAPIStart+"paths: {}\nservers: ["+server+"]"))
	}
}

func TestAnOperationAndAToolThatShareAnID(t *testing.T) {
	const api = openAPIStart + `paths: {/a: {post: {x-interfacedelta-capability: a, requestBody: {required: true,
  content: {application/json: {schema: {type: object, properties: {n: {type: integer, minimum: 1}}}}}}}}}`
	tool := func(name, id, bound string) string {
		return `{"name": "` + name + `", "_meta": {"com.interfacedelta/capabilityId": "` + id + `"},
			"inputSchema": {"type": "object", "properties": {"n": {"type": "integer", ` + bound + `}}}}`
	}
	tests := map[string]string{
		"match":                         tool("x", "a", `"exclusiveMinimum": 0`),
		"mismatch":                      tool("x", "a", `"minimum": 0`),
		"not_applicable not_applicable": tool("x", "b", `"minimum": 1`),
		"indeterminate":                 tool("x", "a", `"minimum": 1`) + "," + tool("y", "a", `"minimum": 1`),
	}
	for want, tools := range tests {
		checkResults(t, "shared_id_input", want, document(t, surface.OpenAPI, api), endpoint(t, `{"tools": [`+tools+`]}`))
	}
}
