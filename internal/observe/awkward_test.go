package observe_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

// inTurn answers each request with the next handler, and all further ones with the last.
func inTurn(handlers ...func(*call)) func(*call) {
	var asked atomic.Int32
	return func(c *call) {
		handlers[min(int(asked.Add(1)), len(handlers))-1](c)
	}
}

func refusal(httpStatus, code int) func(*call) {
	return func(c *call) { c.refuse(httpStatus, code, "null") }
}

func advertising(capabilities string) func(*call) {
	return result(`{"protocolVersion":"2025-06-18","capabilities":` + capabilities + `}`)
}

func stream(events string) func(*call) {
	return func(c *call) {
		status(200, "Content-Type", "text/event-stream")(c)
		fmt.Fprint(c, events)
	}
}

func TestAwkwardServers(t *testing.T) {
	const (
		whole    = "valid 2025-06-18 complete 1"
		modern   = "valid 2026-07-28 complete 1"
		unread   = "truncated 2025-06-18 incomplete request_failed 0"
		notified = "notifications/initialized"
	)
	var (
		noTool    = result(`{"tools":[]}`)
		oneTool   = result(`{"tools":[{"name":"a"}]}`)
		twoTools  = result(`{"tools":[{"name":"a"},{"name":"b"}]}`)
		onePrompt = result(`{"prompts":[{"name":"p"}]}`)
		stateless = result(`{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`)
	)
	announcing := func(c *call) {
		stream("data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}\n\n")(c)
		fmt.Fprintf(c, "data: {\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":{\"tools\":[{\"name\":\"a\"}]}}\n\n", c.ID)
	}
	reset := func(c *call) {
		stream("data: {")(c)
		_ = http.NewResponseController(c.ResponseWriter).Flush() // The client must get the start.
		panic(http.ErrAbortHandler)
	}
	withPrompts := func(tools func(*call)) mock {
		return mock{"initialize": advertising(`{"prompts":{}}`), "prompts/list": onePrompt, "tools/list": tools}
	}

	// The cases mostly wait, so they all run at once, whatever the number of processors.
	var running sync.WaitGroup
	defer running.Wait()
	for name, c := range map[string]struct {
		mock
		want string
	}{
		"a notification gets 400": {mock{notified: refusal(400, -32000)}, whole},
		"a notification gets 405": {mock{notified: status(405)}, whole},
		"a notification gets 500": {mock{notified: status(500)}, whole},
		"a notification gets 503": {mock{notified: status(503)}, "unreachable"},

		"late tools":          {mock{"tools/list": inTurn(noTool, noTool, oneTool)}, whole},
		"a late method":       {mock{"tools/list": inTurn(refusal(200, -32601), oneTool)}, whole},
		"tools one by one":    {mock{"tools/list": inTurn(noTool, oneTool, twoTools)}, "valid 2025-06-18 complete 2"},
		"an announced change": {mock{"tools/list": inTurn(announcing, twoTools)}, "valid 2025-06-18 complete 2"},
		"no tools":            {mock{"tools/list": noTool}, "valid 2025-06-18 complete 0"},
		"tools that are there at once are asked for once": {mock{"tools/list": inTurn(oneTool, twoTools)}, whole},
		"late prompts, and nothing else": {
			mock{
				"initialize":   advertising(`{"prompts":{}}`),
				"tools/list":   refusal(200, -32601),
				"prompts/list": inTurn(result(`{"prompts":[]}`), onePrompt),
			},
			whole,
		},

		"unadvertised tools":                  {mock{"initialize": advertising(`{}`)}, whole},
		"unadvertised tools beside prompts":   {withPrompts(oneTool), whole + " complete 1"},
		"unadvertised tools are none":         {withPrompts(noTool), whole},
		"unadvertised tools are refused":      {withPrompts(refusal(200, -32603)), whole},
		"unadvertised tools are forbidden":    {withPrompts(status(403)), whole},
		"unadvertised tools are in an outage": {withPrompts(status(503)), unread + " complete 1"},

		"advertised tools are refused": {mock{"tools/list": refusal(200, -32601)}, unread},
		"all that is advertised is refused": {
			mock{"initialize": advertising(`{"prompts":{}}`), "tools/list": refusal(200, -32601)},
			unread,
		},

		"discover gets 401":   {mock{"server/discover": status(401)}, whole},
		"discover gets 403":   {mock{"server/discover": status(403)}, whole},
		"initialize gets 401": {mock{"initialize": status(401), "server/discover": stateless}, modern},
		"initialize gets 403": {mock{"initialize": status(403), "server/discover": stateless}, modern},
		"initialize gets 503": {mock{"initialize": status(503), "server/discover": stateless}, "unreachable"},
		"both greetings work": {mock{"server/discover": stateless}, modern},
		"a stateless server wants a token": {
			mock{"initialize": status(400), "server/discover": status(401)},
			"auth_required",
		},

		"a stateless stream ends early": {mock{"server/discover": stateless, "tools/list": inTurn(stream("id: 1\n\n"), oneTool)}, modern},
		"a stateless stream is reset":   {mock{"server/discover": stateless, "tools/list": inTurn(reset, oneTool)}, modern},
		"the stream of discover breaks": {mock{"server/discover": inTurn(reset, stateless)}, modern},
		"every stateless stream breaks": {
			mock{"server/discover": stateless, "tools/list": reset},
			"truncated 2026-07-28 incomplete request_failed 0",
		},
	} {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				got := outline(look(t, target.Source{URL: c.start(t)}))
				if got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			})
		})
	}
}
