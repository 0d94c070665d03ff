package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/guard"
)

// An Endpoint is a Streamable HTTP server and how to reach it.
type Endpoint struct {
	URL          *url.URL
	Token        string // a bearer token, or ""
	AllowPrivate bool
	Timeout      time.Duration // for each request; 0 is DefaultTimeout
}

// NewClient returns a client that has not yet made contact.
func NewClient(e Endpoint) *Client {
	client := guard.Policy{Named: e.URL, AllowPrivate: e.AllowPrivate}.Client()
	return &Client{conn: &httpConn{Endpoint: e, client: client}, timeout: cmp.Or(e.Timeout, DefaultTimeout)}
}

type httpConn struct {
	Endpoint
	client            *http.Client
	session, revision string
	received          int
}

func (c *httpConn) do(ctx context.Context, method string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, transportError(err)
	}
	req.Header.Set("Accept", "application/json, text/event-stream")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if c.session != "" {
		req.Header.Set("Mcp-Session-Id", c.session)
	}
	if c.revision != "" {
		req.Header.Set("MCP-Protocol-Version", c.revision)
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return nil, transportError(err)
	}
	return resp, nil
}

// exchange posts a message and, if it is a request, returns the reply.
func (c *httpConn) exchange(ctx context.Context, m *message) (*message, error) {
	data, err := canon.Marshal(m)
	if err != nil {
		return nil, err
	}
	resp, err := c.do(ctx, http.MethodPost, data)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body := &meter{r: resp.Body, session: &c.received}
	if resp.StatusCode/100 != 2 {
		return c.refusal(resp.StatusCode, body, m)
	}
	if m.ID == nil || m.Method == "" {
		return nil, nil
	}
	if m.Method == "initialize" {
		c.session = resp.Header.Get("Mcp-Session-Id")
	}
	switch mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); mediaType {
	case "application/json":
		return readReply(body, m)
	case "text/event-stream":
		return c.awaitReply(ctx, body, m)
	}
	return nil, failf(NotMCP, "the reply is neither JSON nor an event stream; is this the server's MCP endpoint?")
}

// refusal interprets a status other than success.
func (c *httpConn) refusal(status int, body io.Reader, request *message) (*message, error) {
	switch status {
	case http.StatusUnauthorized:
		return nil, failf(AuthRequired, "HTTP 401: the server wants a bearer token, or refused the one given")
	case http.StatusPaymentRequired:
		return nil, failf(PaymentRequired, "HTTP 402: the server wants payment")
	case http.StatusForbidden:
		return nil, failf(Forbidden, "HTTP 403: the server refuses this client")
	case http.StatusBadRequest, http.StatusNotFound:
		// Servers signal a lost session with either status, but some also use
		// them to refuse a single request.
		if reply, err := readReply(body, request); err == nil && reply.Error != nil &&
			(c.session == "" || reply.Error.Code == MethodNotFound || reply.Error.Code == invalidParams) {
			return reply, nil
		}
		if c.session != "" {
			return nil, &Error{ProtocolError, ErrSessionLost}
		}
	}
	switch {
	case status == http.StatusTooManyRequests, status >= 500:
		return nil, failf(Unreachable, "HTTP %d", status)
	case status/100 == 3:
		return nil, failf(NotMCP, "HTTP %d: only a 307 or 308 redirect within the origin is followed; give the final URL", status)
	}
	return nil, failf(NotMCP, "HTTP %d; is this the server's MCP endpoint?", status)
}

func readReply(body io.Reader, request *message) (*message, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	reply, err := parseMessage(data)
	if err == nil && !reply.answers(request) {
		return nil, failf(ProtocolError, "the reply does not answer the request")
	}
	return reply, err
}

// maxServerRequests bounds how often a server can make us post while we wait.
const maxServerRequests = 32

// awaitReply reads a stream until the reply to request goes by.
func (c *httpConn) awaitReply(ctx context.Context, body io.Reader, request *message) (*message, error) {
	asked := 0
	for e, err := range events(body) {
		if err != nil {
			return nil, err
		}
		if e.name != "message" || len(bytes.TrimSpace(e.data)) == 0 {
			continue
		}
		m, err := parseMessage(e.data)
		switch {
		case err != nil:
			return nil, err
		case m.answers(request):
			return m, nil
		case m.Method != "" && m.ID != nil:
			if asked++; asked > maxServerRequests {
				return nil, failf(ProtocolError, "the server sent more than %d requests of its own in place of a reply", maxServerRequests)
			}
			if _, err := c.exchange(ctx, decline(m)); err != nil {
				return nil, err
			}
		}
	}
	return nil, failf(ProtocolError, "the event stream ended without a reply")
}

// decline answers a server's request. A client with no capabilities owes it
// nothing but a pong, and the server may be waiting for the refusal.
func decline(request *message) *message {
	if request.Method == "ping" {
		return &message{Version: "2.0", ID: request.ID, Result: json.RawMessage("{}")}
	}
	return &message{Version: "2.0", ID: request.ID, Error: &RPCError{Code: MethodNotFound}}
}

func (c *httpConn) close(ctx context.Context) {
	if c.session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if resp, err := c.do(ctx, http.MethodDelete, nil); err == nil {
		resp.Body.Close()
	}
}

// A meter enforces the limits on bytes, and redacts errors.
type meter struct {
	r       io.Reader
	reply   int
	session *int
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	m.reply += n
	*m.session += n
	switch {
	case m.reply > MaxReplySize:
		return 0, failf(Truncated, "the reply is larger than %d MiB", MaxReplySize>>20)
	case *m.session > MaxSessionSize:
		return 0, failf(Truncated, "the replies come to more than %d MiB", MaxSessionSize>>20)
	case err != nil && !errors.Is(err, io.EOF):
		return n, transportError(err)
	}
	return n, err
}
