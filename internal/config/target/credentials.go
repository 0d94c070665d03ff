package target

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var userinfo = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://)([^/?#]*)@`)

// HasCredentials reports whether the source has a value that its readers cannot see, or
// a URL with a user. Nobody can tell what such a value unlocks, so each counts as a credential.
func (s *Source) HasCredentials() bool {
	public := s.public()
	return userinfo.MatchString(s.URL) || len(public.Variables()) > 0
}

// HasHiddenSettings reports whether the source has a credential other than a token, a client, a
// header or a URL's user. Release 0.1.0 sent those unasked and recorded them as no
// credentials, so its "authenticated": false does not hold for such a source.
func (s Source) HasHiddenSettings() bool {
	s.TokenEnv = ""
	s.OAuth = OAuth{}
	s.Headers = nil
	s.URL = userinfo.ReplaceAllString(s.URL, "$1")
	return s.HasCredentials()
}

// public returns the source as it may be published.
func (s Source) public() Source {
	if !s.AllowLiteral {
		s, _ = Withhold(withheldPrefix, s)
	}
	return s
}

// withheldPrefix begins the variables that stand for what was typed and is not public.
const withheldPrefix = "withheld"

// Anonymous returns the source without the credentials that it can do without: its token, its client,
// its URL's user, and each header, part of the query and entry of the environment that
// has a variable. A variable with a default gives way to that.
//
// A variable in a host, a path, an argument or the folder stays, since the source would
// name something else without it. The result then still has credentials.
func (s Source) Anonymous() Source {
	if s.HasClient() {
		s.Type = "mcp" // Only an endpoint has client credentials, whatever its path.
	}
	s.TokenEnv = ""
	s.OAuth = OAuth{}
	s.Headers = withoutVariables(s.Headers)
	s.Env = withoutVariables(s.Env)
	s.Dir = withDefaults(s.Dir)
	s.Command = slices.Clone(s.Command)
	for i, arg := range s.Command {
		s.Command[i] = withDefaults(arg)
	}

	address, _, _ := strings.Cut(withDefaults(s.URL), "#")
	address, query, _ := strings.Cut(userinfo.ReplaceAllString(address, "$1"), "?")
	query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), variable.MatchString), "&")
	s.URL = strings.TrimSuffix(address+"?"+query, "?")
	return s
}

func withDefaults(template string) string {
	return variable.ReplaceAllStringFunc(template, func(reference string) string {
		if fallback, ok := strings.CutPrefix(variable.FindStringSubmatch(reference)[2], ":-"); ok {
			return fallback
		}
		return reference
	})
}

func withoutVariables(settings map[string]string) map[string]string {
	settings = maps.Clone(settings)
	for name, template := range settings {
		settings[name] = withDefaults(template)
		if variable.MatchString(settings[name]) || settings[name] == "" && template != "" {
			delete(settings, name)
		}
	}
	return settings
}
