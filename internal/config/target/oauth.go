package target

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/surface"
)

// OAuth has a source's settings for client credentials. Its tags are keys beside those of [Source].
type OAuth struct {
	// ClientID is no secret (RFC 6749, section 2.2), so it may be written out. It may also name a variable.
	ClientID string `toml:"client_id,omitempty" json:"client_id,omitempty"`
	// ClientSecretEnv names the variable that holds the client's secret. ClientKeyEnv, in its place, names
	// one that holds a private key to sign assertions with.
	ClientSecretEnv string `toml:"client_secret_env,omitempty" json:"client_secret_env,omitempty"`
	ClientKeyEnv    string `toml:"client_key_env,omitempty" json:"client_key_env,omitempty"`
	// AuthIssuer is the only authorization server that is sent either.
	AuthIssuer string   `toml:"auth_issuer,omitempty" json:"auth_issuer,omitempty"`
	Scopes     []string `toml:"scopes,omitempty" json:"scopes,omitempty"`
}

// HasClient reports whether any of the settings is given.
func (o OAuth) HasClient() bool {
	return o.ClientID != "" || o.CredentialEnv() != "" || o.AuthIssuer != "" || len(o.Scopes) > 0
}

// CredentialEnv returns the variable that holds the client's secret or key, or "".
func (o OAuth) CredentialEnv() string {
	return cmp.Or(o.ClientSecretEnv, o.ClientKeyEnv)
}

// maxClientIDSize has room for the URL of a client ID metadata document.
const maxClientIDSize = 2 << 10

// CheckGiven returns the first faulty key among those that are given, and its fault.
func (o OAuth) CheckGiven() (key string, err error) {
	isFaultyScope := func(scope string) bool { return !surface.IsScope(scope) }
	isUnprintable := func(c rune) bool { return c < ' ' || c > '~' }
	switch {
	case o.ClientSecretEnv != "" && o.ClientKeyEnv != "":
		return "client_key_env", errors.New("give either a secret or a key")
	case o.ClientID == "" && o.CredentialEnv() != "":
		return "client_id", errors.New("a client's secret or key needs its id (--client-id)")
	case len(o.ClientID) > maxClientIDSize || strings.ContainsFunc(o.ClientID, isUnprintable):
		return "client_id", errors.New("want at most 2 KiB of printable ASCII")
	case slices.ContainsFunc(o.Scopes, isFaultyScope):
		return "scopes", errors.New("want each scope by itself, in printable ASCII without spaces or quotes")
	}
	if err := CheckEnv(o.ClientSecretEnv); err != nil {
		return "client_secret_env", err
	}
	if err := CheckEnv(o.ClientKeyEnv); err != nil {
		return "client_key_env", err
	}
	if err := CheckIssuer(o.AuthIssuer); err != nil && o.AuthIssuer != "" {
		return "auth_issuer", err
	}
	return "", nil
}

// checkClient is the part of [Source.Check] for a source that has a client.
func (s *Source) checkClient() (key string, err error) {
	if key, err := s.CheckGiven(); err != nil {
		return key, err
	}
	switch {
	case s.URL == "" || s.Type != "" && s.Type != "mcp":
		return "client_id", errors.New("client credentials are for the URL of an MCP endpoint")
	case s.CredentialEnv() == "":
		return "client_secret_env", errors.New("client credentials need --client-id, --auth-issuer, and --client-secret-env " +
			`or --client-key-env; a person signs in with "passport login"`)
	case s.AuthIssuer == "":
		return "auth_issuer", errors.New(`a client's credential goes only to an issuer that you name (--auth-issuer); ` +
			`"passport inspect" shows those of a server`)
	case s.sendsAuthorization():
		return "client_id", errors.New("give either client credentials, or a token or an Authorization header")
	}
	return "", nil
}

// CheckIssuer refuses what is not the identifier of an authorization server (RFC 8414, section 2).
func CheckIssuer(issuer string) error {
	u, err := url.Parse(issuer)
	isHTTP := err == nil && u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http")
	if !isHTTP || u.User != nil || strings.ContainsAny(issuer, "?#${} ") {
		return errors.New("want a URL that begins with https://, and has no user, query, fragment or variable")
	}
	return nil
}

// sendsAuthorization reports whether the source fills in the Authorization header by itself.
func (s *Source) sendsAuthorization() bool {
	for name := range s.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return s.TokenEnv != "" || userinfo.MatchString(s.URL)
}

// MayUseLogin reports whether a login that is stored for the source's URL is to be used.
func (s *Source) MayUseLogin() bool {
	mayBeEndpoint := s.URL != "" && (s.Type == "" || s.Type == "mcp")
	return mayBeEndpoint && !s.NoLogin && !s.HasClient() && !s.sendsAuthorization()
}

// PublicURL returns the source's URL, with a variable in place of each value that is not plainly public.
func (s Source) PublicURL() string {
	return s.public().URL
}
