// Package mcp is a Model Context Protocol client for taking evidence.
//
// It keeps what a server sent as raw JSON, where an SDK's types would drop
// unknown members and round large numbers. It offers the server no capabilities,
// and it bounds the time and the bytes of everything that it reads.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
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

// parseMessages reads one message, or a batch as revision 2025-03-26 allows.
func parseMessages(data []byte) ([]*message, error) {
	batch := []*message{new(message)}
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = canon.ExtractLoosely(data, &batch)
	} else {
		err = canon.ExtractLoosely(data, batch[0])
	}
	if err != nil || slices.ContainsFunc(batch, func(m *message) bool { return m == nil || m.Version != "2.0" }) {
		return nil, failf(surface.ProtocolError, "the reply is not a well-formed JSON-RPC message")
	}
	return batch, nil
}

// answers reports whether m is the reply to a request. A server that could not
// read a request refuses it without an id.
func (m *message) answers(request *message) bool {
	anonymous := m.Error != nil && (m.ID == nil || string(m.ID) == "null")
	return m.Method == "" && (anonymous || string(m.ID) == string(request.ID) && (m.Result != nil || m.Error != nil))
}

// A conn is a transport.
type conn interface {
	// exchange sends a message under a revision, which is "" before the
	// handshake. If the message is a request, it returns the reply.
	exchange(ctx context.Context, revision string, m *message) (*message, error)
	close(ctx context.Context)
}

// maxServerRequests bounds how often a server can make us answer while we wait.
const maxServerRequests = 32

// A waiter picks the reply to a request out of all that a server sends.
type waiter struct {
	conn     conn
	revision string
	request  *message
	asked    int
}

// offer returns the reply, if it is among these messages.
func (w *waiter) offer(ctx context.Context, batch []*message) (*message, error) {
	for _, m := range batch {
		if m.answers(w.request) {
			return m, nil
		} else if m.Method == "" || m.ID == nil {
			continue
		}
		if w.asked++; w.asked > maxServerRequests {
			return nil, failf(surface.ProtocolError, "the server sent more than %d requests of its own in place of a reply", maxServerRequests)
		}
		// A client with no capabilities owes nothing but a pong, and the server
		// may be waiting for the refusal.
		answer := &message{Version: "2.0", ID: m.ID, Error: &RPCError{Code: MethodNotFound}}
		if m.Method == "ping" {
			answer.Error, answer.Result = nil, json.RawMessage("{}")
		}
		if _, err := w.conn.exchange(ctx, w.revision, answer); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (m *message) isRequest() bool { return m.ID != nil && m.Method != "" }

// A Client is one session with one server. It is not for concurrent use.
type Client struct {
	// Transcript is every request and notification sent so far.
	Transcript []Request

	// Transport and Revision are what the session speaks.
	Transport, Revision string

	conn    conn
	timeout time.Duration
}

// Call sends a request and returns its result. A refusal is an [*RPCError], and
// any other failure an [*Error].
func (c *Client) Call(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	if c.Revision == stateless {
		params = maps.Clone(params)
		params["_meta"] = map[string]any{metaPrefix + "protocolVersion": c.Revision, metaPrefix + "clientCapabilities": map[string]any{}, metaPrefix + "clientInfo": clientInfo}
	}
	reply, err := c.send(ctx, Request{method, params}, json.RawMessage(strconv.Itoa(len(c.Transcript)+1)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", method, err)
	case reply.Error != nil && reply.Error.wantsPayment():
		return nil, &Error{State: surface.PaymentRequired, Err: errors.New("the server wants payment"), Challenges: map[string]string{"error.data": string(reply.Error.Data)}}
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
	return c.conn.exchange(ctx, c.Revision, m)
}

// Close ends the session, as far as the server cares to.
func (c *Client) Close(ctx context.Context) { c.conn.close(ctx) }
