package exam

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// callTool returns a tool's answer. A refusal is no error here: it is the engine's reply, and it is
// graded.
func (s *session) callTool(ctx context.Context, tool string, arguments map[string]any) (engine.Reply, error) {
	raw, err := s.client.Call(ctx, "tools/call", map[string]any{"name": tool, "arguments": arguments})
	if refusal, ok := errors.AsType[*mcp.RPCError](err); ok {
		return engine.Reply{Failed: refusal}, nil
	}
	if err != nil {
		return engine.Reply{}, fmt.Errorf("%s: %w", tool, err)
	}

	var result toolResult
	if err := canon.Extract(raw, &result); err != nil {
		return engine.Reply{}, fmt.Errorf("%s: the reply is not a well-formed tool result", tool)
	}
	return result.reply(), nil
}

// A toolResult is the result of tools/call.
type toolResult struct {
	IsError    bool            `json:"isError"`
	Structured json.RawMessage `json:"structuredContent"`
	Content    []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
}

// reply returns the result's structuredContent, or else the JSON in its first text block.
func (r toolResult) reply() engine.Reply {
	if r.IsError {
		return engine.Reply{Failed: errors.New("the tool reported an error")}
	}
	if r.Structured != nil && string(r.Structured) != "null" {
		return engine.Reply{JSON: r.Structured}
	}
	for _, block := range r.Content {
		if block.Type == "text" {
			return engine.Reply{JSON: []byte(block.Text)}
		}
	}
	return engine.Reply{Failed: errors.New("the result has neither structuredContent nor a text block")}
}
