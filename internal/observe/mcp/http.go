package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

// An Endpoint is a server on HTTP and how to reach it.
type Endpoint struct {
	URL          *url.URL
	Token        string // a bearer token, or ""
	Headers      map[string]string
	AllowPrivate bool
	Timeout      time.Duration // for each request; 0 is DefaultTimeout
}

// NewClient returns a client that has not yet made contact.
func NewClient(e Endpoint) *Client {
	client := safehttp.Policy{Named: e.URL, AllowPrivate: e.AllowPrivate}.Client()
	return &Client{Transport: StreamableHTTP, conn: &httpConn{Endpoint: e, client: client}, timeout: cmp.Or(e.Timeout, DefaultTimeout)}
}

type httpConn struct {
	Endpoint
	client   *http.Client
	session  string
	received int
}

func (c *httpConn) do(ctx context.Context, method string, u *url.URL, body []byte, headers map[string]string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, transportError(err)
	}
	own := map[string]string{"Accept": "application/json, text/event-stream", "Mcp-Session-Id": c.session}
	if body != nil {
		own["Content-Type"] = "application/json"
	}
	if c.Token != "" {
		own["Authorization"] = "Bearer " + c.Token
	}
	for _, set := range []map[string]string{c.Headers, own, headers} {
		for name, value := range set {
			if value != "" {
				req.Header.Set(name, value)
			}
		}
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return nil, transportError(err)
	}
	return resp, nil
}

func mediaType(resp *http.Response) string {
	name, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return name
}

const eventStream = "text/event-stream"

func (c *httpConn) exchange(ctx context.Context, revision string, m *message) (*message, error) {
	data, err := canon.MarshalExact(m)
	if err != nil {
		return nil, err
	}
	headers := map[string]string{"MCP-Protocol-Version": revision}
	if revision == stateless {
		headers["Mcp-Method"] = m.Method
	}
	resp, err := c.do(ctx, http.MethodPost, c.URL, data, headers)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body := &meter{r: resp.Body, session: &c.received}
	if resp.StatusCode/100 != 2 {
		return c.refusal(resp, body, m)
	}
	if !m.isRequest() {
		return nil, nil
	}
	if m.Method == "initialize" {
		c.session = resp.Header.Get("Mcp-Session-Id")
	}
	switch mediaType(resp) {
	case "application/json":
		return readReply(body, m)
	case eventStream:
		return c.awaitReply(ctx, body, &waiter{conn: c, revision: revision, request: m})
	}
	return nil, failf(surface.NotMCP, "the reply is neither JSON nor an event stream; is this the server's MCP endpoint?")
}

// refusal interprets a status other than success. Servers signal a lost session
// with 400 or 404, but some also use those to refuse a single request.
func (c *httpConn) refusal(resp *http.Response, body io.Reader, request *message) (*message, error) {
	if resp.StatusCode != http.StatusBadRequest && resp.StatusCode != http.StatusNotFound {
		return nil, statusError(resp)
	}
	if reply, err := readReply(body, request); err == nil && reply.Error != nil &&
		(c.session == "" || reply.Error.Code == MethodNotFound || reply.Error.Code == invalidParams) {
		return reply, nil
	}
	if c.session != "" {
		return nil, &Error{State: surface.ProtocolError, Err: ErrSessionLost}
	}
	return nil, statusError(resp)
}

func statusError(resp *http.Response) error {
	e := &Error{State: surface.NotMCP, Status: resp.StatusCode, WebPage: mediaType(resp) == "text/html", Challenges: map[string]string{}}
	why := "; is this the server's MCP endpoint?"
	switch {
	case e.Status == http.StatusUnauthorized:
		e.State, why = surface.AuthRequired, ": the server wants a bearer token, or refused the one given"
	case e.Status == http.StatusPaymentRequired:
		e.State, why = surface.PaymentRequired, ": the server wants payment"
	case e.Status == http.StatusForbidden:
		e.State, why = surface.Forbidden, ": the server refuses this client"
	case e.Status == http.StatusTooManyRequests, e.Status >= 500:
		e.State, why = surface.Unreachable, ""
	case e.Status/100 == 3:
		why = ": only a 307 or 308 redirect within the origin is followed; give the final URL"
	}
	for _, name := range []string{"WWW-Authenticate", "Payment-Required"} {
		if values := resp.Header.Values(name); len(values) > 0 {
			e.Challenges[name] = strings.Join(values, ", ")
		}
	}
	e.Err = fmt.Errorf("HTTP %d%s", e.Status, why)
	return e
}

func readReply(body io.Reader, request *message) (*message, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	batch, err := parseMessages(data)
	if i := slices.IndexFunc(batch, func(m *message) bool { return m.answers(request) }); i >= 0 {
		return batch[i], nil
	}
	if err != nil && json.Valid(data) {
		return nil, failf(surface.NotMCP, "the reply is JSON, but not JSON-RPC; is this the server's MCP endpoint?")
	}
	return nil, cmp.Or(err, failf(surface.ProtocolError, "the reply does not answer the request"))
}

// awaitReply reads a stream until the reply goes by. From revision 2025-11-25 a
// server may hang up first, and be asked to go on from its last event.
func (c *httpConn) awaitReply(ctx context.Context, body io.Reader, w *waiter) (*message, error) {
	last := event{retry: time.Second}
	for {
		for e, err := range events(body) {
			var batch []*message
			if err == nil && e.isMessage() {
				batch, err = parseMessages(e.data)
			}
			if err != nil {
				return nil, err
			}
			if reply, err := w.offer(ctx, batch); reply != nil || err != nil {
				return reply, err
			}
			last.id, last.retry = cmp.Or(e.id, last.id), cmp.Or(e.retry, last.retry)
		}
		ended := failf(surface.ProtocolError, "the event stream ended without a reply")
		if last.id == "" {
			return nil, ended
		}
		select {
		case <-ctx.Done(): // the request reports it
		case <-time.After(max(last.retry, 50*time.Millisecond)):
		}
		resp, err := c.do(ctx, http.MethodGet, c.URL, nil, map[string]string{"Accept": eventStream, "MCP-Protocol-Version": w.revision, "Last-Event-ID": last.id})
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK || mediaType(resp) != eventStream {
			return nil, ended
		}
		body = &meter{r: resp.Body, session: &c.received}
	}
}

func (c *httpConn) close(ctx context.Context) {
	defer c.client.CloseIdleConnections()
	if c.session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if resp, err := c.do(ctx, http.MethodDelete, c.URL, nil, nil); err == nil {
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
		return 0, failf(surface.Truncated, "the reply is larger than %d MiB", MaxReplySize>>20)
	case *m.session > MaxSessionSize:
		return 0, failf(surface.Truncated, "the replies come to more than %d MiB", MaxSessionSize>>20)
	case err != nil && !errors.Is(err, io.EOF):
		return n, transportError(err)
	}
	return n, err
}
