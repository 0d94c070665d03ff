package safehttp

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/passport/passport/internal/base/problem"
)

// maxRetryAfter is the longest Retry-After that a client waits for. A server that asks for more is
// not asked again.
const maxRetryAfter = 20 * time.Second

// Retrying returns a client that tries each request up to four times, after a lost connection, a 429
// or a 5xx. It is for requests that are safe to repeat. The client returns the last
// response as it is, and leaves redirects to inner.
func Retrying(inner *http.Client) *http.Client {
	retrier := &retryablehttp.Client{
		HTTPClient:   inner,
		RetryMax:     3,
		RetryWaitMin: 150 * time.Millisecond,
		RetryWaitMax: time.Second,
		Backoff:      retryablehttp.DefaultBackoff,
		CheckRetry:   worthRetrying,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return &http.Client{
		Transport:     retryTransport{RoundTripper: &retryablehttp.RoundTripper{Client: retrier}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type retryTransport struct{ *retryablehttp.RoundTripper }

// CloseIdleConnections lets [http.Client.CloseIdleConnections] reach the inner client.
func (t retryTransport) CloseIdleConnections() { t.Client.HTTPClient.CloseIdleConnections() }

func worthRetrying(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if errors.As(err, new(*problem.Error)) {
		return false, nil // The refusal is our own, so it would only be repeated.
	}
	// With no wait of its own to add, the backoff is the response's Retry-After.
	retryAfter := retryablehttp.DefaultBackoff(0, 0, 0, resp)
	if retryAfter > maxRetryAfter {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}
