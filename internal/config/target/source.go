// Package target says how to reach a service without saying any secret.
// Wherever a secret belongs, a source names a variable instead: ${NAME}, or
// ${NAME:-default}. Sources are therefore safe to commit and to publish.
//
// Three rules keep it so. A value is written out only if it is plainly public; see
// [Withhold]. Every other value counts as a credential; see [Source.HasCredentials].
// And a reply that repeats one is not kept; see [Watchlist].
package target

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/model/surface"
)

// A Source is a URL, a command or a package. Its tags are the keys of subject.toml and of a lockfile.
type Source struct {
	URL     string   `toml:"url,omitempty" json:"url,omitempty"`
	Type    string   `toml:"type,omitempty" json:"type,omitempty"`
	Command []string `toml:"command,omitempty" json:"command,omitempty"`

	// Package is npm:NAME[@VERSION] or pypi:NAME[@VERSION]. Bin chooses among its programs, and Network
	// asks for the network, which its sandbox otherwise lacks.
	Package string   `toml:"package,omitempty" json:"package,omitempty"`
	Bin     string   `toml:"bin,omitempty" json:"bin,omitempty"`
	Args    []string `toml:"args,omitempty" json:"args,omitempty"`
	Network bool     `toml:"network,omitempty" json:"network,omitzero"`

	Dir      string            `toml:"dir,omitempty" json:"dir,omitempty"`
	TokenEnv string            `toml:"token_env,omitempty" json:"token_env,omitempty"`
	Headers  map[string]string `toml:"headers,omitempty" json:"headers,omitempty"`
	Env      map[string]string `toml:"env,omitempty" json:"env,omitempty"`

	OAuth
	// NoLogin leaves unused any login that is stored for the URL.
	NoLogin bool `toml:"no_login,omitempty" json:"no_login,omitzero"`

	AllowPrivate bool `toml:"allow_private,omitempty" json:"allow_private,omitzero"`
	// AllowLiteral is the user's word that all that is written out here is public.
	AllowLiteral bool `toml:"allow_literal,omitempty" json:"allow_literal,omitzero"`
	// AllowEcho has the variables whose values may be published if the server repeats them.
	AllowEcho []string `toml:"allow_echo,omitempty" json:"allow_echo,omitempty"`
}

var (
	variable = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)(:-[^}]*)?\}`)
	envName  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)
	// issuedToken matches the tokens that would pass for the name of a variable.
	issuedToken = regexp.MustCompile(`^(gh[pousr]_|github_pat_|[spr]k_|AKIA|AIza|eyJ|hf_|npm_|ntn_|sbp_)[A-Za-z0-9_]{12,}$`)
)

// CheckEnv checks the name of a variable, if one is given. The error does not
// repeat it, since the likeliest mistake is to give the secret itself.
func CheckEnv(name string) error {
	switch {
	case name != "" && (!envName.MatchString(name) || issuedToken.MatchString(name)):
		return errors.New("want the name of an environment variable, not its value")
	case strings.EqualFold(name, "PASSPORT_SIGNING_KEY"), strings.EqualFold(name, "PASSPORT_KEY_FILE"):
		return errors.New("the signing key is never sent to a subject; name another variable")
	}
	return nil
}

// CheckTypedNames checks the names of variables that a user has typed, and that are about to be stored.
// It is an easy slip to type $TOKEN for TOKEN, so a name must either look like one or be set.
func CheckTypedNames(environment env.Env, names ...string) error {
	for _, name := range names {
		_, isSet := environment(name)
		looksLikeName := upperName.MatchString(name) && isName(name)
		if name != "" && !isSet && !looksLikeName {
			return errors.New("want the name of an environment variable, not its value; " +
				"a name that is not words in upper case is taken only if it is set")
		}
	}
	return nil
}

// IsGiven reports whether the source has a URL, a command or a package.
func (s *Source) IsGiven() bool {
	return s.URL != "" || len(s.Command) > 0 || s.Package != ""
}

// Variables returns the names that a source needs, sorted.
func (s *Source) Variables() (names []string) {
	if s.TokenEnv != "" {
		names = append(names, s.TokenEnv)
	}
	if s.CredentialEnv() != "" {
		names = append(names, s.CredentialEnv())
	}
	for _, template := range s.templates() {
		for _, match := range variable.FindAllStringSubmatch(template, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// templates returns each text in which a variable may stand.
func (s *Source) templates() []string {
	templates := slices.Concat([]string{s.URL, s.Dir, s.ClientID}, s.Command, s.Args)
	templates = slices.AppendSeq(templates, maps.Values(s.Headers))
	return slices.AppendSeq(templates, maps.Values(s.Env))
}

// Check returns the first faulty key and its fault. No error repeats a value.
// The type is left to the table of protocols, which knows what there is.
func (s *Source) Check() (key string, err error) {
	if s.HasClient() {
		if key, err := s.checkClient(); err != nil {
			return key, err
		}
	}

	isCommand := len(s.Command) > 0
	isURL := s.URL != ""
	switch {
	case s.Package != "":
		return s.checkPackage()
	case isCommand == isURL:
		return "url", errors.New("give either a URL or a command, or else a package")
	case s.Bin != "" || len(s.Args) > 0 || s.Network:
		return "package", errors.New("bin, args and network are for a package")
	case isCommand && s.Type != "" && s.Type != "mcp":
		return "type", errors.New("a command speaks only mcp")
	case isCommand && s.Command[0] == "":
		return "command", errors.New("the program's name is empty")
	case isCommand && (s.TokenEnv != "" || len(s.Headers) > 0):
		return "command", errors.New("a token or header is for a URL; pass a command's secrets in its environment")
	case isURL && (len(s.Env) > 0 || s.Dir != ""):
		return "url", errors.New("an environment or a folder is for a command")
	case isURL && parseTemplate(s.URL) == nil && !strings.HasPrefix(s.URL, "${"):
		return "url", errors.New("want a URL that begins with https:// or http://")
	}
	if err := CheckEnv(s.TokenEnv); err != nil {
		return "token_env", err
	}
	for _, name := range slices.Concat(s.Variables(), slices.Collect(maps.Keys(s.Env))) {
		if err := CheckEnv(name); err != nil {
			return "env", err
		}
	}
	for _, name := range s.AllowEcho {
		if err := CheckEnv(name); err != nil {
			return "allow_echo", err
		}
	}
	for name := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return "headers", errors.New(`want each as "Name: value"`)
		}
	}
	return "", nil
}

// CheckPublic is [Source.Check] for a source that is to be stored.
func (s *Source) CheckPublic() (key string, err error) {
	if key, err := s.Check(); err != nil || s.AllowLiteral {
		return key, err
	}
	w := newWithholder(withheldPrefix)
	w.source(*s)
	if len(w.places) == 0 {
		return "", nil
	}
	first := w.places[0]
	if s.Package != "" {
		return first.key, fmt.Errorf("%s is not plainly public, and git never forgets; write %q in its place, "+
			"or use --allow-literal (allow_literal = true) if it is no secret", first.what, Placeholder)
	}
	return first.key, fmt.Errorf("%s is not plainly public, and git never forgets; "+
		"write ${NAME} in its place, or use --allow-literal (allow_literal = true) if it is no secret", first.what)
}

// standIn takes a variable's place in any part of a URL, the port included.
const standIn = "60606"

// parseTemplate returns nil unless it is an HTTP or HTTPS URL.
func parseTemplate(template string) *url.URL {
	u, err := url.Parse(variable.ReplaceAllString(template, standIn))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil
	}
	return u
}

// Target returns the source's public name. A URL's user and query are never part of it.
func (s Source) Target() surface.Target {
	s = s.public()
	if s.Package != "" {
		return s.packageTarget()
	}
	label, _, _ := strings.Cut(userinfo.ReplaceAllString(s.URL, "$1"), "?")
	label, _, _ = strings.Cut(label, "#")
	public := surface.Target{InputURL: label, Command: s.Command}

	address := parseTemplate(s.URL)
	if address == nil {
		return public
	}
	hostIsHidden := strings.Contains(address.Host, standIn) && !strings.Contains(label, address.Host)
	if hostIsHidden {
		return public
	}
	public.Scheme = address.Scheme
	public.Hostname = strings.ToLower(address.Hostname())
	public.Origin = address.Scheme + "://" + strings.ToLower(address.Host)
	public.EffectivePort = effectivePort(address)
	return public
}

func effectivePort(address *url.URL) int {
	switch {
	case address.Port() != "":
		port, _ := strconv.Atoi(address.Port()) // The URL's parser has checked the digits.
		return port
	case address.Scheme == "http":
		return 80
	}
	return 443
}
