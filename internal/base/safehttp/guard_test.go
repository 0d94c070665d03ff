package safehttp

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// The address rule is tested as a pure function: nothing here is dialled.
func TestLooksPublic(t *testing.T) {
	for host, want := range map[string]bool{
		"you.github.io": true, "93.184.215.14:8443": true, "[2606:4700::1]": true,
		"localhost": false, "a.localhost": false, "intranet": false, "127.0.0.1": false, "0.0.0.0": false, "10.1.2.3": false, "192.168.0.1": false,
		"100.64.0.1": false, "169.254.0.1": false, "[::1]": false, "[fd00::1]": false, "[::ffff:10.0.0.1]": false,
	} {
		if LooksPublic(&url.URL{Scheme: "https", Host: host}) != want || LooksPublic(&url.URL{Scheme: "http", Host: host}) {
			t.Errorf("%s: want %v over HTTPS, and false over HTTP", host, want)
		}
	}
}

func TestOnlyTheNamedOriginIsAdmitted(t *testing.T) {
	var reached atomic.Bool
	mark := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	plain, secure := httptest.NewServer(mark), httptest.NewTLSServer(mark)
	defer plain.Close()
	defer secure.Close()
	named := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}
	}))
	defer named.Close()

	for _, c := range []struct {
		url    string
		policy Policy
		status int // 0 if blocked
	}{
		{plain.URL, Policy{}, 0},
		{secure.URL, Policy{}, 0},
		{strings.Replace(secure.URL, "127.0.0.1", "localhost", 1), Policy{}, 0},
		{named.URL + "?to=/elsewhere", Policy{AllowPrivate: true}, 200},
		{named.URL + "?to=" + plain.URL, Policy{AllowPrivate: true}, 307},
		{named.URL + "?to=" + plain.URL, Policy{AllowPrivate: true, Roam: true}, 0},
		{named.URL + "?to=" + secure.URL, Policy{AllowPrivate: true, Roam: true}, 0},
	} {
		c.policy.Named, _ = url.Parse(c.url)
		status := 0
		resp, err := c.policy.Client().Get(c.url)
		if err == nil {
			status = resp.StatusCode
			resp.Body.Close()
		}
		if status != c.status || status == 0 && !errors.Is(err, ErrBlocked) || reached.Load() {
			t.Errorf("%s: got %d, %v; another listener was reached: %v", c.url, status, err, reached.Load())
		}
	}
}
