// Package alert has the destinations to which a follower can send news: the issues of a GitHub
// repository, a webhook and a folder.
package alert

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
)

const (
	requestTimeout = time.Minute
	// maxReplySize allows for a page of the longest issues.
	maxReplySize = 64 << 20
)

// An endpoint is an origin that takes JSON.
type endpoint struct {
	url    *url.URL
	client *http.Client
}

// newEndpoint never repeats a request, since one whose reply was lost may have had its effect. It follows
// no redirect. None of its errors has the URL, which may be a secret.
func newEndpoint(address string, allowPrivate bool) (*endpoint, error) {
	parsed, err := safehttp.ParseURL(address)
	if err != nil {
		return nil, err
	}
	policy := safehttp.Policy{Named: parsed, AllowPrivate: allowPrivate}
	return &endpoint{url: parsed, client: policy.SingleUse()}, nil
}

// exchange returns the body of a successful reply. An interrupt does not end it, since that would leave
// its outcome in doubt.
func (e *endpoint) exchange(ctx context.Context, method string, u *url.URL, header http.Header, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, safehttp.Redact(err)
	}
	request.Header = header.Clone()
	request.Header.Set("Content-Type", "application/json")

	response, err := e.client.Do(request)
	if err != nil {
		return nil, safehttp.Redact(err)
	}
	defer response.Body.Close()
	if response.StatusCode < 200 || response.StatusCode > 299 {
		return nil, fmt.Errorf("HTTP %d", response.StatusCode)
	}
	reply, err := text.ReadAll(response.Body, maxReplySize)
	if err != nil {
		return nil, safehttp.Redact(err)
	}
	return reply, nil
}
