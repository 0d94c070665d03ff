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
		"you.github.io":      true,
		"93.184.215.14:8443": true,
		"[2606:4700::1]":     true,
		"localhost":          false,
		"a.localhost":        false,
		"intranet":           false,
		"127.0.0.1":          false,
		"0.0.0.0":            false,
		"10.1.2.3":           false,
		"192.168.0.1":        false,
		"100.64.0.1":         false,
		"169.254.0.1":        false,
		"[::1]":              false,
		"[fd00::1]":          false,
		"[::ffff:10.0.0.1]":  false,
	} {
		if LooksPublic(&url.URL{Scheme: "https", Host: host}) != want {
			t.Errorf("%s: want %v over HTTPS", host, want)
		}
		if LooksPublic(&url.URL{Scheme: "http", Host: host}) {
			t.Errorf("%s: want false over HTTP", host)
		}
	}
}

func TestOnlyTheNamedOriginIsAdmitted(t *testing.T) {
	var reached atomic.Bool
	mark := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	plain := httptest.NewServer(mark)
	defer plain.Close()
	secure := httptest.NewTLSServer(mark)
	defer secure.Close()
	named := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		to := r.FormValue("to")
		if to != "" {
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
		if status != c.status {
			t.Errorf("%s: got %d, %v; want %d", c.url, status, err, c.status)
		}
		if err != nil && !errors.Is(err, ErrBlocked) {
			t.Errorf("%s: got %v, which is not the guard's refusal", c.url, err)
		}
		if reached.Load() {
			t.Errorf("%s: another listener was reached", c.url)
		}
	}
}
