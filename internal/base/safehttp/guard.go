// Package safehttp makes HTTP clients for URLs that someone else chose.
//
// A guarded client speaks HTTPS to public addresses only. The check is on the
// address being dialled, so neither a redirect nor a DNS answer that changes
// gets round it, and no proxy is used, since one would dial in our place.
//
// A URL may be a secret, so no error from this package repeats any part of one.
package safehttp

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
)

const maxRedirects = 5

// ErrBlocked reports a request that the guard refused to make.
var ErrBlocked = errors.New("only public HTTPS addresses are contacted")

var errRedirectLoop = errors.New("too many redirects")

func blocked() error {
	return problem.Usagef("refused: %w", ErrBlocked).Hintf("--allow-private admits the one origin that you named, even on loopback or plain HTTP")
}

// ParseURL reads an absolute HTTP or HTTPS URL.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("not a URL that begins with https:// or http://")
	}
	return u, nil
}

// LooksPublic reports whether a URL could be one that strangers can reach. It
// looks up no name; a client checks the address when it dials.
func LooksPublic(u *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if addr, err := netip.ParseAddr(host); err == nil {
		network := "tcp6"
		if addr.Is4() {
			network = "tcp4"
		}
		return u.Scheme == "https" && checkAddress(network, netip.AddrPortFrom(addr, 443).String(), nil) == nil
	}
	dot := strings.LastIndex(host, ".")
	return u.Scheme == "https" && dot > 0 && !slices.Contains([]string{"localhost", "local", "internal"}, host[dot+1:])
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
	// Browse follows any redirect within that origin. It is for requests with no body.
	Browse bool
}

// Client returns a guarded client that retries what may be a passing failure.
// The caller bounds time, with its context, and bytes.
func (p Policy) Client() *http.Client {
	open := &http.Transport{ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 256 << 10, IdleConnTimeout: 30 * time.Second}
	guarded := open.Clone()
	guarded.DialContext = (&net.Dialer{Control: checkAddress}).DialContext
	return Retrying(&http.Client{Transport: transport{p, guarded, open}, CheckRedirect: p.checkRedirect})
}

var guardian = ssrf.New(ssrf.WithAnyPort())

func checkAddress(network, address string, conn syscall.RawConn) error {
	if guardian.Safe(network, address, conn) != nil {
		return blocked()
	}
	return nil
}

func (p Policy) checkRedirect(req *http.Request, via []*http.Request) error {
	keepsBody := req.Response.StatusCode == http.StatusTemporaryRedirect || req.Response.StatusCode == http.StatusPermanentRedirect
	switch {
	case len(via) > maxRedirects:
		return problem.Unknownf("%w", errRedirectLoop)
	case p.Roam, (keepsBody || p.Browse) && SameOrigin(req.URL, p.Named):
		return nil
	}
	return http.ErrUseLastResponse
}

type transport struct {
	Policy
	guarded, open *http.Transport
}

func (t transport) CloseIdleConnections() {
	t.guarded.CloseIdleConnections()
	t.open.CloseIdleConnections()
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "passport/"+version.Number)
	switch {
	case t.AllowPrivate && SameOrigin(req.URL, t.Named):
		return t.open.RoundTrip(req)
	case req.URL.Scheme == "https":
		return t.guarded.RoundTrip(req)
	}
	return nil, blocked()
}

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Port() != "" {
			return u.Port()
		}
		return map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// Redact replaces a failed request's error, which quotes the URL, the address
// and sometimes the peer, with one that names only the kind of failure.
func Redact(err error) error {
	var (
		dns  *net.DNSError
		cert *tls.CertificateVerificationError
		op   *net.OpError
	)
	switch {
	case errors.Is(err, ErrBlocked):
		return blocked()
	case errors.Is(err, errRedirectLoop):
		return errRedirectLoop
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("no complete reply in time")
	case errors.As(err, &dns):
		return errors.New("the host name does not resolve")
	case errors.As(err, &cert):
		return errors.New("the TLS certificate does not verify")
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the server does not speak HTTPS")
	case errors.As(err, &op) && op.Op == "dial":
		return errors.New("no connection could be made")
	}
	return errors.New("the connection failed before the reply was complete")
}
