package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

const jsonrpcVersion = "2.0"

// A message is any JSON-RPC message: a request, a notification or a reply.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *RPCError       `json:"error,omitzero"`
}

// parseMessages reads one message, or a batch of them as revision 2025-03-26 allows.
func parseMessages(data []byte) ([]*message, error) {
	batch := []*message{new(message)}
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = canon.ExtractLoosely(data, &batch)
	} else {
		err = canon.ExtractLoosely(data, batch[0])
	}
	if err != nil || slices.ContainsFunc(batch, isMalformed) {
		return nil, failf(surface.ProtocolError, "the reply is not a well-formed JSON-RPC message")
	}
	return batch, nil
}

func isMalformed(m *message) bool {
	return m == nil || m.Version != jsonrpcVersion
}

func (m *message) isRequest() bool {
	return m.ID != nil && m.Method != ""
}

func (m *message) isErrorWithoutID() bool {
	lacksID := m.ID == nil || string(m.ID) == "null"
	return m.Method == "" && m.Error != nil && lacksID
}

// answers reports whether m is the reply to a request.
func (m *message) answers(request *message) bool {
	if m.Method != "" {
		return false
	}
	// A server that could not read a request refuses it without an id.
	if m.isErrorWithoutID() {
		return true
	}
	hasOutcome := m.Result != nil || m.Error != nil
	return hasOutcome && bytes.Equal(m.ID, request.ID)
}

// announcements has the method of each notification by which a server said that a list changed.
type announcements map[string]bool

func (a announcements) add(method string) {
	switch method {
	case "notifications/tools/list_changed", "notifications/resources/list_changed", "notifications/prompts/list_changed":
		a[method] = true
	}
}

// maxServerRequests bounds how often a server can make us answer while we wait for one reply.
const maxServerRequests = 32

// A pendingRequest is a request that waits for its reply among all that a server sends.
type pendingRequest struct {
	conn           conn
	revision       string
	request        *message
	serverRequests int // how many the server has sent in the meantime
}

// receive returns the reply if it is in the batch, and nil if the wait goes on. It answers the
// server's own requests, since the server may hold back its reply until they are answered.
func (p *pendingRequest) receive(ctx context.Context, batch []*message) (*message, error) {
	for _, m := range batch {
		if m.answers(p.request) {
			return m, nil
		}
		if !m.isRequest() {
			p.conn.announced().add(m.Method)
			continue
		}

		p.serverRequests++
		if p.serverRequests > maxServerRequests {
			return nil, failf(surface.ProtocolError,
				"the server sent more than %d requests of its own in place of a reply", maxServerRequests)
		}
		if _, err := p.conn.exchange(ctx, p.revision, replyTo(m)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// replyTo answers a ping and refuses every other request, as a client with no capabilities may.
func replyTo(request *message) *message {
	reply := &message{Version: jsonrpcVersion, ID: request.ID}
	if request.Method == "ping" {
		reply.Result = json.RawMessage("{}")
	} else {
		reply.Error = &RPCError{Code: methodNotFound}
	}
	return reply
}
