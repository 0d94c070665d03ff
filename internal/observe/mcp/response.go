package mcp

import (
	"fmt"
	"mime"
	"net/http"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
)

const wrongEndpointHint = "; is this the server's MCP endpoint?"

// mediaType returns a response's content type without its parameters, or "" if it has none.
func mediaType(resp *http.Response) string {
	name, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return name
}

func isSuccess(resp *http.Response) bool {
	return resp.StatusCode/100 == 2
}

func isEventStream(resp *http.Response) bool {
	return resp.StatusCode == http.StatusOK && mediaType(resp) == eventStreamType
}

// statusError returns the error for a response that holds no reply.
func statusError(resp *http.Response) error {
	state, explanation := explainStatus(resp.StatusCode)
	return &Error{
		State:      state,
		Err:        fmt.Errorf("HTTP %d%s", resp.StatusCode, explanation),
		HTTPStatus: resp.StatusCode,
		WebPage:    mediaType(resp) == "text/html",
		Challenges: safehttp.Challenges(resp),
	}
}

// explainStatus returns what an HTTP status means, and the words that follow it in an error.
func explainStatus(code int) (surface.Status, string) {
	switch {
	case code == http.StatusUnauthorized:
		return surface.AuthRequired, ": the server wants a bearer token, or refused the one given"
	case code == http.StatusPaymentRequired:
		return surface.PaymentRequired, ": the server wants payment"
	case code == http.StatusForbidden:
		return surface.Forbidden, ": the server refuses this client"
	case code == http.StatusTooManyRequests, code >= 500:
		return surface.Unreachable, ""
	case code/100 == 3:
		return surface.NotMCP, ": only a 307 or 308 redirect within the origin is followed; give the final URL"
	}
	return surface.NotMCP, wrongEndpointHint
}
