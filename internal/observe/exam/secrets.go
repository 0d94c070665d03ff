package exam

import (
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// What a message calls the two hidden values of an engine.
const (
	itsToken    = "its token"
	itsEndpoint = "its endpoint"
)

// credentials returns what must appear nowhere, not even by the owner's hand.
func credentials(e mcp.Endpoint) *target.Watchlist {
	l := target.NewWatchlist("")
	l.AddCredential(itsToken, e.Token)
	if password, ok := e.URL.User.Password(); ok {
		l.AddCredential(itsEndpoint, password)
		l.AddSetting(itsEndpoint, e.URL.User.Username()+":"+password+"@")
	}
	return l
}

// CheckManifest refuses a manifest that would publish the endpoint or token.
func CheckManifest(e mcp.Endpoint, m *engine.Manifest) error {
	l := credentials(e)
	if strings.Trim(e.URL.Path, "/") != "" || e.URL.RawQuery != "" { // a bare origin is as likely the owner's home page
		l.AddText(itsEndpoint, e.URL.String())
	}
	if _, found := l.Find(m.Canonical); found {
		return problem.Usagef("the manifest contains the engine's endpoint or token, and git never forgets").Hintf("remove it from the manifest")
	}
	return nil
}

// CheckEchoes refuses evidence in which the engine's own words give away its endpoint,
// its token or the operator's home folder. What the manifest also has is public.
func (e *Evidence) CheckEchoes(endpoint mcp.Endpoint, m *engine.Manifest) error {
	private := target.NewWatchlist(string(m.Canonical))
	private.AddHome()
	private.AddSetting(itsEndpoint, endpoint.URL.String())
	parts := append(strings.Split(endpoint.URL.Path, "/"), endpoint.URL.User.Username())
	for key, values := range endpoint.URL.Query() {
		parts = append(parts, key)
		parts = append(parts, values...)
	}
	for _, part := range parts {
		private.AddCredential(itsEndpoint, part)
	}

	const format = "the engine repeats part of its endpoint or token, or a private path, in its version or a tool's name (%s), so nothing it said is recorded"
	words := []byte(string(e.Result.ObservedEngineVersion) + "\x00" + strings.Join(e.Tools, "\x00"))
	if found, ok := credentials(endpoint).Find(words); ok {
		return problem.Unknownf(format, found.What).Hintf("a token or a password is never published, so the engine must stop repeating it")
	}
	if found, ok := private.Find(words); ok {
		return problem.Unknownf(format, found.What).Hintf("if that is public, the manifest may say it too, and it is then allowed")
	}
	return nil
}
