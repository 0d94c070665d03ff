package exam

import (
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/model/engine"
)

// A toolResult is the result of tools/call.
type toolResult struct {
	IsError    bool            `json:"isError"`
	Structured json.RawMessage `json:"structuredContent"`
	Content    []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
}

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
