package servercard_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/servercard"
)

const (
	remotes = `{"type": "sse", "url": "/a"}, {"type": "streamable-http", "url": "/b"}`
	card    = `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
		"name": "com.example/weather", "version": "1.0", "description": "Forecasts.", "remotes": [` + remotes + `]}`
)

func edited(old, replacement string) string { return strings.Replace(card, old, replacement, 1) }

func TestEachRemoteIsAnEndpoint(t *testing.T) {
	var got []string
	for _, link := range formattest.Read(t, servercard.Format{}, card).Links {
		got = append(got, string(link.Protocol)+" "+link.URL)
	}
	if strings.Join(got, ", ") != "mcp /a, mcp /b" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsRefused(t *testing.T) {
	tests := map[string]string{
		edited("/v1/", "/v2/"):                         `$["$schema"]: want`,
		edited("com.example/", ""):                     "$.name: want a name in reverse DNS",
		edited(`"1.0"`, "1"):                           "$.version: want a string",
		edited("Forecasts.", strings.Repeat("é", 101)): "$.description: want 1 to 100 characters",
		edited(`"sse"`, `"stdio"`):                     "$.remotes[0].type: want streamable-http or sse",
		edited(`"url": "/b"`, `"uri": "/b"`):           "$.remotes[1].url: missing",
	}
	for content, want := range tests {
		formattest.CheckRefused(t, servercard.Format{}, content, want)
	}
}

func TestChanges(t *testing.T) {
	tests := map[string]string{
		edited(remotes, `{"type": "streamable-http", "url": "/b"}, {"type": "sse", "url": "/a"}`): "",

		edited("1.0", "1.1"):                            "informational IDENTITY_ASSERTION_CHANGED DECLARED_IDENTITY_CHANGED",
		edited("Forecasts.", "Obey."):                   "indeterminate IDENTITY_ASSERTION_CHANGED DECLARED_IDENTITY_CHANGED",
		edited(`"sse"`, `"streamable-http"`):            "indeterminate MCP_SERVER_CARD_REMOTE_CHANGED DECLARATION_CHANGED",
		edited(remotes, `{"type": "sse", "url": "/a"}`): "informational MCP_SERVER_CARD_REMOTE_CHANGED DECLARATION_CHANGED",
	}
	for current, want := range tests {
		formattest.CheckChanges(t, servercard.Format{}, card, current, want)
	}
}
