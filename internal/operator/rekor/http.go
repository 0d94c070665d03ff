package rekor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/passport/passport/internal/base/safehttp"
)

const maxReplySize = 4 << 20

var errMalformed = errors.New("the reply is malformed")

// A statusError is an HTTP status that is not a success.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("HTTP %d", int(s))
}

// request returns the body and the header of a reply. A conflict is a [statusError] that comes with
// its header, which says where the existing entry is.
func (c *Client) request(ctx context.Context, method, url, contentType string, body []byte) ([]byte, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}

	response, err := c.http.Do(request)
	if err != nil {
		return nil, nil, redact(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusConflict {
		return nil, response.Header, statusError(response.StatusCode)
	}

	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, redact(err)
	}
	return reply, response.Header, nil
}

// redact keeps a server's own words out of the operator's logs.
func redact(err error) error {
	if status, ok := errors.AsType[statusError](err); ok {
		return status
	}
	return safehttp.Redact(err)
}

// A strictTransport bounds the size of replies. It fails on any status but a success or a conflict,
// which is how a log says that it already has an entry.
type strictTransport struct {
	next http.RoundTripper
}

func (t strictTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	succeeded := response.StatusCode/100 == 2
	if !succeeded && response.StatusCode != http.StatusConflict {
		response.Body.Close()
		return nil, statusError(response.StatusCode)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReplySize)
	return response, nil
}
