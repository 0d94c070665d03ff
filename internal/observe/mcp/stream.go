package mcp

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

// A streamConn is a transport on which all replies arrive in one stream: legacy
// SSE, or a program's standard output.
type streamConn struct {
	write    func(ctx context.Context, data []byte) error
	stop     func()
	incoming chan []*message
	done     chan struct{}
	err      error // why the stream ended, once done is closed

	missedResult bool // one came for a request that had been given up on
}

// listen reads messages until they, or ctx, end.
func (c *streamConn) listen(ctx context.Context, messages iter.Seq2[[]*message, error]) {
	c.incoming, c.done = make(chan []*message), make(chan struct{})
	go func() {
		defer close(c.done)
		c.err = failf(surface.Unreachable, "the server closed its stream")
		for batch, err := range messages {
			if err != nil {
				c.err = err
				return
			}
			select {
			case c.incoming <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
}

func (c *streamConn) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *streamConn) exchange(ctx context.Context, revision string, m *message) (*message, error) {
	data, err := canon.MarshalExact(m)
	if err == nil {
		err = c.write(ctx, data)
	}
	if err != nil || !m.isRequest() {
		return nil, err
	}
	for w := (&waiter{conn: c, revision: revision, request: m}); ; {
		select {
		case <-ctx.Done():
			return nil, transportError(ctx.Err())
		case <-c.done:
			return nil, c.err
		case batch := <-c.incoming:
			if reply, err := w.offer(ctx, batch); reply != nil || err != nil {
				return reply, err
			}
			c.missedResult = c.missedResult || len(batch) == 1 && batch[0].Result != nil
		}
	}
}

func (c *streamConn) close(context.Context) { c.stop() }

// openSSE opens the transport of revision 2024-11-05, whose first event names the
// URL that takes requests.
func openSSE(ctx context.Context, h *httpConn, timeout time.Duration) (conn *streamConn, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		if err != nil {
			cancel()
		}
	}()
	defer time.AfterFunc(timeout, cancel).Stop()
	resp, err := h.do(ctx, http.MethodGet, h.URL, nil, map[string]string{"Accept": eventStream})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { resp.Body.Close() })
	if resp.StatusCode != http.StatusOK || mediaType(resp) != eventStream {
		return nil, statusError(resp)
	}

	named, body := make(chan string, 1), &meter{r: resp.Body, session: new(int)}
	conn = &streamConn{stop: func() {
		cancel()
		h.close(ctx)
	}}
	conn.listen(ctx, func(yield func([]*message, error) bool) {
		for e, err := range events(body) {
			switch body.reply = 0; {
			case err != nil:
				yield(nil, err)
				return
			case e.name == "endpoint" && len(named) == 0:
				named <- string(bytes.TrimSpace(e.data))
			case e.isMessage() && !yield(parseMessages(e.data)):
				return
			}
		}
	})
	select {
	case <-conn.done:
		return nil, conn.err
	case ref := <-named:
		target, err := h.URL.Parse(strings.TrimSpace(ref))
		if err != nil || !safehttp.SameOrigin(target, h.URL) {
			return nil, &Error{State: surface.Blocked, Err: errForeignEndpoint, down: true}
		}
		conn.write = func(ctx context.Context, data []byte) error { return h.post(ctx, target, data) }
	}
	return conn, nil
}

var errForeignEndpoint = errors.New("the event stream names an endpoint on another origin, which is not contacted")

func (c *httpConn) post(ctx context.Context, target *url.URL, data []byte) error {
	resp, err := c.do(ctx, http.MethodPost, target, data, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return statusError(resp)
	}
	return nil
}
