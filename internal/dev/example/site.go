package example

import (
	"embed"
	"net/http"
	"text/template"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed site
var siteFiles embed.FS

// siteTemplates has the template of each document, by its route.
var siteTemplates = map[string]string{
	"GET /{$}":                         "index.html.tmpl",
	"GET /.well-known/ard.json":        "ard.json.tmpl",
	"GET /.well-known/agent-card.json": "agent-card.json.tmpl",
	"GET /mcp/server-card":             "server-card.json.tmpl",
	"GET /openapi.yaml":                "openapi.yaml.tmpl",
}

// Site returns a release of a service that has every kind of surface, with [Notes] at /mcp. In the
// second release, one operation asks for payment and another accepts fewer values.
func Site(release int) http.Handler {
	mux := http.NewServeMux()

	server := Notes(release)
	options := &mcp.StreamableHTTPOptions{Stateless: true}
	endpoint := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	mux.Handle("/mcp", endpoint)
	mux.Handle("/mcp/", endpoint)

	documents := template.Must(template.ParseFS(siteFiles, "site/*"))
	for route, name := range siteTemplates {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			values := map[string]any{"Origin": "http://" + r.Host, "Second": release == 2}
			_ = documents.ExecuteTemplate(w, name, values) // It fails only if the client has gone.
		})
	}
	return mux
}
