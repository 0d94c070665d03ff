package source

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/problem"
)

// ErrUnset marks a source that cannot be tried for want of a variable.
var ErrUnset = errors.New("is not set")

// passedOn is all of our environment that a command gets unasked.
var passedOn = strings.Fields("PATH HOME USER LOGNAME SHELL LANG LC_ALL TMPDIR TZ SYSTEMROOT SYSTEMDRIVE COMSPEC PATHEXT TEMP TMP APPDATA LOCALAPPDATA USERPROFILE PROGRAMFILES")

// shortestSecret keeps a value such as "true" or "8080" from matching harmless text.
const shortestSecret = 6

// Resolved is a source with its variables filled in.
type Resolved struct {
	Source
	Token       string
	Environment []string // a command's, whole
	secrets     map[string]string
}

// Resolve fills in the variables from the environment, or else from withheld.
func (s Source) Resolve(withheld map[string]string) (*Resolved, error) {
	// Secrets that are written out in s get variables too, so as to be watched for.
	if s.AllowLiteral {
		return s.resolve(withheld)
	}
	s, literals := Withhold("literal", s)
	maps.Copy(literals, withheld)
	return s.resolve(literals)
}

func (s Source) resolve(withheld map[string]string) (r *Resolved, err error) {
	r = &Resolved{Source: s, secrets: map[string]string{}}
	var unset []string
	// A variable that the user put in a URL is a secret. Other settings mostly are
	// not, and a server may well repeat them, as when it names the folder it serves.
	expand := func(template string, surelySecret bool) string {
		return variable.ReplaceAllStringFunc(template, func(ref string) string {
			match := variable.FindStringSubmatch(ref)
			name, value := match[1], cmp.Or(os.Getenv(match[1]), withheld[match[1]])
			if value == "" && match[2] == "" {
				if !slices.Contains(unset, name) {
					unset = append(unset, name)
				}
			} else if surelySecret && withheld[name] == "" || secretName.MatchString(name) || looksRandom(value) && !strings.HasPrefix(value, "/") || userinfo.MatchString(value) {
				r.watch(name, value, template)
			}
			return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
		})
	}
	r.URL, r.Dir, r.Command, r.Headers = expand(s.URL, true), expand(s.Dir, false), nil, map[string]string{}
	for _, arg := range s.Command {
		r.Command = append(r.Command, expand(arg, false))
	}
	for _, name := range passedOn {
		if value, set := os.LookupEnv(name); set {
			r.Environment = append(r.Environment, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		r.Environment = append(r.Environment, name+"="+expand(s.Env[name], secretName.MatchString(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if r.Headers[name] = strings.TrimSpace(expand(s.Headers[name], secretName.MatchString(name))); !httpguts.ValidHeaderFieldValue(r.Headers[name]) {
			return nil, problem.Usagef("the value of the header %s has a line break or a control character", name)
		}
	}
	if s.TokenEnv != "" {
		r.Token = strings.TrimSpace(expand("${"+s.TokenEnv+"}", true))
	}
	switch len(unset) {
	case 0:
		return r, CheckToken(s.TokenEnv, r.Token)
	case 1:
		return r, problem.Usagef("%s %w", unset[0], ErrUnset).Hintf("set that variable")
	}
	return r, problem.Usagef("%s %w", unset[0], ErrUnset).Hintf("set that variable, and %s", strings.Join(unset[1:], ", "))
}

// CheckToken refuses what cannot be sent as a bearer token.
func CheckToken(name, token string) error {
	if strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return problem.Usagef("%s: a bearer token is printable ASCII without spaces", name).Hintf(`leave out the word "Bearer"`)
	}
	return nil
}

// watch notes a secret, and if it is a URL, each part that could be one by itself.
func (r *Resolved) watch(name, value, template string) {
	value = strings.TrimSpace(value)
	parts := []string{value, url.QueryEscape(value)}
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		password, _ := u.User.Password()
		parts = append(parts, password)
		for _, values := range u.Query() {
			parts = append(parts, values...)
		}
		parts = append(parts, slices.DeleteFunc(strings.Split(u.Path, "/"), func(segment string) bool { return !looksRandom(segment) })...)
	}
	for _, part := range parts {
		if len(part) >= shortestSecret && !strings.Contains(template, part) {
			r.secrets[part] = name
		}
	}
}

// Leak returns a variable whose secret is in some canonical JSON, or "".
func (r *Resolved) Leak(data []byte) string {
	for _, secret := range slices.Sorted(maps.Keys(r.secrets)) {
		quoted := canon.Encode(strings.ToValidUTF8(secret, ""))
		if bytes.Contains(data, quoted[1:len(quoted)-1]) {
			return r.secrets[secret]
		}
	}
	return ""
}
