package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

var errForeignEndpoint = errors.New("the event stream names an endpoint on another origin, which is not contacted")

// openLegacySSE opens the transport of revision 2024-11-05. One long GET carries all replies, and
// its first event names the URL to which requests are posted. The timeout bounds only the wait for
// that event.
func openLegacySSE(ctx context.Context, base *httpConn, timeout time.Duration) (*streamConn, error) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(timeout, cancel)
	defer timer.Stop()

	stream, err := awaitLegacyEndpoint(ctx, base)
	if err != nil {
		cancel()
		return nil, err
	}
	stream.stop = func() {
		cancel()
		base.close(ctx)
	}
	return stream, nil
}

// awaitLegacyEndpoint starts the stream, which lasts as long as ctx, and waits until the server has
// said where requests go.
func awaitLegacyEndpoint(ctx context.Context, base *httpConn) (*streamConn, error) {
	resp, err := base.do(ctx, http.MethodGet, base.endpoint.URL, nil, headers{"Accept": eventStreamType})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { resp.Body.Close() })
	if !isEventStream(resp) {
		return nil, statusError(resp)
	}

	stream := &streamConn{changes: announcements{}}
	endpoints := make(chan string, 1)
	stream.listen(ctx, legacyMessages(resp.Body, endpoints))

	var endpoint string
	select {
	case <-stream.done:
		return nil, stream.err
	case endpoint = <-endpoints:
	}

	postURL, err := base.endpoint.URL.Parse(endpoint)
	if err != nil || !safehttp.SameOrigin(postURL, base.endpoint.URL) {
		return nil, &Error{State: surface.Blocked, Err: errForeignEndpoint, cannotConnect: true}
	}
	stream.write = func(ctx context.Context, data []byte) error {
		return base.post(ctx, postURL, data)
	}
	return stream, nil
}

// legacyMessages yields the messages of a legacy stream. It sends the data of an "endpoint" event
// to endpoints, if that channel has room.
func legacyMessages(body io.Reader, endpoints chan<- string) iter.Seq2[[]*message, error] {
	return func(yield func([]*message, error) bool) {
		limited := &limitedReader{source: body, sessionBytes: new(int)}
		for e, err := range events(limited) {
			if err != nil {
				yield(nil, err)
				return
			}
			limited.startNextReply()

			if e.name == "endpoint" && len(endpoints) == 0 {
				endpoints <- string(bytes.TrimSpace(e.data))
			}
			if !e.isMessage() {
				continue
			}
			if !yield(parseMessages(e.data)) {
				return
			}
		}
	}
}

// post sends a message whose reply, if it has one, will come on the stream.
func (c *httpConn) post(ctx context.Context, u *url.URL, data []byte) error {
	resp, err := c.do(ctx, http.MethodPost, u, data, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if !isSuccess(resp) {
		return statusError(resp)
	}
	return nil
}
