//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

const (
	verifyRoute = "/api/public/crypto/verify"
	ping        = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
)

// serveUnderCap returns the address of a server.
func serveUnderCap(r *testreg.Registry) string {
	return strings.Trim(strings.TrimPrefix(listening(r.T, underCap(r, "serve --addr 127.0.0.1:0")), "http:"), "/")
}

func dial(t *testing.T, address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func postHead(address, route string, size int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n", route, address, size)
}

// statusOf returns that of the next answer, or 0 if there is none.
func statusOf(conn net.Conn) int {
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestRequestsPastTheirLimits(t *testing.T) {
	heavy(t)
	address := serveUnderCap(frozen.Registry(t))
	body := func(route, content string) func(int) string {
		return func(n int) string { return postHead(address, route, n) + padded(content, n) }
	}
	for _, c := range []struct {
		most, past, status int
		request            func(n int) string
	}{
		{2 * mib, 2*mib + 1, http.StatusRequestEntityTooLarge, body(verifyRoute, `{"bundle": {}}`)},
		{2 * mib, 2*mib + 1, http.StatusRequestEntityTooLarge, body("/mcp", ping)},
		{32 * kib, 36 * kib, http.StatusRequestHeaderFieldsTooLarge, func(n int) string { // net/http allows one buffer more
			return "GET / HTTP/1.1\r\nHost: a\r\nX: " + strings.Repeat("a", n) + "\r\n\r\n"
		}},
	} {
		for n, want := range map[int]int{c.most: http.StatusOK, c.past: c.status} {
			conn := dial(t, address)
			_, _ = io.WriteString(conn, c.request(n)) // the server may stop reading
			got := statusOf(conn)
			if got != want {
				t.Errorf("%.40q with %d bytes: HTTP %d, want %d", c.request(n), n, got, want)
			}
		}
	}
}

// Every connection holds all but the last byte of a body at once, and one more waits its turn.
func TestEveryConnectionAtOnce(t *testing.T) {
	heavy(t)
	for _, c := range []struct {
		route, body string
		status      int
	}{
		{verifyRoute, padded(`{"bundle": {}}`, 2*mib), http.StatusOK},
		{verifyRoute, padded(`{"bundle": {}}`, 8*mib), http.StatusRequestEntityTooLarge},
		{"/mcp", padded(ping, 2*mib), http.StatusOK},
		{"/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", ` +
			`"params": {"name": "verify_trust_passport", "arguments": {"bundle": "` +
			strings.Repeat("a", 499*kib) + `"}}}`, http.StatusOK}, // the most that waits for no other
	} {
		t.Run(fmt.Sprint(c.route[1:], " ", len(c.body)), func(t *testing.T) {
			address := serveUnderCap(frozen.Registry(t))
			request := []byte(postHead(address, c.route, len(c.body)) + c.body)
			start := time.Now()
			last := make(chan struct{})
			var senders errgroup.Group
			for range 256 + 1 {
				conn := dial(t, address)
				senders.Go(func() error {
					defer conn.Close()
					_, _ = conn.Write(request[:len(request)-1]) // the server may stop reading
					<-last
					_, _ = conn.Write(request[len(request)-1:])
					got := statusOf(conn)
					// On a busy machine, a body may wait its turn for longer than the server allows.
					mayHaveTimedOut := time.Since(start) >= 30*time.Second
					if got != c.status && !mayHaveTimedOut {
						return fmt.Errorf("HTTP %d, want %d", got, c.status)
					}
					return nil
				})
			}
			time.Sleep(3 * time.Second)
			close(last)
			check(t, senders.Wait())

			conn := dial(t, address)
			defer conn.Close()
			_, _ = conn.Write(request) // The server may stop reading.
			got := statusOf(conn)
			if got != c.status {
				t.Errorf("afterwards, the server gave HTTP %d, want %d", got, c.status)
			}
		})
	}
}

func TestMessagesPastTheirLimits(t *testing.T) {
	t.Parallel()
	r := frozen.Registry(t)
	for size, want := range map[int]string{
		128 * kib:   `"result"`,
		128*kib + 1: "TOO_LARGE",
		4*mib - 1:   "TOO_LARGE",
		4*mib + 1:   "a message had more than",
	} {
		cmd := underCap(r, "mcp 2>&1")
		in, err := cmd.StdinPipe()
		check(t, err)
		out, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		_, _ = io.WriteString(in, padded(ping, size)+"\n") // it may stop reading
		answer, _ := bufio.NewReader(out).ReadString('\n')
		in.Close()
		if !strings.Contains(answer, want) || (cmd.Wait() != nil) != (size > 4*mib) {
			t.Errorf("a message of %d bytes: %v, and looked for %q in %.300s", size, cmd.ProcessState, want, answer)
		}
	}
}
