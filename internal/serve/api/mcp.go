package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/signed/snapshot"
)

const instructions = `These tools read one passport registry: signed evidence about agents, MCP servers, APIs and AI engines. ` +
	`It is evidence, not endorsement: nothing here shows that a subject is safe or any good. ` +
	`A subject is named by its slug, as agentPublicId. ` + untrustedNotice

// server returns the tools. Token says which agent, if any, a request is from.
func (d *Desk) server(token func(*mcp.CallToolRequest) *string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "passport", Version: version.Number}, &mcp.ServerOptions{Instructions: instructions})
	for _, t := range tools {
		if t.writes && d.Submit == nil {
			continue
		}
		hints := &mcp.ToolAnnotations{ReadOnlyHint: !t.writes, DestructiveHint: new(false), OpenWorldHint: new(false)}
		s.AddTool(&mcp.Tool{Name: t.name, Description: t.description, InputSchema: json.RawMessage(t.schema), Annotations: hints},
			func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				arguments := req.Params.Arguments
				if len(arguments) == 0 {
					arguments = []byte("{}")
				}
				v, err := d.do(ctx, token(req), func(ctx context.Context, c *call) (any, error) { return t.run(ctx, c, arguments) })
				if err != nil {
					v = snapshot.Refusal{Error: d.reason(err)}
				}
				data, failed := canon.MarshalExact(v)
				return &mcp.CallToolResult{
					IsError: err != nil, StructuredContent: json.RawMessage(data), Content: []mcp.Content{&mcp.TextContent{Text: text.VisibleJSON(string(data))}},
				}, failed
			})
	}
	return s
}

// mcpHandler keeps no sessions, so each request's token is checked by itself.
func (d *Desk) mcpHandler() http.Handler {
	s := d.server(func(req *mcp.CallToolRequest) *string { return bearer(req.Extra.Header) })
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	guarded := http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(streamable, snapshot.MaxInputSize))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token := bearer(r.Header); token != nil {
			if err := d.Check(r.Context(), token); err != nil {
				d.reply(w, nil, err)
				return
			}
		}
		guarded.ServeHTTP(w, r)
	})
}
