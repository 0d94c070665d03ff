package safehttp

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/passport/passport/internal/base/problem"
)

// longestWait is the longest Retry-After that is sat out. A server that asks
// for more is not asked again.
const longestWait = 20 * time.Second

// Retrying tries each request up to four times, on a lost connection, 429 or 5xx.
// It returns the last response as it is, and leaves redirects to inner.
func Retrying(inner *http.Client) *http.Client {
	c := &retryablehttp.Client{
		HTTPClient: inner, RetryMax: 3, RetryWaitMin: 150 * time.Millisecond, RetryWaitMax: time.Second,
		Backoff: retryablehttp.DefaultBackoff, CheckRetry: worthRetrying, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	outer := &http.Client{Transport: retryTransport{&retryablehttp.RoundTripper{Client: c}}}
	outer.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return outer
}

type retryTransport struct{ *retryablehttp.RoundTripper }

// CloseIdleConnections lets [http.Client.CloseIdleConnections] reach the inner client.
func (t retryTransport) CloseIdleConnections() { t.Client.HTTPClient.CloseIdleConnections() }

func worthRetrying(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if errors.As(err, new(*problem.Error)) {
		return false, nil // our own refusal
	}
	if retryablehttp.DefaultBackoff(0, 0, 0, resp) > longestWait {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}
