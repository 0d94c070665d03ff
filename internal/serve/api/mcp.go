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

const instructions = "These tools read one passport registry: signed evidence about agents, MCP servers, APIs and AI engines. " +
	"It is evidence, not endorsement: nothing here shows that a subject is safe or any good. " +
	"A subject is named by its slug, as agentPublicId. " + untrustedNotice

// mcpServer returns a server with the tools. TokenOf returns a request's token, or nil.
func (h *Handler) mcpServer(tokenOf func(*mcp.CallToolRequest) *string) *mcp.Server {
	implementation := &mcp.Implementation{Name: "passport", Version: version.Number}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions})
	for _, t := range tools {
		if t.writes && h.submit == nil {
			continue
		}
		server.AddTool(t.declaration(), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return h.callTool(ctx, t, request.Params.Arguments, tokenOf(request))
		})
	}
	return server
}

func (t tool) declaration() *mcp.Tool {
	return &mcp.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: json.RawMessage(t.schema),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint:    !t.writes,
			DestructiveHint: new(false),
			OpenWorldHint:   new(false),
		},
	}
}

// callTool returns a refusal as the tool's result, where a model can read it.
func (h *Handler) callTool(ctx context.Context, t tool, arguments []byte, token *string) (*mcp.CallToolResult, error) {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	value, err := h.do(ctx, token, func(c *call) (any, error) { return t.run(ctx, c, arguments) })
	refused := err != nil
	if refused {
		value = h.refusal(err)
	}

	data, err := canon.MarshalExact(value)
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{
		IsError:           refused,
		StructuredContent: json.RawMessage(data),
		Content:           []mcp.Content{&mcp.TextContent{Text: text.VisibleJSON(string(data))}},
	}, nil
}

// mcpHandler serves MCP over HTTP. It keeps no sessions, so each request's token is
// checked by itself.
func (h *Handler) mcpHandler() http.Handler {
	server := h.mcpServer(func(request *mcp.CallToolRequest) *string { return bearerToken(request.Extra.Header) })
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	bounded := http.MaxBytesHandler(streamable, snapshot.MaxInputSize)
	sameOrigin := http.NewCrossOriginProtection().Handler(bounded)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := bearerToken(r.Header)
		if token != nil {
			if err := h.Check(r.Context(), token); err != nil {
				h.refuse(w, err)
				return
			}
		}
		sameOrigin.ServeHTTP(w, r)
	})
}
