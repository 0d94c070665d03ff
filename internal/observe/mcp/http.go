package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"

	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "MCP-Protocol-Version"
)

const (
	// A stream that hung up is resumed after the delay that the server asked for, but no sooner
	// than minResumeDelay.
	defaultResumeDelay = time.Second
	minResumeDelay     = 50 * time.Millisecond

	// closeTimeout bounds the request that ends a session.
	closeTimeout = 2 * time.Second
)

// An Endpoint is a server on HTTP and how to reach it.
type Endpoint struct {
	URL          *url.URL
	Token        string // a bearer token, or ""
	Headers      map[string]string
	AllowPrivate bool
	Timeout      time.Duration // for each request; 0 means DefaultTimeout
}

// NewClient returns a client for Streamable HTTP that has not yet made contact.
func NewClient(endpoint Endpoint) *Client {
	policy := safehttp.Policy{Named: endpoint.URL, AllowPrivate: endpoint.AllowPrivate}
	return &Client{
		Transport: StreamableHTTP,
		conn:      &httpConn{endpoint: endpoint, client: policy.Client(), changes: announcements{}},
		timeout:   cmp.Or(endpoint.Timeout, DefaultTimeout),
	}
}

// An httpConn is the Streamable HTTP transport. Each message is a POST, and the response holds the
// reply, either as JSON or somewhere in an event stream.
type httpConn struct {
	endpoint     Endpoint
	client       *http.Client
	sessionID    string // "" until the server gives one
	sessionBytes int
	revision     string // that of the latest message
	changes      announcements
}

func (c *httpConn) announced() announcements { return c.changes }

// headers are those of one request, by name. One whose value is empty is not sent.
type headers map[string]string

func (h headers) addTo(req *http.Request) {
	for name, value := range h {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
}

// do makes one HTTP request. The protocol's headers win over the user's, and extra wins over both.
func (c *httpConn) do(ctx context.Context, method string, u *url.URL, body []byte, extra headers) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, transportError(err)
	}

	standard := headers{
		"Accept":      jsonType + ", " + eventStreamType,
		sessionHeader: c.sessionID,
	}
	if body != nil {
		standard["Content-Type"] = jsonType
	}
	if c.endpoint.Token != "" {
		standard["Authorization"] = "Bearer " + c.endpoint.Token
	}
	headers(c.endpoint.Headers).addTo(req)
	standard.addTo(req)
	extra.addTo(req)

	resp, err := c.client.Do(req)
	if err != nil {
		return nil, transportError(err)
	}
	return resp, nil
}

func (c *httpConn) limit(body io.Reader) io.Reader {
	return &limitedReader{source: body, sessionBytes: &c.sessionBytes}
}

func (c *httpConn) exchange(ctx context.Context, revision string, m *message) (*message, error) {
	data, err := canon.MarshalExact(m)
	if err != nil {
		return nil, err
	}
	c.revision = revision
	extra := headers{revisionHeader: revision}
	if revision == statelessRevision {
		extra["Mcp-Method"] = m.Method
	}
	resp, err := c.do(ctx, http.MethodPost, c.endpoint.URL, data, extra)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()

	if !isSuccess(resp) {
		return c.readRefusal(resp, m)
	}
	if !m.isRequest() {
		return nil, nil
	}
	if m.Method == "initialize" {
		c.sessionID = resp.Header.Get(sessionHeader)
	}
	switch mediaType(resp) {
	case jsonType:
		return readJSONReply(c.limit(resp.Body), m)
	case eventStreamType:
		return c.readStreamedReply(ctx, resp.Body, &pendingRequest{conn: c, revision: revision, request: m})
	}
	return nil, failf(surface.NotMCP, "the reply is neither JSON nor an event stream"+wrongEndpointHint)
}

// readRefusal interprets a status other than success. Servers signal a lost session with 400 or
// 404, but some also use those statuses to refuse a single request.
func (c *httpConn) readRefusal(resp *http.Response, request *message) (*message, error) {
	if resp.StatusCode != http.StatusBadRequest && resp.StatusCode != http.StatusNotFound {
		return nil, statusError(resp)
	}

	inSession := c.sessionID != ""
	reply, err := readJSONReply(c.limit(resp.Body), request)
	if err == nil && reply.Error != nil {
		blamesRequest := reply.Error.Code == methodNotFound || reply.Error.Code == invalidParams
		if blamesRequest || !inSession {
			return reply, nil
		}
	}
	if inSession {
		return nil, &Error{State: surface.ProtocolError, Err: ErrSessionLost}
	}
	return nil, statusError(resp)
}

func readJSONReply(body io.Reader, request *message) (*message, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	batch, err := parseMessages(data)
	if err != nil {
		if json.Valid(data) {
			return nil, failf(surface.NotMCP, "the reply is JSON, but not JSON-RPC"+wrongEndpointHint)
		}
		return nil, err
	}

	for _, m := range batch {
		if m.answers(request) {
			return m, nil
		}
	}
	return nil, failf(surface.ProtocolError, "the reply does not answer the request")
}

// A resumePoint says where and when to take up an event stream that ended early.
type resumePoint struct {
	lastEventID string
	delay       time.Duration
}

// readStreamedReply reads an event stream until the reply goes by. From revision 2025-11-25 a
// server may hang up first, and is then asked to go on from its last event.
func (c *httpConn) readStreamedReply(ctx context.Context, body io.ReadCloser, pending *pendingRequest) (*message, error) {
	point := resumePoint{delay: defaultResumeDelay}
	for {
		reply, err := findReply(ctx, c.limit(body), pending, &point)
		body.Close()
		if reply != nil || err != nil {
			return reply, err
		}
		body, err = c.resume(ctx, pending.revision, point)
		if err != nil {
			return nil, err
		}
	}
}

// findReply reads one stream, and moves point past each event. It returns nil if the stream ends
// without the reply.
func findReply(ctx context.Context, stream io.Reader, pending *pendingRequest, point *resumePoint) (*message, error) {
	for e, err := range events(stream) {
		if err != nil {
			return nil, err
		}
		point.lastEventID = cmp.Or(e.id, point.lastEventID)
		point.delay = cmp.Or(e.retry, point.delay)
		if !e.isMessage() {
			continue
		}

		batch, err := parseMessages(e.data)
		if err != nil {
			return nil, err
		}
		reply, err := pending.receive(ctx, batch)
		if reply != nil || err != nil {
			return reply, err
		}
	}
	return nil, nil
}

// resume returns the rest of a stream that ended early.
func (c *httpConn) resume(ctx context.Context, revision string, point resumePoint) (io.ReadCloser, error) {
	errEnded := &Error{State: surface.ProtocolError, Err: errors.New("the event stream ended without a reply"), broken: true}
	if point.lastEventID == "" || revision == statelessRevision {
		return nil, errEnded
	}
	select {
	case <-ctx.Done(): // The request below reports that.
	case <-time.After(max(point.delay, minResumeDelay)):
	}

	resp, err := c.do(ctx, http.MethodGet, c.endpoint.URL, nil, headers{
		"Accept":        eventStreamType,
		revisionHeader:  revision,
		"Last-Event-ID": point.lastEventID,
	})
	if err != nil {
		return nil, err
	}
	if !isEventStream(resp) {
		resp.Body.Close()
		return nil, errEnded
	}
	return resp.Body, nil
}

func (c *httpConn) close(ctx context.Context) {
	defer c.client.CloseIdleConnections()
	if c.sessionID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	resp, err := c.do(ctx, http.MethodDelete, c.endpoint.URL, nil, headers{revisionHeader: c.revision})
	if err == nil {
		resp.Body.Close()
	}
}
