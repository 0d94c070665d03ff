package mcp_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

func initialized(revision string) response {
	return result(`{"protocolVersion":"` + revision + `","serverInfo":{"name":"a"},"capabilities":{}}`)
}

// dial begins a session that is closed when the test ends, even if it failed to begin.
func dial(t *testing.T, endpoint mcp.Endpoint) (*mcp.Client, *mcp.Hello, error) {
	client, hello, err := mcp.Dial(t.Context(), endpoint)
	t.Cleanup(func() { client.Close(t.Context()) })
	return client, hello, err
}

func TestHowASessionBegins(t *testing.T) {
	const (
		firstOffer = "initialize 2025-11-25"
		discover   = ", server/discover"
		agreed     = ", notifications/initialized"
	)
	stateless := result(`{"supportedVersions":["2026-07-28"],"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"a"}}}`)
	inSession := initialized("2025-11-25")
	inSession.headers = map[string]string{"Mcp-Session-Id": "s1"}
	tests := map[string]struct {
		responses []response
		requests  string
		revision  string
		failure   surface.Status
	}{
		"stateless": {
			responses: []response{noSuchMethod, stateless},
			requests:  firstOffer + discover,
			revision:  "2026-07-28",
		},
		"stateless, and the handshake too": {
			responses: []response{inSession, accepted, stateless},
			requests:  firstOffer + agreed + discover + ", DELETE",
			revision:  "2026-07-28",
		},
		"the server chooses an older revision": {
			responses: []response{initialized("2025-03-26"), accepted},
			requests:  firstOffer + agreed,
			revision:  "2025-03-26",
		},
		"the server refuses newer revisions": {
			responses: []response{refusal(-32602, "null"), {status: 400}, initialized("2025-03-26"), accepted},
			requests:  firstOffer + ", initialize 2025-06-18, initialize 2025-03-26" + agreed,
			revision:  "2025-03-26",
		},
		"discover names only the handshake": {
			responses: []response{inSession, accepted, refusal(-32022, `{"supported":["2025-11-25"]}`)},
			requests:  firstOffer + agreed + discover,
			revision:  "2025-11-25",
		},
		"only later revisions": {
			responses: []response{noSuchMethod, refusal(-32022, `{"supported":["2031-01-01"]}`)},
			requests:  firstOffer + discover,
			failure:   "unsupported_version",
		},
		"an unknown revision": {
			responses: []response{initialized("2023-01-01")},
			requests:  firstOffer + discover + ", GET",
			failure:   "unsupported_version",
		},
		"words in place of a revision": {
			responses: []response{initialized("SECRET")},
			requests:  firstOffer + discover + ", GET",
			failure:   "protocol_error",
		},
		"a demand to log in outweighs later failures": {
			responses: []response{{status: 401}},
			requests:  firstOffer + discover + ", GET",
			failure:   "auth_required",
		},
		"a call for payment is final": {responses: []response{{status: 402}}, requests: firstOffer, failure: "payment_required"},
		"no MCP server":               {requests: firstOffer + discover + ", GET", failure: "not_mcp"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, test.responses...)
			client, hello, err := dial(t, s.endpoint)
			if s.transcript() != test.requests {
				t.Errorf("the client sent %s; want %s", s.transcript(), test.requests)
			}
			if test.failure != "" {
				checkFailure(t, err, test.failure)
				return
			}
			if err != nil || client.Revision != test.revision || string(hello.ServerInfo) != `{"name":"a"}` {
				t.Errorf("got revision %q, the hello %s and the error %v", client.Revision, hello, err)
			}
		})
	}
}

// checkFailure also checks that the error holds neither the server's words nor its address.
func checkFailure(t *testing.T, err error, want surface.Status) {
	t.Helper()
	if err == nil || mcp.StateOf(err) != want {
		t.Fatalf("got the error %v, which means %s; want %s", err, mcp.StateOf(err), want)
	}
	if strings.Contains(err.Error(), "SECRET") || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("the error tells too much: %v", err)
	}
}

func TestTheHeadersOfASession(t *testing.T) {
	opening := initialized("2025-06-18")
	opening.headers = map[string]string{"Mcp-Session-Id": "s1"}
	s := newServer(t, opening, accepted, noSuchMethod, response{status: 404})
	s.endpoint.Token = "token"
	s.endpoint.Headers = map[string]string{"X-Key": "key", "Authorization": "overridden"}

	client, _, err := mcp.Dial(t.Context(), s.endpoint)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Call(t.Context(), "tools/list", nil); !errors.Is(err, mcp.ErrSessionLost) {
		t.Errorf("for a 404 within the session, got the error %v", err)
	}
	client.Close(t.Context())

	var got []string
	for _, r := range s.requests() {
		if r.header.Get("Authorization") != "Bearer token" || r.header.Get("X-Key") != "key" {
			t.Errorf("%s has the headers %v", r, r.header)
		}
		got = append(got, fmt.Sprintf("%s|%s|%s|%s",
			r, r.header.Get("MCP-Protocol-Version"), r.header.Get("Mcp-Session-Id"), r.header.Get("Mcp-Method")))
	}
	want := []string{
		"initialize 2025-11-25|||",
		"notifications/initialized|2025-06-18|s1|",
		"server/discover|2026-07-28||server/discover",
		"tools/list|2025-06-18|s1|",
		"DELETE|2025-06-18|s1|",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestWhatAFailureMeans(t *testing.T) {
	tooLongToWait := map[string]string{"Retry-After": "3600"}
	tests := map[string]struct {
		response response
		want     surface.Status
	}{
		"302":                {response{status: 302, headers: map[string]string{"Location": "/other"}}, "not_mcp"},
		"401":                {response{status: 401, body: "SECRET"}, "auth_required"},
		"402":                {response{status: 402}, "payment_required"},
		"403":                {response{status: 403}, "forbidden"},
		"404":                {response{status: 404}, "not_mcp"},
		"429":                {response{status: 429, headers: tooLongToWait}, "unreachable"},
		"503":                {response{status: 503, headers: tooLongToWait}, "unreachable"},
		"a web page":         {response{contentType: "text/html", body: "SECRET"}, "not_mcp"},
		"other JSON":         {response{body: `{"SECRET":1}`}, "not_mcp"},
		"broken JSON":        {response{body: `{"SECRET`}, "protocol_error"},
		"another id":         {response{body: `{"jsonrpc":"2.0","id":99,"result":{}}`}, "protocol_error"},
		"a refusal":          {refusal(-32000, `"SECRET"`), "protocol_error"},
		"a call for payment": {refusal(-32042, `{"challenges":["SECRET"]}`), "payment_required"},
		"a call for a visit": {refusal(-32042, `{"elicitations":["SECRET"]}`), "protocol_error"},
		"an empty stream":    {eventStream(": SECRET\n\n"), "protocol_error"},
		"a huge reply":       {result(`"` + strings.Repeat("a", 16<<20) + `"`), "truncated"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, test.response)
			_, err := mcp.NewClient(s.endpoint).Call(t.Context(), "tools/list", nil)
			checkFailure(t, err, test.want)
			if s.transcript() != "tools/list" {
				t.Errorf("the client sent %s", s.transcript())
			}
		})
	}
}

func TestAPrivateAddressNeedsConsent(t *testing.T) {
	s := newServer(t)
	s.endpoint.AllowPrivate = false
	_, _, err := dial(t, s.endpoint)
	checkFailure(t, err, "blocked")
	if s.transcript() != "" {
		t.Errorf("the client sent %s", s.transcript())
	}
}

func TestFindingTheReply(t *testing.T) {
	const (
		members      = `{"n": 9007199254740993, "x": 1.0}`
		reply        = `{"jsonrpc":"2.0","id":1,"result":` + members + `}`
		notification = `{"jsonrpc":"2.0","method":"notifications/message"}`
	)
	data := func(message string) string { return "data: " + message + "\n\n" }
	tests := map[string]struct {
		responses []response
		then      string // what the client sends after its request
	}{
		"in JSON":    {responses: []response{{body: reply}}},
		"in a batch": {responses: []response{{body: "[" + notification + "," + reply + "]"}}},
		"in a stream": {
			responses: []response{eventStream(data("") + "event: other\n" + data("no JSON") + data(notification) + data(reply))},
		},
		"after a ping": {
			responses: []response{eventStream(data(`{"jsonrpc":"2.0","id":1,"method":"ping"}`) + data(reply)), accepted},
			then:      `POST {"id":1,"jsonrpc":"2.0","result":{}}`,
		},
		"after a request for roots": {
			responses: []response{eventStream(data(`{"jsonrpc":"2.0","id":"a","method":"roots/list"}`) + data(reply)), accepted},
			then:      `POST {"error":{"code":-32601,"message":"not supported by this client"},"id":"a","jsonrpc":"2.0"}`,
		},
		"in a resumed stream": {
			responses: []response{eventStream("id: e1\nretry: 1\n" + data("")), eventStream(data(reply))},
			then:      "GET e1",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, test.responses...)
			got, err := mcp.NewClient(s.endpoint).Call(t.Context(), "tools/list", nil)
			if err != nil || string(got) != members {
				t.Errorf("got %s and the error %v", got, err)
			}
			then := ""
			for _, r := range s.requests()[1:] {
				then += r.httpMethod + " " + r.header.Get("Last-Event-ID") + r.body
			}
			if then != test.then {
				t.Errorf("the client then sent %s; want %s", then, test.then)
			}
		})
	}
}

func TestList(t *testing.T) {
	tests := map[string]struct {
		pages     []string
		cursors   string // those that the client sends
		items     string
		stoppedBy mcp.StopReason
	}{
		"one page":      {pages: []string{`{"tools":[1,2]}`}, items: "[1 2]"},
		"null for none": {pages: []string{`{"tools":null,"nextCursor":null}`}, items: "[]"},
		"an empty page between two": {
			pages:   []string{`{"tools":[1],"nextCursor":"a"}`, `{"tools":[],"nextCursor":"b"}`, `{"tools":[2]}`},
			cursors: `"a" "b"`,
			items:   "[1 2]",
		},
		"an empty cursor that leads on": {
			pages:   []string{`{"tools":[1],"nextCursor":""}`, `{"tools":[2]}`},
			cursors: `""`,
			items:   "[1 2]",
		},
		"an empty cursor that starts again": {
			pages:   []string{`{"tools":[1],"nextCursor":""}`, `{"tools":[1],"nextCursor":""}`},
			cursors: `""`,
			items:   "[1]",
		},
		"a loop": {
			pages:     []string{`{"tools":[1],"nextCursor":"a"}`, `{"tools":[2],"nextCursor":"a"}`},
			cursors:   `"a"`,
			items:     "[1 2]",
			stoppedBy: "repeated_cursor",
		},
		"a page that fails": {
			pages:     []string{`{"tools":[1],"nextCursor":"a"}`},
			cursors:   `"a"`,
			items:     "[1]",
			stoppedBy: "request_failed",
		},
		"no list":             {pages: []string{`{}`}, items: "[]", stoppedBy: "malformed_result"},
		"a number for cursor": {pages: []string{`{"tools":[1],"nextCursor":2}`}, items: "[]", stoppedBy: "malformed_result"},
		"a call for input": {
			pages:     []string{`{"tools":[],"resultType":"input_required"}`},
			items:     "[]",
			stoppedBy: "malformed_result",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			var responses []response
			for _, page := range test.pages {
				responses = append(responses, result(page))
			}
			s := newServer(t, responses...)
			listing, err := mcp.NewClient(s.endpoint).List(t.Context(), "tools/list", "tools")

			items := fmt.Sprintf("%s", listing.Items)
			if items != test.items || listing.StoppedBy != test.stoppedBy || (err == nil) != (test.stoppedBy == "") {
				t.Errorf("got %s, stopped by %q with the error %v", items, listing.StoppedBy, err)
			}
			want := "tools/list"
			for cursor := range strings.FieldsSeq(test.cursors) {
				want += ", tools/list " + cursor
			}
			if s.transcript() != want {
				t.Errorf("the client sent %s; want %s", s.transcript(), want)
			}
		})
	}
}

func TestAListHasLimits(t *testing.T) {
	var endless []response
	for page := range 1001 {
		endless = append(endless, result(fmt.Sprintf(`{"tools":[1],"nextCursor":"%d"}`, page)))
	}
	tests := map[mcp.StopReason]struct {
		responses []response
		items     int
	}{
		"page_limit": {endless, 1000},
		"item_limit": {[]response{result(`{"tools":[` + strings.Repeat("1,", 20_000) + `1]}`)}, 20_000},
	}
	for reason, test := range tests {
		listing, err := mcp.NewClient(newServer(t, test.responses...).endpoint).List(t.Context(), "tools/list", "tools")
		checkFailure(t, err, "truncated")
		if listing.StoppedBy != reason || len(listing.Items) != test.items {
			t.Errorf("got %d items and %s, want %d and %s", len(listing.Items), listing.StoppedBy, test.items, reason)
		}
	}
}

// legacyServer speaks the transport of revision 2024-11-05, and tells clients to post to an address.
func legacyServer(postTo string) http.Handler {
	replies := make(chan string, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /SECRET", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		event := "event: endpoint\ndata: " + postTo + "\n\n"
		for {
			fmt.Fprint(w, event)
			w.(http.Flusher).Flush()
			select {
			case reply := <-replies:
				event = "event: message\ndata: " + reply + "\n\n"
			case <-r.Context().Done():
				return
			}
		}
	})
	mux.HandleFunc("POST /messages", func(w http.ResponseWriter, r *http.Request) {
		received := readRequest(r)
		if received.Method == "initialize" {
			replies <- strings.ReplaceAll(initialized("2024-11-05").body, "$ID", string(received.ID))
		}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}

func TestLegacySSE(t *testing.T) {
	client, _, err := dial(t, serve(t, legacyServer("/messages?session=1")))
	if err != nil || client.Transport != "sse" || client.Revision != "2024-11-05" {
		t.Errorf("got %s at %q, and the error %v", client.Transport, client.Revision, err)
	}
}

func TestLegacySSEPostsToNoOtherOrigin(t *testing.T) {
	other := newServer(t)
	_, _, err := dial(t, serve(t, legacyServer(other.endpoint.URL.String())))
	checkFailure(t, err, "blocked")
	if other.transcript() != "" {
		t.Errorf("the other origin got %s", other.transcript())
	}
}
