// Package safehttp makes HTTP clients for URLs that someone else chose.
//
// A guarded client, from [Policy.Client], speaks HTTPS to public addresses only. The check is on the
// address being dialled, so neither a redirect nor a DNS answer that changes gets round it. No proxy
// is used, since a proxy would dial in our place.
//
// [Retrying] repeats a request whose failure may pass, and [Download] gets one file from a static host.
//
// A URL may be a secret, so no error that this package words repeats any part of one. The errors of
// net/http do, and [Redact] replaces them.
package safehttp

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
)

const maxRedirects = 5

// ErrBlocked reports a request that the guard refused to make.
var ErrBlocked = errors.New("only public HTTPS addresses are contacted")

var errTooManyRedirects = errors.New("too many redirects")

// blockedError returns [ErrBlocked] with its exit status and its hint.
func blockedError() error {
	return problem.Usagef("refused: %w", ErrBlocked).
		Hintf("--allow-private admits the one origin that you named, even on loopback or plain HTTP")
}

// A Policy says what a client may contact besides public HTTPS.
type Policy struct {
	// Named is the URL that the user gave.
	Named *url.URL
	// AllowPrivate admits the origin of Named, whatever it is, and no other.
	AllowPrivate bool
	// Roam follows every redirect that the guard admits. It is for requests
	// that carry no credentials. Otherwise only a 307 or 308 within the origin
	// of Named is followed, and any other is returned as the response.
	Roam bool
	// Browse follows any redirect within the origin of Named. It is for requests with no body.
	Browse bool
}

// Client returns a guarded client that retries what may be a passing failure. The caller bounds the
// time, with its context, and the bytes that it reads.
func (p Policy) Client() *http.Client {
	return Retrying(&http.Client{Transport: p.transport(), CheckRedirect: p.checkRedirect})
}

// SingleUse returns a guarded client for a request that must be sent at most once, and to no other URL. It
// retries nothing, follows no redirect and keeps no connection.
func (p Policy) SingleUse() *http.Client {
	transport := p.transport()
	transport.guarded.DisableKeepAlives = true
	transport.unguarded.DisableKeepAlives = true
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (p Policy) transport() policyTransport {
	unguarded := &http.Transport{
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 256 << 10,
		IdleConnTimeout:        30 * time.Second,
	}
	guarded := unguarded.Clone()
	dialer := &net.Dialer{Control: checkAddress}
	guarded.DialContext = dialer.DialContext

	return policyTransport{policy: p, guarded: guarded, unguarded: unguarded}
}

var publicAddresses = ssrf.New(ssrf.WithAnyPort())

// checkAddress refuses an address that is not public. It is a [net.Dialer.Control].
func checkAddress(network, address string, conn syscall.RawConn) error {
	if err := publicAddresses.Safe(network, address, conn); err != nil {
		return blockedError()
	}
	return nil
}

func (p Policy) checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return problem.Unknownf("%w", errTooManyRedirects)
	}
	if p.Roam {
		return nil
	}
	status := req.Response.StatusCode
	keepsBody := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
	if (keepsBody || p.Browse) && SameOrigin(req.URL, p.Named) {
		return nil
	}
	return http.ErrUseLastResponse
}

// A policyTransport sends each request through the guard, unless its policy admits the origin.
type policyTransport struct {
	policy    Policy
	guarded   *http.Transport
	unguarded *http.Transport
}

func (t policyTransport) CloseIdleConnections() {
	t.guarded.CloseIdleConnections()
	t.unguarded.CloseIdleConnections()
}

func (t policyTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "passport/"+version.Number)

	if t.policy.AllowPrivate && SameOrigin(req.URL, t.policy.Named) {
		return t.unguarded.RoundTrip(req)
	}
	if req.URL.Scheme != "https" {
		return nil, blockedError()
	}
	return t.guarded.RoundTrip(req)
}
