package example

import (
	"embed"
	"net/http"
	"text/template"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed site
var siteFiles embed.FS

// Site returns a release of a service with every kind of surface, and [Notes] at /mcp.
// In the second, one operation asks for payment and another takes less.
func Site(release int) http.Handler {
	documents, server := template.Must(template.ParseFS(siteFiles, "site/*")), Notes(release)
	mux := http.NewServeMux()
	endpoint := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux.Handle("/mcp", endpoint)
	mux.Handle("/mcp/", endpoint)
	for path, name := range map[string]string{
		"/{$}": "index.html", "/.well-known/ard.json": "ard.json", "/.well-known/agent-card.json": "agent-card.json",
		"/mcp/server-card": "server-card.json", "/openapi.yaml": "openapi.yaml",
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			_ = documents.ExecuteTemplate(w, name+".tmpl", map[string]any{"Origin": "http://" + r.Host, "Second": release == 2}) // the client has gone
		})
	}
	return mux
}
