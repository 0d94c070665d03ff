// Package mcp is a Model Context Protocol client for taking evidence.
//
// It keeps what a server sent as raw JSON, where an SDK's types would drop
// unknown members and round large numbers. It offers the server no capabilities,
// and it bounds the time and the bytes of everything that it reads.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/version"
)

// Limits on what a server may send, counted after decompression.
const (
	MaxReplySize   = 16 << 20
	MaxSessionSize = 64 << 20
)

// DefaultTimeout bounds one request, with its retries.
const DefaultTimeout = 30 * time.Second

// A Request is what was asked, apart from the id that it was asked under.
type Request struct {
	Method string         `json:"method"`
	Params map[string]any `json:"params,omitzero"`
}

// A message is any JSON-RPC message.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *RPCError       `json:"error,omitzero"`
}

func parseMessage(data []byte) (*message, error) {
	m := new(message)
	if canon.Extract(data, m) != nil || m.Version != "2.0" {
		return nil, failf(ProtocolError, "the reply is not a well-formed JSON-RPC message")
	}
	return m, nil
}

// answers reports whether m is the reply to a request.
func (m *message) answers(request *message) bool {
	return m.Method == "" && string(m.ID) == string(request.ID) && (m.Result != nil || m.Error != nil)
}

// A Client is one session with one server. It is not for concurrent use.
type Client struct {
	// Transcript is every request and notification sent so far.
	Transcript []Request

	conn    *httpConn
	timeout time.Duration
}

// Call sends a request and returns its result. A refusal is an [*RPCError], and
// any other failure an [*Error].
func (c *Client) Call(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	reply, err := c.send(ctx, Request{method, params}, json.RawMessage(strconv.Itoa(len(c.Transcript)+1)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", method, err)
	case reply.Error != nil:
		return nil, fmt.Errorf("%s: %w", method, reply.Error)
	}
	return reply.Result, nil
}

func (c *Client) send(ctx context.Context, r Request, id json.RawMessage) (reply *message, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	c.Transcript = append(c.Transcript, r)
	m := &message{Version: "2.0", ID: id, Method: r.Method}
	if r.Params != nil {
		if m.Params, err = canon.Marshal(r.Params); err != nil {
			return nil, err
		}
	}
	return c.conn.exchange(ctx, m)
}

var revisionForm = regexp.MustCompile(`^20\d\d-\d\d-\d\d$`)

// Initialize makes the handshake at exactly one protocol revision.
func (c *Client) Initialize(ctx context.Context, revision string) error {
	raw, err := c.Call(ctx, "initialize", map[string]any{
		"protocolVersion": revision,
		"capabilities":    map[string]any{},
		"clientInfo":      map[string]any{"name": "passport", "version": version.Number},
	})
	if err != nil {
		return err
	}
	var result struct {
		Revision string `json:"protocolVersion"`
	}
	if canon.Extract(raw, &result) != nil || !revisionForm.MatchString(result.Revision) {
		return failf(ProtocolError, "initialize: the result names no protocol revision")
	}
	if result.Revision != revision {
		return failf(UnsupportedVersion, "initialize: the server offers protocol %s, and %s is required", result.Revision, revision)
	}
	c.conn.revision = revision
	if _, err := c.send(ctx, Request{Method: "notifications/initialized"}, nil); err != nil {
		return fmt.Errorf("notifications/initialized: %w", err)
	}
	return nil
}

// Close ends the session, as far as the server cares to.
func (c *Client) Close(ctx context.Context) { c.conn.close(ctx) }
