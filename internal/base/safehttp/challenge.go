package safehttp

import (
	"net/http"
	"strings"
)

// challengeHeaders are the headers in which a server says how to authenticate or pay.
var challengeHeaders = []string{"WWW-Authenticate", "Payment-Required"}

// Challenges returns a response's challenges by header name. They are the server's words, so a
// caller checks them for secrets before it keeps them.
func Challenges(resp *http.Response) map[string]string {
	challenges := map[string]string{}
	for _, name := range challengeHeaders {
		values := resp.Header.Values(name)
		if len(values) > 0 {
			challenges[name] = strings.Join(values, ", ")
		}
	}
	return challenges
}
