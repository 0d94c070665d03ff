//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/passport/passport/internal/dev/example"
	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// Each peer would go on for ever. The program must wait as long as docs/reference/limits.md says, and then end.
func TestPeersPastTheirDeadlines(t *testing.T) {
	slow(t)
	peer := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	slowly := func(delay time.Duration, next http.Handler) string {
		return peer(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			next.ServeHTTP(w, r)
		})
	}
	drip := peer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for flush := http.NewResponseController(w).Flush; flush() == nil && t.Context().Err() == nil; time.Sleep(time.Second) {
			fmt.Fprint(w, " ")
		}
	})
	busy := func(seconds string) string {
		return peer(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", seconds)
			w.WriteHeader(http.StatusTooManyRequests)
		})
	}
	unknown := func(r *testreg.Registry, args, want string) func() error {
		cmd := underCap(r, args)
		return func() error {
			out, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), want) {
				return fmt.Errorf("%v; looked for 3, and %q in\n%.600s", cmd.ProcessState, want, out)
			}
			return nil
		}
	}
	nowhere := &testreg.Registry{T: t, Dir: t.TempDir()}
	inspect := func(kind, url, want string) func() error {
		return unknown(nowhere, "inspect --allow-private --type "+kind+" "+url, want)
	}
	served := frozen.Registry(t)
	served.Write("content/static/large.bin", make([]byte, 25*mib))
	address := serveUnderCap(served)
	unread := func() error {
		conn := dial(t, address)
		fmt.Fprint(conn, "GET /large.bin HTTP/1.1\r\nHost: a\r\n\r\n")
		time.Sleep(2*time.Minute + 5*time.Second)
		n, _ := io.Copy(io.Discard, conn)
		if n < 64*kib || n >= 25*mib {
			return fmt.Errorf("%d bytes came", n)
		}
		return nil
	}
	halfSent := func(request string) func() error {
		return func() error {
			conn := dial(t, address)
			fmt.Fprint(conn, request)
			_, err := io.Copy(io.Discard, conn)
			return err
		}
	}

	signing := func(r *testreg.Registry) string { return "--key-file " + r.KeyFile + " " }
	anchor := func(timestampDelay time.Duration, log string) func() error {
		r := testreg.New(t, true)
		r.Seal()
		r.Edit("content/registry.toml", r.Log.URL+`"`, log+`"`)
		r.Edit("content/registry.toml", r.Log.URL+"/timestamp", slowly(timestampDelay, r.Log.Server.Config.Handler)+"/timestamp")
		return unknown(r, signing(r)+"anchor", log)
	}
	silent := peer(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	remote := testreg.New(t, false)
	remote.Git("remote", "add", "origin", drip)
	examined := testreg.New(t, false)
	engine := &example.Engine{Slug: "engine", Name: "An engine", Version: "1.0.0", Markets: "US"}
	examined.Examine("engine", "1.0.0", "")

	endless := toolServer(func(int) (string, bool) { return "", true })
	exam := "run --again --allow-private --timeout 10m --endpoint " + slowly(5*time.Minute, engine.Handler())

	var all sync.WaitGroup
	for name, c := range map[string]struct {
		limit time.Duration
		wait  func() error
	}{
		"an MCP greeting":       {30 * time.Second, inspect("mcp", drip, "in time")},
		"an observation":        {5 * time.Minute, inspect("mcp", slowly(time.Second, endless), "in time")},
		"a document":            {30 * time.Second, inspect("openapi", drip, "in time")},
		"three Retry-Afters":    {time.Minute, inspect("openapi --timeout 5m", busy("20"), "HTTP 429")},
		"a longer Retry-After":  {0, inspect("openapi --timeout 5m", busy("21"), "HTTP 429")},
		"a file of a site":      {2 * time.Minute, unknown(nowhere, "audit --allow-private "+drip, "in time")},
		"an anchor's try":       {20 * time.Second, anchor(0, drip)},
		"an anchor":             {90 * time.Second, anchor(18*time.Second, silent)},
		"a fetch":               {10 * time.Minute, unknown(remote, signing(remote)+"publish", "did not finish in 10 minutes")},
		"an exam":               {30 * time.Minute, unknown(examined, signing(examined)+exam, "in time")},
		"the headers for serve": {10 * time.Second, halfSent("GET / HTTP/1.1\r\n")},
		"an answer of serve":    {2 * time.Minute, unread},
		"a body for serve":      {30 * time.Second, halfSent(postHead(address, verifyRoute, 2) + "{")},
	} {
		all.Go(func() {
			start := time.Now()
			ended := make(chan error, 1)
			go func() { ended <- c.wait() }()
			select {
			case err := <-ended:
				took := time.Since(start)
				t.Logf("%s ended after %v", name, took.Round(time.Second))
				if err != nil || took < c.limit {
					t.Errorf("%s, with a limit of %v: %v", name, c.limit, err)
				}
			case <-time.After(c.limit + 15*time.Second):
				t.Errorf("%s goes on past its limit of %v", name, c.limit)
			}
		})
	}
	all.Wait()
}
