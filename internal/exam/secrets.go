package exam

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/mcp"
	"github.com/passport/passport/internal/problem"
)

// shortestSecret keeps a path such as /mcp from matching harmless text.
const shortestSecret = 6

// credentials returns what must appear nowhere, not even by the owner's hand.
func credentials(e mcp.Endpoint) []string {
	password, _ := e.URL.User.Password()
	found := []string{e.Token, password}
	if strings.Trim(e.URL.Path, "/") != "" || e.URL.RawQuery != "" {
		found = append(found, e.URL.String()) // a bare origin is as likely the owner's home page
	}
	return found
}

// fragments returns the parts of an endpoint, any of which may be its secret.
func fragments(u *url.URL) []string {
	parts := append(strings.Split(u.Path, "/"), u.Hostname(), u.User.Username())
	for key, values := range u.Query() {
		parts = append(append(parts, key), values...)
	}
	return parts
}

func containsAny(s string, secrets []string) bool {
	return slices.ContainsFunc(secrets, func(secret string) bool { return len(secret) >= shortestSecret && strings.Contains(s, secret) })
}

// CheckManifest refuses a manifest that would publish the endpoint or token.
func CheckManifest(e mcp.Endpoint, m *engine.Manifest) error {
	if containsAny(string(m.Canonical), credentials(e)) {
		return problem.Usagef("the manifest contains the engine's endpoint or token, and git never forgets").Hintf("remove it from the manifest")
	}
	return nil
}

// checkEchoes refuses to record an engine's words if they give away its
// endpoint or token. Parts of the URL that the manifest also has are public.
func checkEchoes(e mcp.Endpoint, m *engine.Manifest, recorded []string) error {
	private := slices.DeleteFunc(fragments(e.URL), func(part string) bool { return strings.Contains(string(m.Canonical), part) })
	if containsAny(strings.Join(recorded, "\n"), append(private, credentials(e)...)) {
		return errors.New("the engine repeats part of its endpoint or token in its version or a tool's name, so nothing it said is recorded")
	}
	return nil
}
