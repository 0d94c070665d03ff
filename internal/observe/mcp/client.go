// Package mcp is a Model Context Protocol client for taking evidence.
//
// The client keeps what a server sent as raw JSON, where an SDK's types would drop unknown members
// and round large numbers. It offers the server no capabilities, and it bounds the time and the
// bytes of everything that it reads.
//
// [Dial] begins a session with a server on HTTP, and [Launch] begins one with a program. Both find
// out which revision of the protocol the server speaks. Revision 2026-07-28 is stateless and begins
// with server/discover. The revisions before it begin with the initialize handshake.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// DefaultTimeout bounds one request, with its retries.
const DefaultTimeout = 30 * time.Second

// A Transport is the way in which messages travel.
type Transport string

// The transports.
const (
	StreamableHTTP Transport = "streamable-http"
	LegacySSE      Transport = "sse"
	Stdio          Transport = "stdio"
)

// Known reports whether this client has the transport.
func (t Transport) Known() bool {
	return t == StreamableHTTP || t == LegacySSE || t == Stdio
}

// A conn is a connection to a server over one transport.
type conn interface {
	// exchange sends a message under a protocol revision, which is "" before the handshake. If the
	// message is a request, exchange returns the reply.
	exchange(ctx context.Context, revision string, m *message) (*message, error)
	announced() announcements
	close(ctx context.Context)
}

// A Request is a request or a notification that the client sent, without its id.
type Request struct {
	Method string         `json:"method"`
	Params map[string]any `json:"params,omitzero"`
}

// A Client is one session with one server. It is not for concurrent use.
type Client struct {
	// Transcript is every request and notification sent so far.
	Transcript []Request

	Transport Transport
	// Revision is the protocol revision that the session speaks.
	Revision string

	conn    conn
	timeout time.Duration
	stderr  string
}

// Stderr returns the end of what a program wrote to its standard error, once the client is closed.
// It may hold secrets, and is no part of any error.
func (c *Client) Stderr() string {
	return c.stderr
}

// AnnouncedChange reports whether the server has said, in this session, that a list has changed.
// The capability is "tools", "resources" or "prompts".
func (c *Client) AnnouncedChange(capability string) bool {
	return c.conn.announced()["notifications/"+capability+"/list_changed"]
}

// maxAttempts is how often a stateless request is sent if its response keeps breaking off.
const maxAttempts = 3

// Call sends a request and returns its result. A refusal is an [*RPCError], and any other failure
// is an [*Error].
func (c *Client) Call(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	if c.Revision == statelessRevision {
		params = withStatelessMeta(params)
	}
	reply, err := c.ask(ctx, Request{Method: method, Params: params})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}

	if reply.Error == nil {
		return reply.Result, nil
	}
	if reply.Error.wantsPayment() {
		return nil, &Error{
			State:      surface.PaymentRequired,
			Err:        errors.New("the server wants payment"),
			Challenges: map[string]string{"error.data": string(reply.Error.Data)},
		}
	}
	return nil, fmt.Errorf("%s: %w", method, reply.Error)
}

// ask sends a request and returns its reply. The stateless revision cannot resume a stream that
// broke, and has the client send the request again under a new id.
func (c *Client) ask(ctx context.Context, request Request) (*message, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()

	for attempt := 1; ; attempt++ {
		id := json.RawMessage(strconv.Itoa(len(c.Transcript) + 1))
		reply, err := c.send(ctx, request, id)
		mayAskAgain := c.Revision == statelessRevision && attempt < maxAttempts && ctx.Err() == nil
		if err == nil || !mayAskAgain || !Detail(err).broken {
			return reply, err
		}
	}
}

// withStatelessMeta returns a copy of params with the facts that every stateless request carries
// in place of a handshake.
func withStatelessMeta(params map[string]any) map[string]any {
	extended := map[string]any{}
	maps.Copy(extended, params)
	extended["_meta"] = map[string]any{
		metaPrefix + "protocolVersion":    statelessRevision,
		metaPrefix + "clientCapabilities": map[string]any{},
		metaPrefix + "clientInfo":         clientInfo,
	}
	return extended
}

// send records a request in the transcript and sends it. A nil id makes it a notification, which
// has no reply.
func (c *Client) send(ctx context.Context, request Request, id json.RawMessage) (*message, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()

	c.Transcript = append(c.Transcript, request)
	m := &message{Version: jsonrpcVersion, ID: id, Method: request.Method}
	if request.Params != nil {
		params, err := canon.Marshal(request.Params)
		if err != nil {
			return nil, err
		}
		m.Params = params
	}
	return c.conn.exchange(ctx, c.Revision, m)
}

// Close ends the session. It reports no error, because a server is free to ignore the goodbye.
func (c *Client) Close(ctx context.Context) {
	c.conn.close(ctx)
}
