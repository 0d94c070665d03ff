// Package oauth finds out how to sign in to an MCP server, and signs in.
//
// A [Lookup] reads what a server publishes to anyone, and contacts no issuer. [ClientCredentials] gets
// a token for a machine. [SignIn] takes a person through their browser, and gives a [Login] that a
// [Store] keeps and refreshes.
//
// Three rules hold throughout. A token goes only to the endpoint that it was got for. A client's
// credential goes only to an issuer that the user named. No error repeats the body of a reply, which
// may hold either.
package oauth

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/safehttp"
)

// The limits of a document of metadata.
const (
	maxMetadataSize  = 256 << 10
	maxMetadataDepth = 16
)

var errTooLarge = errors.New("it is larger than 256 KiB")

// A Network makes requests through the address guard.
type Network struct {
	// Named is a URL that the user gave. AllowPrivate admits its origin, and no other.
	Named        *url.URL
	AllowPrivate bool
	Timeout      time.Duration // of one request
}

func (n Network) policy() safehttp.Policy {
	return safehttp.Policy{Named: n.Named, AllowPrivate: n.AllowPrivate, Browse: true}
}

// get fetches a public document. The body is read only if the status is 200.
func (n Network) get(ctx context.Context, u *url.URL) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, n.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return 0, nil, safehttp.Redact(err)
	}
	req.Header.Set("Accept", "application/json")
	client := n.policy().Client()
	defer client.CloseIdleConnections()
	resp, err := client.Do(req)
	if err != nil {
		return 0, nil, safehttp.Redact(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return resp.StatusCode, nil, nil
	}

	body, err = io.ReadAll(io.LimitReader(resp.Body, maxMetadataSize+1))
	if err != nil {
		return 0, nil, safehttp.Redact(err)
	}
	if len(body) > maxMetadataSize {
		return 0, nil, errTooLarge
	}
	return resp.StatusCode, bytes.TrimPrefix(body, []byte("\uFEFF")), nil
}

// isOutage reports whether a result of [Network.get] is no answer of the server's own.
func isOutage(status int, err error) bool {
	if err != nil {
		return !errors.Is(err, errTooLarge)
	}
	isServerFault := status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	return isServerFault || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

func extract(body []byte, document any) error {
	if err := canon.CheckDepth(body, maxMetadataDepth); err != nil {
		return err
	}
	return canon.Extract(body, document)
}

// onOrigin returns the URL that has an escaped path on the origin of another.
func onOrigin(u *url.URL, escapedPath string) *url.URL {
	path, _ := url.PathUnescape(escapedPath) // The path is of a URL that was parsed.
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path, RawPath: escapedPath}
}

// withoutQuery returns a URL without the parts that may hold a secret.
func withoutQuery(u *url.URL) string {
	return onOrigin(u, u.EscapedPath()).String()
}
