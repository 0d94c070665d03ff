package exam

import (
	"net/url"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/observe/mcp"
)

// These are what a message calls the two hidden values of an engine.
const (
	itsToken    = "its token"
	itsEndpoint = "its endpoint"
)

// credentials returns the token and the password of an endpoint. They may be published nowhere,
// not even if the engine's owner writes them into the manifest.
func credentials(endpoint mcp.Endpoint) *target.Watchlist {
	secrets := target.NewWatchlist("")
	secrets.AddCredential(itsToken, endpoint.Token)
	if password, ok := endpoint.URL.User.Password(); ok {
		secrets.AddCredential(itsEndpoint, password)
		secrets.AddSetting(itsEndpoint, endpoint.URL.User.Username()+":"+password+"@")
	}
	return secrets
}

// privateValues returns the operator's home folder, and an endpoint's URL with each of its pieces.
// A value that the manifest also has is public, and is left out.
func privateValues(endpoint *url.URL, manifest *engine.Manifest) *target.Watchlist {
	private := target.NewWatchlist(string(manifest.Canonical))
	private.AddHome()
	private.AddSetting(itsEndpoint, endpoint.String())

	pieces := strings.Split(endpoint.Path, "/")
	pieces = append(pieces, endpoint.User.Username())
	for key, values := range endpoint.Query() {
		pieces = append(pieces, key)
		pieces = append(pieces, values...)
	}
	for _, piece := range pieces {
		private.AddCredential(itsEndpoint, piece)
	}
	return private
}

// CheckManifest refuses a manifest that would publish the engine's endpoint or token.
func CheckManifest(endpoint mcp.Endpoint, manifest *engine.Manifest) error {
	secrets := credentials(endpoint)
	// A bare origin may well be the owner's home page too, so the manifest may name it.
	isBareOrigin := strings.Trim(endpoint.URL.Path, "/") == "" && endpoint.URL.RawQuery == ""
	if !isBareOrigin {
		secrets.AddText(itsEndpoint, endpoint.URL.String())
	}
	if _, ok := secrets.Find(manifest.Canonical); ok {
		return problem.Usagef("the manifest contains the engine's endpoint or token, and git never forgets").
			Hintf("remove it from the manifest")
	}
	return nil
}

// CheckEchoes refuses evidence in which the engine's own words give away its endpoint, its token or
// the operator's home folder. Its own words are its version and the names of its tools.
func (e *Evidence) CheckEchoes(endpoint mcp.Endpoint, manifest *engine.Manifest) error {
	const message = "the engine repeats part of its endpoint or token, or a private path, " +
		"in its version or a tool's name (%s), so nothing it said is recorded"

	words := []byte(string(e.Result.ObservedEngineVersion) + "\x00" + strings.Join(e.Tools, "\x00"))
	if echo, ok := credentials(endpoint).Find(words); ok {
		return problem.Unknownf(message, echo.What).
			Hintf("a token or a password is never published, so the engine must stop repeating it")
	}
	if echo, ok := privateValues(endpoint.URL, manifest).Find(words); ok {
		return problem.Unknownf(message, echo.What).
			Hintf("if that is public, the manifest may say it too, and it is then allowed")
	}
	return nil
}
