package oauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

const usualRedirectURI = "http://127.0.0.1:0/callback"

// loopbackHosts has the address to listen at for each host that a redirect may name.
var loopbackHosts = map[string]string{"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1"}

// CheckRedirectURI refuses a redirect that would not come back to this machine (RFC 8252, section 7.3).
func CheckRedirectURI(uri string) error {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "http" || loopbackHosts[u.Hostname()] == "" || u.User != nil || u.Fragment != "" {
		return errors.New("want one on loopback, such as http://127.0.0.1:8976/callback")
	}
	return nil
}

// A callback is the loopback address to which an issuer sends the browser back.
type callback struct {
	uri      string
	path     string
	listener net.Listener
}

// listen takes the port of a redirect, or any port if it names none.
func listen(uri string) (*callback, error) {
	uri = cmp.Or(uri, usualRedirectURI)
	if err := CheckRedirectURI(uri); err != nil {
		return nil, problem.Usagef("the redirect: %w", err)
	}
	u, _ := url.Parse(uri) // It has just been checked.
	listener, err := net.Listen("tcp", net.JoinHostPort(loopbackHosts[u.Hostname()], cmp.Or(u.Port(), "0")))
	if err != nil {
		return nil, problem.Unknownf("the browser cannot be sent back: %w", err).Hintf("free that port, or give another --redirect-uri")
	}
	u.Host = net.JoinHostPort(u.Hostname(), fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	return &callback{uri: u.String(), path: cmp.Or(u.Path, "/"), listener: listener}, nil
}

func (c *callback) close() { c.listener.Close() }

// An expectedResponse is what the browser must bring back.
type expectedResponse struct {
	state  string
	issuer string
	// namesIssuer is set if the issuer has said that it sends "iss".
	namesIssuer bool
}

// check returns the code of a response. An error in it is believed only after the same checks (RFC 9207).
func (e expectedResponse) check(query url.Values) (code string, err error) {
	switch {
	case subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(e.state)) != 1:
		return "", problem.Unknownf(`the browser came back with another "state", so the response is not to this sign-in`)
	case query.Has("iss") && query.Get("iss") != e.issuer:
		return "", problem.Unknownf(`the browser came back with the "iss" %s, and not %s`, text.Quote(query.Get("iss")), text.Quote(e.issuer))
	case !query.Has("iss") && e.namesIssuer:
		return "", problem.Unknownf(`the browser came back without the "iss" that the issuer says it sends`)
	case query.Has("error"):
		return "", problem.Invalidf("the issuer did not sign you in: %s", cmp.Or(errorCode(query.Get("error")), "it gave no known reason"))
	}
	return query.Get("code"), nil
}

// await serves the redirect until the browser is back, and returns the code that it brings.
func (c *callback) await(ctx context.Context, expected expectedResponse, wait time.Duration) (string, error) {
	type outcome struct {
		code string
		err  error
	}
	outcomes := make(chan outcome, 1)
	handler := func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if r.URL.Path != c.path || !query.Has("code") && !query.Has("error") {
			http.NotFound(w, r)
			return
		}
		code, err := expected.check(query)
		w.Header().Set("Cache-Control", "no-store")
		if err != nil {
			http.Error(w, "The sign-in failed. The terminal says why.", http.StatusBadRequest)
		} else {
			fmt.Fprintln(w, "You can close this page, and go back to the terminal.")
		}
		select {
		case outcomes <- outcome{code: code, err: err}:
		default: // Only the first response counts.
		}
	}
	server := &http.Server{Handler: http.HandlerFunc(handler), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(c.listener) //nolint:errcheck // It ends with an error when it is shut down.
	defer shutDown(ctx, server)

	select {
	case first := <-outcomes:
		return first.code, first.err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(wait):
		return "", problem.Unknownf("the browser did not come back within %s", wait).Hintf("a longer --wait gives you more time")
	}
}

// shutDown lets the last page reach the browser. A browser also opens connections that it never uses, so
// the wait is short.
func shutDown(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		server.Close()
	}
}
