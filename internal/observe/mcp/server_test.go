package mcp_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/passport/passport/internal/observe/mcp"
)

// A response is one canned answer. In its body, $ID stands for the id of the request.
type response struct {
	status      int    // 200 if it is 0
	contentType string // JSON if it is ""
	headers     map[string]string
	body        string
}

func result(members string) response {
	return response{body: `{"jsonrpc":"2.0","id":$ID,"result":` + members + `}`}
}

func refusal(code int, data string) response {
	return response{body: fmt.Sprintf(`{"jsonrpc":"2.0","id":$ID,"error":{"code":%d,"message":"SECRET","data":%s}}`, code, data)}
}

func eventStream(body string) response {
	return response{contentType: "text/event-stream", body: body}
}

var (
	accepted     = response{status: http.StatusAccepted}
	noSuchMethod = refusal(-32601, "null")
)

// A request is what a server received.
type request struct {
	httpMethod string
	header     http.Header
	body       string

	ID     json.RawMessage
	Method string
	Params struct {
		ProtocolVersion string
		Cursor          *string
	}
}

func readRequest(r *http.Request) request {
	body, _ := io.ReadAll(r.Body)
	received := request{httpMethod: r.Method, header: r.Header, body: string(body)}
	_ = json.Unmarshal(body, &received) // A GET or a DELETE has no body.
	return received
}

// String returns the request's method, with the revision or the cursor that it names.
func (r request) String() string {
	switch {
	case r.Params.ProtocolVersion != "":
		return r.Method + " " + r.Params.ProtocolVersion
	case r.Params.Cursor != nil:
		return fmt.Sprintf("%s %q", r.Method, *r.Params.Cursor)
	}
	return cmp.Or(r.Method, r.httpMethod)
}

// A server gives some responses in turn, and then answers 405 to everything.
type server struct {
	endpoint mcp.Endpoint

	mu        sync.Mutex
	responses []response
	received  []request
}

func newServer(t *testing.T, responses ...response) *server {
	t.Helper()
	s := &server{responses: responses}
	s.endpoint = serve(t, s)
	return s
}

func serve(t *testing.T, handler http.Handler) mcp.Endpoint {
	t.Helper()
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	address, err := url.Parse(listening.URL + "/SECRET")
	if err != nil {
		t.Fatal(err)
	}
	return mcp.Endpoint{URL: address, AllowPrivate: true}
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	received := readRequest(r)
	s.received = append(s.received, received)
	if len(s.responses) == 0 {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}

	next := s.responses[0]
	s.responses = s.responses[1:]
	w.Header().Set("Content-Type", cmp.Or(next.contentType, "application/json"))
	for name, value := range next.headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(next.status, http.StatusOK))
	fmt.Fprint(w, strings.ReplaceAll(next.body, "$ID", string(received.ID)))
}

func (s *server) requests() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// transcript lists the requests so far.
func (s *server) transcript() string {
	var lines []string
	for _, r := range s.requests() {
		lines = append(lines, r.String())
	}
	return strings.Join(lines, ", ")
}
